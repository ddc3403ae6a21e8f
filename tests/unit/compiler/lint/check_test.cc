// What `check` finds beyond the catalogue's own cases, and that what it reports is true.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "compiler/explain/pattern_walk.h"
#include "compiler/explain/tracer.h"
#include "compiler/formatter/formatter.h"
#include "compiler/lint/check_pack.h"
#include "compiler/lint/sampler.h"
#include "tests/heideltime_directories.h"
#include "tests/support.h"
#include "tools/project/compiled_project.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// As "name@line", joined by spaces.
std::string ListWarnings(const std::string& rules) {
  const CompiledProject pack(MakeTestSources({{"main.rules", rules}}));
  std::vector<std::string> warnings;
  for (const Diagnostic& diagnostic : CheckPack(pack.unit()))
    warnings.push_back(
        fmt::format("{}@{}", GetDiagnosticInfo(diagnostic.code).name, diagnostic.position.line));
  return fmt::format("{}", fmt::join(warnings, " "));
}

std::string FormatOneLineRule(std::string_view name, std::string_view extraction,
                              std::string_view value, std::string_view more = "") {
  return fmt::format("RULENAME=\"{}\", EXTRACTION=\"{}\", NORM_VALUE=\"{}\"{}\n", name, extraction,
                     value, more);
}

TEST(Check, NeverWinsIsReportedOnlyIfProved) {
  const std::string loser = FormatOneLineRule("b", R"(\d{1,6} days)", "several * day");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"(\d+ days)", "several * day") + loser),
            "never_wins@2");
  // Samples would hardly find the one text on which it wins.
  EXPECT_EQ(
      ListWarnings(FormatOneLineRule(
                       "a", R"(([0-8]\d*|9\d{0,4}|9[0-8]\d{4}|99[0-8]\d{3}|999[0-8]\d\d) days)",
                       "several * day") +
                   loser),
      "");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"(\d+ days(?! ago))", "several * day") + loser),
            "");
  EXPECT_EQ(
      ListWarnings(FormatOneLineRule("a", R"(\d+ days)", "several * day", R"(, DOMAIN="news")") +
                   loser),
      "");
}

TEST(Check, ALookaroundThatNeedsContextIsNoContradiction) {
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", "(?<=by )noon(?= sharp)", "hour(12)")), "");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", "(?=noon sharp)no+n", "hour(12)")), "");
  EXPECT_EQ(ListWarnings("PATTERN Hole\n" + FormatOneLineRule("a", "by %Hole", "now")),
            "never_matches@2");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"((?<n>\d) days)", "number(n) * day",
                                           R"(, WHERE="number(n) > 10")")),
            "never_matches@1");
}

TEST(Check, NeverMatchesIsReportedOnlyIfAllTextsFail) {
  const std::string_view rare = R"(, WHERE="number(n) == 1984")";
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"(year (?<n>\d{4}))", "year(number(n))", rare)),
            "");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"(year (?<n>\d{1,6}))", "year(number(n))", rare)),
            "");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", " last week", "last(week)")), "never_matches@1");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", "today", "now") +
                         FormatOneLineRule("b", "after(?=x) @DATE", "DATE")),
            "never_matches@2");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", std::string(200'000, 'a'), "now")),
            "never_matches@1");
}

TEST(Check, AnAlternativeMayBeCoveredBySeveralButNotByAConditionalOne) {
  const std::string user = FormatOneLineRule("a", "%N days", "N * day");
  EXPECT_EQ(ListWarnings("PATTERN N\n\"[0-4]\" = 1\n\"[5-9]\" = 2\n\"\\d\" = 3\n" + user),
            "unreachable_alternative@4");
  EXPECT_EQ(ListWarnings("PATTERN N\n\"(?<!x )\\d\" = 1\n\"\\d\" = 3\n" + user), "");
}

TEST(Check, AnInvalidNumberPassedToTheLibraryIsReportedInThePack) {
  EXPECT_EQ(ListWarnings("IMPORT \"stdlib/dates\"\nPATTERN MonthName\n\"frimaire\" = 13\n"),
            "invalid_value@3");
}

TEST(Check, QuadraticBacktrackingIsReportedAndLinearIsNot) {
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"(in \d+,?\d+ days)", "several * day")),
            "backtracking@1");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", R"(in \d+,\d+ days)", "several * day")), "");
}

TEST(Check, ACommentSuppressesItsLineOrWhatFollows) {
  const std::string user = FormatOneLineRule("a", "%M", "month(1)");
  EXPECT_EQ(ListWarnings("PATTERN M\n  \"jan.\" // allow: unescaped_dot\n  \"feb.\"\n" + user),
            "unescaped_dot@3");
  EXPECT_EQ(
      ListWarnings("// allow: W023 (meant)\nPATTERN M\n  \"jan.\"\n  \"feb.\"\nPATTERN N \"x\"\n" +
                   user),
      "unused_name@5");
  EXPECT_EQ(ListWarnings(
                "PATTERN M \"jan.\"\nPATTERN N \"x\"\n// allow-file: unused_name, unescaped_dot\n" +
                user),
            "");
}

TEST(Check, ACommentCoversTheSameInAnyLayout) {
  const std::string rules = R"-(RULENAME="a",
EXTRACTION="day (?<n>\d\d)", NORM_VALUE="day(number(n))" // allow: invalid_value
RULENAME="b", EXTRACTION="month (?<n>\d\d)", NORM_VALUE="month(number(n))")-";
  EXPECT_EQ(ListWarnings(rules), "invalid_value@3");
  EXPECT_EQ(ListWarnings(FormatRules("a", rules).text.value()), "invalid_value@8");
}

TEST(Check, AModMustBeOneOfTimex3) {
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", "mid may", "month(5)", R"(, NORM_MOD="'MID'")")),
            "");
  EXPECT_EQ(ListWarnings(FormatOneLineRule("a", "mid may", "month(5)", R"(, NORM_MOD="EVERY")")),
            "malformed_value@1");
  EXPECT_EQ(
      ListWarnings("IMPORT \"stdlib/composition\"\nPATTERN BeforePeriod \"early \" = 'EARLY'\n" +
                   FormatOneLineRule("a", "may", "month(5)")),
      "malformed_value@2");
}

TEST(Check, OneFileIsCheckedAsPartOfItsPack) {
  const TestDirectory test_directory(
      Files{{"p/a.rules", FormatOneLineRule("a", "jan.", "month(1)") + "PATTERN May \"may\"\n"},
            {"p/b.rules", FormatOneLineRule("b", "%May", "month(5)")}});
  EXPECT_THAT(test_directory.Run("cd p && timesmith check a.rules").out,
              HasSubstr("unescaped_dot"));
  EXPECT_EQ(test_directory.Run("timesmith check p/b.rules").out, "p/b.rules: no errors\n");
  test_directory.Write("p/a.rules", "PATTERN May \"(\"\n");
  EXPECT_EQ(test_directory.Run("timesmith check p/b.rules").status, 1);
}

TEST(Check, AModuleIsCheckedInAPackThatImportsIt) {
  const std::string check = "timesmith check '" + (GetSourceDirectory() / "stdlib").native();
  const ProcessResult process_result = TestDirectory().Run(check + "/clock.rules'");
  EXPECT_EQ(process_result.status, 0) << process_result.out;
  EXPECT_THAT(TestDirectory().Run(check + "/heideltime.rules'").err,
              HasSubstr("no built-in language"));
}

TEST(Check, WarningsPassUnlessDenied) {
  const TestDirectory test_directory(
      Files{{"my pack/a.rules", FormatOneLineRule("a", "jan.", "month(1)")}});
  EXPECT_EQ(test_directory.Run("timesmith check 'my pack'").status, 0);
  const ProcessResult denied = test_directory.Run("timesmith check 'my pack' --deny warnings");
  EXPECT_EQ(denied.status, 1);
  EXPECT_THAT(denied.out, HasSubstr("error[W023 unescaped_dot]"));
  EXPECT_EQ(test_directory.Run("timesmith check 'my pack' --deny warnings --allow W023").out,
            "my pack: 1 rule, no errors\n");
  EXPECT_THAT(test_directory.Run("timesmith check 'my pack' --allow unescaped_dto").err,
              HasSubstr("did you mean `unescaped_dot`?"));
  EXPECT_EQ(test_directory.Run("timesmith check 'my pack' --allow syntax").status, 2);
  EXPECT_EQ(test_directory.Run("timesmith check --explain w023").out,
            FormatCodeDocumentation(DiagnosticCode::kUnescapedDot));

  const json run =
      json::parse(test_directory.Run("timesmith check 'my pack' --format sarif").out)["runs"][0];
  const json& result = run["results"][0];
  EXPECT_EQ(run["tool"]["driver"]["rules"][result["ruleIndex"].get<size_t>()]["id"], "W023");
  EXPECT_EQ(result["locations"][0]["physicalLocation"], json::parse(R"({
      "artifactLocation": {"uri": "my%20pack/a.rules"},
      "region": {"startLine": 1, "startColumn": 30, "endColumn": 31}})"));
}

TEST(Tracer, EndsWhereTheInterpreterDoes) {
  const CompiledProject pack(GetTestInstallation(), "en");
  const PackTables& tables = pack.GetValidUnit().result.pack->tables();
  Sampler sampler(pack.unit(), 5);
  RoutineRunner runner(tables);
  size_t matches = 0;
  for (uint32_t rule = 0; rule < tables.rules.size(); ++rule) {
    const uint32_t pattern = GetExtraction(tables, rule);
    const auto repeats_text = [&](uint32_t node) {
      return tables.patterns[node].kind == PatternNode::Kind::kBackreference;
    };
    if (std::ranges::any_of(ListDescendants(tables, pattern), repeats_text)) continue;
    for (int i = 0; i < 10; ++i) {
      const Sample sample = sampler.DrawRandom(pattern);
      const std::string text = sample.before + sample.text + sample.after;
      const auto start = static_cast<uint32_t>(sample.before.size());
      std::vector<uint32_t> ends;
      for (uint32_t result = runner.Run(text, tables.rules[rule].routine, start); result != 0;
           result = runner.state().records[result].link)
        ends.push_back(runner.state().records[result].position);
      matches += ends.size();
      ASSERT_THAT(Tracer(runner, text).FindEnds(pattern, start),
                  testing::UnorderedElementsAreArray(ends))
          << text;
    }
  }
  EXPECT_GT(matches, 1000);
}

// As DescribeAnnotations puts it, but for the order of the attributes.
std::string DescribeTimex(const json& timex) {
  return fmt::format("[{}] {} {}", timex["text"].get<std::string>(),
                     timex["type"].get<std::string>(), timex["value"].get<std::string>());
}

void ExpectTrueOfTagsOutput(const json& diagnostic, const json& timexes) {
  const std::string name = diagnostic["name"];
  const std::string gives = diagnostic["example"]["gives"];
  const std::string text = diagnostic["example"]["document"]["text"];
  EXPECT_EQ(timexes.empty(), gives == "nothing");
  bool takes_all = false;
  bool has_value = false;
  for (const json& timex : timexes) {
    EXPECT_THAT(gives, HasSubstr(DescribeTimex(timex)));
    if (timex["rule"] != diagnostic["rule"]) continue;
    takes_all = takes_all || timex["text"] == text;
    const std::string message = diagnostic["message"];
    const char* key = message.ends_with(" mod") ? "mod" : "value";
    has_value = has_value || message.starts_with('`' + timex.value(key, "") + '`');
  }
  if (name == "malformed_value") {
    EXPECT_TRUE(has_value);
  }
  const std::set<std::string> defeats = {"missing_key",      "never_matches", "never_wins",
                                         "decided_by_order", "invalid_value", "absent_capture",
                                         "absent_group",     "stops_short"};
  EXPECT_FALSE(defeats.contains(name) && takes_all);
}

class HeidelTimePack : public testing::TestWithParam<HeidelTimeDirectory> {};

TEST_P(HeidelTimePack, EveryReportedExampleIsReproducedByTag) {
  const auto resources = GetDirectoryFromEnvironment("HEIDELTIME_RESOURCES");
  if (!resources) GTEST_SKIP() << "HEIDELTIME_RESOURCES is not set";
  const std::string pack = std::filesystem::absolute(*resources / GetParam().name);
  const TestDirectory test_directory;
  std::vector<json> diagnostics;
  std::string documents;
  for (const json& diagnostic :
       json::parse(test_directory.Run(fmt::format("timesmith check '{}' --json", pack)).out)) {
    if (!diagnostic.contains("example")) continue;
    diagnostics.push_back(diagnostic);
    documents += diagnostic["example"]["document"].dump() + '\n';
  }
  ASSERT_FALSE(diagnostics.empty());
  test_directory.Write("examples.jsonl", documents);
  std::istringstream lines(
      test_directory
          .Run(fmt::format("timesmith tag --pack '{}' --engine reference examples.jsonl", pack))
          .out);
  for (const json& diagnostic : diagnostics) {
    SCOPED_TRACE(diagnostic.dump());
    std::string line;
    ASSERT_TRUE(std::getline(lines, line));
    ExpectTrueOfTagsOutput(diagnostic, json::parse(line).at("timexes"));
  }
}

INSTANTIATE_TEST_SUITE_P(Check, HeidelTimePack, testing::ValuesIn(kHeidelTimeDirectories),
                         [](const auto& parameter) { return parameter.param.name; });

}  // namespace
}  // namespace timesmith
