// The holiday and decade functions in HeidelTime's values, which need a resolved year.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace timesmith {

// Where the call in a value such as "2031-00-00 funcDateCalc(EasterSunday(YEAR, 1))" starts, or
// npos.
size_t FindLateCall(std::string_view value);

// Evaluates `call` for the date before it, and keeps any text that follows the call. An unknown
// function or date gives XXXX-XX-XX. Fails for invalid arguments.
std::optional<std::string> EvaluateLateCall(std::string_view date, std::string_view call);

}  // namespace timesmith
