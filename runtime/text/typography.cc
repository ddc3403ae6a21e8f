#include "runtime/text/typography.h"

#include <unicode/uchar.h>

#include "runtime/text/unicode.h"

namespace timesmith {

char32_t FoldTypography(char32_t c) {
  switch (c) {
    case kSoftHyphen:
    case kPdfHyphen:
    case kTatweel:
    case 0x200B:  // Zero-width space.
    case 0x2060:  // Word joiners.
    case 0xFEFF:
      return kDropped;
    case 0x00B4:  // An acute accent, which some keyboards offer for an apostrophe.
    case 0x02BC:
    case 0x2018:
    case 0x2019:
    case 0x201A:
    case 0x201B:
    case 0x2032:  // Prime.
      return '\'';
    case 0x201C:
    case 0x201D:
    case 0x201E:
    case 0x201F:
      return '"';
    case 0x2043:  // Hyphen bullet.
    case 0x2212:  // Minus sign.
      return '-';
    case 0x2044:  // Fraction slash.
      return '/';
    case 0x0085:  // Line and paragraph separators.
    case 0x2028:
    case 0x2029:
      return '\n';
    default:
      break;
  }
  if (c >= 0xFF01 && c <= 0xFF5E) return c - 0xFF01 + '!';
  const auto code = static_cast<UChar32>(c);
  const int8_t category = u_charType(code);
  if (category == U_DECIMAL_DIGIT_NUMBER) return '0' + u_charDigitValue(code);
  if (category == U_FORMAT_CHAR && u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) != 0)
    return kDropped;
  if (category == U_SPACE_SEPARATOR) return ' ';
  return category == U_DASH_PUNCTUATION ? '-' : c;
}

char32_t GetFoldedCodePointBefore(std::string_view text, uint32_t position) {
  return position == 0 ? ' ' : FoldTypography(CodePointBefore(text, position));
}

char32_t GetFoldedCodePoint(std::string_view text, size_t position) {
  return position >= text.size()
             ? ' '
             : FoldTypography(CodePointAt(text, static_cast<uint32_t>(position)));
}

}  // namespace timesmith
