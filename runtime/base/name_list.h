#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>

namespace timesmith {

inline constexpr size_t kMaxListedNameCount = 20;

// For messages: "a, b, c", or "a, b, and 5 more" if there are more than kMaxListedNameCount.
inline std::string FormatNameList(std::span<const std::string> names) {
  const size_t count = std::min(names.size(), kMaxListedNameCount);
  std::string list = fmt::format("{}", fmt::join(names.first(count), ", "));
  if (count < names.size()) list += fmt::format(", and {} more", names.size() - count);
  return list;
}

}  // namespace timesmith
