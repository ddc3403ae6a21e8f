// Packs that ask for too much, or reach too far.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/caps.h"
#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

// `form` for each number from 1, which is {0} in it; {1} is the number before.
std::string ForEachNumber(int count, const std::string& form) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(form), i, i - 1);
  return text;
}

std::string RuleWith(std::string_view extraction, std::string_view value = "year(1)") {
  return fmt::format(R"(RULENAME="r", EXTRACTION="{}", NORM_VALUE="{}")", extraction, value);
}

ProcessResult TagUnderCaps(const Files& files) {
  return TestDirectory(files).Run(UnderCaps("echo a | timesmith tag --pack . --threads 1"));
}

void ExpectRejection(const std::string& rules, const std::string& message) {
  const ProcessResult process_result = TagUnderCaps({{"main.rules", rules}});
  EXPECT_EQ(process_result.status, 2) << message;
  EXPECT_THAT(process_result.err.substr(0, 300), HasSubstr(message));
}

TEST(PackLimits, Nesting) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '(') + "1" + std::string(depth, ')');
  };
  ExpectRejection(RuleWith(nested(20000)), "groups nest more than 64 deep");
  ExpectRejection(RuleWith("a", nested(20000)), "more than 500 tokens");
  // From the top of the chain, and from its foot.
  const std::string foot = "PATTERN P000 \"a\"\n";
  const std::string link = "PATTERN P{0:03} \"%P{1:03}\"\n";
  ExpectRejection(foot + ForEachNumber(32, link) + RuleWith("%P032"), "nest more than 32 deep");
  ExpectRejection(foot + ForEachNumber(32, link), "nest more than 32 deep");
  EXPECT_THAT(
      TagUnderCaps({{"main.rules", foot + ForEachNumber(31, link) + RuleWith("%P031")}}).out,
      HasSubstr("0001"));
}

TEST(PackLimits, Expansion) {
  ExpectRejection("PATTERN P0 \"a\"\n" + ForEachNumber(30, "PATTERN P{0} \"%P{1}%P{1}\"\n"),
                  "more than 500000 parts");
  ExpectRejection(ForEachNumber(500, "PATTERN P{} \"((a{{100}}){{100}}){{40}}\"\n"),
                  "the pack passes 5000000 parts");
  std::string stems = "PATTERN P0 \"%1\"\n";
  for (int i = 1; i <= 3; ++i)
    stems += fmt::format("PATTERN P{} \"{}\"\n", i,
                         ForEachNumber(70, fmt::format("%{{{{P{}:%1}}}}", i - 1)));
  ExpectRejection(stems + RuleWith(ForEachNumber(1000, "%{{P3:a}}")),
                  "the pack passes 5000000 parts");
}

TEST(PackLimits, Values) {
  ExpectRejection(
      "PATTERN P0 \"a\" = 1\n" + ForEachNumber(30, "PATTERN P{0} \"%P{1}\" = P{1} + P{1} + P{1}\n"),
      "with the values of its patterns written out");
  ExpectRejection(RuleWith("a", std::string(400, '9') + " * day"),
                  "this number has too many digits");
}

TEST(PackLimits, ATextCannotGrowWithEachPass) {
  std::string rules = R"(TYPE A RULENAME="r", EXTRACTION="a", TYPE="A", NORM_VALUE="text")";
  for (int pass = 2; pass <= 20; ++pass) {
    rules +=
        fmt::format(R"( RULENAME="r{0}", EXTRACTION="@A", PASS="{0}", TYPE="A", NORM_VALUE="A{1}")",
                    pass, ForEachNumber(15, " + A"));
  }
  EXPECT_THAT(TagUnderCaps({{"main.rules", rules}}).out,
              HasSubstr('"' + std::string(65536, 'a') + '"'));
}

TEST(PackLimits, AHugeAutomatonIsCutOffAndStillMatches) {
  EXPECT_THAT(TagUnderCaps({{"main.rules", RuleWith("[ab]*a[ab]{40}|a")}}).out, HasSubstr("0001"));
}

TEST(PackLimits, ManyCapturesAndManyErrorsAreQuick) {
  const std::string captures = ForEachNumber(10000, R"((?<n{0}>a)\k<n{0}>)");
  EXPECT_THAT(TagUnderCaps({{"main.rules", RuleWith(captures + "|a")}}).out, HasSubstr("0001"));
  ExpectRejection(ForEachNumber(15000, "PATTERN P{0} \"%Q{0}\"\n"), "there is no pattern `Q1`");
}

TEST(PackLimits, ImportsAndAncestors) {
  ExpectRejection("EXTENDS \".\"", "more than 16 ancestors");
  Files chain = {{"main.rules", "IMPORT \"more/0\""}};
  for (int i = 0; i < 1000; ++i)
    chain[fmt::format("more/{}.rules", i)] = fmt::format("IMPORT \"more/{}\"", i + 1);
  EXPECT_THAT(TagUnderCaps(chain).err, HasSubstr("more than 1000 rule files"));
}

class PackReach : public testing::Test {
 protected:
  ProcessResult Tag(const std::string& rules) const {
    test_directory_.Write("pack/main.rules", rules + " PATTERN Unused");
    return test_directory_.Run("echo a | timesmith tag --pack pack");
  }

  const TestDirectory test_directory_{
      Files{{"private/secret.txt", "a\n"},
            {"pack/words/own.txt", "a\n"},
            {"base/list.txt", "a\n"},
            {"base/main.rules", R"(WORDS W FROM "list.txt" )" + RuleWith("%W")}}};
};

TEST_F(PackReach, NamesCannotLeadOut) {
  for (const std::string& directory : {std::string("../base"), std::string("words/../../base"),
                                       (test_directory_.path() / "base").native()}) {
    EXPECT_THAT(Tag(fmt::format(R"(WORDS W FROM "{}/list.txt")", directory)).err,
                HasSubstr("no word list"));
    EXPECT_THAT(Tag(fmt::format(R"(IMPORT "{}/main")", directory)).err, HasSubstr("no module"));
    EXPECT_THAT(Tag(fmt::format("SETTING model = {}/list.txt\n", directory)).err,
                HasSubstr("no model"));
  }
  EXPECT_THAT(Tag(R"(IMPORT "stdlib/../languages/en/pack")").err, HasSubstr("no module"));
}

TEST_F(PackReach, LinksCannotLeadOut) {
  test_directory_.Run("ln -s ../private pack/directory; ln -s ../private/secret.txt pack/file");
  for (const char* rules : {R"(WORDS W FROM "file")", R"(WORDS W FROM "directory/secret.txt")",
                            "SETTING model = file\n"})
    EXPECT_THAT(Tag(rules).err, HasSubstr("to a path outside its pack")) << rules;
  test_directory_.Run("ln -sf ../private/secret.txt base/list.txt");
  EXPECT_THAT(Tag(R"(EXTENDS "../base")").err, HasSubstr("list.txt to a path outside its pack"));
  test_directory_.Run("ln -s ../private/secret.txt pack/more.rules");
  EXPECT_THAT(Tag("").err, HasSubstr("more.rules to a path outside its pack"));
}

TEST_F(PackReach, LinksWithinAPackAndToAParentWork) {
  test_directory_.Run("ln -s words/own.txt pack/list; ln -s ../base pack/parent");
  EXPECT_THAT(Tag(R"(WORDS W FROM "list" )" + RuleWith("%W")).out, HasSubstr("0001"));
  EXPECT_THAT(Tag(R"(EXTENDS "./parent")").out, HasSubstr("0001"));
}

TEST_F(PackReach, LinksCannotLeadOutOfAHeidelTimeDirectory) {
  const ProcessResult process_result = test_directory_.Run(
      "mkdir -p old/rules old/repattern old/normalization && "
      "ln -s ../../private/secret.txt old/rules/resources_rules_daterules.txt && "
      "timesmith check old");
  EXPECT_THAT(process_result.err, HasSubstr("daterules.txt to a path outside its pack"));
}

}  // namespace
}  // namespace timesmith
