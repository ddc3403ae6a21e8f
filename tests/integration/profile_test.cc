#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support.h"
#include "tools/authoring/profile/profile_report.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::Not;

Profile ProfileRules(const std::string& rules, std::span<const Document> documents,
                     EngineKind engine = EngineKind::kVm) {
  const TestDirectory test_directory({{"pack/main.rules", rules}});
  Profile profile = ProfileSources(
      *GetTestInstallation().OpenSources(test_directory.path() / "pack"), documents, engine);
  SortCosts(profile, CostOrder::kSteps);
  return profile;
}

Cost FindCostliestRule(const std::string& extraction) {
  static const std::vector<Document> kNews = ReadCorpus(GetSourceDirectory() / "samples/en/news");
  return ProfileRules("EXTENDS \"en\"\nRULENAME=\"planted\", EXTRACTION=\"" + extraction +
                          "\", NORM_VALUE=\"year(2000)\"\n",
                      std::span(kNews).first(2))
      .rules[0];
}

TEST(Profile, RanksARuleThatStartsAnywhereFirst) {
  const Cost worst = FindCostliestRule(R"(\w+ \w+ epoch)");
  EXPECT_EQ(worst.name, "planted");
  EXPECT_THAT(worst.location, testing::EndsWith("main.rules:2"));
  EXPECT_EQ(worst.cause, R"(starts with `\w+`, so it is tried at every word)");
  EXPECT_THAT(worst.advice, HasSubstr("rarest word"));
}

TEST(Profile, RanksARuleThatBacktracksFirst) {
  const Cost worst = FindCostliestRule(R"(the (\w+ ?)+(?=#))");
  EXPECT_EQ(worst.name, "planted");
  EXPECT_THAT(worst.cause, HasSubstr("nests one repetition in another"));
  EXPECT_THAT(worst.worst_input, testing::ContainsRegex("^[Tt]he "));
}

constexpr std::string_view kTides = R"rules(
PATTERN Count
  "one" = 1
  "two" = 2
RULENAME="tides", EXTRACTION="%Count tides(?! of)", NORM_VALUE="year(2000 + Count)"
RULENAME="moons", EXTRACTION="%Count moons", NORM_VALUE="year(1000 + Count)"
RULENAME="many_moons", EXTRACTION="two moons and more", NORM_VALUE="year(1500)"
)rules";

std::vector<Document> MakeLogDocuments() {
  return {MakeNewsDocument("one tides, two tides of salt, two tides"),
          MakeNewsDocument("one moons")};
}

const Cost& FindCost(const std::vector<Cost>& costs, std::string_view name) {
  return costs.at(std::ranges::find(costs, name, &Cost::name) - costs.begin());
}

TEST(Profile, CountsCandidatesMatchesAndSharedPatterns) {
  const Profile profile = ProfileRules(std::string(kTides), MakeLogDocuments());
  const Cost& tides = FindCost(profile.rules, "tides");
  EXPECT_EQ(std::tuple(tides.candidates, tides.matches, tides.annotations), std::tuple(3, 2, 2));
  const Cost& count = FindCost(profile.patterns, "Count");
  EXPECT_EQ(std::tuple(count.candidates, count.matches), std::tuple(4, 4));
  // The start, "o", "on", "t", "tw" and one end that both words share.
  EXPECT_EQ(count.states, 6);
  EXPECT_GT(tides.steps + FindCost(profile.rules, "moons").steps, count.steps);
  EXPECT_EQ(FindCost(profile.rules, "many_moons").candidates, 0);
}

TEST(Profile, CountsTheSameWithEitherEngine) {
  const Profile vm = ProfileRules(std::string(kTides), MakeLogDocuments());
  const Profile jit = ProfileRules(std::string(kTides), MakeLogDocuments(), EngineKind::kJit);
  EXPECT_EQ(jit.engine, "jit");
  EXPECT_EQ(jit.annotations_key, vm.annotations_key);
  EXPECT_EQ(jit.rules[0].matches, vm.rules[0].matches);
  EXPECT_THROW(CompareProfiles(vm, jit, 1), Error);
}

TEST(Profile, KeepsMarkupInTheTextOutOfItsPage) {
  Profile profile =
      ProfileRules(std::string(kTides), std::vector{MakeNewsDocument("one tides <img src=x>")});
  profile.rules[0].cause = "a cause";
  const std::string html = FormatProfileHtml(profile);
  EXPECT_THAT(html, HasSubstr("one tides &lt;img"));
  EXPECT_THAT(html, Not(HasSubstr("<img")));
}

TEST(ProfileCommand, ComparesRunsAndEnforcesABudget) {
  const TestDirectory test_directory({{"pack/main.rules", std::string(kTides)},
                                      {"log.txt", "one tides passed, and then two moons"}});
  const std::string profile = "timesmith profile log.txt --pack pack --engine vm";
  ASSERT_EQ(test_directory.Run(profile + " --json --budget 5000 >before.json").status, 0);

  const std::string slow =
      R"rules(RULENAME="slow", EXTRACTION="(\w+ )+eons", NORM_VALUE="year(1)")rules";
  test_directory.Write("pack/slow.rules", slow);
  ProcessResult process_result = test_directory.Run(profile + " --compare before.json");
  EXPECT_EQ(process_result.status, 0);
  EXPECT_THAT(process_result.out, testing::ContainsRegex("slow +0 +[1-9]"));
  EXPECT_THAT(process_result.out, HasSubstr("The annotations are the same (2)."));

  process_result = test_directory.Run(profile + " --budget 2000");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.err, HasSubstr("slow.rules:1: slow takes"));

  test_directory.Write("pack/slow.rules",
                       R"rules(RULENAME="then", EXTRACTION="then", NORM_VALUE="year(1)")rules");
  process_result = test_directory.Run(profile + " --compare before.json");
  EXPECT_EQ(process_result.status, 1);
  EXPECT_THAT(process_result.out, HasSubstr("differ (2 before, 3 after)"));

  EXPECT_EQ(test_directory.Run(profile + " --compare log.txt").status, 2);
}

}  // namespace
}  // namespace timesmith
