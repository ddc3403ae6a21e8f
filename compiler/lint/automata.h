// What the automata of some patterns prove about all their texts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/unit.h"

namespace timesmith {

// Whether each text of `pattern` is also one of some other. Those must be free of context. False
// too if the automaton would be too large to tell.
bool IsCoveredBy(const CompilationUnit& unit, uint32_t pattern, std::span<const uint32_t> others);

struct SharedText {
  std::string text;
  // Two or more, whose patterns may all match the whole text.
  std::vector<uint32_t> rules;
};

// A shortest text for each state of the stage's automaton that accepts several rules.
std::vector<SharedText> FindSharedTexts(const PackTables& tables, ScannerId scanner_id);

}  // namespace timesmith
