#pragma once

#include <unicode/locid.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

// The CLDR data of one locale, as folded text under paths such as "fields/day/relative/-1".
//
// ICU's formatters answer in English, or with placeholders, where a locale has no data. So this
// reads the resource bundles themselves, and holds only what the locale and its parents state.
class LocaleData {
 public:
  // For a code that FindCldrLocale gives.
  explicit LocaleData(const std::string& code);

  const icu::Locale& locale() const { return locale_; }

  // Empty if the locale has none.
  std::string GetText(const std::string& path) const;
  // Falls back to ICU's root locale. Use it only for formats, which contain no words.
  std::string GetTextOrDefault(const std::string& path) const;
  // All texts below `path`, keyed by the rest of their paths.
  std::map<std::string, std::string> ListBelow(const std::string& path) const;

  // "SpelloutRules" or "OrdinalRules".
  bool HasNumberRules(const std::string& kind) const;
  // In the order in which its region prefers them.
  std::vector<std::string> ListCalendars() const;
  // The hours of a part of the day such as "evening1", from `first` to before `second`.
  std::pair<int, int> GetHourRange(const std::string& day_part) const;

  std::string ToLower(std::string_view text) const;
  std::string ToTitle(std::string_view text) const;

 private:
  void DropEnglish();

  icu::Locale locale_;
  std::map<std::string, std::string> texts_;
};

// Converts to UTF-8 and folds the result, as the text that rules match is folded.
std::string FromIcu(const icu::UnicodeString& text);

}  // namespace timesmith
