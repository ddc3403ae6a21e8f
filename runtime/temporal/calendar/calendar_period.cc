#include "runtime/temporal/calendar/calendar_period.h"

#include <algorithm>

namespace timesmith {
namespace {

// Decades and longer periods are named by the leading digits of their years, in both eras, so
// 0009 and BC0009 lie in different ones. These two number them in time order.
int64_t GetLongPeriodIndex(int year, int length) {
  return year > 0 ? year / length : -1 - (1 - year) / length;
}

int64_t GetFirstYearOfLongPeriod(int64_t index, int length) {
  return index >= 0 ? std::max<int64_t>(index * length, 1) : 2 + index * length;
}

CalendarPeriod MakeVaguePeriod(int64_t direction) {
  return {.kind = direction < 0 ? CalendarPeriod::Kind::kPast : CalendarPeriod::Kind::kFuture};
}

bool IsWritable(int64_t year) { return kFirstYear <= year && year <= kLastYear; }

DayNumber GetFirstDayOfMonth(int year, int months_after_january) {
  return ToDayNumber({year + months_after_january / 12, months_after_january % 12 + 1, 1});
}

DayRange MakeMonthRange(int year, int months_after_january, int count) {
  return {GetFirstDayOfMonth(year, months_after_january),
          GetFirstDayOfMonth(year, months_after_january + count) - 1};
}

// The day that stands for a period when it is assigned to a coarser one.
DayNumber GetRepresentativeDay(const CalendarPeriod& period, DayRange days) {
  return period.granularity == Unit::kWeek && period.ordinal != kUnknown ? days.first + 3
                                                                         : days.first;
}

CalendarPeriod ShiftOffset(CalendarPeriod period, Unit unit, int64_t count) {
  period.offset_months += count * GetMonthCount(unit);
  period.offset_seconds += count * GetSecondCount(unit);
  period.granularity = std::max(period.granularity, unit);
  // Months and days have no common measure off the calendar, so they cannot cancel.
  const bool opposed = (period.offset_months < 0 && period.offset_seconds > 0) ||
                       (period.offset_months > 0 && period.offset_seconds < 0);
  return opposed ? CalendarPeriod{.granularity = period.granularity} : period;
}

CalendarPeriod ShiftDays(const CalendarPeriod& period, DayNumber from, int64_t days) {
  const int64_t target = from + days;
  const bool writable =
      ToDayNumber({kFirstYear, 1, 4}) <= target && target <= ToDayNumber({kLastYear, 12, 31});
  return writable ? MoveToDay(period, static_cast<DayNumber>(target)) : MakeVaguePeriod(days);
}

CalendarPeriod ShiftClock(CalendarPeriod period, DayNumber day, int64_t seconds) {
  seconds += period.hour * 3600 + std::max(period.minute, 0) * 60 + std::max(period.second, 0);
  const auto in_day = static_cast<int>(FloorMod<int64_t>(seconds, kSecondsInDay));
  period.hour = in_day / 3600;
  if (period.minute != kUnknown) period.minute = in_day / 60 % 60;
  if (period.second != kUnknown) period.second = in_day % 60;
  return ShiftDays(period, day, FloorDiv<int64_t>(seconds, kSecondsInDay));
}

CalendarPeriod ShiftYears(CalendarPeriod period, int64_t years) {
  int64_t year = period.year + years;
  if (period.granularity < Unit::kYear) {
    const int length = GetMonthCount(period.granularity) / 12;
    year =
        GetFirstYearOfLongPeriod(GetLongPeriodIndex(period.year, length) + years / length, length);
  }
  if (!IsWritable(year)) return MakeVaguePeriod(years);
  period.year = static_cast<int>(year);
  if (period.month != kUnknown)
    period.day = std::min(period.day, DaysInMonth(period.year, period.month));
  if (period.ordinal == 53) period.ordinal = WeeksInYear(period.year);
  return period;
}

CalendarPeriod ShiftMonths(const CalendarPeriod& period, DayNumber from, int64_t months) {
  const CivilDate date = ToCivil(from);
  const int64_t index = int64_t{date.year} * 12 + date.month - 1 + months;
  if (!IsWritable(FloorDiv<int64_t>(index, 12))) return MakeVaguePeriod(months);
  const auto year = static_cast<int>(FloorDiv<int64_t>(index, 12));
  const int month = static_cast<int>(FloorMod<int64_t>(index, 12)) + 1;
  const DayNumber day = ToDayNumber({year, month, std::min(date.day, DaysInMonth(year, month))});
  const Unit known_unit = GetKnownGranularity(period).value_or(period.granularity);
  return known_unit < Unit::kDay ? WithGranularity(MakePeriod(day, known_unit), period.granularity)
                                 : MoveToDay(period, day);
}

}  // namespace

CalendarPeriod MakePeriod(DayNumber day, Unit granularity) {
  if (granularity == Unit::kWeek || granularity == Unit::kWeekend) {
    const IsoWeek week = GetIsoWeek(day);
    return {.granularity = granularity, .year = week.year, .ordinal = week.week};
  }
  const CivilDate date = ToCivil(day);
  CalendarPeriod period{.granularity = granularity, .year = date.year};
  if (granularity < Unit::kYear) {
    const int length = GetMonthCount(granularity) / 12;
    period.year =
        static_cast<int>(GetFirstYearOfLongPeriod(GetLongPeriodIndex(date.year, length), length));
  } else if (granularity == Unit::kSeason) {
    if (date.month < 3) --period.year;
    period.ordinal = (date.month + 9) % 12 / 3 + 1;
  } else if (granularity == Unit::kHalf || granularity == Unit::kQuarter) {
    period.ordinal = (date.month - 1) / GetMonthCount(granularity) + 1;
  }
  if (granularity >= Unit::kMonth) period.month = date.month;
  if (granularity >= Unit::kDay) period.day = date.day;
  return period;
}

std::optional<Unit> GetKnownGranularity(const CalendarPeriod& period) {
  if (period.kind != CalendarPeriod::Kind::kCalendar || period.year == kUnknown)
    return std::nullopt;
  if (period.granularity <= Unit::kYear || period.ordinal != kUnknown) return period.granularity;
  if (period.month == kUnknown) return Unit::kYear;
  if (period.day == kUnknown) return Unit::kMonth;
  if (period.hour == kUnknown) return period.day_part == kUnknown ? Unit::kDay : Unit::kDayPart;
  if (period.minute == kUnknown) return Unit::kHour;
  return period.second == kUnknown ? Unit::kMinute : Unit::kSecond;
}

// The resolver asks this of every unit for every date.
[[gnu::flatten]] bool Determines(const CalendarPeriod& period, Unit unit) {
  const std::optional<Unit> known_unit = GetKnownGranularity(period);
  if (!known_unit) return false;
  if (unit == Unit::kWeekend) unit = Unit::kWeek;
  // Seasons straddle quarters and halves.
  if (unit == Unit::kSeason) return known_unit == unit || known_unit >= Unit::kMonth;
  if (known_unit == Unit::kSeason) return unit <= Unit::kYear;
  if (unit == Unit::kDayPart) return known_unit == unit;
  return known_unit >= unit;
}

std::optional<DayRange> GetDayRange(const CalendarPeriod& period) {
  const std::optional<Unit> known_unit = GetKnownGranularity(period);
  if (!known_unit) return std::nullopt;
  const int months = GetMonthCount(*known_unit);
  switch (*known_unit) {
    case Unit::kMillennium:
    case Unit::kCentury:
    case Unit::kDecade: {
      const int64_t next = GetLongPeriodIndex(period.year, months / 12) + 1;
      const auto years =
          static_cast<int>(GetFirstYearOfLongPeriod(next, months / 12) - period.year);
      return MakeMonthRange(period.year, 0, 12 * years);
    }
    case Unit::kYear:
      return MakeMonthRange(period.year, 0, 12);
    case Unit::kHalf:
    case Unit::kQuarter:
      return MakeMonthRange(period.year, (period.ordinal - 1) * months, months);
    case Unit::kSeason:
      return MakeMonthRange(period.year, (period.ordinal - 1) * months + 2, months);
    case Unit::kMonth:
      return MakeMonthRange(period.year, period.month - 1, 1);
    case Unit::kWeek:
    case Unit::kWeekend: {
      const DayNumber monday = GetMonday({period.year, period.ordinal});
      return DayRange{*known_unit == Unit::kWeek ? monday : monday + 5, monday + 6};
    }
    default: {
      const DayNumber day = ToDayNumber({period.year, period.month, period.day});
      return DayRange{day, day};
    }
  }
}

CalendarPeriod WithGranularity(const CalendarPeriod& period, Unit unit) {
  if (period.kind == CalendarPeriod::Kind::kOffset) {
    CalendarPeriod offset = period;
    // Rounding would lose what earlier offsets have added.
    if (period.offset_months == 0 && period.offset_seconds == 0) offset.granularity = unit;
    return offset;
  }
  if (period.kind != CalendarPeriod::Kind::kCalendar || unit == period.granularity) return period;

  CalendarPeriod result{.granularity = unit};
  if (const std::optional<DayRange> days = GetDayRange(period)) {
    // The nearest unit at or above `unit` that the period determines.
    for (const Unit known_unit : {std::min(unit, Unit::kDay), Unit::kMonth, Unit::kYear}) {
      const bool is_written =
          known_unit != Unit::kMonth || unit == known_unit || unit >= Unit::kDay;
      if (known_unit > unit || !is_written || !Determines(period, known_unit)) continue;
      result = known_unit == Unit::kYear
                   ? CalendarPeriod{.year = period.year}
                   : MakePeriod(GetRepresentativeDay(period, *days), known_unit);
      result.granularity = unit;
      break;
    }
  } else if (period.granularity >= Unit::kMonth && (unit == Unit::kMonth || unit >= Unit::kDay)) {
    result.month = period.month;
  }
  if (unit >= Unit::kDay) {
    result.day = period.day;
    result.weekday = period.weekday;
  }
  if (unit >= Unit::kHour) {
    result.hour = period.hour;
    result.zone_minutes = period.zone_minutes;
  }
  if (unit >= Unit::kMinute) result.minute = period.minute;
  return result;
}

CalendarPeriod MoveToDay(const CalendarPeriod& period, DayNumber day) {
  if (period.granularity < Unit::kDay) return MakePeriod(day, period.granularity);
  const CivilDate date = ToCivil(day);
  CalendarPeriod result = period;
  result.year = date.year;
  result.month = date.month;
  result.day = date.day;
  result.weekday = kUnknown;
  return result;
}

CalendarPeriod Shift(const CalendarPeriod& period, Unit unit, int64_t count) {
  if (period.kind == CalendarPeriod::Kind::kOffset) return ShiftOffset(period, unit, count);
  if (period.kind != CalendarPeriod::Kind::kCalendar || count == 0) return period;
  if (unit == Unit::kDayPart) unit = Unit::kDay;

  if (std::abs(count) * GetMonthCount(unit) / 12 > kLastYear - kFirstYear)
    return MakeVaguePeriod(count);

  const std::optional<DayRange> days = GetDayRange(period);
  // Seconds can carry a time into another minute, though its own second is unknown.
  const Unit needed = unit == Unit::kSecond ? Unit::kMinute : unit;
  if (!days || !Determines(period, needed)) {
    // A short step most likely stays inside the period that is known.
    const CalendarPeriod around = WithGranularity(period, std::max(unit, period.granularity));
    const int64_t seconds =
        std::abs(count) * (GetSecondCount(unit) + int64_t{GetMonthCount(unit)} * 2629746);
    const bool stays = days && 2 * seconds <= int64_t{days->last - days->first + 1} * kSecondsInDay;
    return stays ? around : CalendarPeriod{.granularity = around.granularity};
  }
  if (unit >= Unit::kHour) return ShiftClock(period, days->first, count * GetSecondCount(unit));
  if (unit >= Unit::kWeek) {
    return ShiftDays(period, days->first, count * (GetSecondCount(unit) / kSecondsInDay));
  }
  const int64_t months = count * GetMonthCount(unit);
  return months % 12 == 0 ? ShiftYears(period, months / 12)
                          : ShiftMonths(period, GetRepresentativeDay(period, *days), months);
}

}  // namespace timesmith
