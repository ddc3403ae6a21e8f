// Gold commands on directories that hold earlier output, several annotators or unusual names.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string FormatYearGold(std::string_view id, std::string_view fields = "") {
  return fmt::format(R"({{"id": "{}", {}"text": "It opened in 1987.", "timexes": )"
                     R"([{{"begin": 13, "end": 17, "type": "DATE", "value": "1987"}}]}})"
                     "\n",
                     id, fields);
}

// The number of documents that `eval` reads at `path`, and a line feed.
std::string CountScoredDocuments(const TestDirectory& test_directory, std::string_view path) {
  return test_directory
      .Run(fmt::format("timesmith eval {} --save count.baseline > /dev/null && "
                       "grep -c ^document count.baseline",
                       path))
      .out;
}

TEST(NestedOutput, IsNotGoldForTheDirectoryThatItCameFrom) {
  for (const std::string command : {"tag", "convert", "convert --to brat", "convert --to jsonl"}) {
    SCOPED_TRACE(command);
    const TestDirectory test_directory(Files{
        {"gold/a.tml",
         R"(<TimeML><TEXT>In <TIMEX3 type="DATE" value="1987">1987</TIMEX3>.</TEXT></TimeML>)"}});
    ASSERT_EQ(test_directory.Run(fmt::format("timesmith {} gold --out gold/new/x", command)).status,
              0);
    EXPECT_EQ(CountScoredDocuments(test_directory, "gold"), "1\n");
    EXPECT_EQ(CountScoredDocuments(test_directory, "gold/new/x"), "1\n");
    const ProcessResult converted =
        test_directory.Run("timesmith convert gold --to jsonl --out gold/y");
    EXPECT_THAT(converted.err, HasSubstr("wrote 1 document to"));
    EXPECT_THAT(converted.err, testing::ContainsRegex("own input directory .*gold/new/x/"));
    if (command != "tag") continue;
    EXPECT_EQ(test_directory.Run("timesmith eval gold --system gold/new/x").status, 0);
    ASSERT_EQ(test_directory.Run("echo >> gold/new/x/a.tml").status, 0);
    EXPECT_EQ(CountScoredDocuments(test_directory, "gold"), "2\n");
  }
}

TEST(NestedOutput, OutputFromAnotherDirectoryIsGold) {
  // A file system without extended attributes has the signature list in every output directory.
  const TestDirectory test_directory(
      Files{{"source/a.jsonl", FormatYearGold("a")}, {"corpora/en/news/y/.timesmith-written", ""}});
  for (const char* name : {"x", "y"})
    ASSERT_EQ(
        test_directory.Run(fmt::format("timesmith convert source --out corpora/en/news/{}", name))
            .status,
        0);
  EXPECT_EQ(CountScoredDocuments(test_directory, "corpora"), "2\n");
}

TEST(ConvertRerun, DeletesOnlyAStaleCompanionAndNamesOtherOutput) {
  const std::string dct = R"("dct": "1990-01-02", )";
  const TestDirectory test_directory(
      Files{{"in.jsonl",
             FormatYearGold("a", dct) + FormatYearGold("b", dct) + FormatYearGold("c", dct)}});
  const std::string command = "timesmith convert in.jsonl --to brat --out out/";
  EXPECT_THAT(test_directory.Run(command).err, Not(HasSubstr("warning")));
  test_directory.Write("out/c.meta", "dct\t1991-01-02\n");
  test_directory.Write("in.jsonl", FormatYearGold("a") + FormatYearGold("c"));
  const ProcessResult rerun = test_directory.Run(command);
  EXPECT_EQ(rerun.status, 0);
  EXPECT_THAT(rerun.err, HasSubstr("did not write (3): out/b.ann, out/b.meta, out/b.txt\n"));
  EXPECT_EQ(test_directory.Run("ls out/*.meta").out, "out/b.meta\nout/c.meta\n");
}

std::string FormatWebAnnoYear(std::string_view year, std::string_view value) {
  return fmt::format(
      "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Timex|value\n\n"
      "#Text={0}\n1-1\t0-4\t{0}\t{1}\n",
      year, value);
}

TEST(AnnotatorSelection, DoesNotDependOnHowThePathIsSpelled) {
  const TestDirectory test_directory(
      Files{{"p/annotation/memo/ida.tsv", FormatWebAnnoYear("1987", "1001")},
            {"p/annotation/memo/jo.tsv", FormatWebAnnoYear("1987", "1002")},
            {"p/curation/memo/CURATION_USER.tsv", FormatWebAnnoYear("1987", "1003")},
            {"q/annotation/train/a.tsv", FormatWebAnnoYear("1987", "1987")},
            {"q/annotation/train/b.tsv", FormatWebAnnoYear("1988", "1988")}});
  for (const char* directory : {"p", "p/annotation", "p/annotation/memo"}) {
    const ProcessResult converted = test_directory.Run(fmt::format(
        "cd {0} && timesmith convert . --annotator jo --to jsonl --out {1}/out && cat {1}/out/*",
        directory, test_directory.path().native()));
    EXPECT_THAT(converted.out, testing::MatchesRegex(R"(."id": "memo"[^}]*"1002".\]..)"))
        << directory;
  }
  EXPECT_THAT(test_directory.Run("timesmith convert p --to jsonl --out out && cat out/*").out,
              testing::MatchesRegex(R"([^}]*"1003".\]..)"));
  EXPECT_THAT(test_directory.Run("timesmith eval p --annotator kim").err,
              HasSubstr("its annotators are CURATION_USER, ida, jo"));
  EXPECT_EQ(CountScoredDocuments(test_directory, "q"), "2\n");
  EXPECT_THAT(test_directory.Run("timesmith eval q --annotator jo").err, HasSubstr("has neither"));
}

TEST(GoldReports, EscapeControlCharactersInNamesAndText) {
  const TestDirectory test_directory(
      Files{{"gold/a.jsonl", FormatYearGold("a")},
            {"new\x1B/b\x1B.tml",
             "<TimeML><TEXT>In 1987, 3 \u009Bglorps <TIMEX3 type=\"DATE\" "
             "value=\"1\">x\u009By</TIMEX3> \u009B 2 May.</TEXT></TimeML>"},
            {"pack/pack.rules", "EXTENDS \"de\"\n"}});
  ASSERT_EQ(test_directory.Run("timesmith eval gold --save b").status, 0);
  for (const char* arguments :
       {"eval new* --errors", "eval new* --by corpus", "eval new* --errors --format markdown",
        "eval gold new* --baseline b", "diff new* --before-pack pack", "suggest new*",
        "convert gold --out out\x1B"}) {
    const std::string output = test_directory.Run(fmt::format("timesmith {} 2>&1", arguments)).out;
    EXPECT_THAT(output, testing::ContainsRegex("\\\\x(1B|9B)|\uFFFD")) << arguments;
    EXPECT_FALSE(output.contains('\x1B') || output.contains("\u009B")) << arguments;
  }
}

TEST(BaselineAdvice, DoesNotRecommendAcceptingBreaks) {
  const TestDirectory test_directory(
      Files{{"a.jsonl", FormatYearGold("a") + FormatYearGold("b")},
            {"worse/pack.rules", "EXTENDS \"en\"\nDISABLE \"year\"\n"},
            {"notes.txt", "mine"}});
  ASSERT_EQ(test_directory.Run("timesmith eval a.jsonl --save b").status, 0);
  test_directory.Write("a.jsonl", FormatYearGold("new") + test_directory.Read("a.jsonl"));
  EXPECT_THAT(test_directory.Run("timesmith eval a.jsonl --baseline b").err,
              HasSubstr("Nothing broke"));
  EXPECT_THAT(test_directory.Run("timesmith eval a.jsonl --baseline b --pack worse").err,
              HasSubstr("2 annotations broke. Read each one"));
  EXPECT_THAT(test_directory.Run("timesmith eval a.jsonl --baseline notes.txt --accept").err,
              HasSubstr("--accept would overwrite 'notes.txt'"));
}

}  // namespace
}  // namespace timesmith
