#include "runtime/temporal/bounds/bounds.h"

#include <array>
#include <compare>

#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

struct Hours {
  int first;
  int end;
};

// By DayPart. A night ends with its date, so that every time lies inside its day.
constexpr std::array<Hours, kDayPartCodes.size()> kDayPartHours = {
    {{6, 12}, {11, 14}, {12, 18}, {18, 22}, {21, 24}, {6, 18}}};

// 0 if `a` is earlier, 1 if they coincide, 2 if it is later. An end is the instant after a last.
size_t CompareInstants(Instant a, int64_t after_a, Instant b, int64_t after_b) {
  const bool in_utc = a.has_zone() && b.has_zone();
  const int64_t left = (in_utc ? a.utc_seconds() : a.seconds) + after_a;
  const int64_t right = (in_utc ? b.utc_seconds() : b.seconds) + after_b;
  if (left == right) return 1;
  return left < right ? 0 : 2;
}

}  // namespace

CalendarPeriod GetEnclosingPeriod(Instant instant, Unit granularity) {
  const auto day = static_cast<DayNumber>(FloorDiv<int64_t>(instant.seconds, kSecondsInDay));
  const auto in_day = static_cast<int>(FloorMod<int64_t>(instant.seconds, kSecondsInDay));
  CalendarPeriod period = MakePeriod(day, granularity);
  if (granularity < Unit::kHour) return period;
  period.zone_minutes = instant.zone_minutes;
  period.hour = in_day / 3600;
  if (granularity >= Unit::kMinute) period.minute = in_day / 60 % 60;
  if (granularity >= Unit::kSecond) period.second = in_day % 60;
  return period;
}

std::string ToTimex(Instant instant) {
  return instant.is_open() ? "" : ToTimex(GetEnclosingPeriod(instant, Unit::kSecond));
}

std::optional<Bounds> ComputeBounds(const CalendarPeriod& period) {
  const std::optional<DayRange> days = GetDayRange(period);
  if (!days) return std::nullopt;
  const Unit known_unit = *GetKnownGranularity(period);
  int64_t begin = int64_t{days->first} * kSecondsInDay;
  int64_t end = int64_t{days->last + 1} * kSecondsInDay;
  if (known_unit == Unit::kDayPart) {
    end = begin + kDayPartHours[period.day_part].end * 3600;
    begin += kDayPartHours[period.day_part].first * 3600;
  } else if (known_unit >= Unit::kHour) {
    begin += period.hour * 3600 + (known_unit >= Unit::kMinute ? period.minute * 60 : 0) +
             (known_unit == Unit::kSecond ? period.second : 0);
    end = begin + GetSecondCount(known_unit);
  }
  const int zone = known_unit >= Unit::kHour ? period.zone_minutes : kUnknown;
  return Bounds{{begin, zone}, {end - 1, zone}};
}

AllenRelation Allen(const Bounds& a, const Bounds& b) {
  using enum AllenRelation;
  if (const size_t order = CompareInstants(a.latest, 1, b.earliest, 0); order < 2)
    return order == 0 ? kBefore : kMeets;
  if (const size_t order = CompareInstants(b.latest, 1, a.earliest, 0); order < 2)
    return order == 0 ? kAfter : kMetBy;
  return static_cast<AllenRelation>(Index(kOverlaps) +
                                    3 * CompareInstants(a.earliest, 0, b.earliest, 0) +
                                    CompareInstants(a.latest, 0, b.latest, 0));
}

Relation Compare(const Bounds& a, const Bounds& b) {
  using enum Relation;
  constexpr std::array kByAllen = {kBefore,      kBefore, kOverlapping, kContains,  kContains,
                                   kContained,   kEqual,  kContains,    kContained, kContained,
                                   kOverlapping, kAfter,  kAfter};
  return kByAllen[Index(Allen(a, b))];
}

bool Covers(const Bounds& outer, const Bounds& inner) {
  const Relation relation = Compare(outer, inner);
  return relation == Relation::kEqual || relation == Relation::kContains;
}

}  // namespace timesmith
