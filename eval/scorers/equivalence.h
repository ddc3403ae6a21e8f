#pragma once

#include <string>
#include <string_view>

namespace timesmith {

// One spelling for the values that mean the same: P12M and P1Y, PT24H and P1D, P1DE and P10Y,
// 196X and 196, 2000-W2 and 2000-W02, T17 and T17:00. The result is only for comparison.
std::string CanonicalizeTimexValue(std::string_view value);

}  // namespace timesmith
