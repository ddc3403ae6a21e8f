#pragma once

#include <vector>

#include "compiler/check/example.h"
#include "compiler/check/pattern_table.h"

namespace timesmith {

// Adds the rule to the program, and its examples to `examples`.
void CheckRule(const CheckContext& context, const RuleSyntax& rule, std::vector<Example>& examples);

}  // namespace timesmith
