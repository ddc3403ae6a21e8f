#pragma once

#include <string_view>

namespace timesmith {

// The value of a date that cannot be resolved, in HeidelTime's notation.
inline constexpr std::string_view kUnknownDay = "XXXX-XX-XX";

}  // namespace timesmith
