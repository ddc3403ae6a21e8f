// --layers, declared domains and a pack's own layers, through the commands.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <fmt/format.h>
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::Not;

class LayerOptions : public testing::Test {
 protected:
  // Fails the test unless the status is 0 and there is no warning.
  std::string RunCleanly(const std::string& command) const {
    const ProcessResult result = directory_.Run(command);
    EXPECT_EQ(result.status, 0) << command;
    EXPECT_EQ(result.err, "") << command;
    return result.out;
  }

  const TestDirectory directory_{
      Files{{"deals/pack.rules", R"rules(EXTENDS "en"
DOMAIN legal
SETTING legal.direction = future
LAYER deals USES timex
TYPE MONEY -> Number (currency, exact: Boolean)
LINK PAYMENT (amount: MONEY, time: DATE)
RULENAME="dollars", EXTRACTION="\$(?<n>\d+)", TYPE="MONEY", NORM_VALUE="decimal(n, '.')",
  NORM_CURRENCY="'USD'", NORM_EXACT="has(n)"
RULENAME="payment", EXTRACTION="(?<amount>@MONEY)", LINK="PAYMENT", NORM_TIME="nearest(DATE, sentence)"
)rules"},
            {"deals/zones.rules", R"rules(LAYER clauses ON_DEMAND
TYPE CLAUSE
RULENAME="clause", EXTRACTION="paid .{0,12} 3", TYPE="CLAUSE", NORM_VALUE="'main'"
)rules"},
            {"a.txt", "Acme paid $5 on 3 May 2021, from 1990 to 1995."}}};
};

TEST_F(LayerOptions, ABuiltInLayerWithoutRulesGivesOneWarning) {
  const ProcessResult result =
      directory_.Run("timesmith tag a.txt a.txt --format jsonl --layers timex,casualty");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, RunCleanly("timesmith tag a.txt a.txt --format jsonl"));
  EXPECT_EQ(result.err,
            "timesmith: warning: layer 'casualty' is empty: there are no rules for it in language "
            "'en'\n");
}

TEST_F(LayerOptions, UnknownLayersAndDomainsAreErrorsBeforeAnyOutput) {
  for (const auto& [arguments, message] :
       {std::pair("tag --layers timex,clauses", "unknown layer 'clauses'"),
        std::pair("timeline --layers plcae", "unknown layer 'plcae'"),
        std::pair("tag --domain legal", "unknown domain 'legal'")}) {
    const ProcessResult result = directory_.Run(fmt::format("timesmith {} a.txt", arguments));
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

TEST_F(LayerOptions, EveryFormatHasTheLayersAndTheLink) {
  const std::string command = "timesmith tag a.txt --pack deals --layers clauses ";
  const auto json = nlohmann::json::parse(RunCleanly(command + "--format jsonl --bounds"));
  EXPECT_EQ(json["annotations"][0]["type"], "CLAUSE");
  EXPECT_EQ(json["annotations"][1]["exact"], true);
  EXPECT_EQ(json["links"][0]["arguments"], (nlohmann::json{{"amount", "a2"}, {"time", "t1"}}));
  EXPECT_EQ(json["timexes"][1]["range_latest"], "1995-12-31T23:59:59");
  const std::string xml = RunCleanly(command + "--intervals");
  EXPECT_THAT(xml, HasSubstr("<TIMEX3INTERVAL "));
  EXPECT_THAT(xml, HasSubstr(R"(<STANDOFF ID="a1" type="CLAUSE" begin="5" end="17" value="main"/>
<LINK type="PAYMENT" amountID="a2" timeID="t1"/>)"));
  EXPECT_THAT(RunCleanly(command + "--format csv"), HasSubstr(",payment,,,,a2,t1,en,news\n"));
  EXPECT_THAT(RunCleanly(command + "--format highlight"), HasSubstr("PAYMENT amount=a2 time=t1"));
  EXPECT_THAT(RunCleanly("timesmith tag a.txt --pack deals"), Not(HasSubstr("CLAUSE")));
  EXPECT_THAT(RunCleanly(command + "--types payment"),
              testing::AllOf(HasSubstr(R"(amountID="a1")"), Not(HasSubstr("CLAUSE"))));
  EXPECT_EQ(RunCleanly("timesmith timeline a.txt --pack deals --layers all"),
            RunCleanly("timesmith timeline a.txt"));
}

TEST_F(LayerOptions, ADeclaredDomainWorksInTheOptionTheKeyAndTheColumn) {
  directory_.Write("a.jsonl", R"({"text": "Friday", "domain": "legal"}
{"text": "Friday", "domain": "example.com"})");
  directory_.Write("a.csv", "text,domain\nFriday,Legal\nFriday,example.com\n");
  for (const std::string file : {"a.jsonl", "a.csv"}) {
    const std::string command = "timesmith tag --pack deals --dct 2021-03-10 --format csv " + file;
    const std::string values = " | cut -d, -f6";
    EXPECT_EQ(RunCleanly(command + values), "value\n2021-03-12\n2021-03-05\n");
    EXPECT_EQ(RunCleanly(fmt::format("{} --domain legal{}", command, values)),
              "value\n2021-03-12\n2021-03-12\n");
  }
}

TEST_F(LayerOptions, APackWithTextAttributesAloneKeepsTheStandardCsvColumns) {
  directory_.Write("firms/pack.rules", R"(EXTENDS "en"
TYPE FIRM (country)
RULENAME="firm", EXTRACTION="Acme", TYPE="FIRM", NORM_VALUE="'acme'", NORM_COUNTRY="'US'")");
  const std::string command = "timesmith tag a.txt --pack firms --format csv";
  const ProcessResult result = directory_.Run(command);
  EXPECT_THAT(result.out,
              HasSubstr(",rule,lang,domain\na.txt,0,4,Acme,FIRM,acme,,,,,,,,,,firm,en,news\n"));
  EXPECT_THAT(result.err, HasSubstr("no column for: country; pass --all-columns"));
  EXPECT_THAT(RunCleanly(command + " --all-columns"), HasSubstr(",firm,a1,US,en,news\n"));
}

}  // namespace
}  // namespace timesmith
