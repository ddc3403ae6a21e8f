#pragma once

#include <algorithm>
#include <string_view>

#include "runtime/text/unicode.h"

namespace timesmith {

// simdjson rejects a valid number that overflows, and RE2 would slow records with much metadata.
inline bool IsJsonNumber(std::string_view token) {
  const auto skip = [&](std::string_view any_of) {
    const bool is_present = !token.empty() && any_of.contains(token[0]);
    token.remove_prefix(is_present ? 1 : 0);
    return is_present;
  };
  const auto skip_digits = [&] {
    const size_t count = std::ranges::find_if_not(token, IsAsciiDigit) - token.begin();
    token.remove_prefix(count);
    return count > 0;
  };
  skip("-");
  if (!(skip("0") || skip_digits()) || (skip(".") && !skip_digits())) return false;
  if (!skip("eE")) return token.empty();
  skip("+-");
  return skip_digits() && token.empty();
}

}  // namespace timesmith
