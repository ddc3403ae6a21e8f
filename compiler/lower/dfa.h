#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "compiler/lower/nfa.h"

namespace timesmith {

// States are numbered breadth first, and state 0 is dead.
struct Dfa {
  // Bytes that no rule distinguishes share a column.
  std::array<uint8_t, 256> byte_classes{};
  uint32_t class_count = 0;
  uint32_t start = 0;
  std::vector<std::vector<uint16_t>> rows;
  std::vector<std::vector<AcceptedRule>> accepted;
};

// Past `max_states`, the deepest states accept all their live rules as open-ended.
Dfa Determinise(const Nfa& nfa, size_t max_states);

}  // namespace timesmith
