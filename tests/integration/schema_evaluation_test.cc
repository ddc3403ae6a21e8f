// Scoring and gating of a pack's own types, attributes and links.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kPaymentRules = R"-(DOMAIN legal
LAYER deals USES timex
TYPE MONEY -> Number (currency, strict: Boolean)
LINK PAYMENT (amount: MONEY, time: DATE?, verb: Text)
RULENAME="year", EXTRACTION="(?<y>\d{4})", TYPE="DATE", NORM_VALUE="year(decimal(y, '.'))", NORM_QUANT="'EACH'"
RULENAME="dollars", EXTRACTION="\$(?<n>\d(\.\d+)?)", TYPE="MONEY", NORM_VALUE="decimal(n, '.')",
  NORM_CURRENCY="'USD'", NORM_STRICT="has(n)"
RULENAME="payment", EXTRACTION="paid (?<amount>@MONEY)", LINK="PAYMENT",
  NORM_TIME="next(DATE, sentence)", NORM_VERB="'pay'"
)-";

constexpr std::string_view kPaymentGold =
    R"({"id": "a", "text": "In 1999 we paid $8.2 for 2001, not $3.", "timexes": [)"
    R"({"id": "t1", "begin": 3, "end": 7, "type": "DATE", "value": "1999", "quant": "EACH"}, )"
    R"({"id": "t2", "begin": 25, "end": 29, "type": "DATE", "value": "2001", "quant": "EACH"}], )"
    R"("annotations": [)"
    R"({"id": "a1", "begin": 16, "end": 20, "type": "MONEY", "value": "8.20", "currency": "USD", "strict": true}, )"
    R"({"id": "a2", "begin": 35, "end": 37, "type": "MONEY", "value": "3", "currency": "USD", "strict": true}], )"
    R"("links": [{"type": "PAYMENT", "arguments": {"amount": "a1", "time": "t2"}, "verb": "pay"}]})"
    "\n";

std::string ReplaceFirst(std::string_view text, std::string_view from, std::string_view to) {
  return std::string(text).replace(text.find(from), from.size(), to);
}

class SchemaEvaluation : public testing::Test {
 protected:
  void EditRules(std::string_view from, std::string_view to) const {
    directory_.Write("pack/pack.rules", ReplaceFirst(kPaymentRules, from, to));
  }
  void EditGold(std::string_view from, std::string_view to) const {
    directory_.Write("gold/a.jsonl", ReplaceFirst(kPaymentGold, from, to));
  }
  ProcessResult RunEval(std::string_view options) const {
    return directory_.Run(fmt::format("timesmith eval gold --pack pack {}", options));
  }
  json GetReport(std::string_view options = "") const {
    const ProcessResult result = RunEval(fmt::format("--json {}", options));
    EXPECT_FALSE(result.out.empty()) << result.err;
    return json::parse(result.out);
  }

  const TestDirectory directory_{Files{{"pack/pack.rules", std::string(kPaymentRules)},
                                       {"gold/a.jsonl", std::string(kPaymentGold)}}};
};

TEST_F(SchemaEvaluation, EachTypeHasItsOwnMeasures) {
  json report = GetReport();
  for (const char* measure : {"strict", "relaxed", "value", "currency", "attribute.strict"})
    EXPECT_EQ(report["types"]["MONEY"][measure]["f1"], 100) << measure;
  EXPECT_EQ(report["types"]["PAYMENT"]["verb"]["f1"], 100);

  EditGold(R"("8.20", "currency": "USD")", R"("8.21", "currency": "CAD")");
  report = GetReport();
  EXPECT_EQ(report["types"]["MONEY"]["strict"]["f1"], 100);
  EXPECT_EQ(report["types"]["MONEY"]["value"]["f1"], 50);
  EXPECT_EQ(report["types"]["MONEY"]["currency"]["f1"], 50);
  EXPECT_EQ(report["total"]["value"]["f1"], 100);
  EXPECT_EQ(report["total"]["gold"], 2);

  EditGold(R"("quant": "EACH")", R"("quant": "EVERY")");
  EXPECT_EQ(GetReport()["total"]["quant"]["f1"], 50);
}

TEST_F(SchemaEvaluation, LinksAreMatchedThroughTheirArguments) {
  EditGold(R"("begin": 16)", R"("begin": 17)");
  json payment = GetReport()["types"]["PAYMENT"];
  EXPECT_EQ(payment["relaxed"]["f1"], 100);
  EXPECT_EQ(payment["strict"]["f1"], 0);

  EditGold(R"("time": "t2")", R"("time": "t1")");
  const json report = GetReport("--errors");
  EXPECT_EQ(report["types"]["PAYMENT"]["relaxed"]["f1"], 0);
  ASSERT_EQ(report["errors"].size(), 2);
  EXPECT_EQ(report["errors"][0]["gold"], R"(PAYMENT(amount="$8.2", time="1999") verb=pay)");
  EXPECT_EQ(report["errors"][1]["kind"], "spurious");
  EXPECT_EQ(report["errors"][1]["rule"], "payment");
}

TEST_F(SchemaEvaluation, AnyWrongFieldFailsTheGateAndShowsInTheDiff) {
  ASSERT_EQ(RunEval("--save baseline").status, 0);
  ASSERT_EQ(RunEval("--baseline baseline").status, 0);
  directory_.Write("old/pack.rules", kPaymentRules);
  const std::vector<std::pair<std::string, std::string>> regressions = {
      {"decimal(n, '.')", "decimal(n, '.') * 2"},
      {"'USD'", "'EUR'"},
      {R"(\$(?<n>)", R"((?<n>)"},
      {"'pay'", "'spend'"},
      {"next(", "previous("},
      {"paid (", "(paid|not) ("},
      {"'EACH'", "'EVERY'"}};
  for (const auto& [from, to] : regressions) {
    SCOPED_TRACE(to);
    EditRules(from, to);
    const ProcessResult result = RunEval("--baseline baseline");
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(result.out, HasSubstr("broke: "));
    EXPECT_THAT(RunEval("--baseline baseline --tolerance 1").out, HasSubstr("F1 fell by"));
    EXPECT_THAT(
        json::parse(directory_.Run("timesmith diff gold --pack pack --before-pack old --json").out),
        Not(testing::IsEmpty()));
  }
}

TEST_F(SchemaEvaluation, RemovingALinkTypeFailsTheGate) {
  ASSERT_EQ(RunEval("--save baseline").status, 0);
  const std::string rules = ReplaceFirst(kPaymentRules, "LINK PAYMENT", "// ");
  directory_.Write("pack/pack.rules", rules.substr(0, rules.find(R"(RULENAME="payment")")));
  const json comparison = GetReport("--baseline baseline")["comparison"];
  EXPECT_EQ(comparison["passed"], false);
  EXPECT_EQ(comparison["broke"].at(0)["type"], "PAYMENT");
}

TEST_F(SchemaEvaluation, EditedGoldOfAnyTypeIsAMismatch) {
  ASSERT_EQ(RunEval("--save baseline").status, 0);
  for (const auto& [from, to] : {std::pair("USD", "CAD"), std::pair(R"(: "t2"})", R"(: "t1"})")}) {
    EditGold(from, to);
    EXPECT_THAT(RunEval("--baseline baseline").out, HasSubstr("changed gold: gold/a.jsonl"));
  }
}

TEST_F(SchemaEvaluation, AnEarlierBaselineFormatGatesOnlyWhatItRecorded) {
  // As the releases that wrote formats 1 and 2 saved this gold.
  const std::string body =
      "\noptions values=exact temponyms=no\ndocument gold/a.jsonl 7c4d3044535799f0 2\n"
      "  3 7 DATE 1999 - year\n  25 29 DATE 2001 - year\n";
  for (const char* header : {"timesmith baseline 1", "timesmith baseline 2"}) {
    directory_.Write("baseline", header + body);
    EditRules("paid (", "(paid|not) (");
    const ProcessResult result = RunEval("--baseline baseline");
    EXPECT_EQ(result.status, 0) << result.out;
    EXPECT_THAT(result.err, HasSubstr("does not record MONEY, PAYMENT, quant"));
    EditRules(R"(\d{4})", R"(1\d{3})");
    EXPECT_THAT(RunEval("--baseline baseline").out, HasSubstr("0 fixed, 1 broke"));
  }
}

TEST_F(SchemaEvaluation, ACorruptReferenceInABaselineIsAnError) {
  ASSERT_EQ(RunEval("--save baseline").status, 0);
  directory_.Write("baseline", ReplaceFirst(directory_.Read("baseline"), "amount:2", "amount:9"));
  EXPECT_THAT(RunEval("--baseline baseline").err, HasSubstr("corrupt baseline"));
}

TEST_F(SchemaEvaluation, ATypeIsScoredOnlyWhereThePackAndTheCorpusHaveIt) {
  directory_.Write("gold/times/b.tml",
                   R"(<TimeML><TEXT>We <EVENT eid="e1">paid</EVENT> $4 to <ORG>Acme</ORG> in )"
                   R"(<TIMEX3 type="DATE" value="2002">2002</TIMEX3></TEXT></TimeML>)");
  directory_.Write("gold/money/c.tml",
                   R"(<TimeML><TEXT><MONEY value="4">$4</MONEY> in 2002</TEXT></TimeML>)");
  const json report = GetReport();
  EXPECT_EQ(report["total"]["documents"], 2);
  EXPECT_EQ(report["total"]["strict"]["f1"], 100);
  EXPECT_EQ(report["types"]["MONEY"]["documents"], 2);
  EXPECT_EQ(report["types"]["MONEY"]["currency"]["f1"], 100);
  EXPECT_EQ(report["omissions"]["other_types"], json({{"EVENT", 1}, {"ORG", 1}}));
  EXPECT_EQ(
      report["omissions"]["unannotated_output"],
      json(
          {{"DATE", 1}, {"MONEY", 1}, {"MONEY.currency", 1}, {"MONEY.strict", 1}, {"PAYMENT", 1}}));
}

TEST_F(SchemaEvaluation, EveryReportCoversOtherTypes) {
  EditGold(R"("verb": "pay")", R"("verb": "<owe>")");
  EXPECT_THAT(RunEval("").out, testing::ContainsRegex("PAYMENT +verb +0.00"));
  EXPECT_THAT(RunEval("--format markdown").out, HasSubstr("| PAYMENT | verb | 0.00 |"));
  EXPECT_THAT(RunEval("--format junit --html report.html").out, HasSubstr("verb=&lt;owe&gt;"));
  EXPECT_THAT(directory_.Read("report.html"), HasSubstr(R"(class="pair attribute")"));
  EXPECT_THAT(directory_.Read("report.html"), Not(HasSubstr("<owe>")));
  EXPECT_THAT(directory_.Run("timesmith suggest gold --pack pack").out,
              HasSubstr("PAYMENT verb=<owe>"));
}

TEST_F(SchemaEvaluation, GroupsRulesAndIntervalsCoverOtherTypes) {
  const json report = GetReport("--by type --rules --confidence");
  EXPECT_EQ(report["groups"].at(1)["type"], "MONEY");
  EXPECT_EQ(report["groups"].at(1)["total"]["gold"], 2);
  std::map<std::string, std::string> ablations;
  for (const json& row : report["rules"])
    ablations[row["rule"]] =
        fmt::format("{} {}", row["type"].dump(), row["f1_change_if_removed"].dump());
  EXPECT_EQ(ablations["dollars"], R"("MONEY" -100.0)");
  EXPECT_EQ(ablations["payment"], R"("PAYMENT" -100.0)");
  EXPECT_EQ(report["confidence"].back()["type"], "PAYMENT");
  EXPECT_EQ(report["confidence"].back()["low"], 100);
}

TEST_F(SchemaEvaluation, SavedOutputAndAgreementNeedNoPack) {
  EditRules("'USD'", "'EUR'");
  for (const char* command :
       {"timesmith tag gold/a.jsonl --pack pack --format jsonl > out.jsonl && "
        "timesmith eval gold --system out.jsonl --json",
        "timesmith tag gold --pack pack --format timeml --out out && "
        "timesmith agreement gold out --json"}) {
    const json types = json::parse(directory_.Run(command).out)["types"];
    EXPECT_EQ(types["MONEY"]["value"]["f1"], 100) << command;
    EXPECT_EQ(types["MONEY"]["currency"]["f1"], 0) << command;
    EXPECT_EQ(types["PAYMENT"]["strict_value"]["f1"], 100) << command;
  }
}

TEST_F(SchemaEvaluation, LayersSelectWhatIsScored) {
  EditRules("USES timex", "USES timex ON_DEMAND");
  EXPECT_EQ(GetReport()["types"], json::object());
  EXPECT_EQ(GetReport("--layers deals")["types"].size(), 2);
}

TEST_F(SchemaEvaluation, BratLabelsAndPositionalRolesMatchTheSchema) {
  const TestDirectory directory(
      {{"pack/pack.rules", std::string(kPaymentRules)},
       {"en/legal/a.txt", "paid $5 in 2001"},
       {"en/legal/a.ann",
        "T1\tMoney 5 7\t$5\nT2\tDate 11 15\t2001\nA1\tStrict T1\n#1\tAnnotatorNotes T1\t5.0\n"
        "R1\tPayment Arg1:T1 Arg2:T2\n"}});
  const json report = json::parse(directory.Run("timesmith eval en --pack pack --json").out);
  EXPECT_EQ(report["types"]["MONEY"]["value"]["f1"], 100);
  EXPECT_EQ(report["types"]["MONEY"]["attribute.strict"]["f1"], 100);
  EXPECT_EQ(report["types"]["PAYMENT"]["strict"]["f1"], 100);
  EXPECT_EQ(report["groups"][0]["domain"], "legal");
}

TEST_F(SchemaEvaluation, DeclaredDomainsWorkInGold) {
  EditRules(R"(TYPE="MONEY",)", R"(TYPE="MONEY", DOMAIN="legal",)");
  EXPECT_EQ(GetReport()["types"]["MONEY"]["system"], 0);
  EXPECT_EQ(GetReport("--domain legal")["types"]["MONEY"]["system"], 2);
  EditGold(R"("id": "a",)", R"("id": "a", "domain": "legal",)");
  const json report = GetReport("--cross-domain");
  EXPECT_EQ(report["types"]["MONEY"]["system"], 2);
  EXPECT_EQ(report["cross_domain"].at(1)["news"], 0);
  EXPECT_EQ(report["cross_domain"].at(1)["legal"], 100);
  const ProcessResult converted = directory_.Run(
      "timesmith convert gold --to brat --out brat && timesmith eval brat --pack pack --json");
  EXPECT_EQ(json::parse(converted.out)["types"], report["types"]);
  EditGold(R"("id": "a",)", R"("id": "a", "domain": "lgeal",)");
  EXPECT_THAT(RunEval("").err, HasSubstr("does not declare (1): lgeal"));
}

}  // namespace
}  // namespace timesmith
