#include "runtime/temporal/calendar/other_calendars.h"

#include <unicode/calendar.h>

#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <tuple>

#include "runtime/temporal/calendar/new_moon.h"

namespace timesmith {
namespace {

// In days, for all of the calendars.
constexpr int kMaxYearLength = 390;
constexpr int kMinMonthLength = 29;

// Null if ICU has no data for it.
icu::Calendar* GetIcuCalendar(OtherCalendar calendar) {
  constexpr std::array kLocales = {"@calendar=islamic-umalqura", "@calendar=persian",
                                   "@calendar=hebrew", "@calendar=chinese"};
  thread_local std::array<std::unique_ptr<icu::Calendar>, kLocales.size()> instances;
  std::unique_ptr<icu::Calendar>& instance = instances[Index(calendar)];
  if (!instance) {
    UErrorCode status = U_ZERO_ERROR;
    instance.reset(
        icu::Calendar::createInstance(*icu::TimeZone::getGMT(), kLocales[Index(calendar)], status));
  }
  return instance.get();
}

std::optional<DayNumber> SearchDayInCalendar(icu::Calendar& calendar, DayNumber start, int month,
                                             int day) {
  for (DayNumber candidate = start; candidate <= start + kMaxYearLength;) {
    UErrorCode status = U_ZERO_ERROR;
    calendar.setTime(static_cast<UDate>(candidate) * U_MILLIS_PER_DAY, status);
    const int32_t actual_day = calendar.get(UCAL_DATE, status);
    const bool is_in_month = month == kAnyMonth || (calendar.get(UCAL_MONTH, status) == month - 1 &&
                                                    calendar.get(UCAL_IS_LEAP_MONTH, status) == 0);
    if (U_FAILURE(status) != 0) break;
    if (is_in_month && actual_day == day) return candidate;
    candidate += is_in_month && actual_day < day ? day - actual_day
                                                 : std::max(kMinMonthLength + 1 - actual_day, 1);
  }
  return std::nullopt;
}

// ICU's new moons are off by several minutes, so its month starts on the wrong day if the new moon
// is near midnight, as for the New Year of 2027. So ICU only selects the month.
std::optional<DayNumber> SearchChineseDay(icu::Calendar& calendar, DayNumber start, int month,
                                          int day) {
  constexpr double kChinaZoneHours = 8;
  for (DayNumber from = start - day; from <= start + kMaxYearLength;) {
    const std::optional<DayNumber> first_day = SearchDayInCalendar(calendar, from, month, 1);
    if (!first_day) break;
    const DayNumber result = FindNearestNewMoon(*first_day, kChinaZoneHours) + day - 1;
    const DayNumber next_month = FindNearestNewMoon(*first_day + kMinMonthLength, kChinaZoneHours);
    if (result >= start && result < next_month) return result;
    from = *first_day + 1;
  }
  return std::nullopt;
}

}  // namespace

std::optional<DayNumber> ConvertToDayNumber(OtherCalendar calendar, CivilDate date) {
  icu::Calendar* converter = GetIcuCalendar(calendar);
  if (converter == nullptr) return std::nullopt;
  converter->setLenient(0);
  converter->clear();
  converter->set(date.year, date.month - 1, date.day);
  UErrorCode status = U_ZERO_ERROR;
  const UDate time = converter->getTime(status);
  if (U_FAILURE(status) != 0) return std::nullopt;
  return static_cast<DayNumber>(std::floor(time / U_MILLIS_PER_DAY));
}

std::optional<DayNumber> FindNextDayInCalendar(OtherCalendar calendar, DayNumber start, int month,
                                               int day) {
  // ICU computes each Chinese date from the positions of the sun and the moon, which is slow.
  constexpr size_t kMaxCacheSize = 4096;
  thread_local std::map<std::tuple<OtherCalendar, DayNumber, int, int>, std::optional<DayNumber>>
      cache;
  if (cache.size() == kMaxCacheSize) cache.clear();
  const auto [entry, is_new] = cache.try_emplace({calendar, start, month, day});
  if (icu::Calendar* converter = is_new ? GetIcuCalendar(calendar) : nullptr) {
    const auto search =
        calendar == OtherCalendar::kChinese ? SearchChineseDay : SearchDayInCalendar;
    entry->second = search(*converter, start, month, day);
  }
  return entry->second;
}

}  // namespace timesmith
