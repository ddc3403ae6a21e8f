// Chooses which occurrence of an open expression is meant. See "Note: open expressions".
#pragma once

#include <optional>
#include <span>

#include "runtime/pack/policies.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/values/time_expression.h"

namespace timesmith {

// What decides a Pick::kByContext.
struct DirectionBias {
  Direction direction = Direction::kNearest;
  // A tense gave the direction, and not the domain's default.
  bool from_tense = false;
  // As in DomainPolicy.
  int bias = kNoBias;
};

// The distance of `occurrence` from `reference` in days, weighted as for a Pick::kByContext.
int64_t ComputeDistanceCost(DayRange occurrence, DayRange reference, Unit cycle,
                            DirectionBias direction_bias);

// `path` leads from a period of `cycle` to the occurrence in it.
std::optional<CalendarPeriod> ChooseOccurrence(const CalendarPeriod& reference, Unit cycle,
                                               std::span<const Step> path, Pick pick,
                                               DirectionBias direction_bias);

}  // namespace timesmith
