// Detection of the language and the domain, through the command.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support.h"

namespace timesmith {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kGermanNews =
    "Die Brücke wurde gestern nach langem Umbau wieder geöffnet.";
constexpr std::string_view kBiography =
    "She was born on 3 May 1890. In June 1914 she enlisted, and on 5 August she sailed.";

// As "lang domain value value…"; a key that the output does not have is "-".
std::string TagRecordWithContext(nlohmann::json record, const std::string& options = "") {
  record.emplace("dct", "2022-05-18");
  const ProcessResult result =
      TestDirectory({{"a.jsonl", record.dump()}}).Run("timesmith tag a.jsonl " + options);
  EXPECT_EQ(result.status, 0) << result.err;
  const auto output = nlohmann::json::parse(result.out);
  std::string summary = output.value("lang", "-") + ' ' + output.value("domain", "-");
  for (const auto& timex : output.at("timexes")) summary += ' ' + timex.value("value", "");
  return summary;
}

std::string DetectContext(std::string_view text, const std::string& options = "") {
  return TagRecordWithContext({{"text", text}}, options);
}

TEST(LanguageDetection, ChoosesAWrittenOrAGeneratedPack) {
  EXPECT_EQ(DetectContext(kGermanNews), "de news 2022-05-17");
  EXPECT_EQ(DetectContext("Kirjasto avataan uudelleen huomenna pitkän remontin jälkeen."),
            "fi news 2022-05-19");
  EXPECT_EQ(DetectContext("הגשר נפתח אתמול לאחר שיפוץ ארוך."), "he news 2022-05-17");
  EXPECT_EQ(DetectContext("圖書館昨天重新開放，許多讀者前來參觀。"), "zh news 2022-05-17");
}

TEST(LanguageDetection, ComparesThePacksForAShortTextOrACloseLanguage) {
  EXPECT_EQ(DetectContext("Завтра"), "ru news 2022-05-19");
  EXPECT_EQ(DetectContext("明後日です"), "ja news 2022-05-20");
  EXPECT_EQ(DetectContext("Most je otvoren prošlog proljeća, rekli su u gradu."),
            "hr news 2021-SP");
}

TEST(LanguageDetection, StaysWithEnglishWhereItIsUnsure) {
  EXPECT_EQ(DetectContext(""), "en news");
  EXPECT_EQ(DetectContext("03/04/2021"), "en news 2021-03-04");
  EXPECT_EQ(DetectContext("Ok, Friday"), "en news 2022-05-13");
}

TEST(LanguageDetection, IgnoresNamesAndAddresses) {
  EXPECT_EQ(DetectContext("Meeting with Wojciech Brzeziński and Agnieszka Świątkowska tomorrow"),
            "en news 2022-05-19");
  EXPECT_EQ(DetectContext("Inês Gonçalves, São João da Madeira, 03/04/2021"), "en news 2021-03-04");
  EXPECT_EQ(DetectContext("Call Ольга Сергеевна Кузнецова on 03/04/2021"), "en news 2021-03-04");
  EXPECT_EQ(DetectContext("A reunião da câmara foi marcada para 03/04/2021."),
            "pt news 2021-04-03");
}

TEST(LanguageDetection, DoesNotDependOnTheSelectedLayers) {
  EXPECT_EQ(DetectContext("Hasta mañana", "--layers place"), "es news");
  EXPECT_EQ(DetectContext(kBiography, "--layers place"), "en narrative");
}

TEST(LanguageDetection, UsesTheMainLanguageOfALongText) {
  std::string text =
      "This page uses cookies. By continuing you agree to the terms of the service.\n\n";
  for (int i = 0; i < 20; ++i)
    text += fmt::format("Die Gemeinde hat den Plan Nummer {} für die neue Schule geprüft.\n", i);
  EXPECT_EQ(DetectContext(text + std::string(kGermanNews)), "de news 2022-05-17");
}

TEST(LanguageDetection, YieldsToTheDocumentAndToOptions) {
  EXPECT_EQ(TagRecordWithContext({{"text", kGermanNews}, {"lang", "en"}}), "en news");
  EXPECT_EQ(TagRecordWithContext({{"text", kGermanNews}, {"lang", "und"}}), "de news 2022-05-17");
  EXPECT_EQ(DetectContext(kGermanNews, "--lang en"), "en news");
  EXPECT_EQ(DetectContext(kGermanNews, "--pack en"), "en news");
  EXPECT_EQ(DetectContext(kGermanNews, "--lang auto --domain news"), "de news 2022-05-17");
  EXPECT_EQ(DetectContext(kGermanNews, "--lang de --domain news"), "- - 2022-05-17");
}

TEST(DomainDetection, FindsANarrativeByItsDates) {
  EXPECT_EQ(DetectContext(kBiography), "en narrative 1890-05-03 1914-06 1914-08-05");
  EXPECT_EQ(DetectContext(kBiography, "--domain news"), "en news 1890-05-03 1914-06 2021-08-05");
  EXPECT_EQ(TagRecordWithContext({{"text", kBiography}, {"domain", "news"}}),
            "en news 1890-05-03 1914-06 2021-08-05");
  std::string long_text(kBiography);
  while (long_text.size() < 40'000) long_text += " The voyage was long and the ship was small.";
  EXPECT_EQ(DetectContext(long_text), "en narrative 1890-05-03 1914-06 1914-08-05");
}

TEST(DomainDetection, StaysWithNewsForAnItemWithABackground) {
  EXPECT_EQ(
      DetectContext("Born in 1950, she married in 1975 and retired in 2010. She died on Monday."),
      "en news 1950 1975 2010 2022-05-16");
  EXPECT_EQ(DetectContext("Born in 1950, she retired in 2010. The funeral will be on 5 June."),
            "en news 1950 2010 2022-06-05");
  EXPECT_EQ(DetectContext("The mill shut on 3 March. It had opened in 1950 and grown in 1975."),
            "en news 2022-03-03 1950 1975");
  EXPECT_EQ(DetectContext(
                "Founded in 1958 and listed in 1974, the firm said on May 9 that it would close."),
            "en news 1958 1974 2022-05-09");
  EXPECT_EQ(DetectContext("Customer since 2012, with an upgrade in 2018. We visited on 8 January."),
            "en news 2012 2018 2022-01-08");
}

TEST(DomainDetection, FindsAMessageByItsForm) {
  for (const char* text :
       {"Lunch on Friday?", "@kim lunch on Friday", "Lunch on Friday :)", "Lunch on Friday 🍕"})
    EXPECT_EQ(DetectContext(text), "en colloquial 2022-05-20") << text;
  EXPECT_EQ(DetectContext("\"Why? Who knows,\" the mayor said on Friday."), "en news 2022-05-13");
}

TEST(DetectedContext, IsInEveryFormatAndInTheOtherCommands) {
  const TestDirectory directory({{"a.txt", std::string(kGermanNews)}});
  const auto run = [&](const std::string& arguments) {
    return directory.Run("timesmith " + arguments + " --dct 2022-05-18 2>&1").out;
  };
  EXPECT_THAT(run("tag a.txt"),
              HasSubstr("<TimeML xml:lang=\"de\">\n<?timesmith lang=\"de\" domain=\"news\"?>"));
  EXPECT_THAT(run("tag a.txt --format csv"), testing::ContainsRegex(",lang,domain\n.*,de,news\n"));
  EXPECT_THAT(run("tag a.txt --format highlight"), HasSubstr("(de, news)"));
  EXPECT_THAT(run("tag a.txt --format csv --lang de --domain news"), Not(HasSubstr("domain")));
  EXPECT_THAT(run("timeline a.txt"), HasSubstr("2022-05-17"));
  EXPECT_THAT(run("explain - < a.txt"), testing::AllOf(HasSubstr("'de'"), HasSubstr("2022-05-17")));
}

TEST(DetectedContext, GivesTheLanguageOfAFileNameOrADateline) {
  const TestDirectory directory({{"Bericht 3. März 2021.txt", std::string(kGermanNews)},
                                 {"de.txt", "Köln, 3. März 2021\n\n" + std::string(kGermanNews)},
                                 {"en.txt", "March 3, 2021\n\n" + std::string(kGermanNews)}});
  for (const std::string arguments :
       {"Bericht* --dct-from name", "de.txt --dct-from dateline", "en.txt --dct-from dateline"})
    EXPECT_THAT(directory.Run("timesmith tag " + arguments).out, HasSubstr("2021-03-02"))
        << arguments;
}

TEST(DetectedContext, ServesGoldThatNamesNeither) {
  const std::string gold = R"(<TimeML><DCT><TIMEX3 type="DATE" value="2022-05-18"/></DCT><TEXT>)"
                           R"(Die Brücke wurde <TIMEX3 type="DATE" value="2022-05-17">gestern)"
                           R"(</TIMEX3> nach langem Umbau wieder geöffnet.</TEXT></TimeML>)";
  const TestDirectory directory({{"gold/a.tml", gold}, {"fr/news/b/a.tml", gold}});
  const auto count_annotations = [&](const std::string& arguments) {
    const auto report =
        nlohmann::json::parse(directory.Run("timesmith eval --json " + arguments).out);
    return report.at("total").at("system").get<int>();
  };
  EXPECT_EQ(count_annotations("gold"), 1);
  EXPECT_EQ(count_annotations("gold --lang en"), 0);
  EXPECT_EQ(count_annotations("fr"), 0);
  EXPECT_EQ(count_annotations("fr --lang auto"), 1);
}

}  // namespace
}  // namespace timesmith
