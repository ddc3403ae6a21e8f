// Unicode's simple lowercase mapping: one code point to one code point, in any language.
#pragma once

#include <string>
#include <string_view>

namespace timesmith {

char32_t ToLowercaseOutsideAscii(char32_t c);

[[gnu::always_inline]] inline char32_t ToLowercaseCodePoint(char32_t c) {
  if (c < 0x80) return c - 'A' < 26 ? c | 0x20 : c;
  return c >= U'а' && c <= U'я' ? c : ToLowercaseOutsideAscii(c);
}

// `text` must be valid UTF-8.
void AppendLowercase(std::string& out, std::string_view text);
std::string ToUnicodeLowercase(std::string_view text);

}  // namespace timesmith
