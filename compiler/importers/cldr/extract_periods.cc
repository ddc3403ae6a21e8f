// The nouns beside a year, a month, a week or a day, and the words that link a period to its part.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// "The year 1990" and "1990 year" take the singular, which distinguishes them from "2000 years".
void AddYearNouns(CldrExtractor& extractor) {
  const std::optional<std::string> suffix = extractor.words.FindSample("AfterYear");
  if (extractor.is_unspaced) return;
  std::vector<std::string> singulars;
  for (const auto& [key, phrase] : extractor.data.ListBelow("units/duration/year")) {
    if (key.ends_with("one") && (key == "one" || !extractor.has_postpositions))
      singulars.push_back(RemoveNumberPlaceholder(phrase));
  }
  singulars.push_back(extractor.GetFieldLabel("year"));
  const std::string gap = extractor.words.HasWord("AfterDay", ".") ? R"(\.? )" : " ";
  for (const std::string& singular : singulars) {
    const std::string word = extractor.data.ToLower(Trim(singular));
    if (!std::ranges::contains(extractor.forms["year"], word)) continue;
    const bool takes_endings =
        (extractor.inflects && !extractor.lists_cases) || extractor.has_postpositions;
    const std::string pattern =
        MakePattern(word) + (takes_endings && CountCodePoints(word) >= 3 ? "%AnyEnding" : "");
    extractor.words.Add("AfterYear",
                        {gap + pattern, "", suffix ? std::nullopt : std::optional(' ' + word)});
    // Where the formats put the word after the year, a preceding one belongs to something else.
    if (!suffix) extractor.words.Add("BeforeYear", {pattern + ' ', "", word + ' '});
  }
}

// The text beside a field of a format, divided into the form of a unit and what surrounds it.
struct NounContext {
  std::string before;
  std::string noun;
  std::string after;
};

// `noun` is empty if `text` has no form of `unit`, and `before` then has the whole text.
NounContext FindNoun(const CldrExtractor& extractor, const std::string& unit,
                     const std::string& text) {
  NounContext best{text, "", ""};
  for (const std::string& form : extractor.forms.at(unit)) {
    const size_t start = text.find(form);
    if (start != std::string::npos && form.size() > best.noun.size() &&
        (extractor.is_unspaced || form.contains(' ')))
      best = {text.substr(0, start), form, text.substr(start + form.size())};
  }
  if (extractor.is_unspaced || !best.noun.empty()) return best;
  for (const std::string& word : SplitWords(text)) {
    const size_t start = text.find(word);
    if (extractor.IsInflectedForm(unit, word))
      return {text.substr(0, start), word, text.substr(start + word.size())};
  }
  return best;
}

// A postposition that agrees with its noun changes its last vowel.
void AddLinker(CldrExtractor& extractor, const std::string& hook, const std::string& text) {
  const std::string word(Trim(text));
  if (!HasLetter(word) || HasDigit(word) || word.contains('{')) return;
  if (extractor.is_unspaced) {
    extractor.words.Add(hook, {fmt::format(" ?{} ?", MakePattern(word)), "", word});
  } else if (text.starts_with(' ') && text.ends_with(' ')) {
    extractor.AddJoiner(hook, text);
    if (extractor.has_postpositions && IsCaseless(word) && RemoveFinalVowel(word) != word)
      extractor.words.Add(hook,
                          {fmt::format(R"( {}\p{{M}} )", MakePattern(RemoveFinalVowel(word)))});
  }
}

// Learns from a format such as "'week' w 'of' Y", in which `outer` is the year or the month.
void LearnWeekFormat(CldrExtractor& extractor, const std::string& skeleton,
                     const std::string& outer) {
  const std::vector<FormatField> fields = ParseFormat(
      extractor.data.GetText(fmt::format("{}availableFormats/{}/other", kGregorian, skeleton)));
  if (fields.size() != 3) return;
  const bool is_year = outer == "year";
  if (is_year) AddWholeFormat(extractor, "FormattedTime", fields);
  const bool is_week_first = fields[1].letter == 'w' || fields[1].letter == 'W';
  const auto get_text = [&](size_t index) { return extractor.data.ToLower(fields[index].after); };

  const NounContext week = FindNoun(extractor, "week", get_text(is_week_first ? 0 : 1));
  // Where a count follows its unit, the same words are a length.
  if (is_year && !week.noun.empty() && !extractor.words.Has("UnitToCount")) {
    extractor.AddJoiner("BeforeWeekNumber", week.noun + week.after);
    if (extractor.is_unspaced)
      extractor.words.AddWord("BeforeOrdinal", std::string(Trim(week.after)));
  }
  const NounContext inner = FindNoun(extractor, "week", get_text(1));
  const std::string between = is_week_first && !inner.noun.empty() ? inner.after : inner.before;
  const NounContext period = FindNoun(extractor, outer, between);
  const std::string side = is_week_first ? "Before" : "After";
  // Without spaces, a count of years follows its number too.
  if (!period.noun.empty() && (is_week_first || !extractor.is_unspaced)) {
    extractor.AddJoiner(side + (is_year ? "Year" : "Month"),
                        is_week_first ? period.noun + period.after : period.before + period.noun);
  }
  if (const NounContext first = FindNoun(extractor, outer, get_text(0));
      is_year && !first.noun.empty())
    extractor.AddJoiner("BeforeYear", first.noun + first.after);
  const std::string linker = is_week_first || period.noun.empty() ? period.before : period.after;
  if (!extractor.words.HasWord("BeforeOrdinal", std::string(Trim(linker))))
    AddLinker(extractor, is_week_first ? "InnerToOuter" : "OuterToInner", linker);
}

// Learns from the label "week of the month".
void LearnPartLabel(CldrExtractor& extractor) {
  const std::string label = extractor.GetFieldLabel("weekOfMonth");
  const NounContext month = FindNoun(extractor, "month", label);
  if (month.noun.empty()) return;
  const bool is_month_first = !HasLetter(month.before);
  const NounContext week = FindNoun(extractor, "week", is_month_first ? month.after : month.before);
  if (week.noun.empty()) return;
  if (is_month_first) {
    AddLinker(extractor, "OuterToInner", week.before);
    extractor.AddJoiner("CurrentPeriodToPart", month.noun + week.before, "month");
  } else {
    extractor.AddJoiner("OfCurrentPeriod", week.after + month.noun + month.after, "month");
  }
}

void AddWeekOfDate(CldrExtractor& extractor) {
  const auto [before, after] = SplitAtNumber(extractor.data.GetText("fields/week/relativePeriod"));
  if (HasLetter(before) && !HasLetter(after)) extractor.AddJoiner("BeforeWeekOfDate", before);
}

// The noun for a month may stand beside its name, and that for a day before its number.
void AddMonthAndDayNouns(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  const std::string month = extractor.GetFieldLabel("month");
  const bool are_months_named = words.Has("MonthName") && words.GetEntries("MonthName")[0].sample;
  if (!month.empty() && are_months_named) {
    const bool follows_name = extractor.has_postpositions || !words.Has("DayToMonth");
    const std::string ending = extractor.has_postpositions ? "%AnyEnding" : "";
    const std::string joiner = words.Has("InnerToOuter") ? "(%InnerToOuter|%Gap)" : "%Gap";
    if (follows_name) words.Add("AfterMonth", {"%{Gap}" + MakePattern(month) + ending});
    if (!follows_name) words.Add("BeforeMonth", {MakePattern(month) + joiner});
  }
  const std::string day = extractor.GetFieldLabel("day");
  const bool has_day_suffix = HasLetter(words.FindSample("AfterDay").value_or(""));
  if (!day.empty() && !extractor.has_postpositions && !words.Has("UnitToCount") &&
      !has_day_suffix && !words.HasWord("AfterDay", ".")) {
    // Without spaces, an ordinal prefix follows the noun.
    const std::string prefix = extractor.is_unspaced ? "%BeforeOrdinal?%Gap" : " ";
    words.Add("BeforeDay", {R"((?<!\d ?))" + MakePattern(day) + prefix + R"((?=\d))"});
  }
  if (words.Has("BeforeDay")) words.Add("BeforeDayInChat", {"%BeforeDay"});
  // A suffix that also counts days makes a day only if no word makes a length or a distance of it.
  const std::string suffix = words.FindSample("AfterDay").value_or("");
  if (HasLetter(suffix) && !suffix.starts_with(' ') &&
      std::ranges::contains(extractor.forms["day"], suffix)) {
    words.Add("AfterMarkedDay",
              {R"((?<!%MonthName ?\d\d?%AfterDay%OnwardJoiner\d\d?))" + MakePattern(suffix) +
                   "(?!%AfterUnit|%FromNowAfter|%DurationJoiner%CountedUnits)",
               "", suffix});
  }
}

}  // namespace

void ExtractPeriods(CldrExtractor& extractor) {
  AddYearNouns(extractor);
  LearnWeekFormat(extractor, "yw", "year");
  LearnWeekFormat(extractor, "MMMMW", "month");
  LearnPartLabel(extractor);
  AddWeekOfDate(extractor);
  AddMonthAndDayNouns(extractor);
  const std::vector<FormatField> quarter =
      ParseFormat(extractor.data.GetTextOrDefault(kGregorian + "availableFormats/yQQQ"));
  if (quarter.size() == 3) AddWholeFormat(extractor, "FormattedTime", quarter);
}

}  // namespace timesmith
