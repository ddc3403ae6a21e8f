// Word boundaries. Each function reads only the characters next to its position.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/span.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// Whether the character forms one word with a neighbour of the same kind.
inline bool JoinsWords(char32_t c) {
  return c < 0x80 ? IsAsciiWord(c) : IsWordCharacter(c) && !IsWrittenWithoutSpaces(c);
}

inline bool IsSeparatorInNumber(std::string_view text, uint32_t position) {
  return (text[position] == '.' || text[position] == ',') && position > 0 &&
         position + 1 < text.size() && IsAsciiDigit(text[position - 1]) &&
         IsAsciiDigit(text[position + 1]);
}

// The part of IsTokenBoundary for characters outside ASCII.
bool IsBoundaryOutsideAscii(std::string_view text, uint32_t position);

// Whether a match may start or end here: not inside a word, nor inside a number such as 1,850 or
// 7.4. In scripts without spaces every position between characters is a boundary.
inline bool IsTokenBoundary(std::string_view text, uint32_t position) {
  if (position == 0 || position >= text.size()) return true;
  const char before = text[position - 1];
  const char after = text[position];
  if (!IsAscii(before) || !IsAscii(after)) return IsBoundaryOutsideAscii(text, position);
  if (IsAsciiWord(before)) return !IsAsciiWord(after) && !IsSeparatorInNumber(text, position);
  return !IsSeparatorInNumber(text, position - 1);
}

// Whether a Hangul syllable starts or ends here.
bool IsHangulEdge(std::string_view text, uint32_t position);

// Also true inside a multi-byte character.
inline bool IsInsideAsciiWord(std::string_view text, uint32_t position) {
  if (position == 0 || position >= text.size()) return false;
  return IsContinuationByte(text[position]) ||
         (IsAsciiWord(text[position - 1]) && IsAsciiWord(text[position]));
}

// The \b of the rule language: a word character on exactly one side.
bool IsWordEdge(std::string_view text, uint32_t position);

}  // namespace timesmith
