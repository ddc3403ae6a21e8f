#include "tools/page_date/url.h"

#include <re2/re2.h>
#include <unicode/dtptngen.h>
#include <unicode/locid.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/text/script.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

DateOrder GetLocaleDateOrder(const icu::Locale& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::DateTimePatternGenerator> patterns(
      icu::DateTimePatternGenerator::createInstance(locale, status));
  if (U_FAILURE(status) != 0) return DateOrder::kDayFirst;
  const icu::UnicodeString pattern = patterns->getBestPattern(u"yMd", status);
  return pattern.startsWith(u"M") != 0 ? DateOrder::kMonthFirst : DateOrder::kDayFirst;
}

}  // namespace

Url ParseUrl(std::string_view url) {
  static const RE2 kParts(R"(^(?:(?:\w+:)?//([^/?#:]*)[^/?#]*)?([^#]*))", RE2::Latin1);
  // These country-code domains are used worldwide.
  constexpr Names<10> kWorldwide = {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "to", "tv"};
  Url parsed;
  std::string host;
  RE2::PartialMatch({url.data(), url.size()}, kParts, &host, &parsed.path);
  const std::string domain = ToLowercase(host.substr(host.rfind('.') + 1));
  if (domain.size() == 2 && !std::ranges::contains(kWorldwide, domain))
    parsed.region = icu::Locale("", domain == "uk" ? "GB" : domain.c_str()).getCountry();
  return parsed;
}

std::string GetRegionLanguage(const std::string& region) {
  if (region.empty()) return "";
  return GetLikelyLanguage(region);
}

std::string DetectScriptLanguage(std::string_view text) {
  constexpr size_t kSampleBytes = 4000;
  std::map<UScriptCode, int> letters = {{USCRIPT_LATIN, 0}};
  for (uint32_t offset = 0; offset < std::min(text.size(), kSampleBytes);) {
    const UScriptCode script = GetScript(NextCodePoint(text, offset));
    if (script > USCRIPT_INHERITED) ++letters[script];
  }
  const UScriptCode main_script =
      std::ranges::max_element(letters, {}, [](auto entry) { return entry.second; })->first;
  return main_script == USCRIPT_LATIN ? "" : GetLikelyLanguage(main_script);
}

DateOrder GetDefaultDateOrder(const std::string& language, const std::string& region) {
  icu::Locale locale = icu::Locale::createCanonical(language.c_str());
  if (!region.empty()) {
    // CLDR would answer for English in Japan as for the United States.
    const bool is_abroad = region != "US" && GetRegionLanguage(region) != locale.getLanguage();
    locale = icu::Locale(locale.getLanguage(), is_abroad ? "001" : region.c_str());
  }
  // Each answer takes ICU about a millisecond.
  static std::mutex mutex;
  static std::map<std::string, DateOrder> cache;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = cache.try_emplace(locale.getName());
  if (is_new) entry->second = GetLocaleDateOrder(locale);
  return entry->second;
}

}  // namespace timesmith
