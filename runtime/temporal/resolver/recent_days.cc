#include "runtime/temporal/resolver/recent_days.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "runtime/base/span.h"

namespace timesmith {
namespace {

// Whether `position` is in parentheses that open just after the date `mention`.
bool IsGlossOf(RecentDays::Mention mention, std::string_view text, uint32_t position) {
  constexpr uint32_t kMaxGlossDistance = 32;
  if (!mention.states_day || position > text.size() || position < mention.position ||
      position - mention.position > kMaxGlossDistance) {
    return false;
  }
  const std::string_view between = Span(mention.position, position).In(text);
  return between.contains('(') && !between.contains(')');
}

// Without a tense, a weekday repeats a day within a week of `today`.
bool IsNearWithoutTense(RecentDays::Mention mention, DayNumber today, Tense tense) {
  constexpr int kDaysInWeek = 7;
  return tense == Tense::kPresent && std::abs(mention.day - today) < kDaysInWeek;
}

// A month and day repeat a date with a year, unless the tense points the other way.
bool RepeatsMonthAndDay(int month, int day, RecentDays::Mention mention, DayNumber today,
                        Tense tense) {
  // An older date is usually a date of birth.
  constexpr int kMaxAgeDays = 15 * 365;
  if (!mention.states_year || today - mention.day > kMaxAgeDays) return false;
  const CivilDate date = ToCivil(mention.day);
  if (date.month != month || date.day != day) return false;
  const bool is_past = tense == Tense::kPast || tense == Tense::kPluperfect;
  if (tense != Tense::kPresent && is_past != (mention.day < today)) return false;
  // Near the anniversary of a date, its month and day more often name the anniversary.
  constexpr int kAnniversaryDays = 14;
  constexpr double kMeanYearLength = 365.2425;
  return std::abs(std::remainder(today - mention.day, kMeanYearLength)) > kAnniversaryDays;
}

}  // namespace

std::optional<RecentDays::Mention> RecentDays::FindRepeated(const TimeExpression& expression,
                                                            uint32_t position, DayNumber today,
                                                            Tense tense) const {
  const std::span<const Step> steps = expression.steps();
  const auto sets = [&](size_t index, Unit unit) {
    return index < steps.size() && steps[index].op == Step::Op::kField && steps[index].unit == unit;
  };
  const bool is_weekday = steps[1].op == Step::Op::kWeekday;
  if (!is_weekday && !(sets(1, Unit::kMonth) && sets(2, Unit::kDay))) return std::nullopt;
  for (size_t age = 1; age <= std::min(count_, mentions_.size()); ++age) {
    const Mention mention = mentions_[(count_ - age) % mentions_.size()];
    if (!is_weekday) {
      if (RepeatsMonthAndDay(steps[1].number, steps[2].number, mention, today, tense))
        return mention;
    } else if (GetWeekday(mention.day) == steps[1].number &&
               (IsNearWithoutTense(mention, today, tense) || IsGlossOf(mention, text_, position))) {
      return mention;
    }
  }
  return std::nullopt;
}

}  // namespace timesmith
