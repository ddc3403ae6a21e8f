// The words that join expressions into larger ones.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The text between "{0}" and "{1}" in the pattern at `path`.
std::string GetSeparator(const CldrExtractor& extractor, const std::string& path) {
  const std::string rest = SplitAtNumber(extractor.data.GetText(path)).second;
  return rest.substr(0, rest.find("{1}"));
}

void AddRangeJoiners(CldrExtractor& extractor) {
  const std::string own(Trim(GetSeparator(extractor, kGregorian + "intervalFormats/fallback")));
  for (const char* hook : {"RangeJoiner", "OnwardJoiner"}) {
    extractor.words.Add(hook, {" ?- ?", "", " - "});
    if (HasLetter(own) && !extractor.is_unspaced) {
      extractor.AddJoiner(hook, ' ' + own + ' ');
    } else if (!own.empty()) {
      extractor.words.Add(hook, {fmt::format(" ?{} ?", MakePattern(own))});
    }
  }
  for (const char* path : {"listPattern/standard/2", "listPattern/or/2"}) {
    const std::string joiner = GetSeparator(extractor, path);
    if (HasLetter(joiner)) extractor.AddJoiner("RangeJoiner", joiner);
  }
}

void AddDurationJoiners(CldrExtractor& extractor) {
  for (const auto& [key, pattern] : extractor.data.ListBelow("listPattern")) {
    const std::string joiner = GetSeparator(extractor, "listPattern/" + key);
    if ((key.starts_with("unit") || key == "standard/2") && !Trim(joiner).empty() && joiner != ", ")
      extractor.AddJoiner("DurationJoiner", joiner);
  }
}

// The words that formats omit and running text has.
void AddGuessedJoiners(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  if (extractor.is_unspaced || !words.Has("MonthName")) return;
  // A language that has a word after the year needs none before it, and in a name of several words
  // it is unsafe.
  const bool has_long_names =
      std::ranges::all_of(words.GetEntries("MonthName"), [](const Vocabulary::Entry& entry) {
        return entry.value != "11" || entry.sample.value_or("").contains(' ');
      });
  if (words.Has("DateToYear") && !words.Has("YearSuffix") && !has_long_names)
    words.Add("DateToYear", {"%ShortWord "});
  words.Add("ShortWord", {R"((?!%RangeJoiner) [\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{M}]{1,2})"});
  words.Add("TimeToDay", {R"(%ShortWord |(?!%RangeJoiner) \p{Ll} )"});
  if (extractor.has_postpositions) {
    // Modifiers precede their noun, so a year may precede its month, and a month its day.
    words.Add("YearToDate", {" | %UnitName "});
    if (IsCaseless(extractor.GetFieldLabel("day"))) words.Add("MonthToDay", {" "});
    return;
  }
  const std::string filler = R"((%ShortWord| \p{Ll}){1,2} )";
  for (const char* hook : {"WeekdayToWeek", "WeekToWeekday"}) words.Add(hook, {filler});
  if (!words.Has("DayToHour")) words.Add("DayToHour", {filler + R"((?=\d\d?%EndOfPhrase))"});
  if (!words.Has("DayPartOnClock")) return;
  words.Add("DayPartAfterDate", {filler + "%DayPart", "DayPart"});
  words.Add("DayPartAfterClock",
            {"%AfterMarkedHour" + filler + "%DayPartOnClock(?<!%NamedTime)", "DayPartOnClock"});
}

}  // namespace

void ExtractJoiners(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  AddRangeJoiners(extractor);
  const std::string pause = extractor.is_unspaced ? ",? ?" : ",? ";
  for (const char* hook : {"DurationJoiner", "TimeToDay", "DayToTime"})
    words.Add(hook, {pause, "", extractor.gap()});
  AddDurationJoiners(extractor);
  // Formats with a weekday in parentheses.
  if (extractor.data.GetText(kGregorian + "availableFormats/EHm").contains('(')) {
    words.Add("DayToTime", {R"(\) )"});
    words.Add("TimeToDay", {R"( ?\()"});
  }
  if (words.Has("OuterToInner") && (extractor.is_unspaced || extractor.has_postpositions))
    words.Add("DayToTime", {"%OuterToInner"});
  if (words.Has("DayPart")) words.Add("DayPartAfterDate", {"%Gap%DayPart", "DayPart"});
  if (words.Has("DayPart") && words.Has("OuterToInner"))
    words.Add("DayPartAfterDate", {"%OuterToInner%DayPart", "DayPart"});
  AddGuessedJoiners(extractor);
  if (words.Has("DateToYear"))
    words.Add("InnerToOuter", {"%DateToYear", "", words.FindSample("DateToYear")});
  if (words.Has("YearToDate"))
    words.Add("OuterToInner", {"%YearToDate", "", words.FindSample("YearToDate")});
  // With only a space, "3 last month" may be "3 months ago".
  if (words.Has("DayToMonth") && !extractor.has_postpositions)
    words.Add("DayToRelativeMonth", {R"(%ShortWord | \p{Ll} |(?<=\.) )"});
  if (words.Has("OuterToInner")) words.Add("RelativeMonthToDay", {"%OuterToInner"});
  // "Two days before" after a day and any particle counts from that day.
  if (extractor.is_unspaced) words.Add("OriginToDistance", {R"(\p{Lo}{1,2})"});
  if (extractor.has_postpositions) words.Add("OriginToDistance", {R"(( \p{Lo}\p{M})? )"});
}

}  // namespace timesmith
