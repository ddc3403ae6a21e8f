// Runs the real program on real files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "runtime/io/inputs.h"
#include "runtime/io/timeml.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kRule = R"-(RULENAME="x", EXTRACTION="x", NORM_VALUE="year(1)")-";

TEST(Tag, WritesTheDocumentedJson) {
  const TestDirectory test_directory(Files{
      {"a.jsonl",
       R"({"id": "a", "text": "It shut on Friday.", "dct": "2021-03-10", "lang": "en", "domain": "news"})"}});
  const ProcessResult process_result = test_directory.Run("timesmith tag a.jsonl");
  EXPECT_EQ(
      process_result.out,
      R"({"id": "a", "lang": "en", "domain": "news", "timexes": [{"begin": 11, "end": 17, "text": "Friday", "type": "DATE", "value": "2021-03-05", "rule": "weekday", )"
      R"("reference": {"source": "dct", "value": "2021-03-10"}}]})"
      "\n");
  EXPECT_EQ(process_result.err, "");
  EXPECT_EQ(process_result.status, 0);
}

TEST(Tag, ADocumentsOwnSettingsWinAndAnUnknownLanguageFallsBack) {
  const TestDirectory test_directory(
      Files{{"a.jsonl", R"({"text": "03/04/2020 today", "lang": "en_gb", "dct": "2001-01-01"}
{"text": "03/04/2020 today", "lang": "xx"}
{"text": "a", "lang": "xx"})"}});
  const ProcessResult process_result = test_directory.Run("timesmith tag --dct 2002-02-02 a.jsonl");
  EXPECT_THAT(process_result.out,
              testing::ContainsRegex("2020-04-03.*2001-01-01.*\n.*2020-03-04.*2002-02-02"));
  EXPECT_EQ(process_result.err, "timesmith: warning: no pack for xx: tagged 2 documents as en\n");
  EXPECT_THAT(test_directory.Run("timesmith tag --pack en a.jsonl").out,
              Not(HasSubstr(R"("value": "2020-04-03")")));
}

TEST(Tag, WithoutACreationTimeTheClockIsNotUsed) {
  const ProcessResult process_result =
      TestDirectory().Run("echo 'yesterday, today' | timesmith tag");
  EXPECT_THAT(process_result.out, HasSubstr(R"(value="XXXX-XX-XX">yesterday<)"));
  EXPECT_THAT(process_result.err, testing::MatchesRegex("[^\n]*no creation time[^\n]*\n"));
  EXPECT_EQ(process_result.status, 0);
}

TEST(Tag, WithNoInputItShowsHelp) {
  EXPECT_THAT(TestDirectory().Run("timesmith tag").out, HasSubstr("Usage: timesmith tag"));
}

TEST(Tag, TypesSelectsWhatIsWritten) {
  const ProcessResult process_result = TestDirectory().Run(
      "echo 'two days in 1999, daily' | timesmith tag --types duration,SET --format jsonl");
  EXPECT_EQ(json::parse(process_result.out)["timexes"].size(), 2);
  EXPECT_THAT(process_result.out, Not(HasSubstr("1999")));
}

TEST(Tag, OneBadDocumentDoesNotCostTheOthers) {
  const TestDirectory test_directory(
      Files{{"in/a.txt", "in 1990"},
            {"in/b.txt", "caf\xE9"},
            {"in/c.tml", "<TimeML>"},
            {"in/d/e.txt", "in 1991"},
            {"lines.jsonl", "{\"text\": \"1990\"}\n\n{oops\n{\"text\": \"1991\"}\n"}});
  const ProcessResult files = test_directory.Run("timesmith tag in missing.txt --out out");
  EXPECT_EQ(files.status, 1);
  EXPECT_THAT(files.err, HasSubstr("in/b.txt: line 1: invalid UTF-8 at byte 3"));
  EXPECT_THAT(files.err, HasSubstr("in/c.tml: malformed XML at line 1"));
  EXPECT_THAT(files.err, HasSubstr("missing.txt: No such file"));
  EXPECT_EQ(ListFiles(test_directory.path() / "out").size(), 2);
  EXPECT_EQ(ReadTimeMl(test_directory.Read("out/d/e.txt")).at(0).annotations.at(0).value, "1991");
  EXPECT_EQ(ReadTimeMl(test_directory.Run("timesmith tag in").out).size(), 2);

  const ProcessResult lines = test_directory.Run("timesmith tag lines.jsonl");
  EXPECT_EQ(lines.status, 1);
  EXPECT_THAT(lines.out,
              testing::ContainsRegex("1990.*\n.\"id\": \"lines.jsonl:3\", \"error\".*\n.*1991"));
}

TEST(Tag, DirectoriesThatLinkToEachOtherAreReadOnce) {
  const ProcessResult process_result =
      TestDirectory(Files{{"in/a/x.txt", "1990"}, {"in/b/y.txt", "1991"}})
          .Run("ln -s ../b in/a/b && ln -s ../a in/b/a && timesmith tag in");
  EXPECT_EQ(ReadTimeMl(process_result.out).size(), 2);
}

TEST(Tag, WhatCannotRunSaysWhy) {
  const TestDirectory test_directory(
      Files{{"a.txt", "x"}, {"b/a.txt", "y"}, {"bad/main.rules", "PATTERN A \"(\""}});
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"a.txt --dct 2021-02-30", "its day must be from 1 to 28"},
           {"missing.txt", "No such file"},
           {"a.txt --lang xx", "unknown language 'xx'"},
           {"a.txt --pack nowhere", "pack 'nowhere' does not exist"},
           {"a.txt --pack bad", "bad/main.rules:1:12"},
           {"a.txt --pack a.txt", "not a compiled pack"},
           {"a.txt --types PLACE", "unknown type 'PLACE'"},
           {"a.txt --domain law", "law"},
           {"a.txt --out .", "would overwrite the input"},
           {"a.txt b/a.txt --out out", "would both be written"},
           {"a.txt >/dev/full", "No space left"}}) {
    const ProcessResult process_result = test_directory.Run("timesmith tag " + arguments);
    EXPECT_EQ(process_result.status, 2) << arguments;
    EXPECT_THAT(process_result.err, HasSubstr(message));
  }
  EXPECT_EQ(test_directory.Read("a.txt"), "x");
}

TEST(Tag, OutputDependsOnNeitherThreadsNorEngine) {
  std::string lines;
  for (int i = 0; i < 20000; ++i)
    lines += fmt::format("{{\"id\": {}, \"text\": \"{} days ago\"}}\n", i, i);
  const TestDirectory test_directory(Files{{"a.jsonl", lines}});
  const std::string expected =
      test_directory.Run("timesmith tag --dct 2020-01-01 --threads 1 --engine vm a.jsonl").out;
  EXPECT_EQ(std::ranges::count(expected, '\n'), 20000);
  EXPECT_TRUE(
      test_directory
          .Run(
              "cat a.jsonl | timesmith tag --dct 2020-01-01 --threads 7 --engine jit --input jsonl")
          .out == expected);
}

TEST(Check, ListsErrorsAsJson) {
  const ProcessResult process_result =
      TestDirectory(Files{{"p/main.rules", "\nPATTERN A \"%B %C\""}})
          .Run("timesmith check --json p");
  EXPECT_EQ(process_result.status, 1);
  const json errors = json::parse(process_result.out);
  ASSERT_EQ(errors.size(), 2);
  EXPECT_EQ(errors[1]["code"], "E004");
  EXPECT_EQ(errors[1]["severity"], "error");
  EXPECT_EQ(errors[1]["file"], "p/main.rules");
  EXPECT_EQ(errors[1]["line"], 2);
  EXPECT_EQ(errors[1]["column"], 15);
}

TEST(Check, APackThatExtendsItselfIsRejected) {
  const ProcessResult process_result =
      TestDirectory(Files{{"a/a.rules", "EXTENDS \"../b\""}, {"b/b.rules", "EXTENDS \"../a\""}})
          .Run("timesmith check a");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.out, HasSubstr("extends itself"));
}

TEST(TestCommand, FailsWhenAnExampleDoes) {
  const TestDirectory test_directory(
      Files{{"good/a.rules", std::string(kRule) + " EXAMPLE=\"[x]\" = 0001"},
            {"bad/a.rules", std::string(kRule) + " EXAMPLE=\"[x]\" = 0002"}});
  EXPECT_EQ(test_directory.Run("timesmith test good").status, 0);
  EXPECT_EQ(test_directory.Run("timesmith test bad").status, 1);
}

TEST(Compile, TheFileWorksWithoutItsSourcesAndInOtherFormats) {
  const TestDirectory test_directory(Files{{"p/main.rules", std::string(kRule)}});
  ASSERT_EQ(test_directory.Run("timesmith compile p/ && rm -r p .cache").status, 0);
  EXPECT_THAT(test_directory.Run("echo x | timesmith tag --pack p.tspack").out, HasSubstr("0001"));

  std::string bytes = test_directory.Read("p.tspack");
  constexpr size_t kFormatOffset = 12;
  ++bytes[kFormatOffset];
  test_directory.Write("other.tspack", bytes);
  EXPECT_THAT(test_directory.Run("echo x | timesmith tag --pack other.tspack").out,
              HasSubstr("0001"));

  ++bytes[bytes.size() / 2];
  test_directory.Write("corrupt.tspack", bytes);
  EXPECT_THAT(test_directory.Run("echo x | timesmith tag --pack corrupt.tspack").err,
              HasSubstr("corrupt.tspack: the compiled pack is corrupt"));
}

TEST(Cache, FollowsEditsOfAParentAndSurvivesDamage) {
  const TestDirectory test_directory(
      Files{{"child/main.rules", "EXTENDS \"../base\""}, {"base/main.rules", std::string(kRule)}});
  const std::string tag = "echo x y | timesmith tag --pack child --engine jit";
  EXPECT_THAT(test_directory.Run(tag).out, HasSubstr("0001"));
  EXPECT_EQ(ListFiles(test_directory.path() / ".cache").size(), 2);

  test_directory.Write("base/more.rules",
                       R"-(RULENAME="y", EXTRACTION="y", NORM_VALUE="year(2)")-");
  EXPECT_THAT(test_directory.Run(tag).out, HasSubstr("0002"));
  // Only the new file needed new machine code.
  EXPECT_EQ(ListFiles(test_directory.path() / ".cache").size(), 3);

  for (const InputFile& entry : ListFiles(test_directory.path() / ".cache"))
    WriteFile(entry.path, ReadFile(entry.path).replace(100, 4, "junk"));
  EXPECT_THAT(test_directory.Run(tag).out, HasSubstr("0002"));
  EXPECT_THAT(test_directory.Run("export TIMESMITH_CACHE=/dev/null/none; " + tag).out,
              HasSubstr("0002"));
}

TEST(LanguagesCommand, ListsThemAsJson) {
  EXPECT_THAT(json::parse(TestDirectory().Run("timesmith languages --json").out),
              testing::Contains(json{{"code", "en"}, {"name", "English"}, {"origin", "written"}}));
}

}  // namespace
}  // namespace timesmith
