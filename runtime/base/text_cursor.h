#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/names.h"

namespace timesmith {

// The unread part of a text, for parsers that work from left to right.
struct TextCursor {
  std::string_view rest;

  // Consumes `prefix` if the text continues with it.
  bool Skip(std::string_view prefix) {
    if (!rest.starts_with(prefix)) return false;
    rest.remove_prefix(prefix.size());
    return true;
  }

  // Consumes the next byte if it is one of `characters`.
  bool SkipAnyOf(std::string_view characters) {
    return !rest.empty() && characters.contains(rest[0]) && Skip(rest.substr(0, 1));
  }

  // Consumes the longest of `names` that the text continues with, and returns its index.
  template <size_t N>
  std::optional<int> ReadName(const Names<N>& names) {
    std::optional<int> longest;
    for (size_t i = 0; i < N; ++i) {
      if (rest.starts_with(names[i]) && (!longest || names[i].size() > names[*longest].size()))
        longest = static_cast<int>(i);
    }
    if (longest) rest.remove_prefix(names[*longest].size());
    return longest;
  }

  // The number of ASCII digits that come next.
  size_t CountDigits() const {
    return std::ranges::find_if(rest, [](char c) { return c < '0' || c > '9'; }) - rest.begin();
  }

  // The value of the next `width` digits, which are not consumed. Fails if there are fewer, or on
  // overflow.
  std::optional<int32_t> PeekNumber(size_t width) const {
    if (width == 0 || rest.size() < width) return std::nullopt;
    int64_t number = 0;
    for (const char c : rest.substr(0, width)) {
      number = number * 10 + (c - '0');
      if (c < '0' || c > '9' || number > INT32_MAX) return std::nullopt;
    }
    return static_cast<int32_t>(number);
  }

  // Consumes an optional sign and all digits that follow. Fails without a digit, or on overflow.
  std::optional<int32_t> ReadInteger() {
    const bool is_negative = !Skip("+") && Skip("-");
    const size_t digit_count = CountDigits();
    const std::optional<int32_t> number = PeekNumber(digit_count);
    rest.remove_prefix(digit_count);
    return number && is_negative ? -*number : number;
  }
};

}  // namespace timesmith
