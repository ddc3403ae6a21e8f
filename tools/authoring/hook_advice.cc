#include "tools/authoring/hook_advice.h"

#include <algorithm>
#include <array>

#include "compiler/importers/cldr/spelling.h"

namespace timesmith {
namespace {

// A shape is reduced to one letter for each of its parts:
//
//   w  an unknown word    n  a number     u  a unit     m  a month       e  a weekday
//   D  a DATE             T  a TIME       P  a DURATION    S  a SET      -  punctuation
struct Advice {
  std::string_view parts;
  // Separated by spaces.
  std::string_view hooks;
};

// The first row whose `parts` occur in a shape applies.
constexpr auto kAdvice = std::to_array<Advice>({
    {"n-n", "NumericDate YearlessDigits"},
    {"DwD", "RangeJoiner InnerToOuter"},
    {"TwT", "RangeJoiner"},
    {"PwP", "DurationJoiner RangeJoiner"},
    {"DwT", "DayToTime"},
    {"TwD", "TimeToDay"},
    {"PwD", "FromDate"},
    {"Dwn", "DayToHour DateToYear"},
    {"nwD", "RangeJoiner DayToMonth"},
    {"nwm", "DayToMonth AfterDay"},
    {"mwn", "DateToYear MonthToDay"},
    {"nwu", "CountToUnit FractionAfterCount"},
    {"nwP", "RangeJoiner"},
    {"wnu", "FromNowBefore BeforeCount BeforeRecurring"},
    {"nuw", "FromNowAfter AfterUnit"},
    {"wP", "FromNowBefore BeforeDuration BeforeRecurring"},
    {"Pw", "FromNowAfter FromThenAfter AfterDuration"},
    {"wD", "BeforePeriod Season BeforeRelative BeforeRecurring"},
    {"Dw", "AfterPeriod DayPartAfterDate AfterRelative AfterRecurring"},
    {"wT", "ModifierBeforeClock DayPartBeforeClock"},
    {"Tw", "AfterClock DayPartAfterClock"},
    {"wS", "BeforePeriodic"},
    {"Sw", "AfterPeriodic"},
    {"wu", "BeforeRelative OtherCount BeforeRecurring"},
    {"uw", "AfterRelative AfterRecurring"},
    {"we", "BeforeRelative BeforeRecurring"},
    {"ew", "AfterRelative DayPart"},
    {"wm", "BeforePeriod BeforeLoneMonth"},
    {"mw", "AfterPeriod AfterMonth"},
    {"en", "WeekdayToDay"},
    {"nm", "DayToMonth"},
    {"mn", "MonthToDay DateToYear"},
    {"nu", "CountToUnit"},
    {"un", "UnitToCount BeforeWeekNumber"},
    {"Dn", "MonthToDay DateToYear"},
    {"nD", "DayToMonth YearToDate"},
    {"n-D", "RangeJoiner AfterDay"},
    {"n-w", "UnitName AfterOrdinal AfterAge"},
    {"nw", "UnitName AfterClock AfterQuantity"},
    {"wn", "BeforeHour BeforeMarkedDay BeforeYear"},
    {"u", "SingleUnit UncountedUnits"},
    {"m", "MonthName"},
    {"e", "WeekdayName"},
    {"n", "NumericDate"},
    {"w", "NamedTime VagueTime Season Holiday"},
});

// Returns 0 for the name of another type than TIMEX3.
char ClassifyLabel(std::string_view label) {
  constexpr auto kLabels =
      std::to_array<std::pair<std::string_view, char>>({{"DATE", 'D'},
                                                        {"TIME", 'T'},
                                                        {"DURATION", 'P'},
                                                        {"SET", 'S'},
                                                        {"N", 'n'},
                                                        {"UNIT", 'u'},
                                                        {"%Unit", 'u'},
                                                        {"MONTH", 'm'},
                                                        {"%Month", 'm'},
                                                        {"WEEKDAY", 'e'},
                                                        {"%Weekday", 'e'},
                                                        {"%Ones", 'n'},
                                                        {"%Tens", 'n'},
                                                        {"%OtherNumber", 'n'}});
  for (const auto& [name, letter] : kLabels) {
    if (name.starts_with('%') ? label.starts_with(name) : label == name) return letter;
  }
  if (HasDigit(label)) return 'n';
  if (!HasLetter(label)) return '-';
  return HasUppercase(label) && !label.starts_with('%') ? '\0' : 'w';
}

std::string ReduceShape(std::string_view shape) {
  std::string parts;
  for (const std::string& word : SplitWords(shape)) {
    for (size_t start = 0; start < word.size();) {
      const size_t end =
          std::max(std::min(word.find_first_of("-/.,:()", start), word.size()), start + 1);
      const char letter = ClassifyLabel(std::string_view(word).substr(start, end - start));
      if (letter != 'w' || !parts.ends_with('w')) parts += letter;
      start = end;
    }
  }
  return parts;
}

std::vector<std::string> FindAdvice(const std::string& parts) {
  const auto* const advice = std::ranges::find_if(kAdvice, [&](const Advice& row) {
    return parts.contains(row.parts) && (row.parts.size() > 1 || parts.size() == 1);
  });
  return advice == kAdvice.end() ? std::vector<std::string>() : SplitWords(advice->hooks);
}

}  // namespace

std::vector<std::string> SuggestHooks(std::string_view shape) {
  std::string parts = ReduceShape(shape);
  if (parts.contains('\0')) return {};
  std::vector<std::string> hooks = FindAdvice(parts);
  std::erase(parts, '-');
  return hooks.empty() ? FindAdvice(parts) : hooks;
}

std::vector<std::string> ListSuggestedHooks() {
  std::vector<std::string> hooks;
  for (const Advice& advice : kAdvice) hooks.append_range(SplitWords(advice.hooks));
  return hooks;
}

}  // namespace timesmith
