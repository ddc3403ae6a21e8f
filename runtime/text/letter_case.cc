#include "runtime/text/letter_case.h"

#include <unicode/uchar.h>

#include "runtime/text/unicode.h"

namespace timesmith {

char32_t ToLowercaseOutsideAscii(char32_t c) {
  return static_cast<char32_t>(u_tolower(static_cast<UChar32>(c)));
}

void AppendLowercase(std::string& out, std::string_view text) {
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = ToLowercaseCodePoint(NextCodePoint(text, position));
    if (c < 0x80) {
      out.push_back(static_cast<char>(c));
    } else {
      AppendUtf8(out, c);
    }
  }
}

std::string ToUnicodeLowercase(std::string_view text) {
  std::string lowercase;
  AppendLowercase(lowercase, text);
  return lowercase;
}

}  // namespace timesmith
