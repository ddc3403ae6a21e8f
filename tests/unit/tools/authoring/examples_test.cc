#include "tools/authoring/examples.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/deals_pack.h"
#include "tests/support.h"
#include "tools/authoring/example_context.h"
#include "tools/authoring/example_source.h"
#include "tools/project/compiled_project.h"

namespace timesmith {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The messages and hints of the compile errors, or else of the failed examples.
std::string TestDealsWith(const std::string& rules) {
  const CompiledProject project(
      MakeTestSources({{"a.rules", std::string(kDealsRules)}, {"b.rules", rules}}));
  const CompilationUnit& unit = project.unit();
  std::string output;
  for (const Diagnostic& failure :
       unit.result.pack ? RunExamples(unit).failures : unit.result.diagnostics)
    output += fmt::format("{}: {}\n", failure.message, failure.hint);
  return output;
}

std::string TestDealsExample(std::string_view rule, std::string_view example) {
  return TestDealsWith(fmt::format("EXTEND RULENAME=\"{}\", EXAMPLE={}\n", rule, example));
}

TEST(LayerExamples, ANewLayerFailsNoExampleOfAnother) {
  EXPECT_EQ(TestDealsWith(R"-(LAYER words USES deals
    TYPE WORD
    LINK NEXT (word: WORD, amount: MONEY)
    RULENAME="word", EXTRACTION="{}", TYPE="WORD", NORM_VALUE="text"
    RULENAME="next", EXTRACTION="(?<word>@WORD) (?<amount>@MONEY)", LINK="NEXT")-"),
            "");
}

TEST(LayerExamples, TheRulesOwnLayerMustBeComplete) {
  EXPECT_THAT(TestDealsExample("dollars", R"("[$5] and $6 in 2020" = 5 currency=USD)"),
              AllOf(HasSubstr("+ actual   [$6] MONEY 6"), testing::Not(HasSubstr("DATE"))));
  EXPECT_THAT(TestDealsExample("payment", R"("We paid [$5]." = 5 currency=USD)"),
              HasSubstr("+ actual   PAYMENT(amount=[$5]) verb=pay by payment"));
  EXPECT_EQ(TestDealsExample("dollars", R"("We paid [$5]." = 5 currency=USD)"), "");
}

TEST(LayerExamples, ListedItemsOfOtherLayersAreCompared) {
  EXPECT_THAT(TestDealsExample("dollars", R"("[$5] in [2020]" = 5 currency=USD; 2021)"),
              AllOf(HasSubstr("- expected [2020] 2021"), HasSubstr("+ actual   [2020] DATE 2020")));
  EXPECT_THAT(
      TestDealsExample("year", R"("paid [$5] [2020]" = 5 currency=USD; 2020; PAYMENT(amount=1))"),
      HasSubstr("- expected PAYMENT(amount=[$5])\n"));
}

TEST(LayerExamples, AWrongArgumentTargetOrAttributeFails) {
  const auto test_link = [](std::string_view link) {
    return TestDealsExample(
        "payment",
        fmt::format(R"("We paid [$5] in [2020], not [2021]." = 5 currency=USD; 2020; 2021; {})",
                    link));
  };
  EXPECT_EQ(test_link("PAYMENT(time=2, amount=1) verb=pay"), "");
  for (const std::string_view link :
       {"PAYMENT(amount=1, time=3) verb=pay", "PAYMENT(amount=1) verb=pay",
        "PAYMENT(amount=1, amount=1) verb=pay", "PAYMENT(amount=1, time=2) verb=spend"})
    EXPECT_THAT(test_link(link), HasSubstr("has a different result")) << link;
  EXPECT_THAT(TestDealsExample("euros_of_year", R"("[7 euros of [2019]]" = 7 near=1; 2019)"),
              HasSubstr("+ actual   [7 euros of 2019] MONEY 7 near=[2019]"));
}

TEST(LayerExamples, AnOnDemandLayerRuns) {
  EXPECT_THAT(TestDealsWith(R"-(LAYER extra ON_DEMAND
    TYPE SPOT -> Coordinate
    RULENAME="spot", EXTRACTION="here", TYPE="SPOT", NORM_VALUE="coordinate(1.5, -2)",
      EXAMPLE="[here]" = 1.50,-2.0
      EXAMPLE="[here]" = 1.5,2)-"),
              testing::MatchesRegex("an example of spot[^:]*: [^:]*expected .here. 1.5,2\n[^:]*"));
}

TEST(LayerExamples, SyntaxErrorsNameTheEntry) {
  for (const auto& [example, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("[a] b]" = 1)", "`]` without a matching `[`"},
           {R"("[[a] b" = 1; 2)", "`[` without a matching `]`"},
           {R"("[[a]{3} b]" = 1; 2)", "closes bracket 3, which is not open"},
           {R"("[a]" = 1; L(x=2))", "`x=2` must be a role and a bracket number from 1 to 1"},
           {R"("[a]" = L(x=1); 1)", "must follow all of its values"},
           {R"("[a]" = 1; L(x=1) loose)", "`loose` must be name=value"},
           {R"("[a]" IN medical = 1)", "medical"}})
    EXPECT_THAT(TestDealsExample("year", example), HasSubstr(message));
}

TEST(ExampleSource, RandomOverlappingSpansSurviveARoundTrip) {
  constexpr std::string_view kText = "a{1}b[c]\\\"{2} d";
  std::mt19937 random(4);
  std::string rules = R"(RULENAME="a", EXTRACTION="a", NORM_VALUE="now")";
  std::vector<AnnotationStore> stores(200);
  for (AnnotationStore& store : stores) {
    for (int i = 0; i < 4; ++i) {
      const auto begin = static_cast<uint32_t>(random() % kText.size());
      const auto end = static_cast<uint32_t>(begin + 1 + random() % (kText.size() - begin));
      store.annotations.push_back({{begin, end}, "T", fmt::format("it's {}", i)});
    }
    store.links.push_back({"L", {{"x", AnnotationId{3}}}, {{"note", "a; b"}}});
    SortAnnotations(store);
    const auto [text, values] = FormatExampleSource(kText, store, true);
    rules += fmt::format("\n  EXAMPLE={}{}", text, values);
  }
  const Compilation compilation = CompileFiles({{"main.rules", rules}});
  ASSERT_EQ(compilation.examples.size(), stores.size()) << Render(compilation.diagnostics);
  for (size_t i = 0; const Example& example : compilation.examples) {
    EXPECT_EQ(example.document.text, kText);
    EXPECT_TRUE((AnnotationStore{example.expected, example.expected_links} == stores[i++]))
        << example.position.line_text;
  }
}

TEST(ExampleSource, ADoublyEscapedBracketOfAReleasedPackStaysLiteral) {
  const Compilation compilation = CompileFiles(
      {{"main.rules",
        R"(RULENAME="a", EXTRACTION="a", NORM_VALUE="now", EXAMPLE="[a] \\[b\\]" = 2022)"}});
  ASSERT_EQ(compilation.examples.size(), 1);
  EXPECT_EQ(compilation.examples[0].document.text, "a [b]");
}

TEST(ExampleExcerpt, ListsTheLinksOfALinkRule) {
  const Pack pack = CompileTestPack(std::string(kDealsRules));
  Tagger tagger(MakeVmEngine(pack));
  const ExampleExcerpt excerpt =
      ExtractExample(tagger, "payment", MakeNewsDocument("Rain fell. We paid $5 in 2021."),
                     {{19, 21}, "MONEY", "5"}, {});
  const auto [text, values] = FormatExampleSource(excerpt.document.text, excerpt.expected, false);
  EXPECT_EQ(text + values, R"("We paid [$5] in [2021]." = MONEY 5 currency=USD; 2021; )"
                           "PAYMENT(amount=1, time=2) verb=pay");
}

}  // namespace
}  // namespace timesmith
