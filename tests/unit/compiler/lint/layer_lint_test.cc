// `check` on layers, token patterns and links.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "compiler/lint/check_pack.h"
#include "tests/deals_pack.h"
#include "tests/support.h"
#include "tools/project/compiled_project.h"

namespace timesmith {
namespace {

// As "name:marked text", joined by spaces.
std::string LintFiles(const Files& files) {
  const CompiledProject project(MakeTestSources(files));
  std::vector<std::string> warnings;
  for (const Diagnostic& diagnostic : CheckPack(project.unit())) {
    const SourcePosition& at = diagnostic.position;
    warnings.push_back(fmt::format("{}:{}", GetDiagnosticInfo(diagnostic.code).name,
                                   at.line_text.substr(at.column - 1, at.width)));
  }
  return fmt::format("{}", fmt::join(warnings, " "));
}

std::string LintDealsWith(const std::string& rules) {
  return LintFiles({{"a.rules", std::string(kDealsRules)}, {"b.rules", rules}});
}

std::string FormatTextRule(std::string_view name, std::string_view type,
                           std::string_view extraction, std::string_view value = "text") {
  return fmt::format("RULENAME=\"{}\", TYPE=\"{}\", EXTRACTION=\"{}\", NORM_VALUE=\"{}\"\n", name,
                     type, extraction, value);
}

TEST(LayerLint, RulesConflictOnlyWithinALayer) {
  const std::string rules =
      FormatTextRule("a", "A", "may", "'a'") + FormatTextRule("b", "B", "may", "'b'");
  EXPECT_EQ(LintDealsWith("LAYER one\nTYPE A\nLAYER two\nTYPE B\n" + rules), "");
  EXPECT_EQ(LintDealsWith("LAYER one ON_DEMAND\nTYPE A\nTYPE B\n" + rules),
            "decided_by_order:b never_wins:b");
}

TEST(LayerLint, RulesThatDependOnContextGetNoProofs) {
  EXPECT_EQ(LintDealsWith("TYPE A\n" + FormatTextRule("verb", "A", "{pos=VERB}") +
                          FormatTextRule("number", "A", R"(#\d+|{pos=INTJ}!|{pos=SYM}!)") +
                          FormatTextRule("gap", "A", R"(from( {}){1,99} to)") +
                          FormatTextRule("selector", "A", "due", "text(next(DATE, sentence))") +
                          FormatTextRule("feature", "A", "the", "feature(text, 'Tense')") +
                          FormatTextRule("behind", "A", "(?<=@MONEY )net")),
            "");
}

TEST(LayerLint, ValuesOfTokenAndLinkRulesAreSampled) {
  EXPECT_EQ(LintDealsWith("TYPE A -> Number\n" +
                          FormatTextRule("a", "A", "(?<n>{lower=7|seven}) cats", "number(n)")),
            "invalid_value:number(n)");
  EXPECT_EQ(LintDealsWith(R"-(LINK FEE (amount: MONEY, count: Number)
    RULENAME="a", LINK="FEE", EXTRACTION="(?<amount>@MONEY) fee( (?<n>\d))?", NORM_COUNT="1",
      WHERE="number(n) > 1")-"),
            "absent_capture:n");
}

TEST(LayerLint, TokenTestsAreCheckedAgainstTheModel) {
  const std::string rules =
      "SETTING tag_set = \"VBD NN\"\nTYPE A\n" +
      FormatTextRule("a", "A", "{Tense=Past|Pats} {Tnse=Past} {tag=VBD|VDB} {lower=x} {text=U.S.}",
                     "feature(text, 'Modo') ?? 'x'");
  EXPECT_EQ(LintDealsWith(rules),
            "unknown_feature:Pats unknown_feature:Tnse unknown_tag:VDB unknown_feature:U.S. "
            "unknown_feature:feature(text, 'Modo')");
  EXPECT_EQ(LintFiles({{"a.rules", "TYPE A\n" + FormatTextRule("a", "A", "{lemma=a} {lower=x}",
                                                               "pos(text) ?? 'x'")}}),
            "missing_model:lemma missing_model:pos(text)");
}

TEST(LayerLint, AngleBracketsAreReportedUnlessEscaped) {
  EXPECT_EQ(LintDealsWith("TYPE A\n" + FormatTextRule("a", "A", "<pos=VERB> <>{0,4} it")),
            "literal_token_pattern:<pos=VERB> literal_token_pattern:<>");
  EXPECT_EQ(LintDealsWith("TYPE A\n" + FormatTextRule("a", "A", R"(\<pos=VERB> (?<pos>a)=b> <b>)")),
            "");
}

TEST(LayerLint, ATypeNeedsAPositiveRule) {
  EXPECT_EQ(LintDealsWith(R"-(TYPE A
    LINK FEE (amount: MONEY)
    // allow: unused_type
    LINK TAX (amount: MONEY)
    TYPE B
    RULENAME="a", LINK="FEE", EXTRACTION="no (?<amount>@MONEY)", NORM_VALUE="REMOVE")-"),
            "unused_type:A unused_type:FEE unused_type:B");
}

}  // namespace
}  // namespace timesmith
