#include "compiler/importers/cldr/built_in_language.h"

#include <algorithm>
#include <set>
#include <vector>

#include "compiler/importers/cldr/locales.h"

namespace timesmith {

std::optional<BuiltInLanguage> FindBuiltInLanguage(const std::string& code,
                                                   const std::filesystem::path& data_directory) {
  const bool is_generated = code.starts_with(kGeneratedPrefix);
  std::set<std::string> written;
  for (const auto& entry : std::filesystem::directory_iterator(data_directory / "languages")) {
    if (!is_generated && entry.is_directory()) written.insert(entry.path().filename());
  }
  // The common case loads no ICU data.
  if (written.contains(code)) return BuiltInLanguage{code};

  const std::optional<std::string> tag =
      CanonicalizeLanguageCode(code.substr(is_generated ? kGeneratedPrefix.size() : 0));
  if (!tag) return std::nullopt;
  const std::vector<std::string> fallbacks = ListFallbackCodes(*tag);
  const auto match = std::ranges::find_first_of(fallbacks, written);
  const bool is_written = match != fallbacks.end();
  const std::optional<std::string> locale = is_written ? *match : FindCldrLocale(*tag);
  if (!locale) return std::nullopt;
  const std::string pack = is_written ? *locale : std::string(kGeneratedPrefix) + *locale;

  const std::string& regional_code = fallbacks.front();
  if (is_generated || regional_code == *locale) return BuiltInLanguage{pack};
  const bool is_month_before_day = IsMonthBeforeDay(regional_code);
  if (is_month_before_day == IsMonthBeforeDay(*locale)) return BuiltInLanguage{pack};
  return BuiltInLanguage{regional_code, pack, is_month_before_day};
}

}  // namespace timesmith
