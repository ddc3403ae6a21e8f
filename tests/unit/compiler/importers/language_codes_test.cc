// Which pack a language code selects, and the order of day and month in each region.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "compiler/importers/cldr/locales.h"
#include "tests/support.h"
#include "tools/project/tagger_pool.h"

namespace timesmith {
namespace {

std::string GetOnlyValue(const TaggingResult& result) {
  return result.annotations.size() == 1 ? result.annotations[0].value : "not one annotation";
}

TEST(LanguageCodes, AreCanonicalized) {
  const std::map<std::string, std::optional<std::string>> expected_packs = {
      {"eng", "en"},           {"ENG-gb", "en-GB"},
      {"en-UK", "en-GB"},      {"en_US.UTF-8", "en"},
      {"en-Latn-GB", "en-GB"}, {"ger", "de"},
      {"deu", "de"},           {"de_AT.iso885915@euro", "de"},
      {"fre", "fr"},           {"dut", "nl"},
      {"cmn", "zh"},           {"zh-Hant-TW", "zh"},
      {"arb", "ar"},           {"baq", "eu"},
      {"eu-ES", "eu"},         {"pol", "pl"},
      {"ces", "cldr:cs"},      {"cldr:ger", "cldr:de"},
      {"en_au", "en-AU"},      {"und", std::nullopt},
      {"", std::nullopt},      {"en.rules", std::nullopt}};
  for (const auto& [code, expected] : expected_packs)
    EXPECT_EQ(GetTestInstallation().FindLanguage(code), expected) << code;
}

TEST(LanguageCodes, CldrGivesTheOrderOfEachRegion) {
  for (const char* code : {"en-AU", "en-IN", "en-IE", "en-NZ", "en-ZA", "en-SG", "en-001", "en-FR",
                           "es", "es-MX", "fr-CA", "zh-SG", "zh-HK", "sv"})
    EXPECT_FALSE(IsMonthBeforeDay(code)) << code;
  for (const char* code : {"en", "en-US", "en-PH", "en-CA", "es-PA", "es-PR", "zh", "ja", "fil"})
    EXPECT_TRUE(IsMonthBeforeDay(code)) << code;
}

TEST(LanguageCodes, ADocumentIsReadInTheOrderOfItsRegion) {
  TaggerPool pool(GetTestInstallation(), {});
  TaggerPool::Worker worker(pool);
  const std::map<std::string, std::string> expected_values = {
      {"en-US", "2019-07-08"}, {"en-NZ", "2019-08-07"}, {"eng-ZA", "2019-08-07"},
      {"es", "2019-08-07"},    {"es-PA", "2019-07-08"}, {"und", "2019-07-08"}};
  for (const auto& [code, expected] : expected_values) {
    Document document{.text = "07/08/2019", .language = code};
    EXPECT_EQ(GetOnlyValue(worker.Tag(document)), expected) << code;
  }
  EXPECT_THAT(pool.ListWarnings(), testing::IsEmpty());
  for (const auto& [name, pack] : pool.ListPacks())
    EXPECT_TRUE(GetTestInstallation().LoadPack(name).bytes() == pack.bytes()) << name;
}

TEST(LanguageCodes, ExtendsSelectsTheWrittenPackInTheOrderOfTheRegion) {
  const TestDirectory test_directory(Files{{"main.rules", R"(EXTENDS "eng-IE")"}});
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadPack(test_directory.path())));
  EXPECT_EQ(GetOnlyValue(tagger.Tag(MakeNewsDocument("07/08/2019"))), "2019-08-07");
  // A generated pack has no holidays.
  EXPECT_EQ(GetOnlyValue(tagger.Tag(MakeNewsDocument("Christmas Eve 2019"))), "2019-12-24");
}

TEST(LanguageCodes, ADocumentInALanguageWithoutAModelCausesNoWarningAboutTags) {
  TaggerPool pool(GetTestInstallation(), {});
  Document document{.text = "3. května 2019", .language = "cs"};
  EXPECT_EQ(GetOnlyValue(TaggerPool::Worker(pool).Tag(document)), "2019-05-03");
  EXPECT_THAT(pool.ListWarnings(), testing::IsEmpty());
}

}  // namespace
}  // namespace timesmith
