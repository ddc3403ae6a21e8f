#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

constexpr const char* kTwoRecords = R"({"text": "8 June 2004"}
{"text": "9 June 2004"}
)";

TEST(OutputSafety, OnlyUnchangedOwnOutputIsReplacedWithoutForce) {
  for (const std::string command :
       {"timesmith tag in --out out", "timesmith timeline in --out out/a.txt"}) {
    SCOPED_TRACE(command);
    const TestDirectory test_directory(
        Files{{"in/a.txt", "8 June 2004"}, {"out/a.txt", "my notes"}});
    const ProcessResult rejected = test_directory.Run(command);
    EXPECT_EQ(rejected.status, 2);
    EXPECT_THAT(rejected.err, testing::AllOf(HasSubstr("out/a.txt"), HasSubstr("--force")));
    EXPECT_EQ(test_directory.Read("out/a.txt"), "my notes");

    EXPECT_EQ(test_directory.Run(command + " --force").status, 0);
    test_directory.Write("in/a.txt", "9 June 2004");
    EXPECT_EQ(test_directory.Run(command).status, 0);
    EXPECT_THAT(test_directory.Read("out/a.txt"), HasSubstr("2004-06-09"));

    EXPECT_EQ(test_directory.Run("echo corrected >> out/a.txt && " + command).status, 2);
    EXPECT_THAT(test_directory.Read("out/a.txt"), HasSubstr("corrected"));
  }
}

TEST(OutputSafety, OneCommandDoesNotReplaceTheOutputOfAnother) {
  const TestDirectory test_directory(Files{{"in/a.txt", "8 June 2004"}});
  ASSERT_EQ(test_directory.Run("timesmith tag in --out out").status, 0);
  EXPECT_EQ(test_directory.Run("timesmith timeline in --out out/a.txt").status, 2);
}

TEST(OutputSafety, ForceNeverReplacesAnInput) {
  const TestDirectory test_directory(Files{{"in/a.txt", "8 June 2004"}});
  EXPECT_EQ(test_directory.Run("timesmith tag in --out in --force").status, 2);
  EXPECT_EQ(test_directory.Run("timesmith timeline in --out in/a.txt --force").status, 2);
  EXPECT_EQ(test_directory.Read("in/a.txt"), "8 June 2004");
}

TEST(OutputSafety, ATimelineInsideItsInputDirectoryCanBeRegenerated) {
  const TestDirectory test_directory(Files{{"in/a.txt", "8 June 2004"}});
  ASSERT_EQ(test_directory.Run("timesmith timeline in --out in/t.txt").status, 0);
  const std::string expected = test_directory.Read("in/t.txt");
  EXPECT_EQ(test_directory.Run("timesmith timeline in --out in/t.txt").status, 0);
  EXPECT_EQ(test_directory.Read("in/t.txt"), expected);
}

TEST(OutputSafety, AFailedRerunKeepsTheEarlierOutput) {
  for (const std::string command :
       {"timesmith tag a.jsonl.gz --out out", "timesmith timeline a.jsonl.gz --out out/a.jsonl"}) {
    SCOPED_TRACE(command);
    const TestDirectory test_directory(Files{{"a.jsonl", kTwoRecords}});
    ASSERT_EQ(test_directory.Run("gzip -k a.jsonl && " + command).status, 0);
    const std::string expected = test_directory.Read("out/a.jsonl");
    for (const std::string& rerun :
         {command + " --text-field body", command + " --dct-field craeted",
          "truncate -s -14 a.jsonl.gz && " + command}) {
      const ProcessResult result = test_directory.Run(rerun);
      EXPECT_EQ(result.status, 1);
      EXPECT_THAT(result.err, HasSubstr("kept the earlier out/a.jsonl"));
      EXPECT_EQ(test_directory.Read("out/a.jsonl"), expected);
    }
    // An added invalid record costs no earlier result.
    test_directory.Write("a.jsonl",
                         std::string(kTwoRecords) + "{\n" + R"({"text": "1 July 2004"})");
    EXPECT_EQ(test_directory.Run("gzip -f a.jsonl && " + command).status, 1);
    EXPECT_THAT(test_directory.Read("out/a.jsonl"), HasSubstr("2004-07-01"));
  }
}

TEST(OutputSafety, ConvertCanBeRerunAfterAnInterrupt) {
  const std::string gold = R"(<TimeML><TIMEX3 type="DATE" value="2004">2004</TIMEX3></TimeML>)";
  for (const std::string output : {"out", "gold/out"}) {
    SCOPED_TRACE(output);
    const TestDirectory test_directory(Files{{"gold/a.tml", gold}, {"gold/b.tml", gold}});
    const std::string command = "timesmith convert gold --out " + output;
    // An interrupt leaves some of the files, each of them whole.
    ASSERT_EQ(test_directory.Run(fmt::format("{} && rm {}/b.tml", command, output)).status, 0);
    EXPECT_EQ(test_directory.Run(command).status, 0);
    EXPECT_EQ(test_directory.Run("LC_ALL=C ls -A " + output).out,
              output == "out" ? "a.tml\nb.tml\n" : ".timesmith-written\na.tml\nb.tml\n");
    EXPECT_EQ(test_directory.Run(fmt::format("echo >> {}/a.tml && {}", output, command)).status, 2);
    EXPECT_EQ(test_directory.Run("timesmith convert gold/a.tml --out gold --force").status, 2);
    EXPECT_EQ(test_directory.Read("gold/a.tml"), gold);
  }
}

TEST(OutputSafety, ReportsAndModelsReplaceNoOtherFile) {
  const TestDirectory test_directory(
      Files{{"a.conllu", "1\tJune\t_\tNOUN\t_\t_\t_\t_\t_\t_\n"}, {"page", "<!DOCTYPE html>mine"}});
  for (const std::string command :
       {"timesmith train a.conllu --out ", "timesmith profile a.conllu --html "}) {
    EXPECT_EQ(test_directory.Run(command + "page").status, 2) << command;
    EXPECT_EQ(test_directory.Run(fmt::format("rm -f new && {0}new && {0}new", command)).status, 0)
        << command;
  }
  EXPECT_EQ(test_directory.Read("page"), "<!DOCTYPE html>mine");
}

TEST(OutputSafety, InputCannotSendEscapeSequencesToStandardError) {
  const TestDirectory test_directory(
      Files{{"\x1B[2J.jsonl", R"({"text": "a", "dct": "\u009b1m\r"})"
                              "\n"
                              R"({"text": "a", "lang": "\u001b[1m"})"}});
  const std::string errors = test_directory.Run("timesmith tag .").err;
  EXPECT_THAT(errors, testing::AllOf(HasSubstr(R"(\x1B[2J)"), HasSubstr(R"(\x9B1m)"),
                                     HasSubstr(R"(\x1B[1m)")));
  EXPECT_FALSE(errors.contains('\x1B'));
}

}  // namespace
}  // namespace timesmith
