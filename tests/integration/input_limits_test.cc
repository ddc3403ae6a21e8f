// The limits of docs/limits.md on documents and gold.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/caps.h"
#include "tests/support.h"
#include "tools/authoring/profile/profile.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string RunOf(std::string_view unit, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += unit;
  return text;
}

void ExpectInputRejected(const TestDirectory& test_directory, const std::string& arguments,
                         const std::string& message) {
  const ProcessResult process_result =
      test_directory.Run(UnderCaps("timesmith " + arguments + " --threads 1"));
  EXPECT_THAT(process_result.status, testing::AnyOf(1, 2)) << arguments;
  EXPECT_THAT(process_result.err, HasSubstr(message)) << arguments;
}

TEST(InputLimits, AHugeFileIsRejectedUnread) {
  const TestDirectory test_directory;
  ASSERT_EQ(test_directory.Run("truncate -s 2G a.txt a.tml a.html").status, 0);
  for (const char* arguments : {"tag a.txt", "eval a.tml", "pagedate a.html"})
    ExpectInputRejected(test_directory, arguments, "larger than the limit of 1 GiB");
}

TEST(InputLimits, AGzipBombIsRejectedEarly) {
  const TestDirectory test_directory(Files{{"a", RunOf("aaaaaaaa", 1 << 20)}});
  ASSERT_EQ(test_directory.Run("gzip a && for i in $(seq 500); do cat a.gz; done >bomb").status, 0);
  for (const std::string format : {"text", "jsonl", "csv"}) {
    test_directory.Run(R"(printf 'text\n' | gzip | cat - bomb >b.gz)");
    ExpectInputRejected(test_directory, "tag b.gz --input " + format,
                        "100 times its compressed size");
  }
}

TEST(InputLimits, DeepNestingIsRejected) {
  constexpr size_t kDepth = 200'000;
  const auto nested = [](std::string_view open, std::string_view close) {
    return RunOf(open, kDepth) + RunOf(close, kDepth);
  };
  const TestDirectory test_directory(
      {{"a.tml", "<TimeML>" + nested("<TIMEX3>a", "</TIMEX3>") + "</TimeML>"},
       {"a.sgm", nested("<TIMEX2>a", "</TIMEX2>")},
       {"a.html", nested("<table><td>", "</b>")},
       {"a.jsonl", R"({"text": "in 1999", "timexes": [], "x": )" + nested("[", "]") + "}"}});
  for (const char* arguments :
       {"tag a.tml", "tag a.html", "eval a.tml", "eval a.sgm", "eval a.jsonl"})
    ExpectInputRejected(test_directory, arguments, "nesting depth exceeds the limit of 2000");
  EXPECT_THAT(test_directory.Run(UnderCaps("timesmith tag a.jsonl --threads 1")).out,
              HasSubstr("\"1999\""));
}

TEST(InputLimits, EntitiesAreNeitherLoadedNorExpanded) {
  const TestDirectory test_directory(Files{{"outside.txt", "in 1234"}});
  const std::string markup = fmt::format(
      R"(<!DOCTYPE a [<!ENTITY x SYSTEM "{}"><!ENTITY y "in 1234">]><a>&x; &y; in 1999</a>)",
      (test_directory.path() / "outside.txt").native());
  for (const std::string name : {"a.xml", "a.html"}) {
    test_directory.Write(name, markup);
    const std::string out = test_directory.Run("timesmith tag " + name).out;
    EXPECT_THAT(out, HasSubstr("&amp;x; &amp;y; in <TIMEX3")) << name;
  }
}

TEST(InputLimits, StepsGrowInLineWithARepetitiveText) {
  for (const std::string language : {"en", "zh"}) {
    const auto steps = [&](size_t bytes) {
      std::vector<Document> documents;
      for (const std::string_view unit : {"1", "1 ", " ", "May ", "one ", "a\u0301", "三", "3月"})
        documents.push_back(MakeNewsDocument("1 " + RunOf(unit, bytes / unit.size())));
      uint64_t sum = 0;
      for (const Cost& rule :
           ProfileSources(*GetTestInstallation().OpenLanguageSources(language), documents).rules)
        sum += rule.steps;
      return sum;
    };
    EXPECT_LT(steps(12'000), 5 * steps(3000)) << language;
  }
}

}  // namespace
}  // namespace timesmith
