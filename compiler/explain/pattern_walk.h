// Questions about the shape of checked patterns.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/pack/tables.h"

namespace timesmith {

// The patterns directly inside one: for a call or a lookaround, its routine's alternatives.
std::vector<uint32_t> ListChildren(const PackTables& tables, uint32_t pattern);
std::vector<uint32_t> ListAlternatives(const PackTables& tables, uint32_t routine);

// A pattern and all that it consumes text through, each once. The inside of a lookaround is not.
std::vector<uint32_t> ListDescendants(const PackTables& tables, uint32_t pattern);

// From `root` down to `target`, or empty if it is not there.
std::vector<uint32_t> FindPath(const PackTables& tables, uint32_t root, uint32_t target);

// Whether its text alone decides a match: it has no lookaround, word edge, backreference, token or
// lookup.
bool IsContextFree(const PackTables& tables, uint32_t pattern);

// Whether more than the matched text decides the rule's result: its tokens, its scope, or the
// annotations of a finished layer. Sample texts prove nothing about such a rule.
bool DependsOnLayers(const PackTables& tables, uint32_t rule);

// Whether this is what a space in a rule becomes.
bool IsSpaceRun(const PackTables& tables, uint32_t pattern);

bool Includes(std::span<const CodeRange> ranges, char32_t c);

inline uint32_t GetExtraction(const PackTables& tables, uint32_t rule) {
  return tables.alternatives[tables.routines[tables.rules[rule].routine].alternatives.first]
      .pattern;
}

// "Month" for the routine "pattern.Month".
std::string_view GetSourceName(const PackTables& tables, uint32_t routine);

}  // namespace timesmith
