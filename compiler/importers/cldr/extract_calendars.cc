// The other calendars that are in use where the language is spoken.
#include <fmt/format.h>
#include <unicode/calendar.h>
#include <unicode/rbnf.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// CLDR's name for a calendar with months of its own, and the start of its hooks' names.
const std::map<std::string, std::string> kWithOwnMonths = {
    {"islamic", "Hijri"}, {"persian", "Persian"}, {"hebrew", "Hebrew"}};

// Calendars with Gregorian months, each with the index of its first era that counts forward.
const std::map<std::string, int> kWithOwnEras = {{"buddhist", 0}, {"roc", 1}, {"japanese", 0}};

// Hebrew numerals are short words with a mark before their last letter, or after their only one.
void AddLetterNumerals(CldrExtractor& extractor, const std::string& system) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale locale(("@numbers=" + system).c_str());
  const std::unique_ptr<icu::NumberFormat> format(
      icu::NumberFormat::createInstance(locale, status));
  if (!format) return;
  std::set<char32_t> letters;
  std::string marks = R"('\")";
  for (int32_t number = 1; number < 500; ++number) {
    icu::UnicodeString wide;
    const std::string text = FromIcu(format->format(number, wide));
    for (uint32_t position = 0; position < text.size();) {
      const char32_t c = NextCodePoint(text, position);
      if (letters.insert(c).second && !IsWordCharacter(c)) AppendUtf8(marks, c);
    }
  }
  std::erase_if(letters, [](char32_t c) { return !IsWordCharacter(c); });
  std::string letter = "[";
  AppendUtf8(letter, *letters.begin());
  letter += '-';
  AppendUtf8(letter, *letters.rbegin());
  extractor.words.Add("LetterNumeral", {fmt::format("{0}]{{1,3}}[{1}]{0}]?", letter, marks),
                                        fmt::format("numeral(text, '{}')", system)});
}

void AddFormats(CldrExtractor& extractor, const std::string& calendar) {
  for (const char* length : {"5", "4"}) {
    const std::string path = "calendar/" + calendar + "/DateTimePatterns/" + length;
    // A format that asks for a numbering system is a pair.
    LearnDateFormat(extractor, extractor.data.GetText(path) + extractor.data.GetText(path + "/0"));
    if (extractor.data.GetText(path + "/1") == "hebr") AddLetterNumerals(extractor, "hebr");
  }
}

void AddMonths(CldrExtractor& extractor, const std::string& calendar, const std::string& hook) {
  // ICU lists Adar II after the last month, since it is Adar in a leap year.
  constexpr int kAdarOfLeapYear = 13;
  constexpr int kAdar = 7;
  const std::string path = "calendar/" + calendar;
  if (extractor.data.ListBelow(path + "/monthNames/format/wide").empty()) return;
  for (int index = 0; index <= kAdarOfLeapYear; ++index) {
    // A locale that has names of its own may spell some of them as the root does.
    for (const std::string& name :
         {extractor.data.GetTextOrDefault(fmt::format("{}/monthNames/format/wide/{}", path, index)),
          extractor.data.GetText(fmt::format("{}/monthNames/stand-alone/wide/{}", path, index))}) {
      if (HasLetter(name))
        extractor.words.AddWord(hook + "Month", extractor.data.ToLower(name),
                                index == kAdarOfLeapYear ? kAdar : index + 1);
    }
  }
  for (const auto& [key, name] : extractor.data.ListBelow(path + "/eras"))
    extractor.words.AddWord(hook + "Era", name);
  AddFormats(extractor, calendar);
}

// The offset from a year of `era` to the Gregorian year, or nullopt if `calendar` has no such era.
std::optional<int> ComputeEraOffset(const std::string& calendar, int era) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Calendar> other(
      icu::Calendar::createInstance(icu::Locale(("@calendar=" + calendar).c_str()), status));
  const std::unique_ptr<icu::Calendar> gregorian(
      icu::Calendar::createInstance(icu::Locale::getRoot(), status));
  if (U_FAILURE(status) != 0) return std::nullopt;
  // Late enough for the first Buddhist year with a Gregorian one.
  const int year = calendar == "buddhist" ? 2500 : 2;
  other->clear();
  other->set(UCAL_ERA, era);
  other->set(year, UCAL_JULY, 1);
  gregorian->setTime(other->getTime(status), status);
  const int offset = gregorian->get(UCAL_YEAR, status) - year;
  return U_SUCCESS(status) != 0 ? std::optional(offset) : std::nullopt;
}

void AddEras(CldrExtractor& extractor, const std::string& calendar, int first_era,
             bool is_default) {
  bool has_any = false;
  for (const auto& [key, name] : extractor.data.ListBelow("calendar/" + calendar + "/eras")) {
    const int era = std::stoi(key.substr(key.find('/') + 1));
    const std::optional<int> offset =
        era < first_era ? std::nullopt : ComputeEraOffset(calendar, era);
    if (!offset) continue;
    has_any = true;
    // One letter is an era only directly before its year, as in "H31年".
    const bool is_letter = CountCodePoints(name) == 1;
    extractor.words.Add("Era", {MakePattern(name) + (is_letter ? R"((?=\d\d?%AfterYear))" : ""),
                                std::to_string(*offset), name});
    // Years of the default calendar need no era, since they are too large to be Gregorian years.
    if (is_default)
      extractor.words.Add("YearInWords",
                          {R"(2[3-6]\d\d)", fmt::format("number(text) - {}", -*offset)});
  }
  if (!has_any) return;
  AddFormats(extractor, calendar);
  if (extractor.is_unspaced && !is_default && extractor.words.Has("Ones"))
    extractor.words.Add("YearOfEraInWords", {"%BelowHundred(?=%AfterYear)", "BelowHundred"});
}

// Japanese calls the first year of an era by a word.
void AddFirstYear(CldrExtractor& extractor) {
  if (extractor.data.GetText("calendar/japanese/DateTimePatterns/5/1") != "y=jpanyear") return;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::NumberFormat> format(
      icu::NumberFormat::createInstance(icu::Locale("ja@numbers=jpanyear"), status));
  icu::UnicodeString word;
  if (format) extractor.words.AddWord("YearOfEraInWords", FromIcu(format->format(1, word)), 1);
}

}  // namespace

void ExtractCalendars(CldrExtractor& extractor) {
  const std::vector<std::string> calendars = extractor.data.ListCalendars();
  for (const std::string& calendar : calendars) {
    if (kWithOwnMonths.contains(calendar))
      AddMonths(extractor, calendar, kWithOwnMonths.at(calendar));
    if (kWithOwnEras.contains(calendar))
      AddEras(extractor, calendar, kWithOwnEras.at(calendar), calendar == calendars[0]);
    if (calendar == "japanese") AddFirstYear(extractor);
  }
}

}  // namespace timesmith
