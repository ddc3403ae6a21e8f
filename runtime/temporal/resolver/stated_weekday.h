// Uses the weekday in "Monday the 13th" or "Friday, 15 March" to choose the month or the year.
//
// In both functions `steps` starts with a kOpen, whose `weekday` is the stated one or 0, and
// excludes the kPick.
#pragma once

#include <optional>
#include <span>

#include "runtime/temporal/resolver/occurrence.h"

namespace timesmith {

// The day that `steps` select in the period `cycle`, if it falls on the stated weekday.
std::optional<DayNumber> FindDayOnStatedWeekday(const CalendarPeriod& cycle,
                                                std::span<const Step> steps);

// The nearest occurrence that falls on the stated weekday. Fails if there is none within ten
// months of `reference`, or one month against the tense, since a wrong weekday is then more likely
// than such a distance.
std::optional<CalendarPeriod> ChooseOccurrenceByWeekday(const CalendarPeriod& reference,
                                                        std::span<const Step> steps,
                                                        DirectionBias direction_bias);

}  // namespace timesmith
