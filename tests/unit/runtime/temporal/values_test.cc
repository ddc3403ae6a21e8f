// The value language and the resolver, through rules that match one word each.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support.h"

namespace timesmith {
namespace {

// The values of a document whose expressions are these, in order. One that is dropped is missing.
std::string Resolve(const std::vector<std::string>& values, std::string_view domain = "news",
                    std::string_view creation_time = "2022-05-18", const std::string& cue = "") {
  std::string rules =
      R"(RULENAME="was", EXTRACTION="was", TENSE="past" RULENAME="will", EXTRACTION="will", TENSE="future")";
  Document document = MakeNewsDocument(cue, creation_time);
  document.domain = domain;
  for (size_t i = 0; i < values.size(); ++i) {
    rules +=
        fmt::format("\nRULENAME=\"r{0}\", EXTRACTION=\"w{0}\", NORM_VALUE=\"{1}\"", i, values[i]);
    document.text += fmt::format(" w{}", i);
  }
  std::vector<std::string> actual;
  for (const Annotation& annotation :
       Tagger(MakeVmEngine(CompileTestPack(rules))).Tag(document).annotations)
    actual.push_back(annotation.value);
  return fmt::format("{}", fmt::join(actual, " "));
}

void ExpectValues(const std::vector<std::pair<std::string, std::string>>& cases,
                  std::string_view creation_time = "2022-05-18") {
  for (const auto& [value, expected] : cases)
    EXPECT_EQ(Resolve({value}, "news", creation_time), expected) << value;
}

TEST(Values, EveryGranularityPrintsAsTimex) {
  ExpectValues({{"millennium(1)", "1"},
                {"century(19)", "19"},
                {"decade(197)", "197"},
                {"year(521)", "0521"},
                {"fiscal(year(1998))", "FY1998"},
                {"year(1998) & half(2)", "1998-H2"},
                {"year(1998) & quarter(3)", "1998-Q3"},
                {"WINTER & year(1998)", "1998-WI"},
                {"year(1998) & week(5)", "1998-W05"},
                {"year(1998) & week(5) & WEEKEND", "1998-W05-WE"},
                {"this(day) & EVENING", "2022-05-18TEV"},
                {"hour(9)", "2022-05-18T09"},
                {"clock(9, 5, 7).zone(-3.5)", "2022-05-18T09:05:07-03:30"},
                {"bc(year(44)) & month(3) & day(15)", "BC0044-03-15"},
                {"bc(decade(21))", "BC021"},
                {"bc(century(0))", "BC00"}});
}

TEST(Values, ErasHaveNoYearZero) {
  ExpectValues({{"bc(year(1)) + 1 * year", "0001"},
                {"century(0) - 1 * century", "BC00"},
                {"now - 3000 * year", "BC0979"},
                {"now - 21 * century", "BC0079"},
                {"now - 65000000 * year", "PAST_REF"}});
}

TEST(Values, DurationsKeepTheirUnits) {
  ExpectValues({{"90 * minute", "PT90M"},
                {"1.5 * hour", "PT1H30M"},
                {"0.5 * year", "P6M"},
                {"2 * decade", "P2DE"},
                {"several * week", "PXW"},
                {"1 * day + 12 * hour", "P1DT12H"},
                {"0.01 * second", "PT0.01S"},
                {"2 * minute + 9.75 * second", "PT2M9.75S"},
                {"0.75 * second + 0.5 * second", "PT1.25S"},
                {"0.5 * second + 0.5 * second", "PT1S"},
                {"several * second + 0.5 * second", "PTXS"},
                {"-1 * day", ""}});
}

TEST(Values, SetsLeaveTheirCycleOpen) {
  ExpectValues({{"every(2 * week)", "P2W"},
                {"every(weekday(3) & NIGHT)", "XXXX-WXX-3TNI"},
                {"every(month(12) & day(25))", "XXXX-12-25"},
                {"every(clock(9, 0))", "XXXX-XX-XXT09:00"},
                {"every(year(1998))", ""}});
}

TEST(Values, NonexistentDatesAreDropped) {
  ExpectValues({{"month(13)", ""},
                {"month(4) & day(31)", ""},
                {"year(2021) & month(2) & day(29)", ""},
                {"year(2021) & week(53)", ""},
                {"year(2021) & day(3)", ""},
                {"(year(2021) & month(2)).nth(5, weekday(1))", ""}});
}

TEST(Values, OccurrencesAreFoundFromTheReference) {
  ExpectValues({{"last(weekday(3))", "2022-05-11"},
                {"this(weekday(7))", "2022-05-22"},
                {"next(weekday(3))", "2022-05-25"},
                {"last(month(5))", "2021-05"},
                {"next(month(5) & day(19))", "2022-05-19"},
                {"next(month(2) & day(29))", "2024-02-29"},
                {"last(EASTER)", "2022-04-17"},
                {"last(week) & weekday(2)", "2022-05-10"},
                {"next(month).nth(-1, day)", "2022-06-30"},
                {"short_year(98)", "1998"},
                {"short_year(30)", "2030"},
                {"month(11).on_or_before(year(2018) & month(3))", "2017-11"},
                {"last(day) & NIGHT & clock(11, 0)", "2022-05-17T23:00"},
                {"last(day) & NIGHT & clock(12, 30)", "2022-05-18T00:30"},
                {"last(day) & NIGHT & clock(1, 0)", "2022-05-18T01:00"}});
  ExpectValues(
      {{"this(week)", "2020-W53"}, {"next(SPRING)", "2021-SP"}, {"last(SUMMER)", "2020-SU"}},
      "2021-01-01");
}

TEST(Values, FieldsMissingFromTheCreationTimeStayUnspecified) {
  ExpectValues({{"last(day)", "XXXX-XX-XX"},
                {"weekday(5)", "XXXX-XX-XX"},
                {"month(3) & day(4)", "XXXX-03-04"},
                {"next(week)", "XXXX-WXX"},
                {"last(quarter)", "XXXX-QX"},
                {"clock(9, 30)", "XXXX-XX-XXT09:30"},
                {"year(1998) & month(3)", "1998-03"}},
               "");
  ExpectValues({{"now - 2 * hour", "2022-05-18TXX"}});
  ExpectValues({{"now - 90 * second", "2022-05-18T10:28:XX"}}, "2022-05-18T10:30");
}

TEST(Resolver, TenseOverridesTheDirectionOfTheDomain) {
  EXPECT_EQ(Resolve({"weekday(5)"}, "news"), "2022-05-13");
  EXPECT_EQ(Resolve({"weekday(5)"}, "colloquial"), "2022-05-20");
  EXPECT_EQ(Resolve({"weekday(5)"}, "news", "2022-05-18", "it will"), "2022-05-20");
  EXPECT_EQ(Resolve({"weekday(5)"}, "colloquial", "2022-05-18", "it will say it was"),
            "2022-05-13");
  EXPECT_EQ(Resolve({"weekday(5)"}, "news", "2022-05-18", "it will rain. Shut"), "2022-05-13");
}

TEST(Resolver, NewsCountsFromTheCreationTimeUnlessItSaysThen) {
  EXPECT_EQ(Resolve({"year(1990)", "next(year)", "year(1990)", "then + 1 * year"}),
            "1990 2023 1990 1991");
}

TEST(Resolver, NarrativesCountFromTheLastMentionAndRunOn) {
  EXPECT_EQ(
      Resolve({"year(1941) & month(12) & day(30)", "month(1) & day(2)", "next(day)"}, "narrative"),
      "1941-12-30 1942-01-02 1942-01-03");
  EXPECT_EQ(Resolve({"month(3)", "next(day)"}, "narrative"), "XXXX-03 XXXX-XX-XX");
  EXPECT_EQ(Resolve({"bc(year(264))", "year_of_era(241)", "next(year)"}, "narrative"),
            "BC0264 BC0241 BC0240");
}

TEST(Resolver, ScientificTextCountsFromZeroUntilADateIsMentioned) {
  EXPECT_EQ(
      Resolve({"then + 2 * day", "then + 1 * day", "year(2019) & month(6)", "then + 2 * month"},
              "scientific"),
      "TPZ+0000-00-02 TPZ+0000-00-03 2019-06 2019-08");
  EXPECT_EQ(Resolve({"now - 3 * week"}, "scientific"), "TPZ-0000-W03");
}

TEST(DurationValues, MixOnlyTheUnitsThatTimeMlAllows) {
  const std::map<std::string, std::string> expected_values = {{"2 * week + 3 * day", "P17D"},
                                                              {"2 * week", "P2W"},
                                                              {"2.5 * week", "P18D"},
                                                              {"1 * month + 1 * week", "P1M7D"},
                                                              {"1 * week + 6 * hour", "P7DT6H"},
                                                              {"several * week + 1 * day", "PXD"},
                                                              {"1.5 * century", "P150Y"},
                                                              {"1 * year + 2 * quarter", "P1Y6M"}};
  for (const auto& [value, expected] : expected_values) {
    const Pack pack =
        CompileTestPack(R"(RULENAME="r", EXTRACTION="x", NORM_VALUE=")" + value + '"');
    EXPECT_EQ(
        Describe(MakeNewsDocument("x"), Tagger(MakeVmEngine(pack)).Tag(MakeNewsDocument("x"))),
        "[x] DURATION " + expected);
  }
}

}  // namespace
}  // namespace timesmith
