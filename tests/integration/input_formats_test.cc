// Ordinary input is read, and input in another format than expected is reported.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/io/conllu.h"
#include "runtime/io/json_lines.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::Not;

Document ReadJsonRecord(const std::string& members) {
  Document document;
  JsonLineReader().Read(R"({"text": "June 2004", )" + members + "}", {}, ParseIsoField, document);
  return document;
}

TEST(JsonRecord, AKeyOfAnotherShapeBelongsToTheUser) {
  for (const char* members :
       {R"("domain": "shop.example")", R"("domain": 7)", R"("tokens": 2)", R"("lang": {"a": 1})",
        R"("tokens": ["June", "2004"], "pos": ["N", "NUM"])", R"("tokens": [17, 4])",
        R"("sentences": [["June", "2004"]])", R"("pos": [1.5, 2])", R"("x": [NaN, 1e999, {}])"}) {
    const Document document = ReadJsonRecord(members);
    EXPECT_EQ(document.text, "June 2004");
    EXPECT_TRUE(document.domain.empty() && document.language.empty() &&
                document.tokenization.tokens.empty() && document.tokenization.sentences.empty() &&
                document.tokenization.tags.empty())
        << members;
  }
  EXPECT_EQ(ReadJsonRecord(R"("domain": "Narrative")").domain, "narrative");
  EXPECT_EQ(ReadJsonRecord(R"("id": {"shard": 1, "key": "a"})").id, R"({"shard":1,"key":"a"})");
}

TEST(JsonRecord, InvalidSyntaxUnderAnyKeyIsAnError) {
  for (const char* members :
       {R"("x": fals)", R"("x": [1, {"y": 01}])", R"("id": abc)", R"("tokens": [[0, 4], 5])"})
    EXPECT_THROW(ReadJsonRecord(members), Error) << members;
}

TEST(JsonRecord, HalfASurrogatePairIsOneReplacementCharacter) {
  EXPECT_EQ(ReadJsonRecord(R"("id": "\udc00\ud83d\ude00\\ud83d\ud83d")").id,
            "\uFFFD😀\\ud83d\uFFFD");
}

TEST(ConlluInput, ACreationTimeBelongsToTheDocumentOfItsCommentBlock) {
  const std::string word = "1\tnow\t_\t_\t_\t_\t_\t_\t_\t_\n\n";
  std::vector<std::string> actual;
  const std::string conllu = fmt::format(
      "# dct = 2001\n# newdoc\n{0}# dct = 2002\n# newdoc\n{0}# newdoc\n{0}# newdoc\n# dct = "
      "2004\n{0}",
      word);
  for (const AnnotatedDocument& entry : ReadConllu(conllu))
    actual.push_back(entry.document.creation_time ? ToTimex(*entry.document.creation_time) : "");
  EXPECT_THAT(actual, testing::ElementsAre("2001", "2002", "", "2004"));
}

TEST(InputFormat, StructuredInputIsNotTaggedAsPlainText) {
  for (const auto& [format, content] :
       Files{{"jsonl", R"({"text": "June 2004"})"},
             {"html", "\uFEFF<!-- saved -->\n<HTML><p>June 2004"},
             {"timeml", "<memo><p>June 2004</p></memo>\n"},
             {"csv", "id;text\n1;June 2004\n"},
             {"tsv", "text\tid\nJune 2004\t1\n"},
             {"conllu",
              "# newdoc\n1\tJune\t_\t_\t_\t_\t_\t_\t_\t_\n2\t2004\t_\t_\t_\t_\t_\t_\t_\t_\n"}}) {
    const TestDirectory test_directory(Files{{"a.dat", content}});
    for (const std::string input : {"a.dat", "< a.dat"}) {
      const ProcessResult result = test_directory.Run("timesmith tag " + input);
      EXPECT_EQ(result.status, 1);
      EXPECT_THAT(result.err, HasSubstr("--input " + format));
    }
    EXPECT_THAT(test_directory.Run("timesmith tag a.dat --input " + format).out,
                HasSubstr("2004-06"));
    EXPECT_EQ(test_directory.Run("timesmith tag a.dat --input text").status, 0);
  }
  for (const char* prose : {"{sic} June 2004", "<ann> June 2004", "[1] June 2004",
                            "text, images\nJune 2004", "# June 2004"})
    EXPECT_THAT(TestDirectory(Files{{"a", prose}}).Run("timesmith tag < a").out,
                HasSubstr("2004-06"));
}

TEST(InputFormat, FilesThatAreNotDocumentsAreSkippedAndNamed) {
  const TestDirectory test_directory(
      Files{{"in/a.txt", "June 2004"}, {"in/b.php", "<p>1 June 2004"}});
  const ProcessResult timeline = test_directory.Run(
      "mkfifo in/queue && timesmith tag in/a.txt > a.tml && timesmith eval a.tml --save "
      "in/my-baseline.txt > log && "
      "mv in/b.php . && timesmith timeline in --format jsonl");
  EXPECT_EQ(timeline.status, 0);
  EXPECT_EQ(std::ranges::count(timeline.out, '\n'), 1);
  EXPECT_THAT(timeline.err, testing::AllOf(HasSubstr("in/queue"), HasSubstr("in/my-baseline.txt")));
  EXPECT_THAT(
      test_directory.Run("mkdir p && cp b.php p && cp b.php p/c.html && timesmith pagedate p").err,
      testing::AllOf(HasSubstr("skipped 1 file"), HasSubstr("p/b.php")));
}

TEST(InputFormat, AFieldOptionWithoutRecordsIsAnError) {
  const ProcessResult result =
      TestDirectory().Run("printf 'id,body\\n1,June 2004\\n' | timesmith tag --text-field bdy");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("--input"));
}

TEST(InputFormat, BratAnnotationsAreNotDocuments) {
  const ProcessResult result =
      TestDirectory(Files{{"in/a.txt", "June 2004"}, {"in/a.ann", "T1\tDATE 0 9\tJune 2004\n"}})
          .Run("timesmith timeline in --format jsonl");
  EXPECT_EQ(std::ranges::count(result.out, '\n'), 1);
  EXPECT_THAT(result.err, HasSubstr("in/a.ann"));
}

TEST(InputFormat, ParquetPointsToThePythonPackage) {
  EXPECT_THAT(TestDirectory(Files{{"a.parquet", "PAR1\x15\x04\x15 data PAR1"}})
                  .Run("timesmith tag a.parquet")
                  .err,
              HasSubstr("Python package"));
}

TEST(InputFormat, ZeroPaddingAfterGzipDataIsIgnored) {
  const ProcessResult result = TestDirectory().Run(
      "(echo June 2004 | gzip; head -c 70000 /dev/zero; echo July 2005 | gzip; head -c 9 "
      "/dev/zero) | timesmith tag");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("2004-06"), HasSubstr("2005-07")));
}

TEST(TableOptions, DelimiterAndSkipRowsReplaceDetection) {
  std::string long_preamble;
  for (int i = 0; i < 9000; ++i) long_preamble += "text,May 1999\n";
  const TestDirectory test_directory(
      Files{{"caret.txt", "id^text\n1^June 8, 2004\n"},
            {"title.csv", "\"two\nlines\"\ntext,May 1999\n\nid,text\n1,June 2004\n2\n"},
            {"long.csv", long_preamble + "text,id\nJune 2004,1\n"}});
  EXPECT_THAT(test_directory.Run("timesmith tag caret.txt --delimiter '^'").out,
              HasSubstr("2004-06-08"));
  const ProcessResult title = test_directory.Run("timesmith tag title.csv --skip-rows 2");
  EXPECT_THAT(title.out, HasSubstr("2004-06"));
  EXPECT_THAT(title.err, HasSubstr("title.csv:7: the row has 1 cell"));
  EXPECT_THAT(test_directory.Run("timesmith tag long.csv --skip-rows 9000").out,
              testing::AllOf(HasSubstr("2004-06"), Not(HasSubstr("1999"))));
  for (const char* options : {"--skip-rows 0", "--skip-rows 99", "--delimiter tab"})
    EXPECT_THAT(test_directory.Run(std::string("timesmith tag title.csv ") + options).err,
                HasSubstr("--skip-rows"))
        << options;
  EXPECT_EQ(test_directory.Run("timesmith tag title.csv --delimiter ab").status, 2);
}

}  // namespace
}  // namespace timesmith
