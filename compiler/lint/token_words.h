// Sample words for token patterns.
#pragma once

#include <string>
#include <vector>

#include "compiler/unit.h"

namespace timesmith {

// Words that may pass `tests`, which are in `token_tests`; at least one. They are the values of a
// test of the text or lemma. Without such a test they are the tokens of the pack's examples that
// pass, since a model stores its lexicon only as hashes. The unit must have a pack.
std::vector<std::string> ListTokenWords(const CompilationUnit& unit, Slice tests);

}  // namespace timesmith
