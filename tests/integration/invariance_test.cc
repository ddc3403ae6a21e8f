// A text gives the same values however it is typed: in uppercase, without accents, with Markdown
// emphasis or with a space before a comma.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "runtime/text/fold.h"
#include "tests/support.h"

namespace timesmith {
namespace {

// The texts that `pattern` matches in `text`, joined by "|".
std::string FindPatternMatches(std::string_view pattern, std::string text,
                               std::string_view settings = "") {
  const Pack pack = CompileTestPack(fmt::format(
      "{}\nTYPE WORD\nRULENAME=\"a\", EXTRACTION=\"{}\", TYPE=\"WORD\", NORM_VALUE=\"'x'\"",
      settings, pattern));
  const Document document = MakeNewsDocument(std::move(text));
  Tagger tagger(MakeVmEngine(pack));
  const TaggingResult result = tagger.Tag(document);
  EXPECT_EQ(TagWithAllEngines(pack, document), Describe(document, result));
  std::vector<std::string_view> matches;
  matches.reserve(result.annotations.size());
  for (const Annotation& annotation : result.annotations)
    matches.push_back(annotation.span.In(document.text));
  return fmt::format("{}", fmt::join(matches, "|"));
}

std::string ListTimexValues(const std::string& language, std::string text) {
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage(language)));
  std::vector<std::string> values;
  for (const Annotation& timex : tagger.Tag(MakeNewsDocument(std::move(text))).annotations)
    values.push_back(timex.value);
  return fmt::format("{}", fmt::join(values, " "));
}

TEST(Invariance, ListedLetterMatchesBothCases) {
  EXPECT_EQ(FindPatternMatches("[ée]t[ée]", "été Été ÉTÉ"), "été|Été|ÉTÉ");
  EXPECT_EQ(FindPatternMatches("[AB]x", "Ax ax"), "Ax");
  EXPECT_EQ(FindPatternMatches("(?-i:[ab]c)", "ac AC"), "ac");
}

TEST(Invariance, LowercaseRangeMatchesAnUppercaseWordButNotACapitalizedOne) {
  EXPECT_EQ(FindPatternMatches("[a-z]+", "may May MAY"), "may|MAY");
  EXPECT_EQ(FindPatternMatches("mart\\p{Ll}{0,3}", "mart MARTTA Martın"), "mart|MARTTA|Martın");
  EXPECT_EQ(FindPatternMatches("[A-Z][a-z]+", "may May MAY"), "May");
  EXPECT_EQ(FindPatternMatches("([A-Z])([a-z]+)", "may May MAY"), "May");
  EXPECT_EQ(FindPatternMatches("%Initial[a-z]+", "may May MAY", R"(PATTERN Initial "[A-Z]")"),
            "May");
  EXPECT_EQ(FindPatternMatches("(?-i:[a-z]+)", "may May MAY"), "may");
  EXPECT_EQ(FindPatternMatches("(?i:[a-z]+)", "may May MAY"), "may|May|MAY");
  EXPECT_EQ(FindPatternMatches("(?<=[a-z]{2} )1", "Xy A 1 AB 1"), "1");
}

TEST(Invariance, AccentIsOptionalUnlessItDistinguishesWords) {
  EXPECT_EQ(FindPatternMatches("février", "fevrier FEVRIER févrièr"), "fevrier|FEVRIER");
  EXPECT_EQ(FindPatternMatches("Μαΐου", "Μαϊου ΜΑΪΟΥ Μαιου", "SETTING language = el"),
            "Μαϊου|ΜΑΪΟΥ|Μαιου");
  EXPECT_EQ(FindPatternMatches("al dì", "al di, al dì"), "al dì");
  EXPECT_EQ(FindPatternMatches("\\p{L}+(ó|aron)", "paso pasó"), "pasó");
  EXPECT_EQ(FindPatternMatches("(?-i:hacía)", "hacia hacía"), "hacía");
  EXPECT_EQ(FindPatternMatches("vår", "var vår", "SETTING language = sv"), "vår");
  EXPECT_EQ(
      FindPatternMatches("vår", "var vår", "SETTING language = sv\nSETTING accents = optional"),
      "var|vår");
  EXPECT_EQ(FindPatternMatches("été", "ete été", "SETTING accents = exact"), "été");
}

TEST(Invariance, WordListPrefersTheEntryThatIsSpelledLikeTheText) {
  const Pack pack =
      CompileTestPack({{"towns.tsv", "León\tES\nLeon\tUS\nMálaga\tES\n"}, {"a.rules", R"(TYPE TOWN
WORDS Town FROM "towns.tsv"
RULENAME="a", EXTRACTION="%Town", TYPE="TOWN", NORM_VALUE="Town")"}});
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("Leon, León, MALAGA")),
            "[Leon] TOWN US; [León] TOWN ES; [MALAGA] TOWN ES");
}

TEST(Invariance, FoldingRemovesOnlyPairedEmphasisMarks) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"_3 May_, **3** May, ***3 May***", "3 May, 3 May, 3 May"},
      {"**on *3* _May_**", "on 3 May"},
      {"在_五月_里", "在五月里"},
      {"_1914_-_18_", "1914-18"},
      {"file_name_2020 and 2*3*4 and 5 * 3", ""},
      {"* item\n* item, a note* and ____", ""},
      {"_open\n\nclosed_", ""},
      {"May 3  , 2020 and 1 ,2", "May 3, 2020 and 1 ,2"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(FoldText(text, Folding::kTypography), expected.empty() ? text : expected);
}

TEST(Invariance, OffsetsReferToTheTextAsGiven) {
  EXPECT_EQ(FindPatternMatches("3 may, 2020", "On _3 May , 2020_ and **3** May, 2020"),
            "3 May , 2020|3** May, 2020");
  EXPECT_EQ(FindPatternMatches("a , b", "a , b; a, b"), "a , b|a, b");
}

TEST(Invariance, TenseIsFoundInUppercaseText) {
  EXPECT_EQ(ListTimexValues("fr", "LE MINISTRE ARRIVERA VENDREDI."), "2022-05-20");
  EXPECT_EQ(ListTimexValues("de", "DER MINISTER WIRD AM FREITAG KOMMEN."), "2022-05-20");
  EXPECT_EQ(ListTimexValues("de", "DER MINISTER KAM AM FREITAG."), "2022-05-13");
}

// Each word of a sentence is retyped at random.
TEST(Invariance, RandomRetypingKeepsTheValues) {
  struct Sentence {
    std::string language;
    // Each word as written, in uppercase and without accents.
    std::vector<std::array<std::string, 3>> words;
    std::string expected;
  };
  const auto plain = [](const std::string& word, const std::string& uppercase) {
    return std::array{word, uppercase, word};
  };
  const std::vector<Sentence> sentences = {
      {"en",
       {plain("Tuesday,", "TUESDAY,"), plain("June", "JUNE"), plain("4th,", "4TH,"),
        plain("2019", "2019"), plain("at", "AT"), plain("5pm", "5PM")},
       "2019-06-04T17:00"},
      {"fr",
       {plain("le", "LE"),
        plain("3", "3"),
        {"février", "FÉVRIER", "fevrier"},
        plain("2020,", "2020,"),
        plain("et", "ET"),
        {"l'été", "L'ÉTÉ", "l'ete"},
        plain("dernier", "DERNIER")},
       "2020-02-03 2021-SU"},
      {"es",
       {plain("el", "EL"),
        {"próximo", "PRÓXIMO", "proximo"},
        {"miércoles", "MIÉRCOLES", "miercoles"}},
       "2022-05-25"},
      {"it", {{"lunedì", "LUNEDÌ", "lunedi"}, plain("scorso", "SCORSO")}, "2022-05-16"},
  };
  std::mt19937 random(1);
  for (const Sentence& sentence : sentences) {
    for (int draw = 0; draw < 50; ++draw) {
      std::string text;
      for (const std::array<std::string, 3>& forms : sentence.words) {
        std::string word = forms[random() % forms.size()];
        const bool has_comma = word.ends_with(',');
        if (has_comma) word.pop_back();
        const std::string_view mark = std::array{"", "", "_", "*", "**", "__"}[random() % 6];
        text += fmt::format("{0}{1}{0}{2} ", mark, word,
                            has_comma ? std::array{",", " ,"}[random() % 2] : "");
      }
      EXPECT_EQ(ListTimexValues(sentence.language, text), sentence.expected) << text;
    }
  }
}

}  // namespace
}  // namespace timesmith
