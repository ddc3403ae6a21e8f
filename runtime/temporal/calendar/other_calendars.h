// The calendars that ICU converts for us.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/base/names.h"
#include "runtime/temporal/calendar/civil.h"

namespace timesmith {

enum class OtherCalendar : uint8_t { kHijri, kPersian, kHebrew, kChinese };
inline constexpr Names<4> kOtherCalendarNames = {"hijri", "persian", "hebrew", "chinese"};

// `date` is in `calendar`, with ICU's month numbers plus one. Fails if there is no such date.
std::optional<DayNumber> ConvertToDayNumber(OtherCalendar calendar, CivilDate date);

inline constexpr int kAnyMonth = 0;

// The first day on or after `start` that has this month and day in `calendar`. A Chinese leap month
// counts only for kAnyMonth.
std::optional<DayNumber> FindNextDayInCalendar(OtherCalendar calendar, DayNumber start, int month,
                                               int day);

}  // namespace timesmith
