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

std::string FormatTimex(std::string_view text, std::string_view value,
                        std::string_view type = "DATE") {
  return fmt::format(R"(<TIMEX3 type="{}" value="{}">{}</TIMEX3>)", type, value, text);
}

std::string FormatTimeMl(const std::string& body) {
  return "<TimeML><TEXT>" + body + "</TEXT></TimeML>";
}

json MakeScoreJson(double p, double r, double f1) { return {{"p", p}, {"r", r}, {"f1", f1}}; }

TEST(Eval, ScoresAsTempEval3Does) {
  // In turn: right; a shorter extent; a wrong type and value; no gold value; missed; two in one.
  const TestDirectory test_directory(
      {{"gold/a.tml",
        FormatTimeMl(FormatTimex("a", "1") + FormatTimex("b c", "2") + FormatTimex("d", "3") +
                     FormatTimex("e", "") + FormatTimex("f", "5") + FormatTimex("g", "6") +
                     FormatTimex("h", "7"))},
       {"system/a.tml", FormatTimeMl(FormatTimex(" a ", "1") + "b\n" + FormatTimex("c", "2") +
                                     FormatTimex("d", "X", "SET") + FormatTimex("e", "4") + "f" +
                                     FormatTimex("gh", "7"))}});
  const json total =
      json::parse(test_directory.Run("timesmith eval gold --system system --json").out)["total"];
  EXPECT_EQ(total["strict"], MakeScoreJson(60.0, 42.86, 50.0));
  EXPECT_EQ(total["relaxed"], MakeScoreJson(100.0, 71.43, 83.33));
  EXPECT_EQ(total["type"], MakeScoreJson(80.0, 57.14, 66.67));
  EXPECT_EQ(total["value"], MakeScoreJson(50.0, 33.33, 40.0));
  EXPECT_EQ(total["strict_value"], MakeScoreJson(25.0, 16.67, 20.0));
}

TEST(Eval, AMissingOrDifferentSystemDocumentIsNamedAndCountsAsMissed) {
  const std::string document = FormatTimeMl(FormatTimex("a", "1"));
  const TestDirectory test_directory({{"gold/a.tml", document},
                                      {"gold/b.tml", document},
                                      {"gold/c.tml", document},
                                      {"system/a.tml", document},
                                      {"system/c.tml", FormatTimeMl(FormatTimex("z", "1"))}});
  const ProcessResult process_result =
      test_directory.Run("timesmith eval gold --system system --json");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.err, HasSubstr("system/b.tml"));
  EXPECT_THAT(process_result.err, HasSubstr("system/c.tml: text differs"));
  EXPECT_EQ(json::parse(process_result.out)["total"]["strict"], MakeScoreJson(100.0, 33.33, 50.0));
}

TEST(Eval, ThePathSetsLanguageAndDomainUnlessTheOptionsDo) {
  const TestDirectory test_directory(
      {{"en-GB/narrative/x/a.tml", FormatTimeMl(FormatTimex("03/04/2020", "2020-04-03") + ", " +
                                                FormatTimex("tomorrow", "2020-04-04"))}});
  const auto recall = [&](const std::string& options) {
    return json::parse(
        test_directory.Run("timesmith eval --json en-GB " + options).out)["total"]["value"]["r"];
  };
  EXPECT_EQ(recall(""), 100);
  EXPECT_EQ(recall("--domain news"), 50);
  EXPECT_EQ(recall("--lang en"), 0);
}

TEST(Eval, HoldoutIsScoredSeparatelyAndItsErrorsAreNeverListed) {
  Files files;
  for (char name = 'a'; name <= 'j'; ++name)
    files[fmt::format("gold/{}.tml", name)] =
        FormatTimeMl(FormatTimex(fmt::format("word{}", name), "1"));
  const TestDirectory test_directory(files);
  const json report =
      json::parse(test_directory.Run("timesmith eval gold --holdout --errors --json").out);
  EXPECT_EQ(report["total"]["documents"], 10);
  EXPECT_EQ(report["holdout"]["documents"], 2);
  EXPECT_EQ(report["errors"].size(), 8);
  const std::string table =
      test_directory.Run("timesmith eval gold/d.tml gold/e.tml --holdout --errors").out;
  EXPECT_THAT(table, HasSubstr("wordd"));
  EXPECT_THAT(table, Not(HasSubstr("worde")));
}

TEST(Eval, AgreementHasModTokensAndEquivalentValues) {
  const TestDirectory test_directory(
      {{"one/a.tml", FormatTimeMl(FormatTimex("a b c", "P12M") + " " + FormatTimex("d", "196X"))},
       {"two/a.tml", FormatTimeMl("a b " + FormatTimex("c", "P1Y") +
                                  R"( <TIMEX3 type="DATE" value="196X" mod="END">d</TIMEX3>)")}});
  const json total =
      json::parse(test_directory.Run("timesmith agreement one two --json").out)["total"];
  EXPECT_EQ(total["mod"], MakeScoreJson(50.0, 50.0, 50.0));
  EXPECT_EQ(total["token"], MakeScoreJson(100.0, 50.0, 66.67));
  EXPECT_EQ(total["value_accuracy"], 50);
  EXPECT_EQ(json::parse(test_directory.Run("timesmith agreement one two --json --equivalent")
                            .out)["total"]["value"]["f1"],
            100);
}

// Scores one narrative with the English pack.
json ScoreNarrative(const std::string& body, const std::string& options) {
  const TestDirectory test_directory(Files{{"en/narrative/x/a.tml", FormatTimeMl(body)}});
  return json::parse(test_directory.Run("timesmith eval en --json " + options).out);
}

TEST(Eval, TheMacroAverageWeighsKindsAlike) {
  const json report = ScoreNarrative(
      FormatTimex("May 1990", "1990-05") + "; " + FormatTimex("May 1991", "1991-05") + "; " +
          FormatTimex("May 1992", "1992-05") + "; " + FormatTimex("next week", "X"),
      "--by kind");
  EXPECT_EQ(report["groups"][0]["kind"], "explicit");
  EXPECT_EQ(report["groups"][1]["kind"], "relative");
  EXPECT_EQ(report["total"]["value"]["f1"], 75);
  EXPECT_EQ(report["macro"]["value"]["f1"], 50);
}

TEST(Eval, ErrorsAreListedUnderTheirReferenceAndMissesAreClustered) {
  const std::string body = FormatTimex("May 1990", "1890-05") + ". It fell " +
                           FormatTimex("a month later", "1890-06") + ". " +
                           FormatTimex("odd", "1") + " " + FormatTimex("3 tides", "1") + " " +
                           FormatTimex("14 tides", "1");
  const json report = ScoreNarrative(body, "--errors --missed --rules");
  EXPECT_EQ(report["errors"].size(), 4);
  EXPECT_THAT(report["errors"][0]["consequences"][0]["reference"].get<std::string>(),
              HasSubstr("1990-05"));
  EXPECT_EQ(report["missed_shapes"][0]["shape"], "N tides");
  EXPECT_EQ(report["missed_shapes"][0]["count"], 2);
  EXPECT_EQ(ScoreNarrative(body, "--error-kind missed")["errors"].size(), 3);
  EXPECT_EQ(ScoreNarrative(body, "--error-rule month_year")["errors"].size(), 1);
}

TEST(Eval, AblationGivesTheF1ChangeWithoutEachRule) {
  const json rule = ScoreNarrative(FormatTimex("yearly", "P1Y", "SET"), "--rules")["rules"][0];
  EXPECT_EQ(rule["hits"], 1);
  EXPECT_EQ(rule["errors"], 0);
  EXPECT_EQ(rule["precision"], 100);
  EXPECT_EQ(rule["f1_change_if_removed"], -100);
}

TEST(Eval, CrossDomainScoresEachStrategy) {
  const json row = ScoreNarrative(
      FormatTimex("1 May 1990", "1990-05-01") + "; " + FormatTimex("tomorrow", "1990-05-02"),
      "--cross-domain")["cross_domain"][0];
  EXPECT_EQ(row["narrative"], 100);
  EXPECT_EQ(row["news"], 50);
}

TEST(Eval, ConfidenceIntervalsFollowTheSeedAndHoldTheScore) {
  const auto intervals = [](int seed) {
    return json::parse(TestDirectory()
                           .Run(fmt::format("timesmith eval '{}' --confidence --seed {} --json",
                                            (GetSourceDirectory() / "samples").native(), seed))
                           .out)["confidence"];
  };
  const json first = intervals(1);
  EXPECT_EQ(first, intervals(1));
  EXPECT_NE(first, intervals(2));
  EXPECT_EQ(first[3]["measure"], "value");
  EXPECT_LT(first[3]["low"], first[3]["f1"]);
  EXPECT_GT(first[3]["high"], first[3]["f1"]);
}

TEST(Eval, MarkupInADocumentStaysText) {
  const TestDirectory test_directory(
      Files{{"g/<img>.tml", FormatTimeMl(FormatTimex("&lt;img&gt; odd", "&lt;img&gt;"))}});
  for (const char* options : {"--format markdown", "--format junit", "--html p >&2 && cat p"}) {
    const std::string out =
        test_directory.Run(fmt::format("timesmith eval g --errors {}", options)).out;
    EXPECT_THAT(out, HasSubstr("img")) << options;
    EXPECT_THAT(out, Not(HasSubstr("<img>"))) << options;
  }
}

TEST(Eval, HtmlReplacesOnlyAnEarlierReport) {
  const TestDirectory test_directory(
      {{"a.tml", FormatTimeMl(FormatTimex("1999", "1999"))}, {"mine.html", "<!DOCTYPE html>mine"}});
  EXPECT_EQ(test_directory.Run("timesmith eval a.tml --html mine.html").status, 2);
  EXPECT_EQ(test_directory.Read("mine.html"), "<!DOCTYPE html>mine");
  EXPECT_EQ(
      test_directory
          .Run("timesmith eval a.tml --html r && cat r > copy && timesmith eval a.tml --html copy")
          .status,
      0);
}

TEST(Convert, KeepsEveryExtentAndValue) {
  const std::string gold = GetSourceDirectory() / "samples/en/news/sample";
  for (const char* format : {"timeml", "jsonl", "timex2", "tempeval2", "brat"}) {
    const ProcessResult process_result = TestDirectory().Run(
        fmt::format("timesmith convert '{0}' --to {1} --out there && timesmith convert there --out "
                    "back && timesmith agreement '{0}' back --json",
                    gold, format));
    ASSERT_EQ(process_result.status, 0) << format << process_result.err;
    EXPECT_EQ(json::parse(process_result.out)["total"]["strict_value"]["f1"], 100) << format;
  }
}

TEST(Convert, KeepsDirectoriesAndLanguagesAndCountsDrafts) {
  const std::string body = R"(<TIMEX3 type="DATE" value="1999">1999</TIMEX3></TimeML>)";
  const TestDirectory test_directory({{"de/news/a.tml", "<TimeML>" + body},
                                      {"de/narrative/a.tml", "<TimeML>" + body},
                                      {"de/news/b.tml", "<TimeML reviewed='false'>" + body}});
  for (const char* command :
       {"convert de --out out", "suggest de", "convert de --to jsonl --out j"})
    EXPECT_THAT(test_directory.Run(fmt::format("timesmith {}", command)).err,
                HasSubstr("skipped 1 document"));
  EXPECT_EQ(test_directory.Run("grep -rl 'lang=\"de\"' out | sort").out,
            "out/narrative/a.tml\nout/news/a.tml\n");
  EXPECT_THAT(test_directory.Read("j/gold.jsonl"), HasSubstr(R"("id": "a-2")"));
}

TEST(Convert, ADirectoryIsAnUnlikelyLanguageOnlyIfTheUserSaysSo) {
  const TestDirectory test_directory(Files{{"new/news/a.tml", "<TimeML>in 1999</TimeML>"}});
  EXPECT_THAT(test_directory.Run("timesmith convert new --out a").err,
              HasSubstr("pass --lang new"));
  EXPECT_THAT(test_directory.Read("a/news/a.tml"), HasSubstr("<TimeML>"));
  test_directory.Run("timesmith convert new --lang pl --out b");
  EXPECT_THAT(test_directory.Read("b/news/a.tml"), HasSubstr("xml:lang=\"pl\""));
}

TEST(Eval, SavedJsonLinesCanBeFilteredByRule) {
  const TestDirectory test_directory(Files{
      {"a.jsonl",
       R"({"id": 1, "text": "On Friday, and in May 1999", "timexes": [{"begin": 3, "end": 9, "value": "1"}]})"}});
  test_directory.Run("timesmith tag a.jsonl >s.jsonl");
  for (const std::string command : {"eval a.jsonl --system s.jsonl", "agreement a.jsonl s.jsonl"}) {
    const ProcessResult process_result =
        test_directory.Run("timesmith " + command + " --json --error-rule weekday");
    ASSERT_EQ(process_result.status, 0) << process_result.err;
    EXPECT_EQ(json::parse(process_result.out)["errors"].size(), 1);
  }
  EXPECT_THAT(test_directory.Run("timesmith agreement a.jsonl a.jsonl --error-rule weekday").err,
              HasSubstr("output that names rules"));
}

TEST(Eval, ReportsEscapeTerminalControlSequences) {
  const TestDirectory test_directory(
      Files{{"a.tml", "<TimeML><TIMEX3 value='1'>x\u009B2J</TIMEX3> in 1999</TimeML>"}});
  for (const std::string command :
       {"eval a.tml --errors --missed", "eval a.tml --errors --missed --format markdown",
        "diff a.tml --before-output a.tml"}) {
    const std::string out = test_directory.Run("timesmith " + command).out;
    EXPECT_THAT(out, HasSubstr("x\uFFFD")) << command;
    EXPECT_THAT(out, Not(HasSubstr("\u009B"))) << command;
  }
}

TEST(Eval, AnUnknownErrorRuleIsRejected) {
  const TestDirectory test_directory(
      Files{{"a.tml", R"(<TimeML><TIMEX3 value="1">Friday</TIMEX3></TimeML>)"}});
  EXPECT_EQ(test_directory.Run("timesmith eval a.tml --error-rule weekday").status, 0);
  const ProcessResult process_result =
      test_directory.Run("timesmith eval a.tml --error-rule nosuch");
  EXPECT_EQ(process_result.status, 2);
  EXPECT_THAT(process_result.err, HasSubstr("no rule \"nosuch\""));
}

TEST(Eval, ScoringTheOutputOfTagGivesTheSame) {
  const std::string gold = GetSourceDirectory() / "samples/en/news";
  const TestDirectory test_directory;
  const ProcessResult direct = test_directory.Run(fmt::format("timesmith eval '{}'", gold));
  EXPECT_THAT(direct.out, HasSubstr("en news"));
  EXPECT_EQ(test_directory
                .Run(fmt::format(
                    "timesmith tag '{0}' --out out && timesmith eval '{0}' --system out", gold))
                .out,
            direct.out);
}

}  // namespace
}  // namespace timesmith
