// Calendar arithmetic is checked against ICU's calendar, which shares no code with ours.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unicode/gregocal.h>

#include <limits>
#include <random>

#include "runtime/base/error.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/resolver/steps.h"

namespace timesmith {
namespace {

class IcuDate {
 public:
  IcuDate(DayNumber day, int second) : calendar_(*icu::TimeZone::getGMT(), status_) {
    calendar_.setGregorianChange(std::numeric_limits<double>::lowest(), status_);
    calendar_.setFirstDayOfWeek(UCAL_MONDAY);
    calendar_.setMinimalDaysInFirstWeek(4);
    calendar_.setTime((static_cast<double>(day) * kSecondsInDay + second) * 1000, status_);
  }

  int Get(UCalendarDateFields field) { return calendar_.get(field, status_); }
  void Add(UCalendarDateFields field, int count) { calendar_.add(field, count, status_); }

  std::string Year() {
    return fmt::format("{}{:04}", Get(UCAL_ERA) == 0 ? "BC" : "", Get(UCAL_YEAR));
  }
  std::string Month() { return fmt::format("{}-{:02}", Year(), Get(UCAL_MONTH) + 1); }
  std::string Day() { return fmt::format("{}-{:02}", Month(), Get(UCAL_DATE)); }
  std::string Second() {
    return fmt::format("{}T{:02}:{:02}:{:02}", Day(), Get(UCAL_HOUR_OF_DAY), Get(UCAL_MINUTE),
                       Get(UCAL_SECOND));
  }
  std::string Week() {
    const int year = Get(UCAL_YEAR_WOY);
    return fmt::format("{}{:04}-W{:02}", year <= 0 ? "BC" : "", year <= 0 ? 1 - year : year,
                       Get(UCAL_WEEK_OF_YEAR));
  }

  // `shift` periods later, written at that granularity.
  std::string PeriodAfter(Unit unit, int shift) {
    Add(unit >= Unit::kWeek ? UCAL_DATE : UCAL_MONTH,
        shift * (GetSecondCount(unit) / kSecondsInDay + GetMonthCount(unit)));
    switch (unit) {
      case Unit::kYear:
        return Year();
      case Unit::kHalf:
        return fmt::format("{}-H{}", Year(), Get(UCAL_MONTH) / 6 + 1);
      case Unit::kQuarter:
        return fmt::format("{}-Q{}", Year(), Get(UCAL_MONTH) / 3 + 1);
      case Unit::kSeason:
        Add(UCAL_MONTH, -2);
        return fmt::format("{}-{}", Year(), kSeasonCodes[Get(UCAL_MONTH) / 3]);
      case Unit::kMonth:
        return Month();
      case Unit::kWeek:
        return Week();
      default:
        return Day();
    }
  }

 private:
  UErrorCode status_ = U_ZERO_ERROR;
  icu::GregorianCalendar calendar_;
};

class CalendarProperty : public testing::Test {
 protected:
  int Between(int min_value, int max_value) {
    return std::uniform_int_distribution(min_value, max_value)(random_);
  }

  // Half of them near a new year, where weeks and seasons go wrong.
  DayNumber AnyDay() {
    const DayNumber new_year = ToDayNumber({Between(-3000, 4000), 1, 1});
    return new_year + (Between(0, 1) == 0 ? Between(-5, 5) : Between(0, 364));
  }

  static constexpr int kRounds = 20000;

 private:
  std::mt19937 random_{20270104};
};

TEST_F(CalendarProperty, PeriodsShiftAsIcuHasThem) {
  constexpr std::array kUnits = {Unit::kYear,  Unit::kHalf, Unit::kSeason, Unit::kQuarter,
                                 Unit::kMonth, Unit::kWeek, Unit::kDay};
  for (int i = 0; i < kRounds; ++i) {
    const DayNumber day = AnyDay();
    const Unit unit = kUnits[i % kUnits.size()];
    const int shift = Between(-500, 500);
    const CalendarPeriod period = WithGranularity(MakePeriod(day, Unit::kDay), unit);
    ASSERT_EQ(ToTimex(Shift(period, unit, shift)), IcuDate(day, 0).PeriodAfter(unit, shift))
        << ToTimex(period) << " by " << shift;
  }
}

TEST_F(CalendarProperty, InstantsShiftAsIcuHasThem) {
  const std::array<std::tuple<Unit, UCalendarDateFields, int>, 8> moves = {
      {{Unit::kYear, UCAL_MONTH, 12},
       {Unit::kQuarter, UCAL_MONTH, 3},
       {Unit::kMonth, UCAL_MONTH, 1},
       {Unit::kWeek, UCAL_DATE, 7},
       {Unit::kDay, UCAL_DATE, 1},
       {Unit::kHour, UCAL_HOUR_OF_DAY, 1},
       {Unit::kMinute, UCAL_MINUTE, 1},
       {Unit::kSecond, UCAL_SECOND, 1}}};
  for (int i = 0; i < kRounds; ++i) {
    const DayNumber day = AnyDay();
    const int second = Between(0, kSecondsInDay - 1);
    CalendarPeriod instant = MakePeriod(day, Unit::kSecond);
    instant.hour = second / 3600;
    instant.minute = second / 60 % 60;
    instant.second = second % 60;
    const auto [unit, field, factor] = moves[i % moves.size()];
    const int shift = Between(-4000, 4000);
    IcuDate expected(day, second);
    expected.Add(field, shift * factor);
    ASSERT_EQ(ToTimex(Shift(instant, unit, shift)), expected.Second())
        << ToTimex(instant) << " by " << shift;
  }
}

TEST_F(CalendarProperty, EveryPeriodHoldsItsDaysAndTouchesTheNext) {
  for (int i = 0; i < kRounds; ++i) {
    const DayNumber day = AnyDay();
    const auto unit = static_cast<Unit>(Between(0, static_cast<int>(Unit::kWeek)));
    const DayRange days = GetDayRange(MakePeriod(day, unit)).value();
    ASSERT_TRUE(days.first <= day && day <= days.last) << ToTimex(MakePeriod(day, unit));
    ASSERT_EQ(MakePeriod(days.last + 1, unit), Shift(MakePeriod(day, unit), unit, 1));
  }
}

TEST_F(CalendarProperty, NthWeekdayIsIcusDayOfWeekInMonth) {
  for (int i = 0; i < kRounds; ++i) {
    const DayNumber day = AnyDay();
    IcuDate expected(day, 0);
    const Step step{.op = Step::Op::kNthWeekday,
                    .weekday = static_cast<int16_t>((expected.Get(UCAL_DAY_OF_WEEK) + 5) % 7 + 1),
                    .number = expected.Get(UCAL_DAY_OF_WEEK_IN_MONTH)};
    ASSERT_EQ(ToTimex(ApplySteps(MakePeriod(day, Unit::kMonth), {&step, 1}).value()),
              expected.Day());
  }
}

// The arithmetic that Meeus gives, which takes another route than ours.
TEST(Easter, AgreesWithMeeus) {
  for (int year = 1583; year <= 9999; ++year) {
    const int a = year % 19;
    const int b = year / 100;
    const int c = year % 100;
    const int h = (19 * a + b - b / 4 - (b - (b + 8) / 25 + 1) / 3 + 15) % 30;
    const int l = (32 + 2 * (b % 4) + 2 * (c / 4) - h - c % 4) % 7;
    const int n = h + l - 7 * ((a + 11 * h + 22 * l) / 451) + 114;
    ASSERT_EQ(ComputeWesternEaster(year), ToDayNumber({year, n / 31, n % 31 + 1})) << year;
  }
  EXPECT_EQ(ComputeOrthodoxEaster(2016), ToDayNumber({2016, 5, 1}));
  EXPECT_EQ(ComputeOrthodoxEaster(2024), ToDayNumber({2024, 5, 5}));
}

TEST(CreationTime, ReadsIsoForms) {
  for (const auto& [text, value] : std::vector<std::pair<std::string, std::string>>{
           {"2021-03-10", "2021-03-10"},
           {"20210310", "2021-03-10"},
           {"2021-03", "2021-03"},
           {"2021-03-10 14:30", "2021-03-10T14:30"},
           {"2021-03-10T14:30:05.123Z", "2021-03-10T14:30:05Z"},
           {"2021-03-10T1430-0330", "2021-03-10T14:30-03:30"}}) {
    EXPECT_EQ(ToTimex(ParseCreationTime(text)), value);
  }
}

TEST(CreationTime, RejectsInvalidOrAmbiguousValues) {
  for (const char* text : {"2021-02-29", "2021-13-01", "2021-03-10T25:00", "03/04/2021", "21-3-1",
                           "210310", "", "1615377600"}) {
    EXPECT_THROW(ParseCreationTime(text), Error) << text;
  }
}

}  // namespace
}  // namespace timesmith
