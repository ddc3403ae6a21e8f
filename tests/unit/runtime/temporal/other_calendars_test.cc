#include "runtime/temporal/calendar/other_calendars.h"

#include <gtest/gtest.h>

#include <random>

namespace timesmith {
namespace {

// In 2027 and 2030 the new moon is within minutes of midnight in China.
TEST(OtherCalendars, ChineseNewYearIsOnThePublishedDay) {
  for (const CivilDate expected : std::initializer_list<CivilDate>{
           {1985, 2, 20}, {2000, 2, 5}, {2023, 1, 22}, {2024, 2, 10}, {2027, 2, 6}, {2030, 2, 3}}) {
    EXPECT_EQ(
        FindNextDayInCalendar(OtherCalendar::kChinese, ToDayNumber({expected.year, 1, 1}), 1, 1),
        ToDayNumber(expected))
        << expected.year;
  }
}

TEST(OtherCalendars, SearchFindsTheDayThatConversionGives) {
  std::mt19937 random(1);
  const auto draw = [&](int min, int max) {
    return std::uniform_int_distribution(min, max)(random);
  };
  for (const auto& [calendar, first_year] :
       {std::pair(OtherCalendar::kHijri, 1350), std::pair(OtherCalendar::kPersian, 1320),
        std::pair(OtherCalendar::kHebrew, 5700)}) {
    for (int i = 0; i < 200; ++i) {
      const CivilDate date{first_year + draw(0, 100), draw(7, 12), draw(1, 29)};
      const std::optional<DayNumber> expected = ConvertToDayNumber(calendar, date);
      ASSERT_TRUE(expected);
      EXPECT_EQ(FindNextDayInCalendar(calendar, *expected - draw(0, 340), date.month, date.day),
                expected);
    }
  }
}

TEST(OtherCalendars, SearchFailsForADayThatNoYearHas) {
  EXPECT_EQ(FindNextDayInCalendar(OtherCalendar::kHijri, 0, 1, 31), std::nullopt);
  EXPECT_EQ(FindNextDayInCalendar(OtherCalendar::kChinese, 0, 13, 1), std::nullopt);
  // That month has 29 days, and the next day is the New Year.
  EXPECT_NE(FindNextDayInCalendar(OtherCalendar::kChinese, ToDayNumber({2025, 1, 1}), 12, 30),
            ToDayNumber({2025, 1, 29}));
}

}  // namespace
}  // namespace timesmith
