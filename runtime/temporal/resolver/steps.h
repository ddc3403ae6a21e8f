#pragma once

#include <optional>
#include <span>

#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/values/time_expression.h"

namespace timesmith {

inline bool SetsDayOfMonth(const Step& step) {
  return step.op == Step::Op::kField && step.unit == Unit::kDay;
}

// Applies steps that need no context: all but kOpen and kPick. Unknown fields of `period` stay
// unknown. Fails where the calendar has no such period, as for 30 February.
std::optional<CalendarPeriod> ApplySteps(CalendarPeriod period, std::span<const Step> steps);

}  // namespace timesmith
