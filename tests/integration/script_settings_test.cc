// The settings and the folding that particular scripts and word orders need.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support.h"

namespace timesmith {
namespace {

std::string TagWithSettings(std::string_view settings, std::string_view pattern,
                            const std::string& text) {
  const Pack pack = CompileTestPack(fmt::format(
      "{}\nRULENAME=\"word\", EXTRACTION=\"{}\", NORM_VALUE=\"year(2000)\"", settings, pattern));
  return TagWithAllEngines(pack, MakeNewsDocument(text));
}

TEST(Boundaries, OfTheDictionaryRejectAMatchInsideAWord) {
  constexpr std::string_view kSetting = "SETTING boundaries = dictionary";
  EXPECT_EQ(TagWithSettings("", "秋", "秋田に行く"), "[秋] DATE 2000");
  EXPECT_EQ(TagWithSettings(kSetting, "秋", "秋田に行く"), "");
  EXPECT_EQ(TagWithSettings(kSetting, "秋", "秋に行く"), "[秋] DATE 2000");
  EXPECT_EQ(TagWithSettings(kSetting, "今日", "今日は雨だ"), "[今日] DATE 2000");
  EXPECT_EQ(TagWithSettings(kSetting, "二十日", "二十日付で退職"), "[二十日] DATE 2000");
  EXPECT_EQ(TagWithSettings(kSetting, "四日", "四日市の工場"), "");
  EXPECT_EQ(TagWithSettings(kSetting, "10日", "10日付で退職"), "[10日] DATE 2000");
}

TEST(Boundaries, OfSyllablesLeaveAParticleOutside) {
  EXPECT_EQ(TagWithSettings("", "어제", "어제는 추웠다"), "");
  EXPECT_EQ(TagWithSettings("SETTING boundaries = syllable", "어제|3시", "어제는 오후3시에"),
            "[어제] DATE 2000; [3시] DATE 2000");
}

TEST(VerbPosition, FinalTakesTheTenseFromAfterTheExpression) {
  const auto tag = [](const std::string& setting) {
    const Pack pack = CompileTestPack(setting + R"-(
RULENAME="friday", EXTRACTION="friday", NORM_VALUE="weekday(5)"
RULENAME="past", EXTRACTION="came", TENSE="past"
RULENAME="future", EXTRACTION="will-go", TENSE="future")-");
    return TagWithAllEngines(pack, MakeNewsDocument("I came friday will-go"));
  };
  EXPECT_EQ(tag(""), "[friday] DATE 2022-05-13");
  EXPECT_EQ(tag("SETTING verb_position = final"), "[friday] DATE 2022-05-20");
}

TEST(Folding, EquatesTheSpellingsOfADevanagariWord) {
  const std::vector<std::pair<const char*, const char*>> spellings = {
      {"हफ्ते", "हफ\u093C्ते"}, {"साढे", "सा\u095Dे"}, {"पांच", "पाँच"},
      {"सितंबर", "सितम्बर"},  {"घंटे", "घन्टे"},       {"अगस्त", "अगस्\u200Dत"}};
  for (const auto& [first, second] : spellings) {
    EXPECT_EQ(TagWithSettings("", first, second), fmt::format("[{}] DATE 2000", second));
    EXPECT_EQ(TagWithSettings("", second, first), fmt::format("[{}] DATE 2000", first));
  }
  EXPECT_EQ(TagWithSettings("", "जंम", "जन्म"), "");
}

TEST(Accents, OptionalIncludesLettersWithoutADecomposition) {
  EXPECT_EQ(TagWithSettings("SETTING accents = optional", "pół", "pol"), "[pol] DATE 2000");
  EXPECT_EQ(TagWithSettings("SETTING language = tr", "yarın|iki", "yarin Iki"), "");
  EXPECT_EQ(TagWithSettings("SETTING language = tr\nSETTING accents = optional", "yarın|iki",
                            "yarin Iki"),
            "[yarin] DATE 2000; [Iki] DATE 2000");
}

}  // namespace
}  // namespace timesmith
