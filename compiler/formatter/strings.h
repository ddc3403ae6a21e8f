// The layout inside a value or a pattern. `indent` is the column where it continues after a line
// break.
#pragma once

#include <string>
#include <string_view>

namespace timesmith {

std::string FormatValue(const std::string& value, size_t indent);
std::string FormatContinuations(std::string_view text, size_t indent);

}  // namespace timesmith
