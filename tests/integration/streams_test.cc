// Input that is compressed, long, or in one piece.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support.h"
#include "tools/batch/tag_job.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string Lines(int count) {
  std::string lines;
  for (int i = 0; i < count; ++i)
    lines +=
        fmt::format(R"({{"id": {}, "text": "It shut on 3 May {}."}})", i, 1000 + i % 997) + '\n';
  return lines;
}

TEST(Gzip, GivesWhatThePlainInputDoes) {
  const TestDirectory test_directory({{"a.jsonl", Lines(5000)}, {"b.txt", "It shut in 1999."}});
  const std::string plain =
      test_directory.Run("cat a.jsonl a.jsonl | timesmith tag --input jsonl").out;
  ASSERT_THAT(plain, HasSubstr("1014-05-03"));
  test_directory.Run("gzip -c a.jsonl >one.gz && cat one.gz one.gz >two.jsonl.gz && gzip b.txt");
  EXPECT_EQ(test_directory.Run("timesmith tag two.jsonl.gz").out, plain);
  EXPECT_EQ(test_directory.Run("cat two.jsonl.gz | timesmith tag --input jsonl").out, plain);
  EXPECT_EQ(test_directory.Run("timesmith tag b.txt.gz --out out").status, 0);
  EXPECT_THAT(test_directory.Read("out/b.txt"), HasSubstr("value=\"1999\""));
}

TEST(Gzip, ReportsDataThatIsTruncatedOrCorrupt) {
  const TestDirectory test_directory({{"a.jsonl", Lines(5000)}});
  test_directory.Run("gzip a.jsonl");
  std::string bytes = test_directory.Read("a.jsonl.gz");
  test_directory.Write("truncated.jsonl.gz", bytes.substr(0, bytes.size() - 2));
  bytes.end()[-6] ^= 1;
  test_directory.Write("corrupt.jsonl.gz", bytes);
  for (const std::string defect : {"truncated", "corrupt"}) {
    const ProcessResult process_result =
        test_directory.Run("timesmith tag " + defect + ".jsonl.gz");
    EXPECT_EQ(process_result.status, 1);
    EXPECT_THAT(process_result.err, testing::ContainsRegex("the gzip data is .*" + defect));
    EXPECT_THAT(process_result.out, HasSubstr("1014-05-03"));
  }
}

// Each copy of the paragraph must give what it does alone, wherever the tagger's blocks end.
void ExpectSameInEveryCopy(const Pack& pack, const std::string& paragraph) {
  Tagger tagger(MakeVmEngine(pack));
  const std::vector<Annotation> alone = tagger.Tag(MakeNewsDocument(paragraph)).annotations;
  ASSERT_GT(alone.size(), 1);
  std::string text;
  while (text.size() < 1'200'000) text += paragraph;
  const std::vector<Annotation> actual = tagger.Tag(MakeNewsDocument(text)).annotations;
  ASSERT_EQ(actual.size(), text.size() / paragraph.size() * alone.size());
  for (size_t i = 0; i < actual.size(); ++i) {
    const Annotation& expected = alone[i % alone.size()];
    ASSERT_EQ(actual[i].span.begin, i / alone.size() * paragraph.size() + expected.span.begin);
    ASSERT_EQ(actual[i].value, expected.value);
    ASSERT_TRUE(i < alone.size() || GetTimexDetails(expected).tid == 0 ||
                GetTimexDetails(actual[i]).tid > GetTimexDetails(actual[i - alone.size()]).tid);
  }
  EXPECT_EQ(tagger.Tag(MakeNewsDocument(paragraph)).annotations, alone);
}

TEST(HugeDocument, GivesWhatItsPartsDo) {
  ExpectSameInEveryCopy(GetTestInstallation().LoadLanguage("en"),
                        "The café shut on 3 May 2020 at 10:30, and again two weeks ago. ");
  ExpectSameInEveryCopy(CompileTestPack(R"rules(IMPORT "stdlib/heideltime"
RULENAME="year", TYPE="DATE", EXTRACTION="\d{4}", NORM_VALUE="timex(text)"
)rules"),
                        "The café ran from 1999 to 2001 or so. ");
}

TEST(Progress, RisesToTheSizeOfTheInputs) {
  const std::string lines = Lines(5000);
  const TestDirectory test_directory({{"in/a.jsonl", lines}, {"in/b.txt", "1999"}});
  std::vector<Progress> seen;
  RunTagJob(
      GetTestInstallation(),
      {.paths = {test_directory.path() / "in"}, .out = test_directory.path() / "out"},
      [](const std::string& message) { FAIL() << message; },
      [&](const Progress& progress) { seen.push_back(progress); });
  ASSERT_GT(seen.size(), 3);
  EXPECT_LT(seen[0].bytes, seen[1].bytes);
  EXPECT_EQ(seen[0].total_bytes, lines.size() + 4);
  EXPECT_EQ(seen.back().bytes, lines.size() + 4);
  EXPECT_EQ(seen.back().documents, 5001);
}

TEST(Progress, TellsTheRateAndTheTimeLeft) {
  EXPECT_EQ(DescribeProgress({12, 50'000'000, 200'000'000}, 25),
            "25%, 12 documents, 50 MB at 2.0 MB/s, 1:15 left");
  EXPECT_EQ(DescribeProgress({1, 50'000'000}, 25), "1 document, 50 MB at 2.0 MB/s");
}

}  // namespace
}  // namespace timesmith
