#include "runtime/temporal/calendar/civil.h"

#include <chrono>

namespace timesmith {

namespace chrono = std::chrono;

DayNumber ToDayNumber(CivilDate date) {
  const chrono::sys_days day = chrono::year(date.year) / date.month / date.day;
  return static_cast<DayNumber>(day.time_since_epoch().count());
}

CivilDate ToCivil(DayNumber day) {
  const chrono::year_month_day date{chrono::sys_days(chrono::days(day))};
  return {int{date.year()}, static_cast<int>(unsigned{date.month()}),
          static_cast<int>(unsigned{date.day()})};
}

int DaysInMonth(int year, int month) {
  return static_cast<int>(unsigned{(chrono::year(year) / month / chrono::last).day()});
}

IsoWeek GetIsoWeek(DayNumber day) {
  const DayNumber thursday = day - GetWeekday(day) + 4;
  const int year = ToCivil(thursday).year;
  return {year, (thursday - ToDayNumber({year, 1, 1})) / 7 + 1};
}

DayNumber GetMonday(IsoWeek week) {
  const DayNumber in_first_week = ToDayNumber({week.year, 1, 4});
  return in_first_week - GetWeekday(in_first_week) + 1 + 7 * (week.week - 1);
}

int WeeksInYear(int year) { return GetIsoWeek(ToDayNumber({year, 12, 28})).week; }

namespace {

DayNumber FindNextSunday(DayNumber day) { return day + 7 - GetWeekday(day) % 7; }

// How many leap days the Gregorian calendar has dropped, against the Julian, by March of `year`.
int ComputeJulianLag(int year) { return FloorDiv(year, 100) - FloorDiv(year, 400) - 2; }

}  // namespace

DayNumber ComputeWesternEaster(int year) {
  const int lunar_year = FloorMod(year, 19);
  const int lunar_correction = FloorDiv(8 * FloorDiv(year, 100) + 13, 25) - 2;
  int to_full_moon = FloorMod(19 * lunar_year + 15 + ComputeJulianLag(year) - lunar_correction, 30);
  if (to_full_moon == 29 || (to_full_moon == 28 && lunar_year > 10)) --to_full_moon;
  return FindNextSunday(ToDayNumber({year, 3, 21}) + to_full_moon);
}

DayNumber ComputeOrthodoxEaster(int year) {
  const int to_full_moon = (19 * FloorMod(year, 19) + 15) % 30;
  return FindNextSunday(ToDayNumber({year, 3, 21}) + ComputeJulianLag(year) + to_full_moon);
}

}  // namespace timesmith
