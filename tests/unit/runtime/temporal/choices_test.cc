// How the resolver chooses among occurrences, with a small pack that no language's rules affect.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/temporal/resolver/text_layout.h"
#include "tests/support.h"

namespace timesmith {
namespace {

// `m3` is March, `d5` the fifth, `w1` Monday and `h9` 09:00. `m3d5y1998` is a full date.
constexpr std::string_view kChoiceRules = R"rules(
PATTERN M "m(?<n>\d\d?)" = month(number(n))
PATTERN D "d(?<n>\d\d?)" = day(number(n))
PATTERN W "w(?<n>\d)" = weekday(number(n))
PATTERN Y "y(?<n>\d{4})" = year(number(n))
RULENAME="date", EXTRACTION="%W?%M?%D?%Y|%W?%M?%D|%M|%W", NORM_VALUE="Y & M & D & W"
RULENAME="clock", EXTRACTION="h(?<n>\d\d?)", NORM_VALUE="clock(number(n), 0)"
RULENAME="morning", EXTRACTION="morning", NORM_VALUE="MORNING"
RULENAME="this", EXTRACTION="this (?<time>%M|%W)", NORM_VALUE="this(time)"
RULENAME="next_year", EXTRACTION="next year", NORM_VALUE="next(year)"
RULENAME="range", EXTRACTION="@DATE to (?<last>@DATE)", OFFSET="last", MARK="range_end"
RULENAME="was", EXTRACTION="was", TENSE="past"
RULENAME="had", EXTRACTION="had", TENSE="pluperfect"
RULENAME="will", EXTRACTION="will", TENSE="future"
)rules";

// The values of `text`. The default `creation_time` is a Wednesday.
std::string ResolveChoices(std::string text, std::string_view domain = "news",
                           std::string_view settings = "",
                           std::string_view creation_time = "2022-05-18") {
  Document document = MakeNewsDocument(std::move(text), creation_time);
  document.domain = domain;
  const Pack pack = CompileTestPack(fmt::format("{}{}", kChoiceRules, settings));
  std::vector<std::string> values;
  for (const Annotation& annotation : Tagger(MakeVmEngine(pack)).Tag(document).annotations)
    values.push_back(annotation.value);
  return fmt::format("{}", fmt::join(values, " "));
}

std::string ResolveNarrative(std::string text) {
  return ResolveChoices(std::move(text), "narrative");
}

TEST(StatedWeekday, SelectsTheMonthOrTheYear) {
  EXPECT_EQ(ResolveChoices("d13"), "2022-05-13");
  EXPECT_EQ(ResolveChoices("w1d13"), "2022-06-13");
  EXPECT_EQ(ResolveChoices("m11d4"), "2021-11-04");
  EXPECT_EQ(ResolveChoices("w5m11d4"), "2022-11-04");
  EXPECT_EQ(ResolveNarrative("m10d1y1950 m3d5"), "1950-10-01 1951-03-05");
  EXPECT_EQ(ResolveNarrative("m10d1y1950 w7m3d5"), "1950-10-01 1950-03-05");
}

TEST(StatedWeekday, IsIgnoredIfNoNearOccurrenceHasIt) {
  // 2021-05-20 was a Thursday.
  EXPECT_EQ(ResolveChoices("w4m5d20"), "2022-05-20");
  EXPECT_EQ(ResolveChoices("w1m5d20y2022"), "2022-05-20");
}

TEST(ThisOccurrence, FollowsTheTenseOutOfTheCurrentCycle) {
  EXPECT_EQ(ResolveChoices("this w1"), "2022-05-16");
  EXPECT_EQ(ResolveChoices("It will this w1"), "2022-05-23");
  EXPECT_EQ(ResolveChoices("It was this m12", "news", "", "2022-01-20"), "2021-12");
  EXPECT_EQ(ResolveChoices("It was this w7"), "2022-05-15");
}

TEST(ThisOccurrence, StaysIfTheOtherIsNotNear) {
  EXPECT_EQ(ResolveChoices("It was this m12"), "2022-12");
  EXPECT_EQ(ResolveChoices("It was this w5"), "2022-05-20");
  EXPECT_EQ(ResolveChoices("It will this m3"), "2022-03");
}

TEST(RecentDays, AMonthAndDayRepeatADateWithAYear) {
  EXPECT_EQ(ResolveChoices("It was m12d6y2008. It was m12d6."), "2008-12-06 2008-12-06");
  EXPECT_EQ(ResolveChoices("It was m12d6y2008. It will m12d6."), "2008-12-06 2022-12-06");
  // An anniversary.
  EXPECT_EQ(ResolveChoices("It was m5d16y2008. It was m5d16."), "2008-05-16 2022-05-16");
}

TEST(RecentDays, AWeekdayRepeatsANearDayOrTheDateBeforeItsParentheses) {
  EXPECT_EQ(ResolveChoices("It will w5. Then w5."), "2022-05-20 2022-05-20");
  EXPECT_EQ(ResolveChoices("It will w5. It was w5."), "2022-05-20 2022-05-13");
  EXPECT_EQ(ResolveChoices("It will m6d3 (w5)."), "2022-06-03 2022-06-03");
  EXPECT_EQ(ResolveChoices("It will m6d3 or w5."), "2022-06-03 2022-05-20");
}

TEST(NearbyAntecedents, ATimeStaysOnTheLastDayIfTheTenseAgrees) {
  EXPECT_EQ(ResolveChoices("It was w1. It was h9."), "2022-05-16 2022-05-16T09:00");
  EXPECT_EQ(ResolveChoices("It was w1. It will h9."), "2022-05-16 2022-05-18T09:00");
  EXPECT_EQ(ResolveChoices("It will w5. It will h9."), "2022-05-20 2022-05-20T09:00");
  EXPECT_EQ(ResolveChoices("It will w5. It was h9."), "2022-05-20 2022-05-18T09:00");
  EXPECT_EQ(ResolveChoices("It will w5. It will morning."), "2022-05-20 2022-05-18TMO");
  EXPECT_EQ(ResolveChoices("It was w1. It" + std::string(200, ' ') + "was h9."),
            "2022-05-16 2022-05-18T09:00");
}

TEST(NearbyAntecedents, AMonthTakesTheYearThatOpensItsSentence) {
  EXPECT_EQ(ResolveChoices("In y1998 it was m3 and was m9."), "1998 1998-03 1998-09");
  EXPECT_EQ(ResolveChoices("It ran. In y1998 it was m3."), "1998 1998-03");
  EXPECT_EQ(ResolveChoices("In y1998 it was m3.", "colloquial"), "1998 2022-03");
  EXPECT_EQ(ResolveChoices("Built in y1998, it was m3."), "1998 2022-03");
  EXPECT_EQ(ResolveChoices("In y1998 it ran. It was m3."), "1998 2022-03");
}

TEST(Choices, HeidelTimesPoliciesUseNoFurtherEvidence) {
  constexpr std::string_view kSettings =
      "SETTING news.reference = creation_or_mention\nSETTING news.mentions = strict";
  EXPECT_EQ(ResolveChoices("It will this w1", "news", kSettings), "2022-05-16");
  EXPECT_EQ(ResolveChoices("It was m12d6y2008. It was m12d6.", "news", kSettings),
            "2008-12-06 2021-12-06");
  EXPECT_EQ(ResolveChoices("In y1998 it was m3.", "news", kSettings), "1998 2022-03");
}

TEST(NarrativeYears, ARunIsChosenAsAWhole) {
  EXPECT_EQ(ResolveNarrative("m9y1950 m2"), "1950-09 1951-02");
  EXPECT_EQ(ResolveNarrative("m9y1950 m2 m3 m4 m5 m6y1950"),
            "1950-09 1950-02 1950-03 1950-04 1950-05 1950-06");
}

TEST(NarrativeYears, ADateInsideTheLastRangeStaysInIt) {
  EXPECT_EQ(ResolveNarrative("m2y1950, m11y1950. m3"), "1950-02 1950-11 1951-03");
  EXPECT_EQ(ResolveNarrative("m2y1950 to m11y1950. m3"), "1950-02 1950-11 1950-03");
}

TEST(NarrativeYears, AYearShiftEndsTheRun) {
  EXPECT_EQ(ResolveNarrative("m3y1950 m4 next year m5 m6y1951"),
            "1950-03 1950-04 1951 1951-05 1951-06");
}

TEST(NarrativeYears, ThePluperfectLooksBack) {
  EXPECT_EQ(ResolveNarrative("m3y1950. It was m11."), "1950-03 1950-11");
  EXPECT_EQ(ResolveNarrative("m3y1950. It had m11."), "1950-03 1949-11");
}

TEST(NarrativeYears, TheSameDayElsewhereGivesItsYear) {
  EXPECT_EQ(ResolveNarrative("m3d6y1950 m9y1950 m3d5"), "1950-03-06 1950-09 1951-03-05");
  EXPECT_EQ(ResolveNarrative("m3d5y1950 m9y1950 m3d5"), "1950-03-05 1950-09 1950-03-05");
}

TEST(NarrativeYears, AHeadingGivesItsYear) {
  EXPECT_EQ(ResolveNarrative("y1950 m9y1950 m3"), "1950 1950-09 1951-03");
  EXPECT_EQ(ResolveNarrative("y1950\n\nm9y1950 m3"), "1950 1950-09 1950-03");
}

TEST(NarrativeYears, ExplainShowsTheTermsOfTheScore) {
  EXPECT_THAT(TestDirectory()
                  .Run("timesmith explain --domain narrative "
                       "'It opened in March 1950. It grew in May. It shut in June 1950.'")
                  .out,
              testing::ContainsRegex("score of 1949-05: [^\n]*last mention [^\n]*following dates"));
}

TEST(TextLayout, AHardLineBreakIsNoParagraphBreak) {
  const auto has_break = [](std::string_view text) {
    return HasParagraphBreak(text, {0, static_cast<uint32_t>(text.size())});
  };
  EXPECT_FALSE(has_break("one\ntwo"));
  EXPECT_TRUE(has_break("one.\r\nTwo"));
  EXPECT_TRUE(has_break("one\n \ntwo"));
  EXPECT_FALSE(HasParagraphBreak("", {3, 9}));
}

TEST(TextLayout, AHeadingIsAShortLineBetweenBlankLines) {
  EXPECT_TRUE(IsInHeading("1950\n\nText", 0));
  EXPECT_TRUE(IsInHeading("Text\r\n\r\n1950\r\n\r\nText", 8));
  EXPECT_FALSE(IsInHeading("Text\n1950\n\nText", 5));
  EXPECT_FALSE(IsInHeading("1950\nText", 0));
  EXPECT_FALSE(IsInHeading("1950.\n\nText", 0));
  EXPECT_FALSE(IsInHeading("1950 " + std::string(80, 'x') + "\n\nText", 0));
}

}  // namespace
}  // namespace timesmith
