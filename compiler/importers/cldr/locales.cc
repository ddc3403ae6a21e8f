#include "compiler/importers/cldr/locales.h"

#include <unicode/locid.h>
#include <unicode/smpdtfmt.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <memory>
#include <set>

#include "runtime/base/names.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

icu::Locale MakeLocale(const std::string& code) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::Locale::forLanguageTag(code, status);
}

std::string GetLikelyScript(icu::Locale locale) {
  UErrorCode status = U_ZERO_ERROR;
  locale.addLikelySubtags(status);
  return locale.getScript();
}

const std::set<std::string>& GetAvailableCodes() {
  static const std::set<std::string> kCodes = [] {
    std::set<std::string> codes;
    for (int32_t i = 0; i < uloc_countAvailable(); ++i) {
      std::string code = uloc_getAvailable(i);
      std::ranges::replace(code, '_', '-');
      codes.insert(std::move(code));
    }
    return codes;
  }();
  return kCodes;
}

// "en-US" for "en_US.UTF-8@euro".
std::string ConvertPosixName(std::string code) {
  code = std::string(Trim(std::string_view(code).substr(0, code.find('@'))));
  if (const size_t dot = code.find('.'); dot != std::string::npos) {
    UErrorCode status = U_ZERO_ERROR;
    if (ucnv_countAliases(code.substr(dot + 1).c_str(), &status) > 0) code.resize(dot);
  }
  std::ranges::replace(code, '_', '-');
  return code;
}

// The year, month and day fields of a Gregorian date format in their order, as in "dMy".
std::string GetFieldOrder(const std::string& code, icu::DateFormat::EStyle style) {
  icu::Locale locale = MakeLocale(code);
  UErrorCode status = U_ZERO_ERROR;
  locale.setKeywordValue("calendar", "gregorian", status);
  const std::unique_ptr<icu::DateFormat> format(icu::DateFormat::createDateInstance(style, locale));
  const auto* simple_format = dynamic_cast<const icu::SimpleDateFormat*>(format.get());
  icu::UnicodeString pattern;
  if (simple_format != nullptr) simple_format->toPattern(pattern);
  std::string order;
  bool is_quoted = false;
  for (const char16_t c : std::u16string_view(pattern.getBuffer(), pattern.length())) {
    if (c == u'\'') is_quoted = !is_quoted;
    if (!is_quoted && std::u16string_view(u"yMd").contains(c)) order += static_cast<char>(c);
  }
  return order;
}

// The locale whose date formats serve `code`.
std::string FindLocaleOfRegion(const std::string& code) {
  std::string available = FindCldrLocale(code).value_or(code);
  const std::string region = MakeLocale(code).getCountry();
  if (region == MakeLocale(available).getCountry()) return available;
  icu::Locale main_locale("", region.c_str());
  UErrorCode status = U_ZERO_ERROR;
  main_locale.addLikelySubtags(status);
  const std::optional<std::string> regional =
      FindCldrLocale(main_locale.toLanguageTag<std::string>(status));
  return regional && region == MakeLocale(*regional).getCountry() ? *regional : available;
}

}  // namespace

std::vector<std::string> ListCldrLanguages() {
  std::vector<std::string> languages;
  for (const std::string& code : GetAvailableCodes()) {
    const icu::Locale locale(code.c_str());
    const bool has_usual_script = locale.getScript() == GetLikelyScript(locale.getLanguage());
    if (*locale.getCountry() == '\0' && !has_usual_script) languages.push_back(code);
  }
  return languages;
}

std::optional<std::string> CanonicalizeLanguageCode(std::string code) {
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(ConvertPosixName(std::move(code)), status);
  if (U_FAILURE(status) != 0 || *locale.getLanguage() == '\0') return std::nullopt;
  auto tag = locale.toLanguageTag<std::string>(status);
  if (GetAvailableCodes().contains(tag)) return tag;
  locale.canonicalize(status);
  return U_FAILURE(status) != 0 ? tag : locale.toLanguageTag<std::string>(status);
}

bool IsUndeterminedLanguage(std::string_view code) {
  constexpr Names<4> kSpecialCodes = {"und", "mul", "mis", "zxx"};
  return std::ranges::contains(kSpecialCodes,
                               ToLowercase(code.substr(0, code.find_first_of("-_"))));
}

bool IsMonthBeforeDay(const std::string& code) {
  const std::string locale = FindLocaleOfRegion(code);
  std::string order = GetFieldOrder(locale, icu::DateFormat::kShort);
  // A format that starts with the year, like South Africa's, says nothing of one that ends with it.
  if (order.starts_with('y')) order = GetFieldOrder(locale, icu::DateFormat::kLong);
  return order.find('M') < order.find('d');
}

std::vector<std::string> ListFallbackCodes(const std::string& code) {
  const icu::Locale locale = MakeLocale(code);
  const auto to_suffix = [](const std::string& subtag) {
    return subtag.empty() ? "" : '-' + subtag;
  };
  const std::string language = locale.getLanguage();
  const std::string script = to_suffix(locale.getScript());
  const std::string region = to_suffix(locale.getCountry());
  return {language + script + region, language + region, language + script, language};
}

std::optional<std::string> FindCldrLocale(const std::string& code) {
  std::optional<std::string> tag = CanonicalizeLanguageCode(code);
  if (!tag) return std::nullopt;
  if (GetAvailableCodes().contains(*tag)) return tag;
  const icu::Locale locale = MakeLocale(*tag);
  const std::string language = locale.getLanguage();
  const std::string script = '-' + GetLikelyScript(locale);
  const std::string region = std::string("-") + locale.getCountry();
  for (const std::string& subtags : {script + region, region, script, std::string()}) {
    if (GetAvailableCodes().contains(language + subtags)) return language + subtags;
  }
  return std::nullopt;
}

std::string GetEnglishName(const std::string& code) {
  icu::UnicodeString wide;
  std::string name;
  return MakeLocale(code).getDisplayName(icu::Locale::getEnglish(), wide).toUTF8String(name);
}

}  // namespace timesmith
