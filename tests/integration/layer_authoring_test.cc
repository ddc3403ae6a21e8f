// `check`, `test`, `explain`, `profile` and `fmt` on a pack with layers, tokens and links.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/deals_pack.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class LayerAuthoring : public testing::Test {
 protected:
  ProcessResult Run(const std::string& arguments) const {
    return test_directory_.Run("timesmith " + arguments);
  }

  TestDirectory test_directory_{Files{{"pack/main.rules", std::string(kDealsRules)}}};
};

TEST_F(LayerAuthoring, ThePackPassesEveryCheck) {
  EXPECT_EQ(Run("check pack").out, "pack: 5 rules, no errors\n");
  EXPECT_EQ(Run("fmt --check pack").status, 0);
  EXPECT_THAT(Run("test pack --coverage").out,
              AllOf(HasSubstr("examples cover 5 of 5 rules"), HasSubstr("6 examples, 0 failed")));
  EXPECT_THAT(Run("test pack --generate 5 --filter payment").out, HasSubstr("PAYMENT(amount=["));
}

TEST_F(LayerAuthoring, FmtLaysOutTheDeclarations) {
  EXPECT_EQ(test_directory_
                .Run("echo 'LAYER  a USES b ,c ON_DEMAND DOMAIN x LINK L(r : A | B ? ,s:Text) "
                     "TYPE LINK' | timesmith fmt -")
                .out,
            "LAYER a USES b, c ON_DEMAND\nDOMAIN x\nLINK L (r: A|B?, s: Text)\nTYPE LINK\n");
}

TEST_F(LayerAuthoring, UpdateWritesLinksAndOnlyTheLayersInvolved) {
  test_directory_.Write("pack/more.rules", R"(EXTEND RULENAME="payment",
  DRAFT_EXAMPLE="We spent $2020 in 2021. It is 2022."
EXTEND RULENAME="dollars",
  EXAMPLE="[$5] in [2020] or 2021" = 6; 2019
)");
  EXPECT_EQ(Run("test pack --update").status, 0);
  EXPECT_EQ(test_directory_.Read("pack/more.rules"), R"(EXTEND RULENAME="payment",
  EXAMPLE="We spent [$[2020]] in 2021. It is 2022." = MONEY 2020 currency=USD; 2020; PAYMENT(amount=1, time=2) verb=spend
EXTEND RULENAME="dollars",
  EXAMPLE="[$5] in [2020] or 2021" = MONEY 5 currency=USD; 2020
)");
}

TEST_F(LayerAuthoring, ExplainShowsLinksAndTokens) {
  const std::string text = " --pack pack 'We paid them $5 in 2021. It rained. We never paid $6.'";
  const std::string output = Run("explain" + text).out;
  EXPECT_EQ(output,
            ReadGoldenFile(GetSourceDirectory() / "tests/diagnostics/explain_links.out", output));
  const auto json = nlohmann::json::parse(Run("explain --json" + text).out);
  EXPECT_EQ(json["matches"][0]["layer"], "deals");
  EXPECT_EQ(json["links"][0]["made"], true);
  EXPECT_EQ(json["links"][0]["arguments"]["time"]["begin"], 19);
  EXPECT_EQ(json["links"][0]["attributes"]["verb"], "pay");
  EXPECT_EQ(json["tokens"][1]["lemma"], "pay");
  EXPECT_EQ(json["tokens"][1]["features"]["Tense"], "Past");
  EXPECT_THAT(Run("explain --ir" + text).out,
              AllOf(HasSubstr("role time"), HasSubstr("token lemma=pay|spend pos=VERB"),
                    HasSubstr("lookup MONEY"), HasSubstr("@rule.payment(")));
}

TEST_F(LayerAuthoring, WhyNotSaysWhyALinkWasNotMade) {
  test_directory_.Write("pack/more.rules", R"-(LAYER deals
LINK DUE (amount: MONEY, time: DATE)
RULENAME="due", LINK="DUE", EXTRACTION="(?<amount>@MONEY)", NORM_TIME="all(DATE, sentence)",
  WHERE="text(time) != '2000'"
RULENAME="same", LINK="DUE", EXTRACTION="(?<amount>@MONEY) by (?<time>@DATE)"
RULENAME="bare", LINK="PAYMENT", EXTRACTION="(?<amount>@MONEY) net"
LAYER extra ON_DEMAND
TYPE WORD
RULENAME="debt", TYPE="WORD", EXTRACTION="{lemma=pay pos=NOUN}", NORM_VALUE="text"
RULENAME="word", TYPE="WORD", EXTRACTION="{lower=it}", NORM_VALUE="text"
)-");
  for (const auto& [arguments, expected] : std::vector<std::pair<std::string, std::string>>{
           {"debt 'We paid.'", R"("paid" fails `{lemma=pay pos=NOUN}`: it has pos=VERB)"},
           {"payment 'We paid them all a very large fee of $5.'", "it expects `@MONEY`"},
           {"payment 'We paid. Then $5 came.'", "it extends beyond its SCOPE, the sentence"},
           {"payment 'We paid $0.'", "its WHERE is false"},
           {"payment 'We never paid $5.'", "it is removed by the negative rule refusal"},
           {"due 'It is $5.'", "its required role `time` has no annotation"},
           {"due '$5 in 2000 or 2001'", "DUE(amount=[$5], time=[2000]) by due: its WHERE is false"},
           {"due '$5 by 2001 or 2002'", "time=[2001]) by due: it duplicates a link of same"},
           {"bare 'We paid $5 net in 2001.'",
            "a link of payment has all of its arguments and more"},
           {"word 'It is.'", "[It] WORD It by word"}}) {
    EXPECT_THAT(Run("explain --pack pack --why-not " + arguments).out, HasSubstr(expected));
  }
}

TEST_F(LayerAuthoring, ProfileChargesTokensAndLinks) {
  test_directory_.Write("a.txt", "We paid $5 and $6 in 2021. They spent it all.");
  test_directory_.Write("pack/more.rules", R"(LAYER verbs ON_DEMAND
TYPE ACT
RULENAME="verb", TYPE="ACT", EXTRACTION="{pos=VERB}", NORM_VALUE="text"
)");
  const auto profile_rule = [&](const std::string& options, std::string_view name) {
    const auto json = nlohmann::json::parse(Run("profile a.txt --pack pack --json" + options).out);
    EXPECT_GT(json["stages"]["tokens"], 0);
    EXPECT_GT(json["stages"]["link"], 0);
    return *std::ranges::find_if(json["rules"],
                                 [&](const auto& rule) { return rule["name"] == name; });
  };
  EXPECT_EQ(profile_rule("", "payment")["annotations"], 2);
  EXPECT_EQ(profile_rule("", "verb")["steps"], 0);
  const nlohmann::json verb = profile_rule(" --layers verbs", "verb");
  EXPECT_EQ(verb["candidates"], 2);
  // At least one test for each token.
  EXPECT_GE(verb["steps"], 15);
  EXPECT_GT(verb["seconds"], 0);
}

}  // namespace
}  // namespace timesmith
