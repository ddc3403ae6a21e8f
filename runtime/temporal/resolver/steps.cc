#include "runtime/temporal/resolver/steps.h"

#include <cstdlib>

#include "runtime/temporal/calendar/other_calendars.h"

namespace timesmith {
namespace {

using Op = Step::Op;

CalendarPeriod MakeYearPeriod(int year, Unit unit) {
  return MakePeriod(ToDayNumber({year, 1, 1}), unit);
}

CalendarPeriod SetYearInCentury(const CalendarPeriod& century, Unit unit, int number) {
  if (century.year == kUnknown) return {.granularity = unit};
  const int in_century = number * GetMonthCount(unit) / 12;
  if (century.year > 0)
    return MakeYearPeriod(std::max(century.year / 100 * 100 + in_century, 1), unit);
  return MakeYearPeriod(1 - std::max((1 - century.year) / 100 * 100 + in_century, 1), unit);
}

constexpr int kDawn = 6;

CalendarPeriod GetNextDay(CalendarPeriod period) {
  if (period.weekday == kUnknown) return Shift(period, Unit::kDay, 1);
  period.weekday = period.weekday % 7 + 1;
  return period;
}

bool IsAfterMidnight(int hour, int day_part) {
  return (day_part == static_cast<int>(DayPart::kNight) && hour < kDawn) ||
         (day_part == static_cast<int>(DayPart::kEvening) && hour == 0);
}

// "Five in the evening" is 17:00, but "two at night" is 02:00, and twelve is midnight in both.
int ComputeHourInDayPart(int hour, int day_part) {
  if (IsAfterMidnight(hour, day_part)) return hour;
  const auto is = [day_part](DayPart part) { return day_part == static_cast<int>(part); };
  const bool is_early_afternoon =
      (is(DayPart::kMidday) || is(DayPart::kDaytime)) && hour >= 1 && hour <= kDawn;
  const bool after_noon =
      is_early_afternoon || is(DayPart::kAfternoon) || is(DayPart::kEvening) || is(DayPart::kNight);
  if (hour == 12 && (is(DayPart::kEvening) || is(DayPart::kNight))) return 24;
  return after_noon && hour < 12 ? hour + 12 : hour;
}

std::optional<CalendarPeriod> SetField(const CalendarPeriod& period, Unit unit, int number) {
  if (unit <= Unit::kYear) return SetYearInCentury(period, unit, number);
  CalendarPeriod result = WithGranularity(period, unit);
  constexpr int kAnyLeapYear = 2000;
  switch (unit) {
    case Unit::kMonth:
      result.month = number;
      break;
    case Unit::kWeekend:
      result.ordinal = period.ordinal;
      break;
    case Unit::kDay:
      if (result.month != kUnknown &&
          number >
              DaysInMonth(result.year == kUnknown ? kAnyLeapYear : result.year, result.month)) {
        return std::nullopt;
      }
      result.day = number;
      break;
    case Unit::kDayPart:
      result.day_part = number;
      break;
    case Unit::kHour:
      // The hours of Monday night after midnight belong to Tuesday.
      if (IsAfterMidnight(number, period.day_part)) result = GetNextDay(result);
      result.hour = ComputeHourInDayPart(number, period.day_part);
      break;
    case Unit::kMinute:
      // Only the very end of a day is 24:00.
      if (result.hour == 24 && number > 0) {
        result = GetNextDay(result);
        result.hour = 0;
      }
      result.minute = number;
      break;
    case Unit::kSecond:
      result.second = number;
      break;
    default:
      if (number == 53 && result.year != kUnknown && WeeksInYear(result.year) < 53)
        return std::nullopt;
      result.ordinal = number;
  }
  return result;
}

CalendarPeriod SetWeekday(const CalendarPeriod& week, int weekday) {
  if (!Determines(week, Unit::kWeek)) return {.weekday = weekday};
  return MakePeriod(GetMonday({week.year, week.ordinal}) + weekday - 1, Unit::kDay);
}

// The days of the period itself, and not of a coarser one around it.
std::optional<DayRange> GetOwnDayRange(const CalendarPeriod& period) {
  return Determines(period, period.granularity) ? GetDayRange(period) : std::nullopt;
}

std::optional<CalendarPeriod> FindNthPeriod(const CalendarPeriod& period, Unit unit, int ordinal) {
  const std::optional<DayRange> days = GetOwnDayRange(period);
  if (!days) {
    const bool is_day_of_month =
        period.granularity == Unit::kMonth && unit == Unit::kDay && ordinal > 0;
    return is_day_of_month ? SetField(period, unit, ordinal) : WithGranularity(period, unit);
  }
  // A week belongs to the period that holds its Thursday, and a weekend to that of its Saturday.
  DayNumber edge = ordinal > 0 ? days->first : days->last;
  if (unit == Unit::kWeek || unit == Unit::kWeekend) {
    const int deciding = unit == Unit::kWeek ? 4 : 6;
    edge += ordinal > 0 ? FloorMod(deciding - GetWeekday(edge), 7)
                        : -FloorMod(GetWeekday(edge) - deciding, 7);
  }
  const CalendarPeriod result =
      Shift(MakePeriod(edge, unit), unit, ordinal > 0 ? ordinal - 1 : ordinal + 1);
  const std::optional<DayRange> result_days = GetDayRange(result);
  if (!result_days || result_days->first > days->last || result_days->last < days->first)
    return std::nullopt;
  return result;
}

std::optional<CalendarPeriod> FindNthWeekday(const CalendarPeriod& period, int weekday,
                                             int ordinal) {
  const std::optional<DayRange> days = GetOwnDayRange(period);
  if (!days) return WithGranularity(period, Unit::kDay);
  const DayNumber day =
      ordinal > 0 ? days->first + FloorMod(weekday - GetWeekday(days->first), 7) + 7 * (ordinal - 1)
                  : days->last - FloorMod(GetWeekday(days->last) - weekday, 7) + 7 * (ordinal + 1);
  if (day < days->first || day > days->last) return std::nullopt;
  return MakePeriod(day, Unit::kDay);
}

std::optional<CalendarPeriod> FindCalendarDay(const CalendarPeriod& period, Step step) {
  const std::optional<DayRange> days = GetOwnDayRange(period);
  if (!days) return CalendarPeriod{};
  const int month = step.number / 100;
  const std::optional<DayNumber> day = FindNextDayInCalendar(
      static_cast<OtherCalendar>(step.weekday), days->first, month, step.number % 100);
  // A Gregorian year can pass without a given day of a longer year.
  if (!day || (month != kAnyMonth && *day > days->last)) return std::nullopt;
  return MakePeriod(*day, Unit::kDay);
}

CalendarPeriod ShiftByBusinessDays(const CalendarPeriod& period, int count) {
  constexpr int kFriday = 5;
  if (!Determines(period, Unit::kDay)) return {};
  const DayNumber start = GetDayRange(period)->first;
  const int step = count < 0 ? -1 : 1;
  DayNumber day = start;
  while (count != 0) {
    day += step;
    if (GetWeekday(day) <= kFriday) count -= step;
  }
  return Shift(WithGranularity(period, Unit::kDay), Unit::kDay, day - start);
}

// A bare year continues a narrative that is set before Christ, if it lies near.
CalendarPeriod ResolveYearOfEra(const CalendarPeriod& context, int year) {
  constexpr int kNearYears = 200;
  const bool before_christ = context.year != kUnknown && context.year <= 0 &&
                             std::abs(1 - year - context.year) <= kNearYears;
  return {.granularity = Unit::kYear, .year = before_christ ? 1 - year : year};
}

std::optional<CalendarPeriod> ApplyStep(CalendarPeriod period, Step step) {
  if (step.op == Op::kDigitOrder) return period;
  if (step.op == Op::kGranularity) return WithGranularity(period, step.unit);
  if (step.op == Op::kShift) return Shift(period, step.unit, step.number);
  // The remaining steps set a calendar position, which an offset does not have.
  if (period.kind == CalendarPeriod::Kind::kOffset) period = {.granularity = period.granularity};
  if (period.kind != CalendarPeriod::Kind::kCalendar) return period;
  switch (step.op) {
    case Op::kYear:
      return MakeYearPeriod(step.number, step.unit);
    case Op::kYearOfEra:
      return ResolveYearOfEra(period, step.number);
    case Op::kField:
      return SetField(period, step.unit, step.number);
    case Op::kWeekday:
      return SetWeekday(period, step.number);
    case Op::kNth:
      return FindNthPeriod(period, step.unit, step.number);
    case Op::kNthWeekday:
      return FindNthWeekday(period, step.weekday, step.number);
    case Op::kEaster:
      if (period.year == kUnknown) return CalendarPeriod{};
      return MakePeriod(
          (step.number == 0 ? ComputeWesternEaster : ComputeOrthodoxEaster)(period.year),
          Unit::kDay);
    case Op::kCalendarDay:
      return FindCalendarDay(period, step);
    case Op::kBusinessDays:
      return ShiftByBusinessDays(period, step.number);
    case Op::kZone:
      period.zone_minutes = step.number;
      return period;
    default:
      period.fiscal = true;
      return period;
  }
}

}  // namespace

std::optional<CalendarPeriod> ApplySteps(CalendarPeriod period, std::span<const Step> steps) {
  for (const Step& step : steps) {
    const std::optional<CalendarPeriod> next = ApplyStep(period, step);
    if (!next) return std::nullopt;
    period = *next;
  }
  return period;
}

}  // namespace timesmith
