#pragma once

#include <unicode/uscript.h>

#include <string>

namespace timesmith {

// The Unicode property Script of a code point.
inline UScriptCode GetScript(char32_t c) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(static_cast<UChar32>(c), &status);
}

// The main language of a region or a script in CLDR: "de" for "AT", and "ru" for Cyrillic.
std::string GetLikelyLanguage(const std::string& subtag);
std::string GetLikelyLanguage(UScriptCode script);

}  // namespace timesmith
