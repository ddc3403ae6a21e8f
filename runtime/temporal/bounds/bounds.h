// Intervals of the timeline, and the relations between two of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/temporal/calendar/calendar_period.h"

namespace timesmith {

// One second on the clock of the text, with that clock's offset from UTC if the text gave one.
struct Instant {
  // An open end lies this far from 1970, beyond every year that can be written.
  static constexpr int64_t kEndless = int64_t{1} << 50;

  int64_t seconds = 0;
  int zone_minutes = kUnknown;

  bool is_open() const { return seconds <= -kEndless || seconds >= kEndless; }
  bool has_zone() const { return zone_minutes != kUnknown && !is_open(); }
  // A clock without a zone is taken for UTC.
  int64_t utc_seconds() const { return has_zone() ? seconds - zone_minutes * 60 : seconds; }

  friend bool operator==(const Instant&, const Instant&) = default;
};

// The period of `granularity` around an instant that is not open. Parts of the day are not periods.
CalendarPeriod GetEnclosingPeriod(Instant instant, Unit granularity);

// Such as 2013-09-09T00:00:00 or BC0044-03-15T23:59:59; empty for an open end.
std::string ToTimex(Instant instant);

// Both ends are included.
struct Bounds {
  Instant earliest{-Instant::kEndless};
  Instant latest{Instant::kEndless};

  friend bool operator==(const Bounds&, const Bounds&) = default;
};

// Those of the finest period that is known: May for 1998-05-XX. None if the year is not known.
std::optional<Bounds> ComputeBounds(const CalendarPeriod& period);

// Allen's relations. The converse of each stands as far from the end as it does from the start.
enum class AllenRelation : uint8_t {
  kBefore,
  kMeets,
  kOverlaps,
  kFinishedBy,
  kContains,
  kStarts,
  kEquals,
  kStartedBy,
  kDuring,
  kFinishes,
  kOverlappedBy,
  kMetBy,
  kAfter,
};

constexpr AllenRelation Converse(AllenRelation relation) {
  return static_cast<AllenRelation>(Index(AllenRelation::kAfter) - Index(relation));
}

// Reads "a … b". Zones count where both sides have one; otherwise clocks are compared as written,
// so that 23:00-05:00 lies in its own day.
AllenRelation Allen(const Bounds& a, const Bounds& b);

enum class Relation : uint8_t { kBefore, kAfter, kEqual, kContains, kContained, kOverlapping };

// Allen's relations without regard to shared ends.
Relation Compare(const Bounds& a, const Bounds& b);

// Whether `outer` has every instant of `inner`.
bool Covers(const Bounds& outer, const Bounds& inner);

}  // namespace timesmith
