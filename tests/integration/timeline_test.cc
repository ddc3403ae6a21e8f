// The page itself is tested in a browser, by web/tests.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support.h"

namespace timesmith {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Timeline : public testing::Test {
 protected:
  ProcessResult Run(std::string_view options, std::string_view input = "a.jsonl") const {
    return test_directory_.Run(fmt::format("timesmith timeline {} {}", input, options));
  }

  std::string Values(std::string_view options, std::string_view input = "a.jsonl") const {
    std::vector<std::string> values;
    for (const json& row : json::parse(Run(fmt::format("--format json {}", options), input).out))
      values.push_back(row["value"]);
    return fmt::format("{}", fmt::join(values, " "));
  }

  TestDirectory test_directory_{Files{{"a.jsonl", R"(
    {"id": "mill", "text": "It stood idle. \"The mill ran from 1965 to 1974.\" Its roof fell\n in March 1980! It took two years."}
    {"id": "bro", "lang": "sv", "text": "Bron öppnade den 3 maj 1969."}
    {"id": "note", "dct": "1969-07-21", "text": "The miller left yesterday. He came in the 1950s. So they say."})"},
                                      {"japanese.jsonl", R"(
    {"lang": "ja", "text": "1957年に京都へ行った。"}
    {"lang": "ja", "text": "1958年に東京都へ行った。"})"}}};
};

TEST_F(Timeline, OrdersTheDatedSentencesOfAllLanguages) {
  const ProcessResult process_result = Run("");
  EXPECT_THAT(process_result.out,
              testing::MatchesRegex("195X +note  He came in \\[the 1950s\\].\n"
                                    "1965/1974 +mill  \"The mill ran from \\[1965 to 1974\\].\"\n"
                                    "1969-05-03 +bro  Bron öppnade .*3 maj 1969\\].\n"
                                    "1969-07-20 +note  The miller left \\[yesterday\\].\n"
                                    "1980-03 +mill  Its roof fell in \\[March 1980\\]!\n"));
  EXPECT_EQ(process_result.status, 0);
}

TEST_F(Timeline, FiltersByPeriodAndWords) {
  EXPECT_EQ(Values("--during 1965/1974"), "1965/1974 1969-05-03 1969-07-20");
  EXPECT_EQ(Values("--during 1969-06/"), "1969-07-20 1980-03");
  EXPECT_EQ(Values("--during ../1969-06"), "195 1969-05-03");
  EXPECT_EQ(Values("--during 1970 --overlapping"), "1965/1974");
  EXPECT_EQ(Values("--during 1970"), "");
  EXPECT_EQ(Values("--words MILL"), "1965/1974");
  EXPECT_EQ(Values("--words 'ÖPPNADE den,bron'"), "1969-05-03");
  EXPECT_THAT(Run("--during 1974/1965").err, HasSubstr("ends before it begins"));
  EXPECT_EQ(Run("--during spring").status, 2);
}

TEST_F(Timeline, MatchesWholeWordsInScriptsWithoutSpaces) {
  EXPECT_EQ(Values("--words 京都", "japanese.jsonl"), "1957");
  EXPECT_EQ(Values("--words 東京", "japanese.jsonl"), "1958");
}

TEST_F(Timeline, BucketsByGranularity) {
  EXPECT_EQ(Run("--by year --counts --format csv").out,
            "bucket,count\n195,1\n1965,1\n1969,2\n1980,1\n");
  EXPECT_THAT(Run("--by decade").out, HasSubstr("== 196X (3 dates)\n1965/1974"));
  EXPECT_EQ(Run("--by month --during 1969-07 --format csv").out,
            "value,mod,earliest,latest,granularity,bucket,id,begin,end,text,sentence\n"
            "1969-07-20,,1969-07-20T00:00:00,1969-07-20T23:59:59,day,1969-07,note,16,25,yesterday,"
            "The miller left yesterday.\n");
}

TEST_F(Timeline, DoesNotDependOnThreadsAndSparesItsInput) {
  std::string lines;
  for (int i = 0; i < 6000; ++i)
    lines += fmt::format("{{\"text\": \"It was built in {}.\"}}\n", 1900 + i * 7 % 50);
  test_directory_.Write("a.jsonl", lines);
  const std::string rows = Run("--threads 1").out;
  EXPECT_EQ(std::ranges::count(rows, '\n'), 6000);
  EXPECT_TRUE(Run("--threads 4").out == rows);
  EXPECT_EQ(Run("--out ./a.jsonl").status, 2);
  EXPECT_TRUE(test_directory_.Read("a.jsonl") == lines);
}

}  // namespace
}  // namespace timesmith
