#pragma once

#include <cstdint>

#include "runtime/base/names.h"

namespace timesmith {

// From coarse to fine, so `a > b` reads "a is finer than b".
enum class Unit : uint8_t {
  kMillennium,
  kCentury,
  kDecade,
  kYear,
  kHalf,
  kSeason,
  kQuarter,
  kMonth,
  kWeek,
  kWeekend,
  kDay,
  kDayPart,
  kHour,
  kMinute,
  kSecond,
};

inline constexpr size_t kUnitCount = Index(Unit::kSecond) + 1;
inline constexpr Names<kUnitCount> kUnitNames = {
    "millennium", "century", "decade", "year",    "half", "season", "quarter", "month",
    "week",       "weekend", "day",    "daypart", "hour", "minute", "second"};

// The length of a unit that is counted in months, otherwise 0.
constexpr int GetMonthCount(Unit unit) {
  constexpr std::array<int, kUnitCount> kMonths = {12000, 1200, 120, 12, 6, 3, 3, 1};
  return kMonths[Index(unit)];
}

inline constexpr int kSecondsInDay = 86400;

// The step from one such period to the next, for a unit that has a fixed one, otherwise 0.
constexpr int GetSecondCount(Unit unit) {
  switch (unit) {
    case Unit::kWeek:
    case Unit::kWeekend:
      return 7 * kSecondsInDay;
    case Unit::kDay:
    case Unit::kDayPart:
      return kSecondsInDay;
    case Unit::kHour:
      return 3600;
    case Unit::kMinute:
      return 60;
    case Unit::kSecond:
      return 1;
    default:
      return 0;
  }
}

}  // namespace timesmith
