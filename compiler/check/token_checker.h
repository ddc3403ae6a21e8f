#pragma once

#include "compiler/check/pattern_table.h"

namespace timesmith {

// Checks the tests of a token pattern, and returns their slice in `token_tests`.
Slice CheckTokenTests(const CheckContext& context, const RegexSyntax& token);

// Adds a test with these values to `token_values`, and returns its record.
TokenTest MakeTokenTest(Program& program, TokenField field, std::vector<std::string> values);

}  // namespace timesmith
