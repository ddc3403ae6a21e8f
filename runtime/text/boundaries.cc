#include "runtime/text/boundaries.h"

namespace timesmith {

bool IsBoundaryOutsideAscii(std::string_view text, uint32_t position) {
  if (IsContinuationByte(text[position])) return false;
  return !JoinsWords(CodePointAt(text, position)) || !JoinsWords(CodePointBefore(text, position));
}

bool IsHangulEdge(std::string_view text, uint32_t position) {
  const auto is_syllable = [](char32_t c) { return c >= 0xAC00 && c <= 0xD7A3; };
  if (position == 0 || position >= text.size() || IsContinuationByte(text[position])) return false;
  return is_syllable(CodePointAt(text, position)) || is_syllable(CodePointBefore(text, position));
}

bool IsWordEdge(std::string_view text, uint32_t position) {
  const bool before = position > 0 && IsWordCharacter(CodePointBefore(text, position));
  const bool after = position < text.size() && IsWordCharacter(CodePointAt(text, position));
  return before != after;
}

}  // namespace timesmith
