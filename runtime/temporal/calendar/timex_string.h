// Conversion between calendar values and the strings of TIMEX3 and ISO 8601.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/calendar/duration.h"

namespace timesmith {

// The present of a text without a creation time, where some estimate is needed. It is fixed, so
// that results do not depend on the clock.
inline constexpr int kDefaultPresentYear = 2025;

// By Unit; empty for one that a duration cannot count.
inline constexpr Names<kUnitCount> kDurationCodes = {"ML", "CE", "DE", "Y", "",  "",  "Q", "M",
                                                     "W",  "WE", "D",  "",  "H", "M", "S"};

std::string ToTimex(const CalendarPeriod& period);
std::string ToTimex(const Duration& duration);

// The year or longer period that TIMEX3 writes as `digits`: 199 for the decade of the 1990s.
CalendarPeriod MakePeriodFromYearDigits(int digits, Unit granularity, bool before_christ);

struct LeadingPeriod {
  CalendarPeriod period;
  std::string_view rest;
};

// Reads as much from the start of a TIMEX3 value as names a real period: "2013-02" of "2013-02-30".
// Fails if not even a century is there.
std::optional<LeadingPeriod> ParseLeadingPeriod(std::string_view value);

// By the local clock.
CalendarPeriod Today();

// Reads an ISO year, month, date or date-time, in extended or basic form, with an optional zone.
// Throws an Error that says what is malformed or impossible.
CalendarPeriod ParseCreationTime(std::string_view text);

}  // namespace timesmith
