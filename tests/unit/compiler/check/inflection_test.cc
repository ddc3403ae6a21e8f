#include <gtest/gtest.h>

#include "tests/support.h"

namespace timesmith {
namespace {

constexpr std::string_view kMonthRule = R"-(
  RULENAME="month", EXTRACTION="%Month", NORM_VALUE="year(2020) & month(Month)")-";

std::string TagInflected(const std::string& patterns, const std::string& text) {
  return TagWithAllEngines(CompileTestPack(patterns + std::string(kMonthRule)),
                           MakeNewsDocument(text));
}

std::string ErrorOf(const std::string& rules) {
  const Compilation compilation = CompileFiles({{"pack.rules", rules}});
  return compilation.pack ? "" : compilation.diagnostics.at(0).message;
}

const std::string kPolish = R"-(
  PATTERN Soft "%1|%2(a|u|owi|em)"
  PATTERN Month
    "%{Soft:marzec,marc}" = 3
    "%{Soft:maj}" = 5
)-";

TEST(Inflection, AClassOfEndingsTakesStemsThatAlternate) {
  EXPECT_EQ(TagInflected(kPolish, "W marcu i Marzec"),
            "[marcu] DATE 2020-03; [Marzec] DATE 2020-03");
  EXPECT_EQ(TagInflected(kPolish, "marc marzeca"), "");
}

TEST(Inflection, AStemThatIsNotGivenIsTheLastThatIs) {
  EXPECT_EQ(TagInflected(kPolish, "maj, MAJA, mają"), "[maj] DATE 2020-05; [MAJA] DATE 2020-05");
}

TEST(Inflection, AClassCanPassItsStemsOnAndPutAParticleBefore) {
  EXPECT_EQ(TagInflected(R"-(PATTERN Case "%1(ta|te)?"
                    PATTERN Noun "(ve)?%{Case:%1}"
                    PATTERN Month "%{Noun:mart}" = 3)-",
                         "vemartta martı mart"),
            "[vemartta] DATE 2020-03; [mart] DATE 2020-03");
}

TEST(Inflection, AnExclusionKeepsOutAWholeWordAndNoMore) {
  const std::string open = R"-(PATTERN Month
                                 "mart\p{L}{0,4}" = 3
                                 "martı" = REMOVE
                              )-";
  EXPECT_EQ(TagInflected(open, "martı martın Martı"), "[martın] DATE 2020-03");
  EXPECT_EQ(TagInflected(open + "EXTEND PATTERN Month \"martın\" = REMOVE\n", "martın martta"),
            "[martta] DATE 2020-03");
}

TEST(Inflection, AnExclusionHoldsInAClassAndInALookbehind) {
  EXPECT_EQ(TagInflected(R"-(PATTERN Any "%1\p{L}?"
                                "%1ą" = REMOVE
                    PATTERN Cue "w\p{L}?"
                                "wy" = REMOVE
                    PATTERN Month "(?<=\b%Cue )%{Any:maj}" = 5)-",
                         "w maju, w mają, wy maju"),
            "[maju] DATE 2020-05");
}

TEST(Inflection, AnExclusionNeedsNoSpaceAfterIt) {
  EXPECT_EQ(TagInflected("PATTERN Month \"三月\" = 3\n \"三月兔\" = REMOVE\n", "三月兔说三月来"),
            "[三月] DATE 2020-03");
}

TEST(Inflection, CaseMappingFollowsTheLanguage) {
  EXPECT_EQ(TagInflected("SETTING language = tr\nPATTERN Case \"%1('?ta)?\"\n"
                         "PATTERN Month \"%{Case:aralık}\" = 12\n",
                         "ARALIK'TA ARALİK"),
            "[ARALIK'TA] DATE 2020-12");
}

TEST(Inflection, ErrorsAreReported) {
  EXPECT_EQ(ErrorOf(kPolish + R"(PATTERN A "%Soft")"), "`Soft` takes 2 stems, and is given 0");
  EXPECT_EQ(ErrorOf(kPolish + R"(PATTERN A "%{Soft:a,b,c}")"),
            "`Soft` takes 2 stems, and is given 3");
  EXPECT_EQ(ErrorOf(kPolish + R"(PATTERN A "%{Month:a}")"),
            "`Month` takes 0 stems, and is given 1");
  EXPECT_EQ(ErrorOf(kPolish + R"(PATTERN A "%{Soft:a|b}")"), "a stem must be plain text");
  EXPECT_EQ(ErrorOf(kPolish + R"(PATTERN A "%{Soft:a,}")"), "a stem must be plain text");
  EXPECT_EQ(ErrorOf(R"(RULENAME="r", EXTRACTION="%1", NORM_VALUE="now")"),
            "only a PATTERN can have stems");
  EXPECT_EQ(ErrorOf(R"(PATTERN A "%1%{A:x}")"), "the pattern `A` uses itself: A -> A");
}

TEST(Folding, ReadsTheDigitsOfAnyScript) {
  EXPECT_EQ(TagInflected(R"(PATTERN Month "\d\d" = number(text))", "١٢ ०९"),
            "[١٢] DATE 2020-12; [०९] DATE 2020-09");
}

TEST(Folding, PassesOverVowelPointsAndKeepsThemInTheExtent) {
  EXPECT_EQ(TagInflected(R"(PATTERN Month "آذارا" = 3)", "آذَارًا و آذاراً و آذـارا"),
            "[آذَارًا] DATE 2020-03; [آذاراً] DATE 2020-03; [آذـارا] DATE 2020-03");
}

}  // namespace
}  // namespace timesmith
