#pragma once

#include <vector>

#include "compiler/lower/nfa.h"

namespace timesmith {

// Removes from `patterns` those whose matches all start with a token that passes some test, and
// returns the decision tree that finds them, in `token_gates`. Tests of one field share inner nodes
// that test for the union of their values, so most tokens meet one test for each field, however
// many rules there are.
Slice BuildTokenGates(Program& program, std::vector<NumberedPattern>& patterns);

}  // namespace timesmith
