// Reads whole TIMEX3 values: the inverse of ToTimex. Each fails for a value of any other form.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/calendar/duration.h"

namespace timesmith {

// Also takes the other spellings that corpora use, such as 199X, T14:30 and 2013-W37-3.
std::optional<CalendarPeriod> ParsePeriod(std::string_view value);

// Also takes fractions, and E, C and L for decades, centuries and millennia.
std::optional<Duration> ParseDuration(std::string_view value);

}  // namespace timesmith
