// The value of a DATE or TIME: a period of the calendar, some of whose fields may be unknown.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "runtime/temporal/calendar/civil.h"
#include "runtime/temporal/calendar/unit.h"

namespace timesmith {

// A winter is labelled with the year in which it begins.
inline constexpr Names<4> kSeasonCodes = {"SP", "SU", "FA", "WI"};

enum class DayPart : uint8_t { kMorning, kMidday, kAfternoon, kEvening, kNight, kDaytime };
inline constexpr Names<6> kDayPartCodes = {"MO", "MI", "AF", "EV", "NI", "DT"};

inline constexpr int kUnknown = std::numeric_limits<int16_t>::min();
inline constexpr int kFirstYear = -9998;
inline constexpr int kLastYear = 9999;

struct CalendarPeriod {
  enum class Kind : uint8_t {
    kCalendar,
    kPast,
    kPresent,
    kFuture,
    kOffset,  // From a time point zero that has no calendar date.
  };

  Kind kind = Kind::kCalendar;
  Unit granularity = Unit::kDay;
  bool fiscal = false;
  // For an offset: how many time points zero the document has had before this one.
  uint32_t zero = 0;
  // Astronomical. The ISO week-year for a week, and the first year of a longer period.
  int year = kUnknown;
  // Which half, season, quarter or week of the year, from 1, when that is the granularity.
  int ordinal = kUnknown;
  int month = kUnknown;
  int day = kUnknown;
  // Set only when the day itself is unknown.
  int weekday = kUnknown;
  int day_part = kUnknown;
  int hour = kUnknown;
  int minute = kUnknown;
  int second = kUnknown;
  int zone_minutes = kUnknown;

  int64_t offset_months = 0;
  int64_t offset_seconds = 0;

  friend bool operator==(const CalendarPeriod&, const CalendarPeriod&) = default;
};

// Both ends are included.
struct DayRange {
  DayNumber first;
  DayNumber last;
};

// The period of the given granularity that holds `day`. Fields finer than a day are unknown.
CalendarPeriod MakePeriod(DayNumber day, Unit granularity);

// The finest unit whose fields are all known: a month for 1998-05-XX.
std::optional<Unit> GetKnownGranularity(const CalendarPeriod& period);

// Whether `period` identifies the period of `unit` that contains it.
bool Determines(const CalendarPeriod& period, Unit unit);

// The days of the finest period that is known.
std::optional<DayRange> GetDayRange(const CalendarPeriod& period);

// The period of `unit` around the period. Fields that `period` does not determine are unknown.
CalendarPeriod WithGranularity(const CalendarPeriod& period, Unit unit);

// The same time of day, if any, on another day.
CalendarPeriod MoveToDay(const CalendarPeriod& period, DayNumber day);

// Moves by whole units and keeps the granularity, unless `unit` is finer. A day or week beyond the
// end of the target period is clamped. Beyond the years that can be written lie the vague past and
// future.
CalendarPeriod Shift(const CalendarPeriod& period, Unit unit, int64_t count);

}  // namespace timesmith
