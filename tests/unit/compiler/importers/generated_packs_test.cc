#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unicode/calendar.h>
#include <unicode/datefmt.h>

#include <nlohmann/json.hpp>
#include <random>

#include "compiler/importers/cldr/locales.h"
#include "compiler/importers/cldr/spelling.h"
#include "runtime/temporal/calendar/civil.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"
#include "tools/authoring/examples.h"
#include "tools/project/compiled_project.h"

namespace timesmith {
namespace {

using testing::HasSubstr;

std::string TagIn(const std::string& code, const std::string& text,
                  const std::string& domain = "news") {
  static std::map<std::string, Pack> packs;
  if (!packs.contains(code)) packs.emplace(code, GetTestInstallation().LoadPack("cldr:" + code));
  Document document = MakeNewsDocument(text);
  document.domain = domain;
  return Describe(document, Tagger(MakeVmEngine(packs.at(code))).Tag(document));
}

struct WholePhrase {
  std::string code;
  std::string text;
  // The type and the value of one annotation that covers the whole text.
  std::string expected;
};

void ExpectWholePhrases(const std::vector<WholePhrase>& phrases) {
  for (const auto& [code, text, expected] : phrases)
    EXPECT_EQ(TagIn(code, text, "colloquial"), fmt::format("[{}] {}", text, expected)) << code;
}

// The first of some seeded dates that the pack does not read back as ICU writes it, or "".
std::string FindMisreadDate(Tagger& tagger, const std::string& locale,
                            icu::DateFormat::EStyle style) {
  const std::unique_ptr<icu::DateFormat> format(
      icu::DateFormat::createDateInstance(style, locale.c_str()));
  format->setTimeZone(*icu::TimeZone::getGMT());
  std::mt19937 random(8);
  std::uniform_int_distribution<DayNumber> days(ToDayNumber({1900, 1, 1}),
                                                ToDayNumber({2099, 12, 31}));
  for (int i = 0; i < 60; ++i) {
    const DayNumber day = days(random);
    icu::UnicodeString wide;
    Document document = MakeNewsDocument("");
    format->format(day * double{U_MILLIS_PER_DAY}, wide).toUTF8String(document.text);
    const CivilDate date = ToCivil(day);
    const TaggingResult result = tagger.Tag(document);
    if (result.annotations.size() != 1 ||
        result.annotations[0].value !=
            fmt::format("{}-{:02}-{:02}", date.year, date.month, date.day))
      return document.text + " gives " + Describe(document, result);
  }
  return "";
}

TEST(GeneratedPacks, EachReadsBackTheLongDatesThatIcuWrites) {
  // CLDR has no names for some of their months, for which ICU writes placeholders that no pack
  // gets: "M11", or the root locale's names in the Persian calendar, which is the default of the
  // last three.
  const std::set<std::string> without_gregorian_months = {"kkj", "vai-Latn"};
  const std::set<std::string> without_default_months = {"kkj", "vai-Latn", "lrc", "mzn", "uz-Arab"};
  const std::vector<std::string> languages = ListCldrLanguages();
  EXPECT_GE(languages.size(), 200);
  for (const std::string& code : languages) {
    Tagger tagger(MakeVmEngine(GetTestInstallation().LoadPack("cldr:" + code)));
    for (const auto style : {icu::DateFormat::kLong, icu::DateFormat::kFull}) {
      const std::string misread = FindMisreadDate(tagger, code + "@calendar=gregorian", style);
      EXPECT_EQ(misread.empty(), !without_gregorian_months.contains(code))
          << code << ": " << misread;
    }
    const std::string misread = FindMisreadDate(tagger, code, icu::DateFormat::kLong);
    EXPECT_EQ(misread.empty(), !without_default_months.contains(code)) << code << ": " << misread;
    const Document english =
        MakeNewsDocument("yesterday, last year, 3 days ago, two hours, on Wednesday");
    if (code != "en" && code != "hi-Latn") {
      EXPECT_EQ(Describe(english, tagger.Tag(english)), "") << code;
    }
  }
}

TEST(GeneratedPacks, ReadBackTheDatesOfOtherCalendars) {
  for (const auto& [code, calendar] :
       std::vector<std::pair<std::string, std::string>>{{"ar", "islamic-umalqura"},
                                                        {"id", "islamic-umalqura"},
                                                        {"fa", "persian"},
                                                        {"he", "hebrew"},
                                                        {"th", "buddhist"},
                                                        {"ja", "japanese"}}) {
    Tagger tagger(MakeVmEngine(GetTestInstallation().LoadPack("cldr:" + code)));
    EXPECT_EQ(FindMisreadDate(tagger, fmt::format("{}@calendar={}", code, calendar),
                              icu::DateFormat::kLong),
              "")
        << code;
  }
}

TEST(GeneratedPacks, ConvertOtherCalendars) {
  EXPECT_EQ(TagIn("ar", "١ رمضان ١٤٤٥ هـ"), "[١ رمضان ١٤٤٥ هـ] DATE 2024-03-11");
  EXPECT_EQ(TagIn("ar", "31 رمضان 1445"), "[رمضان 1445] DATE 2024-03 mod=APPROX");
  EXPECT_EQ(TagIn("ar", "3 رمضان 2019"), "[3 رمضان 2019] DATE 2019-05-08");
  EXPECT_EQ(TagIn("fa", "۲۲ بهمن ۱۳۵۷"), "[۲۲ بهمن ۱۳۵۷] DATE 1979-02-11");
  EXPECT_EQ(TagIn("he", "ה' באייר תש\"ח"), "[ה' באייר תש\"ח] DATE 1948-05-14");
  EXPECT_EQ(TagIn("th", "เมื่อ 24 มิถุนายน พ.ศ. 2475"), "[24 มิถุนายน พ.ศ. 2475] DATE 1932-06-24");
  EXPECT_EQ(TagIn("ja", "令和元年5月1日と昭和39年"),
            "[令和元年5月1日] DATE 2019-05-01; [昭和39年] DATE 1964");
  EXPECT_EQ(TagIn("zh-TW", "於民國112年10月10日"), "[民國112年10月10日] DATE 2023-10-10");
}

TEST(GeneratedPacks, RecombineWhatCldrGivesAsPhrases) {
  EXPECT_EQ(TagIn("de", "vor einundzwanzig Tagen"), "[vor einundzwanzig Tagen] DATE 2022-04-27");
  EXPECT_EQ(TagIn("de", "letzten März um 20.30 Uhr"),
            "[letzten März] DATE 2022-03; [20.30 Uhr] TIME 2022-05-18T20:30");
  EXPECT_EQ(TagIn("es", "el pasado lunes y el siglo XIX"),
            "[el pasado lunes] DATE 2022-05-16; [el siglo XIX] DATE 18");
  EXPECT_EQ(TagIn("zh", "会议于二〇一九年三月十七日举行，三天前结束"),
            "[二〇一九年三月十七日] DATE 2019-03-17; [三天前] DATE 2022-05-15");
  EXPECT_EQ(TagIn("ar", "قبل يومين"), "[قبل يومين] DATE 2022-05-16");
  EXPECT_EQ(TagIn("nb", "for to år siden"), "[for to år siden] DATE 2020");
  EXPECT_EQ(TagIn("de", "Gleis 5 am Bahnhof"), "");
  EXPECT_EQ(TagIn("ru", "год назад"), "[год назад] DATE 2021");
  EXPECT_EQ(TagIn("sw", "baada ya siku tatu"), "[baada ya siku tatu] DATE 2022-05-21");
}

TEST(GeneratedPacks, TakeUnknownEndingsOnlyWhereItIsSafe) {
  EXPECT_EQ(TagIn("sk", "v marci 2019"), "[marci 2019] DATE 2019-03");
  EXPECT_EQ(TagIn("cs", "v březnu a do pátku"), "[březnu] DATE 2022-03; [pátku] DATE 2022-05-13");
  EXPECT_EQ(TagIn("sk", "Oni majú psa, a tí 3 majú 1500 oviec."), "");
  EXPECT_EQ(TagIn("ka", "მარტო ვარ"), "");
  EXPECT_EQ(TagIn("tr", "Martı uçtu, 3 martı kaldı."), "");
}

TEST(GeneratedPacks, NeedTheAccentThatDistinguishesAMonth) {
  EXPECT_EQ(TagIn("pt", "um marco na história"), "");
  EXPECT_EQ(TagIn("pt", "3 de marco de 2019"), "[3 de marco de 2019] DATE 2019-03-03");
  EXPECT_EQ(TagIn("el", "η Οκτωβριανή Επανάσταση"), "");
  EXPECT_EQ(TagIn("el", "Οκτώβριο"), "[Οκτώβριο] DATE 2021-10");
}

TEST(GeneratedPacks, ReadAttachedEndingsParticlesAndPrefixes) {
  ExpectWholePhrases({{"hu", "holnapra", "DATE 2022-05-19"},
                      {"hu", "2019. március 17-én", "DATE 2019-03-17"},
                      {"hu", "hétfőn", "DATE 2022-05-23"},
                      {"fi", "perjantaihin", "DATE 2022-05-20"},
                      {"ka", "2019 წლის 17 მარტს", "DATE 2019-03-17"},
                      {"te", "2019లో", "DATE 2019"},
                      {"tr", "2019'da", "DATE 2019"},
                      {"ko", "어제는", "DATE 2022-05-17"},
                      {"he", "ומחר", "DATE 2022-05-19"},
                      {"hi", "पिछले महीने", "DATE 2022-04"},
                      {"bg", "миналия месец", "DATE 2022-04"}});
}

TEST(GeneratedPacks, ReadClockTimes) {
  ExpectWholePhrases({{"ja", "午後3時", "TIME 2022-05-18T15:00"},
                      {"ko", "오후 3시", "TIME 2022-05-18T15:00"},
                      {"hu", "holnap reggel 8-kor", "TIME 2022-05-19T08:00"},
                      {"hu", "14 órakor", "TIME 2022-05-18T14:00"},
                      {"da", "i morgen kl. 9", "TIME 2022-05-19T09:00"},
                      {"nb", "klokka 15", "TIME 2022-05-18T15:00"},
                      {"fi", "14.35", "TIME 2022-05-18T14:35"},
                      {"ro", "ora 15", "TIME 2022-05-18T15:00"},
                      {"ca", "a les 8 del vespre", "TIME 2022-05-18T20:00"},
                      {"cs", "8 hodin ráno", "TIME 2022-05-18T08:00"},
                      {"hu", "3 órát", "DURATION PT3H"}});
}

TEST(GeneratedPacks, ReadDistancesInEveryForm) {
  ExpectWholePhrases({{"ka", "3 დღეში", "DATE 2022-05-21"},
                      {"hu", "3 napja", "DATE 2022-05-15"},
                      {"id", "6 tahun lalu", "DATE 2016"},
                      {"ms", "dua minggu lalu", "DATE 2022-W18"},
                      {"ro", "acum 4 luni", "DATE 2022-01"},
                      {"cs", "před třemi dny", "DATE 2022-05-15"},
                      {"sw", "miaka mitano iliyopita", "DATE 2017"},
                      {"th", "อีก 2 สัปดาห์", "DATE 2022-W22"}});
}

TEST(GeneratedPacks, ReadOtherEverydayForms) {
  ExpectWholePhrases({{"da", "imorgen", "DATE 2022-05-19"},
                      {"da", "uge 34", "DATE 2022-W34"},
                      {"da", "onsdag i næste uge", "DATE 2022-05-25"},
                      {"da", "sidste dag i oktober 2023", "DATE 2023-10-31"},
                      {"ja", "21日", "DATE 2022-05-21"},
                      {"ja", "21日間", "DURATION P21D"},
                      {"ja", "二〇一八年十二月", "DATE 2018-12"},
                      {"ja", "慶応三年", "DATE 1867"},
                      {"ja", "先週の月曜日", "DATE 2022-05-09"},
                      {"ms", "setiap Isnin", "SET XXXX-WXX-1 quant=EVERY"}});
  EXPECT_EQ(TagIn("hi", "कल", "colloquial"), "[कल] DATE 2022-05-19");
  EXPECT_EQ(TagIn("hi", "कल"), "[कल] DATE 2022-05-17");
}

TEST(GeneratedPacks, DoNotSplitADictionaryWord) {
  EXPECT_EQ(TagIn("ja", "今"), "[今] DATE PRESENT_REF");
  EXPECT_EQ(TagIn("ja", "今治のタオル"), "");
}

TEST(GeneratedPacks, DistinguishSimilarWords) {
  EXPECT_EQ(TagIn("th", "5 ปีที่แล้ว"), "[5 ปีที่แล้ว] DATE 2017");
  EXPECT_EQ(TagIn("ro", "acum două zile"), "[acum două zile] DATE 2022-05-16");
  EXPECT_EQ(TagIn("es", "12:30 de la tarde"), "[12:30 de la tarde] TIME 2022-05-18T12:30");
}

TEST(GeneratedPacks, PassTheirExamples) {
  for (const std::string code :
       {"bg", "bn", "br", "ca", "da", "fi", "ga", "hsb", "ja", "ki", "ky", "ms", "sr", "th"}) {
    const CompiledProject pack(GetTestInstallation(), "cldr:" + code);
    EXPECT_EQ(Render(RunExamples(pack.GetValidUnit()).failures), "");
  }
}

TEST(GeneratedPacks, CodesFindTheirLocale) {
  EXPECT_EQ(GetTestInstallation().FindLanguage("en-AU"), "en-AU");
  EXPECT_EQ(GetTestInstallation().FindLanguage("cldr:en-AU"), "cldr:en-AU");
  EXPECT_EQ(GetTestInstallation().FindLanguage("CS_cz"), "cldr:cs-CZ");
  EXPECT_EQ(GetTestInstallation().FindLanguage("sr-Latn"), "cldr:sr-Latn");
  EXPECT_EQ(GetTestInstallation().FindLanguage("ji"), "cldr:yi");
  EXPECT_EQ(GetTestInstallation().FindLanguage("tlh"), std::nullopt);
  EXPECT_EQ(GetTestInstallation().FindLanguage("../en"), std::nullopt);
  EXPECT_EQ(TagIn("de-AT", "3. Jänner 2019"), "[3. Jänner 2019] DATE 2019-01-03");
}

TEST(GeneratedPacks, ServeDocumentsAndPacksThatExtendThem) {
  const TestDirectory test_directory(
      {{"mine/pack.rules", "EXTENDS \"cldr:cs\"\nEXTEND PATTERN MonthName \"máji\" = 5\n"},
       {"a.jsonl", R"({"text": "včera, v máji", "lang": "cs", "dct": "2020-06-02"})"}});
  for (int use = 0; use < 2; ++use) {
    EXPECT_THAT(test_directory.Run("timesmith tag a.jsonl").out, HasSubstr("2020-06-01"));
    EXPECT_THAT(test_directory.Run("timesmith tag a.jsonl --pack mine").out,
                HasSubstr(R"("2020-05")"));
  }
  const ProcessResult unknown = test_directory.Run("timesmith tag a.jsonl --pack cldr:tlh");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("unknown language"));
}

TEST(GeneratedPacks, AreListed) {
  std::map<std::string, std::string> listed;
  for (const nlohmann::json& language :
       nlohmann::json::parse(TestDirectory().Run("timesmith languages --json").out))
    listed[language["code"]] = fmt::format("{} {}", language["name"].get<std::string>(),
                                           language["origin"].get<std::string>());
  EXPECT_GE(listed.size(), 200);
  EXPECT_EQ(listed["en"], "English written");
  EXPECT_EQ(listed["sw"], "Swahili generated");
}

TEST(GeneratedPacks, BeatHeidelTimesGeneratedResources) {
  const auto corpora = GetDirectoryFromEnvironment("TIMESMITH_CORPORA");
  if (!corpora) GTEST_SKIP() << "TIMESMITH_CORPORA is not set";
  // Five points above HeidelTime's value F1, and at least 50 where it has next to none.
  const std::map<std::string, double> floors = {
      {"de/narrative/wikiwars-de", 63.5}, {"de/news/krauts-dolomiten", 49.0},
      {"de/news/krauts-zeit", 42.0},      {"el/narrative/wikiwars-el", 50.0},
      {"es/news/meantime", 67.1},         {"es/news/te3-spanish", 59.9},
      {"et/news/est-mthesis", 19.4},      {"et/news/est-timeml", 23.5},
      {"eu/scientific/e3c", 19.8},        {"fr/news/fr-timebank", 59.5},
      {"it/news/tempeval2", 44.7},        {"pt/news/timebank-pt", 55.9},
      {"uk/narrative/wikiwars-ua", 50.0}};
  const TestDirectory test_directory;
  for (const auto& [corpus, floor] : floors) {
    const ProcessResult process_result = test_directory.Run(
        fmt::format("timesmith eval '{}' --pack cldr:{} --json",
                    std::filesystem::absolute(*corpora / corpus).native(), corpus.substr(0, 2)));
    const nlohmann::json total = nlohmann::json::parse(process_result.out)["total"];
    EXPECT_GE(total["value"]["f1"].get<double>(), floor) << corpus;
    if (!corpus.contains("scientific")) {
      EXPECT_GE(total["relaxed"]["p"].get<double>(), 85) << corpus;
    }
  }
}

TEST(Spelling, JoinedPatternsOmitOnlyTheUsualSpaces) {
  EXPECT_EQ(MakeJoinedPattern("i morgen"), "i ?morgen");
  EXPECT_EQ(MakeJoinedPattern("demà passat"), "demà passat");
  EXPECT_EQ(MakeJoinedPattern("다음 달 말"), "다음 ?달 ?말");
}

TEST(Spelling, FactoringKeepsWhatIsMatched) {
  EXPECT_THAT(FactorPatterns({"marca", "marzec", "maj", "rok", "roku"}),
              testing::ElementsAre("mar(ca|zec)|maj|roku?"));
  // The last letter that they share is optional in one.
  EXPECT_THAT(FactorPatterns({"septs?", "septs\\.?x"}), testing::ElementsAre("sept(s?|s\\.?x)"));
}

}  // namespace
}  // namespace timesmith
