// What the English pack does over several sentences, and what its examples cannot show.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/base/names.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;

std::string InEnglish(std::string text, std::string_view domain = "news",
                      const std::string& language = "en") {
  Document document = MakeNewsDocument(std::move(text));
  document.domain = domain;
  std::vector<std::string> values;
  for (const Annotation& annotation :
       Tagger(MakeVmEngine(GetTestInstallation().LoadLanguage(language)))
           .Tag(document)
           .annotations) {
    values.push_back(annotation.value +
                     (annotation.alternative.empty() ? "" : "/" + annotation.alternative));
  }
  return fmt::format("{}", fmt::join(values, " "));
}

std::string InNarrative(std::string text) { return InEnglish(std::move(text), "narrative"); }

TEST(English, TheGoverningVerbGivesTheTense) {
  EXPECT_EQ(InEnglish("He said on Monday that it will shut on Friday."), "2022-05-16 2022-05-20");
  EXPECT_EQ(InEnglish("The clerk, who resigned on Friday, will speak on Thursday."),
            "2022-05-13 2022-05-19");
  EXPECT_EQ(InEnglish("On Friday, the band that played here will tour."), "2022-05-20");
  EXPECT_EQ(InEnglish("The barn damaged on Friday will be rebuilt."), "2022-05-13");
  EXPECT_EQ(InEnglish("He will be tried and sentenced on Friday."), "2022-05-20");
}

TEST(English, ANarrativeTakesTheNearestShortYearThatHasCome) {
  EXPECT_EQ(InNarrative("It opened in 1944 and shut in '66."), "1944 1966");
  EXPECT_EQ(InNarrative("It opened in 1805, as planned in '99."), "1805 1799");
  EXPECT_EQ(InNarrative("It shut in 2010, as it had in '45."), "2010 1945");
}

TEST(English, ANarrativeNeedsNoCreationTimeForAShortYear) {
  Document narrative =
      MakeNewsDocument("It opened in 1944 and shut in '66. It fell in 2019, as in '66.", "");
  narrative.domain = "narrative";
  EXPECT_EQ(Describe(narrative,
                     Tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en"))).Tag(narrative)),
            "[1944] DATE 1944; ['66] DATE 1966; [2019] DATE 2019; ['66] DATE 1966");
}

TEST(English, APeriodBehindATimeEndsItsSentence) {
  EXPECT_EQ(InEnglish("It will open in June. Friday was wet."), "2022-06 2022-05-13");
  EXPECT_EQ(InEnglish("It was built in the 1940s. Friday will be wet."), "194 2022-05-20");
  EXPECT_EQ(InEnglish("It will be shown to Gen. Lee on Friday."), "2022-05-20");
}

TEST(English, ANarrativeResolvesAMonthBetweenItsDates) {
  EXPECT_EQ(InNarrative("It sailed on 30 December 1941 and sank on January 2."),
            "1941-12-30 1942-01-02/1941-01-02");
  EXPECT_EQ(InNarrative("It began in March 1917. It was over by November."), "1917-03 1917-11");
  EXPECT_EQ(InNarrative("In 1943 they left in January. In 1944 they returned."),
            "1943 1943-01 1944");
  EXPECT_EQ(
      InNarrative("It met on 5 November 1917. It fell on 15 July. It ended on 8 August 1918."),
      "1917-11-05 1918-07-15/1917-07-15 1918-08-08");
  EXPECT_THAT(InNarrative("It hit on 2 August 1964. A report came in 2005. None hit on 4 August. "
                          "It was debated on 7 August 1964."),
              testing::StartsWith("1964-08-02 2005 1964-08-04"));
}

TEST(English, AnAsideOrALookBackLeavesTheNarrativeWhereItWas) {
  EXPECT_EQ(InNarrative("In 1936 he defied the 1919 treaty. The following year he fell."),
            "1936 1919 1937");
  EXPECT_EQ(InNarrative("In 1936 he won. A year earlier he had lost. Two years later he died."),
            "1936 1935 1938");
  EXPECT_EQ(InNarrative("In 1936 he won. A year earlier he had lost. That year was wet."),
            "1936 1935 1935");
}

TEST(English, AForecastIsNotTheReportedQuarter) {
  EXPECT_EQ(InEnglish("First-quarter sales fell. They will rise in the third quarter. "
                      "The year-ago quarter was better."),
            "2022-Q1 2022-Q3 2021-Q1");
}

TEST(English, ClockTimesShareTheDayOfTheirSentence) {
  EXPECT_EQ(InEnglish("On 3 May 2010 it was open 9am-5pm. It shuts at 6pm."),
            "2010-05-03 2010-05-03T09:00 2010-05-03T17:00 2022-05-18T18:00");
}

TEST(English, TheDocumentOverridesTheRegionsOrderOfDigits) {
  EXPECT_EQ(InEnglish("03/04/2020"), "2020-03-04/2020-04-03");
  EXPECT_EQ(InEnglish("03/04/2020", "news", "en-GB"), "2020-04-03/2020-03-04");
  EXPECT_EQ(InEnglish("Sent 03/04/2020, paid 25/04/2020."), "2020-04-03 2020-04-25");
  EXPECT_EQ(InEnglish("Sent 03/04/2020, paid 04/25/2020.", "news", "en-GB"),
            "2020-03-04 2020-04-25");
}

TEST(English, JsonNamesTheReferenceTheGuessAndTheEndsOfARange) {
  const json timexes =
      json::parse(TestDirectory()
                      .Run("echo 'Shut 3-5 May 2010. Two days later it opened. See 03/04/2020.' | "
                           "timesmith tag --domain narrative --format jsonl")
                      .out)["timexes"];
  ASSERT_EQ(timexes.size(), 4);
  EXPECT_EQ(timexes[0].value("range_end", -1), 1);
  EXPECT_EQ(timexes[1].value("range_start", -1), 0);
  EXPECT_EQ(timexes[2].at("reference"),
            (json{{"source", "mention"}, {"index", 1}, {"value", "2010-05-05"}}));
  EXPECT_FALSE(timexes[2].contains("guess"));
  EXPECT_EQ(timexes[3].at("guess"), true);
  EXPECT_EQ(timexes[3].at("alternative"), "2020-04-03");
}

void ExpectEnglishCasesPass(std::string_view file_name) {
  const auto directory = GetDirectoryFromEnvironment("TIMESMITH_CASES");
  if (!directory) GTEST_SKIP() << "TIMESMITH_CASES is not set";
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en")));
  std::ifstream lines(*directory / file_name);
  int count = 0;
  for (std::string line; std::getline(lines, line);) {
    const json test_case = json::parse(line);
    if (test_case["lang"] != "en") continue;
    ++count;
    Document document = MakeNewsDocument(
        test_case["text"], test_case["dct"].is_null() ? "" : test_case["dct"].get<std::string>());
    document.domain = FindBuiltInDomain(test_case["domain"].get<std::string>());
    json actual = json::array();
    for (const Annotation& timex : tagger.Tag(document).annotations) {
      actual.push_back(
          {{"text", timex.span.In(document.text)}, {"type", timex.type}, {"value", timex.value}});
    }
    EXPECT_EQ(actual, test_case["expect"]) << test_case["id"];
  }
  EXPECT_GT(count, 0);
}

TEST(English, PassesTheCasesReportedAgainstOtherTaggers) {
  ExpectEnglishCasesPass("reported.jsonl");
}

TEST(English, PassesTheCasesOfOtherGenres) { ExpectEnglishCasesPass("genres.jsonl"); }

}  // namespace
}  // namespace timesmith
