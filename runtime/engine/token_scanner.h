#pragma once

#include <span>
#include <vector>

#include "runtime/engine/engine.h"

namespace timesmith {

// Runs the decision tree `gates` on each token that starts in `starts`, and appends a candidate for
// each rule whose first token test passes. `input` must have no placeholders.
void ScanTokens(std::span<const TokenGate> gates, const MatchInput& input, Span starts,
                std::vector<Candidate>& candidates);

}  // namespace timesmith
