#pragma once

#include "runtime/engine/match_state.h"

namespace timesmith {

// Runs a routine by walking its pattern tree, and returns its results as RunRoutine does. The
// reference engine uses it for tokens and lookups, which no regex library can match. It uses
// neither the bytecode nor the byte tables.
uint32_t MatchTree(MatchState& state, uint32_t routine, uint32_t position);

}  // namespace timesmith
