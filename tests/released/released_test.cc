// Files that version 0.1 wrote, opened by the command. README.md describes them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

// Each test works in its own copy of the files.
class ReleasedFiles : public testing::Test {
 protected:
  ReleasedFiles() {
    std::filesystem::copy(GetSourceDirectory() / "tests/released/0.1", directory_.path(),
                          std::filesystem::copy_options::recursive);
  }

  // Returns the standard output.
  std::string RunSuccessfully(const std::string& command) const {
    const ProcessResult result = directory_.Run(command);
    EXPECT_EQ(result.status, 0) << command << '\n' << result.out << result.err;
    return result.out;
  }

  void ExpectReleasedOutput(const std::string& options) const {
    EXPECT_EQ(RunSuccessfully("timesmith tag documents.jsonl --domain news " + options),
              directory_.Read("expected/tag.jsonl"))
        << options;
  }

  const TestDirectory directory_;
};

TEST_F(ReleasedFiles, APackWithItsModelGivesTheSameJsonOnEveryEngine) {
  for (const char* engine : {"reference", "vm", "jit"})
    ExpectReleasedOutput(fmt::format("--pack pack --engine {}", engine));
}

TEST_F(ReleasedFiles, DetectionOnlyAddsTheLanguageAndTheDomain) {
  EXPECT_EQ(RunSuccessfully(R"(timesmith tag documents.jsonl --pack pack | )"
                            R"(sed -E 's/, "lang": "[^"]*", "domain": "[a-z]*"//')"),
            directory_.Read("expected/tag.jsonl"));
}

TEST_F(ReleasedFiles, APackGivesTheSameTimeMlAndCsv) {
  const std::string command = "timesmith tag documents.jsonl --pack pack --domain news --format ";
  EXPECT_EQ(RunSuccessfully(command + "timeml"), directory_.Read("expected/tag.tml"));
  EXPECT_EQ(RunSuccessfully(command + "csv"), directory_.Read("expected/tag.csv"));
}

TEST_F(ReleasedFiles, APackPassesItsExamplesAndSurvivesFormatting) {
  EXPECT_THAT(RunSuccessfully("timesmith test pack 2>&1"), HasSubstr("25 examples, 0 failed"));
  RunSuccessfully("timesmith check pack && timesmith fmt pack base");
  ExpectReleasedOutput("--pack pack");
}

TEST_F(ReleasedFiles, ACompiledPackOpensAndCompilesAgainWithoutItsSources) {
  RunSuccessfully("rm -r pack base && gzip -d pack.tspack.gz");
  ExpectReleasedOutput("--pack pack.tspack");
  RunSuccessfully("timesmith compile pack.tspack --out new.tspack");
  ExpectReleasedOutput("--pack new.tspack");
}

TEST_F(ReleasedFiles, AMinimalCompiledPackOpens) {
  const Pack pack = GetTestInstallation().LoadPack(directory_.path() / "fortnight.tspack");
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("two fortnights ago")),
            "[two fortnights ago] DATE 2022-04-20");
}

TEST_F(ReleasedFiles, GoldHasTheSameScores) {
  for (const char* format : {"jsonl", "timeml"}) {
    const auto expected =
        nlohmann::json::parse(directory_.Read(fmt::format("expected/eval_{}.json", format)));
    const auto actual = nlohmann::json::parse(
        RunSuccessfully(fmt::format("timesmith eval gold/{} --pack pack --json", format)));
    ASSERT_EQ(expected.at("total").at("gold"), 17);
    // The report may have gained keys.
    for (const auto& change : nlohmann::json::diff(expected, actual))
      EXPECT_EQ(change.at("op"), "add") << format << ": " << change;
  }
}

TEST_F(ReleasedFiles, ABaselinePassesItsPackAndFailsARegression) {
  const auto make_command = [](const char* format) {
    return fmt::format("timesmith eval gold/{0} --pack pack --baseline {0}.baseline", format);
  };
  for (const char* format : {"jsonl", "timeml"})
    EXPECT_THAT(RunSuccessfully(make_command(format)), HasSubstr("0 fixed, 0 broke"));
  directory_.Write("pack/regression.rules", "DISABLE \"easter\"\n");
  for (const char* format : {"jsonl", "timeml"}) {
    const ProcessResult result = directory_.Run(make_command(format));
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_THAT(result.out, HasSubstr("0 fixed, 1 broke"));
  }
}

}  // namespace
}  // namespace timesmith
