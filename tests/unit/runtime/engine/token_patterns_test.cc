#include <gtest/gtest.h>

#include "tests/layer_support.h"

namespace timesmith {
namespace {

// The annotations of one rule with the English model, whose value is `value`.
std::string MatchTokenPattern(std::string_view pattern, const std::string& text,
                              std::string_view value = "'x'", std::string_view attributes = "") {
  return LayeredPack(fmt::format(R"(IMPORT "stdlib/models/en" TYPE T
                                    RULENAME="r", EXTRACTION="{}", TYPE="T", NORM_VALUE="{}" {})",
                                 pattern, value, attributes))
      .Tag(text);
}

TEST(TokenPatterns, TestLemmaPartOfSpeechAndFeatures) {
  const std::string text = "They paid the bill, and she spends it.";
  EXPECT_EQ(MatchTokenPattern("{lemma=pay|spend pos=VERB}", text, "lemma(text)"),
            "[paid] T pay; [spends] T spend");
  EXPECT_EQ(MatchTokenPattern("{lemma=work pos=VERB}", "The work is hard, but they worked."),
            "[worked] T x");
  EXPECT_EQ(MatchTokenPattern("{pos=VERB lemma!=pay}", text), "[spends] T x");
  EXPECT_EQ(MatchTokenPattern("(?<v>{Tense=Past})", text, "pos(v) + feature(v, 'Tense')"),
            "[paid] T VERBPast");
  EXPECT_EQ(MatchTokenPattern("{lemma=.}", "Dr. Li", "lemma(text)"), "[.] T .");
  EXPECT_EQ(MatchTokenPattern("{lower=THEY}|{text=The}", text), "[They] T x");
  EXPECT_EQ(MatchTokenPattern("(?<={pos=DET} ){pos=NOUN}", text), "[bill] T x");
  EXPECT_EQ(MatchTokenPattern(R"({text=\}|\|})", "a } b |"), "[}] T x; [|] T x");
}

TEST(TokenPatterns, GapsAreBoundedAndMayBeEmpty) {
  const auto match = [](const std::string& text) {
    return MatchTokenPattern("from {}{0,2} to", text);
  };
  EXPECT_EQ(match("from to"), "[from to] T x");
  EXPECT_EQ(match("from 1,850.5\n to"), "[from 1,850.5\n to] T x");
  EXPECT_EQ(match("from here, to"), "[from here, to] T x");
  EXPECT_EQ(match("from over here, to"), "");
  EXPECT_EQ(match("fromto"), "");
  EXPECT_EQ(match("from auto"), "");
}

TEST(TokenPatterns, ScopeBoundsAMatch) {
  const std::string text = "They ran home, but we slept. Then rain fell.";
  const auto match = [&](std::string_view scope) {
    return MatchTokenPattern("They {}{1,20}", text, "'x'", scope);
  };
  EXPECT_EQ(match(""), "[They ran home, but we slept.] T x");
  EXPECT_EQ(match(R"(SCOPE="paragraph")"), "[" + text + "] T x");
  EXPECT_EQ(match(R"(SCOPE="clause")"), "[They ran home,] T x");
}

TEST(TokenPatterns, AGapCountsAnAnnotationOfItsOwnLayerAsOneToken) {
  LayeredPack pack(std::string(kSmallTimexRules) + R"(
    RULENAME="range", EXTRACTION="between {} and @DATE", NORM_VALUE="DATE")");
  EXPECT_EQ(pack.Tag("between 3 May and 5 May"), "[between 3 May and 5 May] DATE 2022-05-05");
  EXPECT_EQ(pack.Tag("between you two and 5 May"), "[5 May] DATE 2022-05-05");
}

TEST(TokenPatterns, InvalidTestsAreReported) {
  const auto list_errors = [](std::string_view pattern) {
    return ListCompileErrors(
        fmt::format(R"(RULENAME="r", EXTRACTION="{}", NORM_VALUE="now")", pattern));
  };
  EXPECT_EQ(list_errors("{lema=pay}"), "a token has no field `lema`");
  EXPECT_EQ(list_errors("{POS=VERB}"), "a token has no field `POS`");
  EXPECT_EQ(list_errors("{pos=VBD}"), "`VBD` is not a universal part of speech");
  EXPECT_EQ(list_errors("{pay}"), "a token test needs a field, `=` or `!=`, and a value");
  EXPECT_EQ(list_errors("{lemma=pay|}"), "the test of `lemma` has an empty value");
  EXPECT_EQ(list_errors("{lemma=pay} {0,3} x"), "this count repeats a space, and not a token");
  EXPECT_EQ(list_errors("{}?"), "this rule can match empty text");
}

}  // namespace
}  // namespace timesmith
