#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/engine/link_matcher.h"
#include "tests/layer_support.h"

namespace timesmith {
namespace {

std::string MakePaymentRules(std::string_view link_rules) {
  return fmt::format(R"rules({}
    LAYER deals USES timex
    TYPE MONEY -> Number (currency)
    LINK PAYMENT (amount: MONEY, time: DATE?, verb: Text, due: Time)
    LINK CHANGE (old: MONEY, new: MONEY, difference: Number)
    RULENAME="money", EXTRACTION="\$(?<n>\d{{1,3}})", TYPE="MONEY", NORM_VALUE="number(n)", NORM_CURRENCY="'USD'"
    {})rules",
                     kSmallTimexRules, link_rules);
}

// The links alone.
std::string FindPaymentLinks(std::string_view link_rules, const std::string& text) {
  const Document document = MakeNewsDocument(text);
  const TaggingResult result = LayeredPack(MakePaymentRules(link_rules)).Run(document);
  const std::vector<std::string> lines = DescribeLayers(document, result);
  return fmt::format("{}", fmt::join(std::span(lines).subspan(result.annotations.size()), "; "));
}

std::string SelectTime(std::string_view selector, const std::string& text) {
  return FindPaymentLinks(
      fmt::format(
          R"rule(RULENAME="l", EXTRACTION="(?<amount>@MONEY)", LINK="PAYMENT", NORM_TIME="{}")rule",
          selector),
      text);
}

TEST(Links, EveryEndOfAPatternGivesALink) {
  EXPECT_EQ(
      FindPaymentLinks(R"(RULENAME="l", EXTRACTION="(?<v>paid) {}{0,4} @MONEY", LINK="PAYMENT",
                                NORM_AMOUNT="MONEY", NORM_VERB="v")",
                       "We paid $5 and $6. Then $7."),
      "PAYMENT(amount=$5) verb=paid; PAYMENT(amount=$6) verb=paid");
}

TEST(Links, SelectorsChooseByDirectionDistanceAndScope) {
  const std::string text =
      "It began in 1901. In 1902, or in 1903, they offered $5 for 1904 and 1905.";
  EXPECT_EQ(SelectTime("nearest(DATE, sentence)", text), "PAYMENT(amount=$5, time=1904)");
  EXPECT_EQ(SelectTime("previous(DATE, sentence)", text), "PAYMENT(amount=$5, time=1903)");
  EXPECT_EQ(SelectTime("previous(DATE, clause)", text), "PAYMENT(amount=$5)");
  EXPECT_EQ(SelectTime("previous(DATE, clause) ?? next(DATE, clause)", text),
            "PAYMENT(amount=$5, time=1904)");
  EXPECT_EQ(SelectTime("all(DATE, clause)", text),
            "PAYMENT(amount=$5, time=1904); PAYMENT(amount=$5, time=1905)");
  EXPECT_EQ(SelectTime("nearest(DATE, sentence)", "1901 $5 1902"), "PAYMENT(amount=$5, time=1901)");
}

TEST(Links, ASelectorIsNotLimitedByTheLengthOfAMatch) {
  std::string text = "In 1901 it began. ";
  for (int i = 0; i < 6000; ++i) text += "Time passed. ";
  EXPECT_EQ(SelectTime("previous(DATE, document)", text + "$5"), "PAYMENT(amount=$5, time=1901)");
}

TEST(Links, ValuesAndConditionsReadTheRoles) {
  EXPECT_EQ(FindPaymentLinks(R"rules(
              RULENAME="l", EXTRACTION="(?<old>@MONEY)", LINK="CHANGE", NORM_NEW="all(MONEY, sentence)",
                WHERE="precedes(old, new) and new > old and new.currency == old.currency",
                NORM_DIFFERENCE="new - old")rules",
                             "$5, $9, $7"),
            "CHANGE(old=$5, new=$9) difference=4; CHANGE(old=$5, new=$7) difference=2");
  EXPECT_EQ(FindPaymentLinks(R"rules(
              RULENAME="l", EXTRACTION="(?<amount>@MONEY)", LINK="PAYMENT", NORM_TIME="next(DATE, sentence)",
                NORM_VERB="text(time)", NORM_DUE="time + 1 * month")rules",
                             "$5 on 3 May"),
            "PAYMENT(amount=$5, time=3 May) verb=3 May due=2022-06-03");
}

TEST(Links, ConflictsAreResolvedByArguments) {
  const std::string rules = R"rules(
    RULENAME="any", EXTRACTION="(?<amount>@MONEY)( in (?<time>@DATE))?", LINK="PAYMENT", NORM_VERB="'any'"
    RULENAME="paid", EXTRACTION="paid (?<amount>@MONEY)", LINK="PAYMENT", NORM_VERB="'paid'"
    RULENAME="not", EXTRACTION="not (paid )?(?<amount>@MONEY)", LINK="PAYMENT", NORM_VALUE="REMOVE"
    RULENAME="only", EXTRACTION="(?<amount>@MONEY) only", LINK="PAYMENT", NORM_VERB="'only'", PRIORITY=1
  )rules";
  EXPECT_EQ(FindPaymentLinks(rules, "paid $5"), "PAYMENT(amount=$5) verb=paid");
  EXPECT_EQ(FindPaymentLinks(rules, "paid $5 in 1901"), "PAYMENT(amount=$5, time=1901) verb=any");
  EXPECT_EQ(FindPaymentLinks(rules, "not paid $5 in 1901"), "");
  EXPECT_EQ(FindPaymentLinks(rules, "not $5 only"), "PAYMENT(amount=$5) verb=only");
}

TEST(Links, ALinkWithAnImpossibleDateDisplacesNoOther) {
  EXPECT_EQ(FindPaymentLinks(R"rules(
              RULENAME="plain", EXTRACTION="(?<amount>@MONEY)", LINK="PAYMENT"
              RULENAME="due", EXTRACTION="(?<amount>@MONEY) in (?<time>@DATE)", LINK="PAYMENT",
                NORM_DUE="time & month(2) & day(29)")rules",
                             "$5 in 1901, $6 in 1904"),
            "PAYMENT(amount=$5); PAYMENT(amount=$6, time=1904) due=1904-02-29");
}

TEST(Links, TooManyCombinationsAreReportedAsIncomplete) {
  std::string text;
  for (int i = 0; i < 400; ++i) text += "$1 ";
  Tagger tagger(MakeVmEngine(CompileTestPack(MakePaymentRules(R"rules(
    RULENAME="pairs", EXTRACTION="(?<old>@MONEY)", LINK="CHANGE", NORM_NEW="all(MONEY, document)", WHERE="false"
    RULENAME="single", EXTRACTION="(?<amount>@MONEY)", LINK="PAYMENT")rules"))));
  static_assert(size_t{400} * 399 > kMaxLinkCombinations + 1200);
  EXPECT_EQ(tagger.Tag(MakeNewsDocument(text)).exhausted_rule, "pairs");
  EXPECT_EQ(tagger.Tag(MakeNewsDocument(text)).links.size(), 400);
  EXPECT_EQ(tagger.Tag(MakeNewsDocument(text.substr(0, 300))).exhausted_rule, "");
}

TEST(Links, InvalidRulesAreReported) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(LINK="PAYMNT")", "there is no link type `PAYMNT`"},
      {R"(LINK="PAYMENT")", "this rule does not set the role `amount` of PAYMENT"},
      {R"(LINK="PAYMENT", NORM_AMOUNT="DATE")", "`amount` takes MONEY, and this may be DATE"},
      {R"(LINK="PAYMENT", NORM_AMOUNT="5")", "`amount` takes a finished annotation of type MONEY"},
      {R"rules(LINK="PAYMENT", NORM_AMOUNT="nearest(MONEY)")rules",
       "`nearest` takes annotation types and a scope"},
      {R"rules(LINK="PAYMENT", NORM_AMOUNT="MONEY", NORM_DUE="all(DATE, clause)")rules",
       "`all` can only be the whole value of a link's role"},
      {R"(LINK="PAYMENT", NORM_AMOUNT="MONEY", PASS=2)", "a link rule cannot have PASS"}};
  for (const auto& [attributes, expected] : cases) {
    EXPECT_EQ(ListCompileErrors(
                  MakePaymentRules(R"(RULENAME="l", EXTRACTION="@MONEY @DATE", )" + attributes)),
              expected);
  }
  EXPECT_THAT(ListCompileErrors("LINK L (time: DATE?)"),
              testing::HasSubstr("of which one is required"));
}

}  // namespace
}  // namespace timesmith
