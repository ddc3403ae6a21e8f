#pragma once

#include <array>
#include <map>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/engine/stage_profiler.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

// What a routine did when it was reached by one chain of calls, with what it called.
struct CallCount {
  uint64_t calls = 0;
  uint64_t matches = 0;
  uint64_t steps = 0;
  uint64_t backtracks = 0;
  // By routine.
  std::map<uint32_t, CallCount> callees;
};

struct WorstCall {
  uint64_t steps = 0;
  std::string input;
};

// What the scanner did for a rule.
struct ScanCount {
  uint64_t candidates = 0;
  uint64_t states = 0;
  // Bytes read while the rule could still match, and token gates tested on the path to the rule.
  uint64_t steps = 0;
  // Its share of the bytes read in its GetScanPhase, with each byte divided among the rules that it
  // was read for. Likewise its share of all tests of token gates.
  double share = 0;
  double token_share = 0;
};

struct StepCounts {
  // Its callees are the routines of the rules.
  CallCount root;
  // By routine.
  std::vector<WorstCall> worst;
  // By rule.
  std::vector<ScanCount> scans;
};

// The phase that the scanner of this kind runs in.
Phase GetScanPhase(ScannerKind kind);

// Tags the documents with an interpreter that counts all it does. Throws Cancelled on `stop`.
StepCounts CountSteps(const Pack& pack, std::span<const Document> documents, LayerSet layers,
                      const std::stop_token& stop = {});

}  // namespace timesmith
