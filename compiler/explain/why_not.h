#pragma once

#include <span>
#include <vector>

#include "compiler/explain/explanation.h"
#include "runtime/engine/match_input.h"

namespace timesmith {

// For each of `rules`, the attempt in `input` that covers most of `selection`. Lookarounds see
// the whole text. `selection` and the resulting spans are in the document's text.
std::vector<WhyNot> TraceRules(const CompilationUnit& unit, std::span<const uint32_t> rules,
                               const MatchInput& input, Span selection);

// The number of bytes that both spans contain.
uint32_t CountSharedBytes(Span a, Span b);

}  // namespace timesmith
