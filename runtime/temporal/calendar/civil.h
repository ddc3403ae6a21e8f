// Days of the proleptic Gregorian calendar. Years are astronomical: year 0 is 1 BC.
#pragma once

#include <cstdint>

namespace timesmith {

// Days since 1970-01-01.
using DayNumber = int32_t;

struct CivilDate {
  int year;
  int month;
  int day;
};

struct IsoWeek {
  int year;
  int week;
};

template <class T>
constexpr T FloorDiv(T a, T positive) {
  return a / positive - (a % positive < 0 ? 1 : 0);
}

template <class T>
constexpr T FloorMod(T a, T positive) {
  return a - FloorDiv(a, positive) * positive;
}

DayNumber ToDayNumber(CivilDate date);
CivilDate ToCivil(DayNumber day);
int DaysInMonth(int year, int month);

// 1 for Monday to 7 for Sunday.
constexpr int GetWeekday(DayNumber day) { return FloorMod(day + 3, 7) + 1; }
IsoWeek GetIsoWeek(DayNumber day);
DayNumber GetMonday(IsoWeek week);
int WeeksInYear(int year);

DayNumber ComputeWesternEaster(int year);
DayNumber ComputeOrthodoxEaster(int year);

}  // namespace timesmith
