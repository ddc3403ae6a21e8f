// The locales for which ICU has data, and from which packs can be generated.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

// As BCP 47 codes, sorted: every language, and each further script in which one is written.
std::vector<std::string> ListCldrLanguages();

// The code of the most specific locale that serves a BCP 47 code: "zh-Hant-TW" for "zh-TW".
std::optional<std::string> FindCldrLocale(const std::string& code);

// The canonical BCP 47 form of a language code or POSIX locale name: "de" for "ger", "en-US" for
// "en_US.UTF-8". Nothing if it is malformed or has no language.
std::optional<std::string> CanonicalizeLanguageCode(std::string code);

// Whether the code states that the language is unknown: "und", "mul", "mis" or "zxx".
bool IsUndeterminedLanguage(std::string_view code);

// Whether CLDR reads 03/04/2021 as a day in March in this locale. If CLDR has no data for the
// language in the region, the region's main language decides.
bool IsMonthBeforeDay(const std::string& code);

// A canonical code and its fallbacks, the most specific first: "en-Latn-GB", "en-GB", "en-Latn",
// "en".
std::vector<std::string> ListFallbackCodes(const std::string& code);

// The code itself if ICU has no name for it.
std::string GetEnglishName(const std::string& code);

}  // namespace timesmith
