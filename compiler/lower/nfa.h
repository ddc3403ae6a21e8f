#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "compiler/check/program.h"

namespace timesmith {

// An automaton over bytes for some patterns, fully expanded. It accepts more than they match:
// lookaround is ignored, a token is any run without white space, and large classes and word lists
// are over-approximated.
struct Nfa {
  enum class Kind : uint8_t {
    kBytes,  // Consumes one of `byte_sets[other]`, and goes to `next`.
    kFork,   // Goes to `next` and to `other`.
    kAccept,
    kOpenEnded,  // The rule may match, whatever follows.
    kDead,
  };

  struct State {
    Kind kind;
    uint32_t rule;
    uint32_t next;
    uint32_t other;
  };

  std::vector<State> states;
  std::vector<std::bitset<256>> byte_sets;
  std::vector<uint32_t> starts;
};

// `rule` is the number under which the automaton accepts it; these must rise.
struct NumberedPattern {
  uint32_t rule;
  uint32_t pattern;
};

std::vector<NumberedPattern> ListScannerPatterns(const TableBuilder& tables, ScannerId scanner);

// A class with more than `max_enumerated_characters` characters outside ASCII is known only by its
// lead bytes.
Nfa BuildNfa(const Program& program, std::span<const NumberedPattern> patterns,
             size_t max_enumerated_characters = 16);

}  // namespace timesmith
