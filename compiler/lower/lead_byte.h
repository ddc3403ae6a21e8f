#pragma once

#include "runtime/text/unicode.h"

namespace timesmith {

// The first byte of a character in UTF-8.
constexpr int LeadByte(char32_t c) {
  const uint32_t length = Utf8Length(c);
  return static_cast<uint8_t>(length == 1 ? c : 0xFF00 >> length | c >> 6 * (length - 1));
}

}  // namespace timesmith
