// From HeidelTime's templates, such as "group(3)-%normMonth(group(1))", to value expressions.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "compiler/importers/heideltime/java_regex.h"

namespace timesmith {

// An expression of type Text. Adds the tables that it looks in to `tables`. Throws an Error for a
// template that could never be evaluated.
std::string TranslateTemplate(std::string_view text, const TranslatedRegex& extraction,
                              std::set<std::string>& tables);

// Throws an Error if the extraction has no such group to refer to.
void RequireGroup(uint32_t number, const TranslatedRegex& extraction);

// The name of a table in value expressions, chosen so that it cannot shadow a function.
std::string GetTableFunctionName(const std::string& name);

}  // namespace timesmith
