// Where the annotations of a document lie on the calendar. Beyond its own value, an annotation may
// need what it counts from ("the past three years") or the other end of its range.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/temporal/bounds/timex_value.h"
#include "runtime/temporal/timex_details.h"

namespace timesmith {

// A value with its mod.
TimexValue GetTimexValue(const Annotation& annotation);

// One annotation with bounds, or the two ends of a range.
struct TimeBounds {
  // In the document's annotations.
  size_t first = 0;
  size_t last = 0;
  // Where the interval may begin, and where it may end. The same for a single date.
  Bounds begin;
  Bounds end;
  // Of a range, the finer of its ends.
  Unit granularity = Unit::kDay;

  Bounds bounds() const { return {begin.earliest, end.latest}; }
};

// That of one annotation, without regard to a range that it is part of.
std::optional<TimeBounds> ComputeOwnBounds(const std::optional<CalendarPeriod>& creation_time,
                                           std::span<const Annotation> annotations, size_t i);

// The bounds of all annotations that have any, in text order. A range replaces its two ends.
std::vector<TimeBounds> ComputeTimeBounds(const std::optional<CalendarPeriod>& creation_time,
                                          std::span<const Annotation> annotations);

// Adds attributes to each TIMEX3: `granularity`; `earliest` and `latest`, or else `unplaced`; and
// to both ends of a range, `range_earliest` and `range_latest`. An open end is omitted.
void AddBounds(const std::optional<CalendarPeriod>& creation_time,
               std::span<Annotation> annotations);

// The bounds that a single value does not express: ranges and anchored durations.
std::vector<Interval> ListIntervals(const std::optional<CalendarPeriod>& creation_time,
                                    std::span<const Annotation> annotations);

}  // namespace timesmith
