#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/engine/match_input.h"
#include "runtime/engine/match_state.h"
#include "runtime/pack/pack.h"
#include "runtime/pack/scanner_view.h"

namespace timesmith {

// A rule may match from the start of `max_span`, and end no later than its end.
struct Candidate {
  Span max_span;
  uint32_t rule = 0;
};

// Finds and confirms matches. All that follows is shared, so engines differ only in speed.
// An engine is immutable and may be shared by threads.
class Engine {
 public:
  explicit Engine(Pack pack) : pack_(std::move(pack)) {
    for (const ScannerRecord& dfa : pack_.tables().scanners)
      scanners_.emplace_back(pack_.tables(), dfa);
  }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  const Pack& pack() const { return pack_; }
  const ScannerView& GetScanner(ScannerId id) const { return scanners_[Index(id)]; }

  // Appends the candidates that start in `starts`, by start and then longest first. It may name
  // rules that do not match, and never omits one that does. By default the pack's DFA and token
  // gates do this.
  virtual void Scan(const MatchInput& input, ScannerId scanner, Span starts,
                    std::vector<Candidate>& candidates) const;

  // Returns the results of the rule's routine for a candidate whose span is given in window
  // positions. See "Note: matching".
  virtual uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const = 0;

  // Whether the tagger should do without its pruning, so that this too can be checked.
  virtual bool is_reference() const { return false; }

 private:
  Pack pack_;
  std::vector<ScannerView> scanners_;
};

// Restores the order of Engine::Scan among the candidates from `first` on, which are two such runs
// that meet at `middle`.
void MergeCandidates(std::vector<Candidate>& candidates, size_t first, size_t middle);

// Interprets any one routine, and returns its results.
uint32_t RunRoutine(MatchState& state, uint32_t routine, uint32_t position);

// Interprets the pack's bytecode.
std::shared_ptr<const Engine> MakeVmEngine(Pack pack);

// Runs each rule alone through RE2, or ICU where RE2 does not support a feature. Slow and plain.
std::shared_ptr<const Engine> MakeReferenceEngine(Pack pack);

}  // namespace timesmith
