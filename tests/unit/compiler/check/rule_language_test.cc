#include <fmt/format.h>
#include <gtest/gtest.h>

#include "compiler/jit/jit_engine.h"
#include "tests/support.h"
#include "tools/authoring/examples.h"

namespace timesmith {
namespace {

std::string Tag(const std::string& rules, const std::string& text) {
  return TagWithAllEngines(CompileTestPack(rules), MakeNewsDocument(text));
}

std::string Rule(std::string_view name, std::string_view extraction, std::string_view value,
                 std::string_view more = "") {
  return fmt::format("RULENAME=\"{}\", EXTRACTION=\"{}\", NORM_VALUE=\"{}\" {}\n", name, extraction,
                     value, more);
}

std::string Matches(std::string_view extraction, const std::string& text,
                    const std::string& more = "") {
  const Document document = MakeNewsDocument(text);
  return TagWithAllEngines(
      CompileTestPack(more + "\nTYPE X\n" + Rule("x", extraction, "'x'", "TYPE=\"X\"")), document);
}

TEST(Patterns, CarryValuesAndNest) {
  const std::string rules = R"-(
    PATTERN Ones "one" = 1
                 "two" = 2
    PATTERN Count "twenty(-%Ones)?" = 20 + (Ones ?? 0)
                  "%Ones" = Ones
  )-" + Rule("span", "(?<a>%Count) plus (?<b>%Count) days", "(a + b) * day");
  EXPECT_EQ(Tag(rules, "twenty-two plus one days"), "[twenty-two plus one days] DURATION P23D");
}

TEST(Patterns, TheLongestMatchWinsWhateverTheOrder) {
  EXPECT_EQ(Matches("a|a b|a b c", "a b c"), "[a b c] X x");
}

TEST(Patterns, AShorterMatchServesWhenTheLongerHasNoValue) {
  EXPECT_EQ(
      Tag(Rule("date", "May( (?<d>\\d+))?", "year(2020) & month(5) & day(number(d))"), "May 40"),
      "[May] DATE 2020-05");
}

TEST(Patterns, MatchOnlyWholeWordsAndNumbers) {
  EXPECT_EQ(Matches("may|\\d+", "dismay mayor 1,850 7.4 x9 (may)"), "[may] X x");
  EXPECT_EQ(Matches("мая", "самая мая"), "[мая] X x");
  EXPECT_EQ(Matches("昨天", "他昨天到"), "[昨天] X x");
}

TEST(Patterns, LowercaseLettersMatchBothCases) {
  EXPECT_EQ(Matches("may", "MAY"), "[MAY] X x");
  EXPECT_EQ(Matches("May", "may MAY"), "[MAY] X x");
  EXPECT_EQ(Matches("(?-i:may)", "May may"), "[may] X x");
  EXPECT_EQ(Matches("dreißig", "DREISSIG"), "[DREISSIG] X x");
  EXPECT_EQ(Matches("salı|iki", "SALI İKİ IKI", "SETTING language = tr"), "[SALI] X x; [İKİ] X x");
  EXPECT_EQ(Matches("may", "May", "SETTING letter_case = exact"), "");
}

TEST(Patterns, ASpaceIsAnyWhiteSpaceButABlankLine) {
  EXPECT_EQ(Matches("a b", "a \r\n\tb"), "[a \r\n\tb] X x");
  EXPECT_EQ(Matches("a[- ]b", "a\r\nb"), "[a\r\nb] X x");
  EXPECT_EQ(Matches("a b", "a\r\n\r\nb"), "");
}

TEST(Patterns, LookaroundAndBackreferences) {
  EXPECT_EQ(Matches("(?<=\\bin )\\d(?! m)", "in 1, in 2 m, sin 3"), "[1] X x");
  EXPECT_EQ(Matches("\\d(?<s>[/-])\\d\\k<s>\\d", "1/2-3 4-5-6"), "[4-5-6] X x");
  EXPECT_EQ(Matches("^a$", "a a\na\n"), "[a] X x");
}

TEST(Folding, TypographyMatchesPlainRulesWithOffsetsIntoTheOriginal) {
  EXPECT_EQ(Matches("août 12-13 o'clock", "« aou\u0302\u00ADt\u00A0１２–13 o’clock\u200B »"),
            "[aou\u0302\u00ADt\u00A0１２–13 o’clock] X x");
  EXPECT_EQ(Matches("a[–—]b", "a-b"), "[a-b] X x");
  EXPECT_EQ(Matches("a-b", "a–b", "SETTING folding = none"), "");
}

TEST(Folding, TextCannotPoseAsAnAnnotation) {
  const std::string rules =
      Rule("day", "today", "this(day)") + Rule("late", "late @DATE", "DATE", "NORM_MOD=\"END\"");
  EXPECT_EQ(Tag(rules, "today, late \uFDD0"), "[today] DATE 2022-05-18");
}

TEST(Rules, OffsetLeavesOutContext) {
  EXPECT_EQ(Tag(Rule("y", "in (?<y>\\d{4})", "year(number(y))", "OFFSET=\"y\""), "in 1990"),
            "[1990] DATE 1990");
  EXPECT_EQ(Tag(Rule("y", "(in) (\\d+) (AD) then", "year(number(group(2)))",
                     "OFFSET=\"group(2)-group(3)\""),
                "in 79 AD then"),
            "[79 AD] DATE 0079");
}

TEST(Rules, PosConstraintsUseTheTagsOfTheInput) {
  const Pack pack =
      CompileTestPack(Rule("may", "(?<word>may)", "month(5)", "POS_CONSTRAINT=\"word:NN.*:\""));
  Document document = MakeNewsDocument("may may");
  EXPECT_EQ(TagWithAllEngines(pack, document), "");
  document.tokenization = {.tokens = {{0, 3}, {4, 7}}, .tags = {"MD", "NNP"}};
  const TaggingResult result = Tagger(MakeVmEngine(pack)).Tag(document);
  ASSERT_EQ(result.annotations.size(), 1);
  EXPECT_EQ(result.annotations[0].span, (Span{4, 7}));
}

TEST(Rules, GivenTokensAndSentencesReplaceTheBuiltInOnes) {
  const Pack pack = CompileTestPack(Rule("x", "may( \\d)?", "month(5)"));
  Document document = MakeNewsDocument("inmay 5");
  document.tokenization = {.sentences = {{0, 5}, {6, 7}}, .tokens = {{0, 2}, {2, 5}, {6, 7}}};
  EXPECT_EQ(TagWithAllEngines(pack, document), "[may] DATE 2022-05");
}

TEST(Rules, DomainLimitsWhereTheyApply) {
  const Pack pack = CompileTestPack(Rule("x", "tmr", "next(day)", "DOMAIN=\"colloquial\""));
  Document document = MakeNewsDocument("tmr");
  EXPECT_EQ(TagWithAllEngines(pack, document), "");
  document.domain = "colloquial";
  EXPECT_EQ(TagWithAllEngines(pack, document), "[tmr] DATE 2022-05-19");
}

TEST(Overlaps, LengthThenPriorityThenOrderDecideAndNamesDoNot) {
  EXPECT_EQ(Tag(Rule("a", "x", "year(1)", "PRIORITY=\"9\"") + Rule("b", "x y", "year(2)"), "x y"),
            "[x y] DATE 0002");
  EXPECT_EQ(Tag(Rule("a", "x", "year(1)") + Rule("b", "x", "year(2)", "PRIORITY=\"1\""), "x"),
            "[x] DATE 0002");
  EXPECT_EQ(Tag(Rule("z", "x", "year(1)") + Rule("a", "x", "year(2)"), "x"), "[x] DATE 0001");
  EXPECT_EQ(Tag(Rule("a", "x y", "year(1)") + Rule("b", "y zzz", "year(2)"), "x y zzz"),
            "[y zzz] DATE 0002");
}

TEST(Overlaps, ThoseThatAgreeMergeAndKeepMod) {
  const std::string rules = Rule("late", "late Monday", "weekday(1)", "NORM_MOD=\"END\"") +
                            Rule("morning", "Monday morning", "weekday(1) & MORNING");
  EXPECT_EQ(Tag(rules, "late Monday morning"), "[late Monday morning] TIME 2022-05-16TMO mod=END");
}

TEST(Overlaps, ANegativeRuleRemovesOnlyWhatItContains) {
  const std::string rules = Rule("may", "May( 5)?", "month(5)") + Rule("name", "Dr May", "REMOVE");
  EXPECT_EQ(Tag(rules, "Dr May"), "");
  EXPECT_EQ(Tag(rules, "Dr May 5"), "[May 5] DATE 2022-05");
}

TEST(Composition, EachPassSeesTheWinnersBeforeIt) {
  const std::string rules = Rule("length", "(?<n>\\d) days", "number(n) * day") +
                            Rule("about", "about @DURATION", "DURATION", "NORM_MOD=\"APPROX\"") +
                            Rule("ago", "@DURATION ago", "now - DURATION", "PASS=\"3\"") +
                            Rule("song", "the song @DATE", "REMOVE", "PASS=\"4\"");
  EXPECT_EQ(Tag(rules, "about 2 days ago, 3 days, the song 4 days ago"),
            "[about 2 days ago] DATE 2022-05-16 mod=APPROX; [3 days] DURATION P3D");
}

TEST(Composition, EachAlternativeGetsItsTurn) {
  const std::string rules = Rule("month", "thaw", "month(3)") + Rule("year", "1999", "year(1999)") +
                            Rule("both", "(?<a>@DATE) (?<b>@DATE)|(?<b>@DATE) (?<a>@DATE)", "b & a",
                                 "WHERE=\"cycle(a) == grain(b)\"");
  EXPECT_EQ(Tag(rules, "thaw 1999, 1999 thaw"),
            "[thaw 1999] DATE 1999-03; [1999 thaw] DATE 1999-03");
}

TEST(Types, APackDeclaresItsOwnWithAttributes) {
  const Pack pack = CompileTestPack(Files{{"main.rules", R"-(
    TYPE PLACE (country)
    TYPE TOLL -> Number (place)
    WORDS Town FROM "towns.tsv"
    RULENAME="town", EXTRACTION="%Town", TYPE="PLACE", NORM_VALUE="column(Town, 1)", NORM_COUNTRY="column(Town, 2)"
    RULENAME="toll", EXTRACTION="(?<n>\d+) hurt in @PLACE", TYPE="TOLL", NORM_VALUE="number(n)", NORM_PLACE="PLACE"
  )-"},
                                          {"towns.tsv", "Port Ash\tash\tZZ\r\n\r\nPort\tport\n"}});
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("PORT\n ASH, Port; 12 hurt in Port Ash")),
            "[PORT\n ASH] PLACE ash country=ZZ; [Port] PLACE port; [12 hurt in Port Ash] TOLL 12 "
            "place=ash");
}

TEST(WordLists, AHundredThousandEntriesNeedNoLargeScanner) {
  std::string words;
  for (uint32_t i = 0; i < 100000; ++i) words += fmt::format("w{:x} x\t{}\n", i * 2654435761U, i);
  const Pack pack = CompileTestPack(
      Files{{"main.rules", "TYPE X WORDS W FROM \"w\"" + Rule("x", "%W!", "W", "TYPE=\"X\"")},
            {"w", words}});
  EXPECT_LT(pack.tables().transitions.size(), 500000);
  const Document document =
      MakeNewsDocument(fmt::format("w{0:x} y! w{0:x} x!", 77777 * 2654435761U));
  const TaggingResult result = Tagger(MakeJitEngine(pack, {})).Tag(document);
  ASSERT_EQ(result.annotations.size(), 1);
  EXPECT_EQ(result.annotations[0].value, "77777");
}

TEST(Inheritance, AChildAddsOverridesAndDisables) {
  const Pack pack = CompileTestPack(
      Files{{"main.rules", R"-(
    EXTENDS "en"
    IMPORT "more/slang"
    SETTING news.direction = future
    DISABLE "present"
    RULENAME="fortnight", EXTRACTION="a fortnight", NORM_VALUE="14 * day"
  )-"},
            {"more/slang.rules", "EXTEND PATTERN WeekdayName \"hump day\" = weekday(3)"}});
  EXPECT_EQ(
      TagWithAllEngines(pack, MakeNewsDocument("Now: a fortnight; last hump day; Friday")),
      "[a fortnight] DURATION P14D; [last hump day] DATE 2022-05-11; [Friday] DATE 2022-05-20");
}

TEST(StepBudget, AnExplosiveRuleMarksTheDocumentIncompleteAndSparesTheRest) {
  const Pack pack =
      CompileTestPack(Rule("slow", "(a|aa)+(?=b)", "year(1)") + Rule("fine", "today", "this(day)"));
  const Document document = MakeNewsDocument(std::string(60, 'a') + " today");
  for (const auto& engine : {MakeVmEngine(pack), MakeJitEngine(pack, {})}) {
    const TaggingResult result = Tagger(engine).Tag(document);
    EXPECT_EQ(result.exhausted_rule, "slow");
    EXPECT_EQ(Describe(document, result), "[today] DATE 2022-05-18");
  }
}

TEST(Examples, FailOnAWrongValueExtentOrRule) {
  const Compilation compilation = CompileFiles({{"main.rules", R"-(
    RULENAME="first", EXTRACTION="x", NORM_VALUE="year(1)",
      EXAMPLE="a [x]" = DATE 0001,
      COUNTEREXAMPLE="y",
      EXAMPLE="a [x]" = 0002,
      EXAMPLE="[a x]" = 0001,
      EXAMPLE="[x] x" = 0001,
      EXAMPLE="[x]" = 0001 mod=END,
      COUNTEREXAMPLE="x"
    RULENAME="shadowed", EXTRACTION="x", NORM_VALUE="year(1)",
      EXAMPLE="[x]" = 0001
  )-"}});
  Tagger tagger(MakeVmEngine(compilation.pack.value()));
  std::string verdicts;
  for (const Example& example : compilation.examples)
    verdicts += RunExample(tagger, example) ? 'F' : '.';
  EXPECT_EQ(verdicts, "..FFFFFF");
}

}  // namespace
}  // namespace timesmith
