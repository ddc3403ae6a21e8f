// Times that programs store as one number.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/temporal/calendar/calendar_period.h"

namespace timesmith {

// Seconds, milliseconds, microseconds or nanoseconds since 1970, from 1973 on. Returns nothing for
// other text, and for a number with the length and leading digits of a compact date.
std::optional<CalendarPeriod> ParseEpoch(std::string_view digits);

// A Unix time, a spreadsheet's day number, or a compact date such as 20210310.0. Returns nothing
// for other text. Throws an Error for a number that has two plausible readings.
std::optional<CalendarPeriod> ParseNumericTime(std::string_view value);

}  // namespace timesmith
