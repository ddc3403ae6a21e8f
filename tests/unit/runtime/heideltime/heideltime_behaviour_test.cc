// How HeidelTime's format behaves, and the right answer for each of its defects.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string ResourceRule(std::string_view name, std::string_view extraction, std::string_view value,
                         std::string_view more = "") {
  return fmt::format("RULENAME=\"{}\",EXTRACTION=\"{}\",NORM_VALUE=\"{}\"{}\n", name, extraction,
                     value, more);
}

// A file is named by its NAME or KIND: "daterules", "reMonth", "normMonth", "tensePos4Past".
Pack Load(const Files& files, const ResourceOptions& options = {}) {
  const TestDirectory test_directory(Files{{"repattern/.keep", ""}, {"normalization/.keep", ""}});
  for (const auto& [name, text] : files) {
    std::string_view part = name.starts_with("norm") ? "normalization" : "repattern";
    if (name.ends_with("rules")) part = "rules";
    test_directory.Write(fmt::format("{0}/resources_{0}_{1}.txt", part, name), text);
  }
  return GetTestInstallation().LoadPack(test_directory.path(), options);
}

std::string Tag(const Files& files, const std::string& text) {
  return TagWithAllEngines(Load(files), MakeNewsDocument(text));
}
std::string TagByDateRules(const std::string& rules, const std::string& text) {
  return Tag({{"daterules", rules}}, text);
}

// In this pack "{value}" is a date with that value.
Files MakeVerbatimPack() {
  return {{"daterules", ResourceRule("date", R"(\{(.*?)\})", "group(1)")},
          {"durationrules", ResourceRule("length", R"(\[(.*?)\])", "group(1)")},
          {"tensePos4Past", "V[V]\\w\nVER:pper"},
          {"tensePos4PresentFuture", "VHZ\nVER:pres"},
          {"tensePos4Future", "MD"},
          {"tenseWord4Future", "will"},
          {"intervalrules", ResourceRule("a", "<TX3_(\\d+)>", "group(1)") +
                                ResourceRule("b", "()()()()()()()()<TX3_(\\d+)> to <TX3_(\\d+)>",
                                             "group(9)-group(10)")}};
}

// Words may carry a tag after a slash, and then the text is one sentence of those words.
Document MakeTaggedDocument(std::string_view text, std::string_view domain,
                            std::string_view creation_time) {
  Document document = MakeNewsDocument("", creation_time);
  document.domain = domain;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word; document.text += ' ') {
    const size_t slash = word.find('/');
    const auto begin = static_cast<uint32_t>(document.text.size());
    document.text += word.substr(0, slash);
    document.tokenization.tokens.push_back({begin, static_cast<uint32_t>(document.text.size())});
    document.tokenization.tags.push_back(slash == std::string::npos ? "" : word.substr(slash + 1));
  }
  document.tokenization.sentences = {{0, static_cast<uint32_t>(document.text.size())}};
  return document;
}

std::string ResolveValues(std::string_view text, std::string_view creation_time = "",
                          std::string_view domain = "news",
                          const Files& files = MakeVerbatimPack()) {
  std::vector<std::string> values;
  for (const Annotation& entry : Tagger(MakeVmEngine(Load(files)))
                                     .Tag(MakeTaggedDocument(text, domain, creation_time))
                                     .annotations)
    values.push_back(entry.value);
  return fmt::format("{}", fmt::join(values, " "));
}

std::string Narrative(std::string_view text) {
  return ResolveValues(text, "2022-05-18", "narrative");
}

// Each as its earliest begin, latest end and length.
std::string Intervals(std::string_view text) {
  Tagger tagger(MakeVmEngine(Load(MakeVerbatimPack())));
  const Document document = MakeTaggedDocument(text, "news", "");
  std::vector<std::string> parts;
  for (const Interval& entry : tagger.Intervals(document, tagger.Tag(document).annotations)) {
    parts.push_back(
        fmt::format("{}/{}/{}", entry.earliest_begin, entry.latest_end, entry.duration));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

TEST(HeidelTimeMatching, JavasEscapesAreUnderstood) {
  for (const auto& [extraction, text] :
       std::vector<std::pair<std::string, std::string>>{{R"(a\uD83D\uDE00)", "a😀"},
                                                        {R"([\w-.]+)", "a-b."},
                                                        {R"(a\_)", "a_"},
                                                        {R"(\p{IsGreek}\pL)", "βa"},
                                                        {R"(\p{InCyrillic}+)", "да"}}) {
    EXPECT_THAT(TagByDateRules(ResourceRule("r", extraction, "1999"), text + " !"),
                HasSubstr("[" + text + "]"));
  }
  EXPECT_THAT(Tag({{"daterules", ResourceRule("r", "(ebb)", "%normTide(group(1))")},
                   {"normTide", R"("\p{Alpha}+","1999")"}},
                  "an ebb"),
              HasSubstr("1999"));
}

TEST(HeidelTimeResolution, HoursDoNotCountFromTheClockOfAnEarlierDay) {
  EXPECT_THAT(Narrative("{1995-06-01T10:00} {1995-06-08} {UNDEF-REF-hour-PLUS-2}"),
              testing::EndsWith(" 1995-06-08TXX"));
}

TEST(HeidelTimeMatching, TheFirstAlternativeWinsAndPatternLinesAreSortedByLength) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "a|a b", "1"), "a b"), "[a] DATE 1");
  EXPECT_EQ(Tag({{"daterules", ResourceRule("r", "%reX", "1")}, {"reX", "a\na b\n"}}, "a b"),
            "[a b] DATE 1");
  EXPECT_EQ(Tag({{"daterules", ResourceRule("r", "%reX", "1")}, {"reX", "a b\n(a|xyz)\n"}}, "a b"),
            "[a] DATE 1");
}

TEST(HeidelTimeMatching, AMatchThatStartsInsideAWordStillHidesWhatItCovers) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "(in )?\\d+", "1"), "Berlin 1990, in 1991"),
            "[in 1991] DATE 1");
}

TEST(HeidelTimeMatching, NeighboursAndTokensAreChecked) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "\\d\\d", "group(0)"),
                           "$11 12° 13,5 4.14 x#15 (16) 17-18/19 é20"),
            "[16] DATE 16; [17] DATE 17; [18] DATE 18; [19] DATE 19");
}

TEST(HeidelTimeMatching, LookaroundAndAnchorsStopAtTheSentence) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", R"(\A(\w+)(?!.*z))", "group(1)"), "Go on! So z! Up"),
            "[Go] DATE Go; [Up] DATE Up");
}

TEST(HeidelTimeMatching, ASpaceIsWhiteSpaceButNeverAPlus) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "4 h", "1") + ResourceRule("s", "5[ ]h", "2"),
                           "4+h, 4\u00A0\n h, 5+h"),
            "[4\u00A0\n h] DATE 1");
}

TEST(HeidelTimeMatching, ASpaceBeforeAQuestionMarkIsOptional) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "4 ?h", "1"), "4h 4  h"),
            "[4h] DATE 1; [4  h] DATE 1");
}

TEST(HeidelTimeMatching, PatternLinesCaptureNothingAndMeanWhatTheySay) {
  EXPECT_EQ(Tag({{"daterules", ResourceRule("r", "%reX (\\d)", "group(2)")},
                 {"reX", "((a)b)\n\\(c\\)\\$\n"}},
                "x ab 1 and (c)$ 2 y"),
            "[ab 1] DATE 1; [(c)$ 2] DATE 2");
}

TEST(HeidelTimeMatching, APatternNameIsReadToItsEnd) {
  EXPECT_EQ(
      Tag({{"daterules", ResourceRule("r", "%reA %reAb", "group(2)")}, {"reA", "x"}, {"reAb", "y"}},
          "x xb, x y"),
      "[x y] DATE y");
}

TEST(HeidelTimeMatching, FastCheckAndPosConstraintHoldForEveryType) {
  const Pack pack = Load({{"timerules", ResourceRule("t", "noon", "T12", R"(,FAST_CHECK="bell")")},
                          {"temponymrules", ResourceRule("n", "(Gale)", "[1, 2, 3, 4]",
                                                         R"(,POS_CONSTRAINT="group(1):NP:")")}},
                         {.runs = {true, true, true, true, true}});
  EXPECT_EQ(TagWithAllEngines(pack, MakeTaggedDocument("noon Gale/NN", "news", "")), "");
  EXPECT_THAT(TagWithAllEngines(pack, MakeTaggedDocument("noon bell Gale/NP", "news", "")),
              HasSubstr("[noon] TIME T12; [Gale] TEMPONYM 4"));
}

TEST(HeidelTimeMatching, RulesOfOneNameKeepTheirOwnValues) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "a|c", "1") + ResourceRule("r", "b|c", "2"), "a b c"),
            "[a] DATE 1; [b] DATE 2; [c] DATE 2");
}

TEST(HeidelTimeMatching, AnAbsentOffsetGroupDropsTheMatchWithAWarning) {
  Tagger tagger(MakeVmEngine(
      Load({{"daterules", ResourceRule("r", "a( b)?", "1", R"-(,OFFSET="group(1)-group(1)")-")}})));
  const TaggingResult result = tagger.Tag(MakeNewsDocument("x a y"));
  EXPECT_TRUE(result.annotations.empty());
  EXPECT_EQ(result.invalid_value_rule, "r");
}

TEST(HeidelTimeTokens, DatesStayWholeAndSentencesApart) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "Jan\\. \\d", "1"), "By Jan. 5 it ended."),
            "[Jan. 5] DATE 1");
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "\\d+\\. Mai", "1"),
                           "Es war 1990. Mai kam am 3. Mai wieder."),
            "[3. Mai] DATE 1");
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "昨天", "1"), "他昨天到了。"), "[昨天] DATE 1");
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "mai|an", "1"), "ÿmai þmai (l'an) mai's"),
            "[an] DATE 1; [mai] DATE 1");
}

TEST(HeidelTimeTemplates, TheFirstOfSeveralMatchingKeysCountsAfterAnExactOne) {
  EXPECT_EQ(Tag({{"daterules", ResourceRule("r", "\\w+", "%normX(group(0))")},
                 {"normX", "\"a.\",\"1\"\n\".b\",\"2\"\n\"ac\",\"3\"\n"}},
                "ab ac"),
            "[ab] DATE 1; [ac] DATE 3");
}

TEST(HeidelTimeTemplates, ABadArgumentDropsOnlyItsOwnMatch) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r", "s(\\w)", "%SUM%(group(1),1)") +
                               ResourceRule("s", "u(\\w+)", "%SUBSTRING%(group(1),1,2)"),
                           "sx s1 ua uab"),
            "[s1] DATE 2; [uab] DATE b");
  EXPECT_EQ(ResolveValues("{UNDEF-centuryx} {2020-00-00funcDateCalc(EasterSunday(YEAR,x))} {1990}"),
            "1990");
}

TEST(HeidelTimeTemplates, AMissingKeyDropsOnlyItsOwnMatchAndAnAbsentGroupIsEmpty) {
  EXPECT_EQ(Tag({{"daterules", ResourceRule("r", "(\\d)(!)?", "%normX(group(1))group(2)") +
                                   ResourceRule("s", "z", "%normNone(group(0))")},
                 {"normX", "\"2\",\"two\""}},
                "1 z 2"),
            "[2] DATE two");
}

TEST(HeidelTimeTemplates, CapturedTextIsDataAndCaseChangesWork) {
  EXPECT_EQ(
      TagByDateRules(ResourceRule("r", "x (\\S+)", "%UPPERCASE%(group(1))%CHINESENUMBERS%(二０x)"),
                     "a x 5%group(1)é b"),
      "[x 5%group(1)é] DATE 5%GROUP(1)É20x");
}

TEST(HeidelTimeTemplates, WholeDaysHoursAndYearsAreFolded) {
  EXPECT_EQ(ResolveValues("[PT72H] [PT1440M] [P24M] [P18M] [PT1DT]"), "P3D PT24H P2Y P18M PT1DT");
}

TEST(HeidelTimeOverlaps, OnOneSpanAnExplicitValueBeatsOneWithAnImpliedValue) {
  const std::string implied = ResourceRule("z", "x", "P1D", R"(,EMPTY_VALUE="PAST_REF")");
  EXPECT_EQ(Tag({{"daterules", ResourceRule("a", "x", "1990")}, {"durationrules", implied}}, "x"),
            "[x] DATE 1990");
  EXPECT_EQ(Tag({{"durationrules", implied + ResourceRule("zz", "x", "P2D")}}, "x"),
            "[x] DURATION P1D empty_value=PAST_REF");
}

TEST(HeidelTimeOverlaps, OtherwiseTheLaterNameWins) {
  EXPECT_EQ(TagByDateRules(ResourceRule("r2", "x", "2") + ResourceRule("r10", "x", "10") +
                               ResourceRule("r3", "x", "UNDEF-this-day"),
                           "x"),
            "[x] DATE 2");
}

TEST(HeidelTimeOverlaps, AChainOfAnyLengthLeavesOneAnnotation) {
  EXPECT_EQ(TagByDateRules(ResourceRule("a", "a b", "1") + ResourceRule("b", "b c", "2") +
                               ResourceRule("c", "c d", "3") + ResourceRule("d", "d e", "44") +
                               ResourceRule("e", "e f", "5"),
                           "a b c d e f"),
            "[a b c d e f] DATE 44");
}

TEST(HeidelTimeUndef, WeeksAreIsoWeeksOfTwoDigits) {
  EXPECT_EQ(ResolveValues("{UNDEF-this-week}", "2021-01-01"), "2020-W53");
  EXPECT_EQ(ResolveValues("{UNDEF-next-week-WE}", "2019-12-25"), "2020-W01-WE");
  EXPECT_EQ(Narrative("{2010-02-03} {UNDEF-this-week}"), "2010-02-03 2010-W05");
  EXPECT_EQ(Intervals("{2020-W01}"), "2019-12-30T00:00:00/2020-01-05T23:59:59/");
}

TEST(HeidelTimeUndef, QuartersCarryIntoTheYear) {
  EXPECT_EQ(ResolveValues("{UNDEF-this-quarter-MINUS-1} {UNDEF-this-quarter-PLUS-4}", "2021-02-01"),
            "2020-Q4 2022-Q1");
}

TEST(HeidelTimeUndef, AFutureQuarterIsInNextYearOnlyIfItHasPassed) {
  EXPECT_EQ(ResolveValues("will/MD {UNDEF-year-Q4} {UNDEF-year-Q1} {UNDEF-year-H2}", "2021-05-01"),
            "2021-Q4 2022-Q1 2021-H2");
  EXPECT_EQ(ResolveValues("{UNDEF-year-Q4} {UNDEF-year-Q1}", "2021-05-01", "colloquial"),
            "2021-Q4 2022-Q1");
  EXPECT_EQ(ResolveValues("{UNDEF-year-Q4}", "2021-05-01"), "2020-Q4");
}

TEST(HeidelTimeUndef, ASeasonIsTheNearestInItsDirection) {
  EXPECT_EQ(ResolveValues("{UNDEF-next-SP} {UNDEF-last-WI} {UNDEF-this-WI}", "2021-01-15"),
            "2021-SP 2020-WI 2021-WI");
  EXPECT_EQ(Narrative("{1990-SU} {UNDEF-last-SP} {1995-01} {UNDEF-last-SU}"),
            "1990-SU 1990-SP 1995-01 1994-SU");
}

TEST(HeidelTimeUndef, ArithmeticIsProlepticGregorianInBothEras) {
  EXPECT_EQ(Narrative("{2012-02-29} {UNDEF-REFUNIT-year-PLUS-1}"), "2012-02-29 2013-02-28");
  EXPECT_EQ(Narrative("{BC0044-03-15} {UNDEF-REFUNIT-year-PLUS-1}"), "BC0044-03-15 BC0043-03-15");
  EXPECT_EQ(Narrative("{BC01} {UNDEF-next-century} {1582-10-15} {UNDEF-last-day}"),
            "BC01 BC00 1582-10-15 1582-10-14");
}

TEST(HeidelTimeUndef, DistantYearsArePaddedAndHaveTheirEra) {
  EXPECT_EQ(ResolveValues("{UNDEF-this-year-MINUS-1500} {UNDEF-this-year-MINUS-3000} "
                          "{UNDEF-this-day-PLUS-99999999999}",
                          "2021-05-01"),
            "0521 BC0980 FUTURE_REF");
}

TEST(HeidelTimeUndef, AMissingYearBeforeAWeekComesFromTheNarrative) {
  EXPECT_EQ(Narrative("{UNDEF-year-W05} {1990} {UNDEF-year-W05}"), "XXXX-W05 1990 1990-W05");
}

TEST(HeidelTimeUndef, DecadesAndUnknownQuartersHaveOneSpelling) {
  EXPECT_EQ(ResolveValues("{UNDEF-this-decade-MINUS-2} {UNDEF-last-decade}", "2021-05-01"),
            "200 201");
  EXPECT_EQ(Narrative("{UNDEF-last-decade} {UNDEF-REF-quarter-PLUS-1}"), "XXX XXXX-QX");
}

TEST(HeidelTimeUndef, InTheSameMonthTheDaysDecide) {
  EXPECT_EQ(Narrative("{1990-05-10} {UNDEF-next-may-20} {UNDEF-next-may-20}"),
            "1990-05-10 1990-05-20 1991-05-20");
}

TEST(HeidelTimeUndef, WeekdaysLookBackUnlessTheTenseIsFuture) {
  EXPECT_EQ(
      ResolveValues("{UNDEF-this-friday} {UNDEF-next-wednesday} has/VHZ {UNDEF-day-fridayT09} "
                    "will/MD {UNDEF-day-friday}",
                    "2022-05-18"),
      "2022-05-13 2022-05-25 2022-05-13T09 2022-05-20");
}

TEST(HeidelTimeUndef, AMissingCenturyFollowsTheTense) {
  EXPECT_EQ(ResolveValues("{UNDEF-century87} {UNDEF-century2} ran/VVD {UNDEF-century87}",
                          "2031-01-01", "news", {{"daterules", MakeVerbatimPack()["daterules"]}}),
            "2087 192 2087");
  EXPECT_EQ(ResolveValues("ran/VVD {UNDEF-century87}", "2031-01-01"), "1987");
  EXPECT_EQ(Narrative("{UNDEF-century87} {1815} {UNDEF-century21}"), "0087 1815 1821");
}

TEST(HeidelTimeUndef, ScientificOffsetsCountFromZero) {
  EXPECT_EQ(
      ResolveValues("{UNDEF-REF-week-PLUS-7} {UNDEF-this-hour-MINUS-48} {UNDEF-REF-decade-PLUS-1}",
                    "2021-05-01", "scientific"),
      "TPZ+0000-W07 TPZ-0000-00-00T48 TPZ+0010");
}

TEST(HeidelTimeUndef, InternalSyntaxNeverReachesTheOutput) {
  EXPECT_EQ(
      ResolveValues(
          "{UNDEF-this-hour-PLUS-2} {UNDEF-this-weekend-PLUS-1} {UNDEF-soon} [UNDEF-this-year]",
          "2022-05-18T23:10"),
      "2022-05-19T01 2022-W21-WE XXXX-XX-XX 2022");
  EXPECT_EQ(Narrative("{UNDEF-REF-minute-PLUS-3}"), "XXXX-XX-XXTXX:XX");
}

TEST(HeidelTimeUndef, TheReferenceDateIsNeverADurationOrARemovedMatch) {
  EXPECT_EQ(Narrative("{1990-05} [P3D] {REMOVE} {UNDEF-REFDATE}"), "1990-05 P3D 1990-05");
}

TEST(HeidelTimeUndef, AnImpossibleDateIsNeverAReference) {
  EXPECT_EQ(Narrative("{1990-02-10} {1990-02-30} {UNDEF-next-day}"),
            "1990-02-10 1990-02-30 1990-02-11");
}

TEST(HeidelTimeHolidays, EasterIsRightInEveryYear) {
  EXPECT_EQ(ResolveValues("{2038-00-00funcDateCalc(EasterSunday(YEAR,0))} "
                          "{2400-00-00funcDateCalc(EasterSundayOrthodox(YEAR,0))}"),
            "2038-04-25 2400-04-16");
}

TEST(HeidelTimeHolidays, TheOtherFunctions) {
  EXPECT_EQ(
      ResolveValues("{2021-11-01funcDateCalc(WeekdayRelativeTo(DATE,5,4,true))} "
                    "{2021-05-31funcDateCalc(WeekdayRelativeTo(YEAR-MONTH-DAY,2,-1,false))} "
                    "{2021-00-00funcDateCalc(ShroveTideOrthodox(YEAR))} "
                    "{XXXX-00-00funcDateCalc(EasterSunday(YEAR,0))} {2031-00-00decadeCalc(40)}"),
      "2021-11-25 2021-05-24 2021-W10 XXXX-XX-XX 204");
}

TEST(HeidelTimeHolidays, AMovableFeastTakesItsYearFromItsOwnMonth) {
  const std::string easter = "{UNDEF-year-00-00funcDateCalc(EasterSunday(YEAR,0))}";
  EXPECT_EQ(ResolveValues("will/MD " + easter + " ran/VVD " + easter, "2022-02-01"),
            "2022-04-17 2021-04-04");
}

TEST(HeidelTimeHolidays, AHolidayIsAMentionAndKeepsItsTime) {
  EXPECT_EQ(Narrative("{2022-00-00funcDateCalc(EasterSunday(YEAR,0))TMO} {UNDEF-next-day}"),
            "2022-04-17TMO 2022-04-18");
}

TEST(HeidelTimeEras, TheLookBackReachesTheFirstExpressionAndSparesComputedYears) {
  EXPECT_EQ(Narrative("{BC0212} {1990} {0190} {0310}"), "BC0212 1990 BC0190 0310");
  EXPECT_EQ(Narrative("{BC0212} {1990} {1991} {1992} {1993} {0190}"),
            "BC0212 1990 1991 1992 1993 0190");
  EXPECT_EQ(Narrative("{BC0004} {UNDEF-REF-year-PLUS-5}"), "BC0004 0002");
}

TEST(HeidelTimeTense, AnEmptyTenseFileMatchesNothing) {
  Files files = MakeVerbatimPack();
  files["tensePos4PresentFuture"] = "// none\n";
  EXPECT_EQ(ResolveValues("word {UNDEF-year-03}", "2022-06-01", "news", files), "2022-03");
}

TEST(HeidelTimeTense, EscapesWorkAFileMayBeMissingAndPlansLieAhead) {
  Files files = MakeVerbatimPack();
  files.erase("tenseWord4Future");
  EXPECT_EQ(ResolveValues("ran/VVD will/MD {UNDEF-year-09}", "2022-06-01", "news", files),
            "2021-09");
  EXPECT_EQ(ResolveValues("est/VER:pres envisagé/VER:pper {UNDEF-year-03}", "2022-06-01"),
            "2023-03");
}

TEST(HeidelTimeTense, APerfectAndSinceLookBack) {
  EXPECT_EQ(ResolveValues("has/VHZ {UNDEF-year-09} run/VVN", "2022-06-01"), "2021-09");
  EXPECT_EQ(ResolveValues("has/VHZ {UNDEF-year-03} expected/VVN", "2022-06-01"), "2023-03");
  EXPECT_EQ(
      TagWithAllEngines(Load(MakeVerbatimPack()), MakeNewsDocument("since a {UNDEF-year-09} b")),
      "[{UNDEF-year-09}] DATE 2021-09");
}

TEST(HeidelTimeIntervals, KeepTheEra) {
  EXPECT_EQ(Intervals("{BC0044}"), "BC0044-01-01T00:00:00/BC0044-12-31T23:59:59/");
}

TEST(HeidelTimeIntervals, JoinByPositionWithAnyGroupNumberAndPastABadRule) {
  EXPECT_EQ(Intervals("{1990} and {1990} to {1993}"),
            "1990-01-01T00:00:00/1990-12-31T23:59:59/ 1990-01-01T00:00:00/1993-12-31T23:59:59/P3Y");
}

TEST(HeidelTimeIntervals, TheirLengthIsTheTrueDifference) {
  EXPECT_THAT(Intervals("{2021-01-30} to {2021-03-04}"), HasSubstr("/P1M4D"));
  EXPECT_THAT(Intervals("{2021-01-31T23} to {2021-02-01T01}"), HasSubstr("/PT2H"));
  EXPECT_THAT(Intervals("{2021-01} to {2021-01}"), HasSubstr("/P0M"));
  EXPECT_THAT(Intervals("{196} to {198}"), HasSubstr("/P2DE"));
}

}  // namespace
}  // namespace timesmith
