#include "runtime/temporal/resolver/stated_weekday.h"

#include <algorithm>
#include <limits>

#include "runtime/temporal/resolver/steps.h"

namespace timesmith {

std::optional<DayNumber> FindDayOnStatedWeekday(const CalendarPeriod& cycle,
                                                std::span<const Step> steps) {
  // Earlier English text has Julian dates, whose weekdays differ.
  constexpr int kFirstGregorianYear = 1753;
  if (steps[0].weekday == 0 || cycle.year < kFirstGregorianYear) return std::nullopt;
  // Later steps may leave the day, as a time after midnight does.
  const auto day_step = std::ranges::find_if(steps, SetsDayOfMonth);
  if (day_step == steps.end()) return std::nullopt;
  const std::optional<CalendarPeriod> day = ApplySteps(cycle, {steps.begin() + 1, day_step + 1});
  if (!day || !Determines(*day, Unit::kDay)) return std::nullopt;
  const DayNumber number = GetDayRange(*day)->first;
  return GetWeekday(number) == steps[0].weekday ? std::optional(number) : std::nullopt;
}

std::optional<CalendarPeriod> ChooseOccurrenceByWeekday(const CalendarPeriod& reference,
                                                        std::span<const Step> steps,
                                                        DirectionBias direction_bias) {
  constexpr int kMaxMonths = 10;
  constexpr int kMaxDays = 305;
  const Unit cycle = steps[0].unit;
  if (steps[0].weekday == 0 || !Determines(reference, cycle)) return std::nullopt;
  const DayRange here = *GetDayRange(reference);
  const auto get_max_days = [&](Direction side) {
    constexpr int kMaxDaysAgainstTense = 31;
    return direction_bias.from_tense && direction_bias.direction != side ? kMaxDaysAgainstTense
                                                                         : kMaxDays;
  };
  const DayRange allowed{here.first - get_max_days(Direction::kPast),
                         here.last + get_max_days(Direction::kFuture)};
  const int max_shift = cycle == Unit::kMonth ? kMaxMonths : 1;
  std::optional<CalendarPeriod> best;
  int64_t best_cost = std::numeric_limits<int64_t>::max();
  for (int shift = -max_shift; shift <= max_shift; ++shift) {
    const CalendarPeriod period = Shift(WithGranularity(reference, cycle), cycle, shift);
    const std::optional<DayNumber> day = FindDayOnStatedWeekday(period, steps);
    if (!day || *day < allowed.first || *day > allowed.last) continue;
    const int64_t cost = ComputeDistanceCost({*day, *day}, here, cycle, direction_bias);
    if (cost >= best_cost) continue;
    best = ApplySteps(period, steps.subspan(1));
    best_cost = cost;
  }
  return best;
}

}  // namespace timesmith
