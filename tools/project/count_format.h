#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace timesmith {

// "1 rule", "2 rules".
inline std::string FormatCount(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

inline std::string FormatIncompleteMessage(std::string_view rule) {
  return fmt::format(
      "incomplete: rule '{}' exceeded its step budget, the size limit of a match (32,000 bytes) or "
      "of a value, or the limit on the number of links, so annotations or links may be missing",
      rule);
}

}  // namespace timesmith
