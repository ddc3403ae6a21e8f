#pragma once

#include <string_view>
#include <vector>

namespace timesmith {

// Returns the source text of each element of `list`, which must start with '['.
//
// It checks only the quotes, brackets and commas that delimit the elements. A JSON parser would
// reject the whole list for a NaN or an invalid byte in one element, and would respell numbers.
// Throws an Error if the delimiters are malformed.
std::vector<std::string_view> SplitJsonList(std::string_view list);

}  // namespace timesmith
