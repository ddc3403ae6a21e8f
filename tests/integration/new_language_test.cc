// `new`, `suggest`, and the library that a new language starts on.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "runtime/base/files.h"
#include "tests/support.h"
#include "tools/authoring/hook_advice.h"

namespace timesmith {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST(Library, ItsRulesPassTheirExamples) {
  const ProcessResult process_result =
      TestDirectory().Run("timesmith test --inherited '" +
                          (GetSourceDirectory() / "tests/packs/library").native() + "'");
  EXPECT_EQ(process_result.status, 0) << process_result.out << process_result.err;
}

TEST(New, WritesAPackThatPassesItsExamplesAndTagsAsTheGeneratedOneDoes) {
  const TestDirectory test_directory(
      Files{{"a.txt", "Am 3. Mai 2019 um 9 Uhr, und nicht vor zwei Tagen"}});
  ASSERT_EQ(test_directory.Run("timesmith new --lang de mine").status, 0);
  EXPECT_EQ(test_directory.Run("timesmith test mine").status, 0);
  EXPECT_EQ(test_directory.Run("timesmith fmt --check mine").status, 0);
  const std::string tagged =
      test_directory.Run("timesmith tag a.txt --dct 2022-05-18 --domain news --pack mine").out;
  EXPECT_THAT(tagged, HasSubstr("2019-05-03T09:00"));
  EXPECT_EQ(
      tagged,
      test_directory.Run("timesmith tag a.txt --dct 2022-05-18 --domain news --pack cldr:de").out);
  EXPECT_THAT(test_directory.Read("mine/pack.rules"), HasSubstr("CLDR"));
  EXPECT_THAT(test_directory.Read("mine/dates.rules"), HasSubstr("EXAMPLE=\"[17. März 2019]\""));
  EXPECT_THAT(test_directory.Read("mine/TODO.md"), HasSubstr("`Season`"));
  EXPECT_THAT(test_directory.Read("mine/TODO.md"), Not(HasSubstr("`MonthName`")));
}

// The first capture of each match of `pattern` in `text`.
std::vector<std::string> ListCaptures(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  std::vector<std::string> captures;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    captures.push_back((*match)[1]);
  return captures;
}

TEST(New, RanksItsToDoListByGain) {
  const TestDirectory test_directory;
  ASSERT_EQ(test_directory.Run("timesmith new --lang cs mine").status, 0);
  const std::string to_do = test_directory.Read("mine/TODO.md");
  std::vector<double> gains;
  for (const std::string& gain : ListCaptures(to_do, R"(\| ([\d.]+)% \|)"))
    gains.push_back(std::stod(gain));
  ASSERT_GT(gains.size(), 100);
  EXPECT_TRUE(std::ranges::is_sorted(gains, std::greater()));
  EXPECT_GT(gains.front(), 1);
  EXPECT_LT(to_do.find("`BeforeRecurring`"), to_do.find("`HolyWeek`"));
}

// Collects the empty patterns in `module` and in the modules that it imports.
void CollectPatterns(const std::string& module, std::set<std::string>& modules,
                     std::set<std::string>& patterns) {
  if (!modules.insert(module).second) return;
  const std::string text = ReadFile(GetSourceDirectory() / (module + ".rules"));
  patterns.insert_range(ListCaptures(text, R"(\nPATTERN (\w+)( -> \w+)?(?=\n(?! )))"));
  for (const std::string& imported : ListCaptures(text, R"-(\nIMPORT "(.*)")-"))
    CollectPatterns(imported, modules, patterns);
}

std::set<std::string> ListLibraryHooks() {
  std::set<std::string> modules;
  std::set<std::string> hooks;
  CollectPatterns("stdlib/language", modules, hooks);
  return hooks;
}

TEST(New, OffersEveryHookOfTheLibrary) {
  const TestDirectory test_directory;
  ASSERT_EQ(test_directory.Run("timesmith new --lang tlh mine").status, 0);
  const std::vector<std::string> offered =
      ListCaptures(test_directory.Run("cat mine/*.rules").out, R"(PATTERN (\w+))");
  std::set<std::string> hooks = ListLibraryHooks();
  ASSERT_GT(hooks.size(), 200);
  // stdlib/language fills it.
  hooks.erase("NumericParticle");
  for (const std::string& hook : hooks) EXPECT_TRUE(std::ranges::contains(offered, hook)) << hook;
}

TEST(New, WritesASkeletonForALanguageThatIsNotInIcu) {
  const TestDirectory test_directory(Files{{"a.txt", "wa'Hu' yesterday 2019-03-17"}});
  const ProcessResult process_result = test_directory.Run("timesmith new --lang tlh mine");
  ASSERT_EQ(process_result.status, 0);
  EXPECT_THAT(process_result.err, HasSubstr("ICU has no data"));
  EXPECT_EQ(test_directory.Run("timesmith test mine").status, 0);
  test_directory.Write("mine/words.rules", "PATTERN NamedTime\n  \"wa'Hu'\" = last(day)\n");
  EXPECT_THAT(
      test_directory.Run("timesmith tag a.txt --dct 2022-05-18 --domain news --pack mine").out,
      testing::ContainsRegex("2022-05-17.>wa.*Hu.*</TIMEX3> yesterday <TIMEX3"));
}

TEST(New, RejectsABadCodeAndADirectoryInUse) {
  const TestDirectory test_directory(Files{{"mine/pack.rules", "// mine"}});
  EXPECT_EQ(test_directory.Run("timesmith new --lang de mine").status, 2);
  EXPECT_EQ(test_directory.Read("mine/pack.rules"), "// mine");
  EXPECT_EQ(test_directory.Run("timesmith new --lang 'not a code' other").status, 2);
  EXPECT_FALSE(std::filesystem::exists(test_directory.path() / "other"));
}

// As "text count", in order.
std::vector<std::string> Suggested(const TestDirectory& test_directory, const std::string& file,
                                   const std::string& list) {
  const nlohmann::json all = nlohmann::json::parse(
      test_directory.Run("timesmith suggest --pack cldr:sk --json " + file).out);
  std::vector<std::string> actual;
  for (const nlohmann::json& suggestion : all[list])
    actual.push_back(suggestion["text"].get<std::string>() + ' ' + suggestion["count"].dump());
  return actual;
}

TEST(Suggest, RanksWhatThePackMissesInPlainText) {
  const TestDirectory test_directory(
      Files{{"a.txt",
             "Bolo to koncom 2020 a koncom 2021.\n"
             "Oni majú psa, majú mačku, majú rybky a majú dosť.\n"
             "V júli 5 osôb, a v júli 7 osôb, teda nedeľa 12 osôb.\n"}});
  EXPECT_THAT(Suggested(test_directory, "a.txt", "neighbours"), Contains("koncom DATE 2"));
  EXPECT_THAT(Suggested(test_directory, "a.txt", "forms"), Contains("júli 2"));
  EXPECT_THAT(Suggested(test_directory, "a.txt", "shapes"), Contains("DATE 99 1"));
}

TEST(Suggest, RanksAFormBesideNumbersAboveACommonerWord) {
  const TestDirectory test_directory(Files{{"a.txt", "Júli 5, júli 7. Marcel, Marcel a Marcel."}});
  EXPECT_THAT(Suggested(test_directory, "a.txt", "forms"),
              testing::ElementsAre("júli 2", "marcel 3"));
}

TEST(Suggest, ListsTheShapeOfAFragment) {
  const TestDirectory test_directory(Files{{"a.txt", "Bola nedeľa 45."}});
  EXPECT_THAT(Suggested(test_directory, "a.txt", "fragments"),
              testing::ElementsAre("%WeekdayName 99 1"));
}

TEST(Suggest, CountsOnlyWhatGoldMarks) {
  const TestDirectory test_directory(
      Files{{"a.tml", R"(<TimeML><TEXT>Most 2020. Stalo sa to <TIMEX3 type="DATE" value="2020">)"
                      R"(koncom 2020</TIMEX3> a <TIMEX3 type="DATE" value="PAST_REF">kedysi)"
                      R"(</TIMEX3>.</TEXT></TimeML>)"}});
  EXPECT_THAT(Suggested(test_directory, "a.tml", "neighbours"), Contains("koncom DATE 1"));
  EXPECT_THAT(Suggested(test_directory, "a.tml", "neighbours"), Not(Contains("most DATE 1")));
  EXPECT_THAT(Suggested(test_directory, "a.tml", "shapes"), Contains("kedysi 1"));
}

TEST(Suggest, NamesTheHookToFill) {
  const TestDirectory test_directory(Files{{"a.txt", "Koncom 2020 a júli 5."}});
  const std::string command = "timesmith suggest a.txt --pack cldr:sk";
  EXPECT_THAT(test_directory.Run(command).out, HasSubstr("hook: BeforePeriod or Season"));
  const nlohmann::json all = nlohmann::json::parse(test_directory.Run(command + " --json").out);
  EXPECT_EQ(all["forms"][0]["hooks"], nlohmann::json::array({"MonthName"}));
}

TEST(Suggest, ChoosesHooksByTheShape) {
  for (const auto& [shape, hook] :
       std::map<std::string, std::string>{{"DURATION dozadu", "FromNowAfter"},
                                          {"DATE okolo TIME", "DayToTime"},
                                          {"%WeekdayName 99", "WeekdayToDay"},
                                          {"each UNIT", "BeforeRecurring"},
                                          {"DATE 9/99", "NumericDate"},
                                          {"99-ročný", "UnitName"},
                                          {"kedysi", "NamedTime"}}) {
    EXPECT_THAT(SuggestHooks(shape), Contains(hook)) << shape;
  }
  EXPECT_THAT(SuggestHooks("MONEY: N euros"), testing::IsEmpty());
  std::set<std::string> hooks = ListLibraryHooks();
  // These have a definition, which a pack extends.
  hooks.insert({"Holiday", "YearlessDigits"});
  for (const std::string& hook : ListSuggestedHooks()) EXPECT_TRUE(hooks.contains(hook)) << hook;
}

}  // namespace
}  // namespace timesmith
