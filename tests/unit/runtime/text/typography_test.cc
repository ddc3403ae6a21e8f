// Text as people type and typeset it.
#include <gtest/gtest.h>

#include "runtime/text/fold.h"
#include "tests/support.h"

namespace timesmith {
namespace {

TEST(Typography, GivesThePlainTextsValueOverTheTextAsGiven) {
  for (const auto& [language, text, expected] : std::vector<std::array<std::string, 3>>{
           {"en", "on Sep\u00ADtem\u200Bber\u00A0３,\r\n2020",
            "[Sep\u00ADtem\u200Bber\u00A0３,\r\n2020] DATE 2020-09-03"},
           {"en", "in Sep\u00AD\ntember 2020", "[Sep\u00AD\ntember 2020] DATE 2020-09"},
           {"en", "May\u00AD\n\n1999 ", "[May] DATE 2022-05; [1999] DATE 1999"},
           {"en", "for twenty-\nfive days", "[twenty-\nfive days] DURATION P25D"},
           {"en", "on 2021\u2010\r\n  03\u204304", "[2021\u2010\r\n  03\u204304] DATE 2021-03-04"},
           {"en", "in Sep\u200Ctember\u200D 2020", "[Sep\u200Ctember\u200D 2020] DATE 2020-09"},
           {"en", "\uFB01ve days ago", "[\uFB01ve days ago] DATE 2022-05-13"},
           {"en", "the \u00B490s", "[the \u00B490s] DATE 199"},
           {"en", "the `80s and the `90s", "[the `80s] DATE 198; [the `90s] DATE 199"},
           {"en", "in two weeks` time", "[two weeks` time] DATE 2022-W22"},
           {"en", "in Sep- tember 2020", "[Sep- tember 2020] DATE 2020-09"},
           {"en", "in Sep¬\ntember 2020", "[Sep¬\ntember 2020] DATE 2020-09"},
           {"en", "for twenty\u00AD\nfive days", "[twenty\u00AD\nfive days] DURATION P25D"},
           {"en", "on May 15ᵗʰ 2020", "[May 15ᵗʰ 2020] DATE 2020-05-15"},
           {"pt", "ao meio-\n-dia", "[meio-\n-dia] TIME 2022-05-18T12:00"},
           {"en", ">> on 15\r\n>> May 2020", "[15\r\n>> May 2020] DATE 2020-05-15"},
           {"en", "> for twenty-\n> five days", "[twenty-\n> five days] DURATION P25D"},
           {"en", "> page 15\n>\n> May 2020", "[May 2020] DATE 2020-05"},
           {"en", "page 15\n> May 2020", "[May 2020] DATE 2020-05"},
           {"en", "`15 people died,' he said in 1999", "[1999] DATE 1999"},
           {"nl", "alle dag- en weekbladen", ""},
           {"de", "3. MA\u0308RZ 2020", "[3. MA\u0308RZ 2020] DATE 2020-03-03"},
           {"zh", "3:30，3个人", "[3:30] TIME 2022-05-18T03:30"},
           {"ar", "غداـــ نذهب", "[غداـــ] DATE 2022-05-19"}}) {
    const Document document = MakeNewsDocument(text);
    EXPECT_EQ(
        Describe(document,
                 Tagger(MakeVmEngine(GetTestInstallation().LoadLanguage(language))).Tag(document)),
        expected);
  }
}

TEST(Typography, TheRulesTellWhatAHyphenAtTheEndOfALineIs) {
  // Each is wrapped at `|`, and comes with what stands there in the plain text.
  for (const auto& [language, text, joint] :
       std::vector<std::array<std::string, 3>>{{"en", "in Sep|tember 2020", ""},
                                               {"en", "IN SEP|TEMBER 2020", ""},
                                               {"en", "three days ear|lier", ""},
                                               {"en", "It re|opened on Friday", ""},
                                               {"en", "On Friday the May|or came", ""},
                                               {"en", "The present|ation was on Friday", ""},
                                               {"en", "for forty|eight\nhours", "-"},
                                               {"en", "the now|defunct plan", "-"},
                                               {"en", "a 14-day|quarantine", "-"},
                                               {"nl", "op vrijdag|en zaterdagavond", "- "},
                                               {"es", "la mayo|ría vino ayer", ""},
                                               {"pt", "na segunda|feira", "-"},
                                               {"en", "two min|isters left today", ""},
                                               {"en", "for twenty|five days", "-"},
                                               {"en", "in mid|May 2020", "-"},
                                               {"en", "a 1990s|era plan", "-"},
                                               {"en", "a September|based plan", "-"},
                                               {"de", "am 3. Fe|bruar 2020", ""},
                                               {"ru", "3 сен|тября 2020 года", ""}}) {
    Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage(language)));
    const auto tag_with_gap = [&](std::string_view gap) {
      const Document document =
          MakeNewsDocument(std::string(text).replace(text.rfind('|'), 1, gap));
      return Describe(document, tagger.Tag(document));
    };
    for (const std::string_view gap : {"-\n", "- \r\n  ", "\u2010\n", "-\n\f", "-\u2028\u00A0"}) {
      std::string actual = tag_with_gap(gap);
      if (const size_t at = actual.find(gap); at != std::string::npos)
        actual.replace(at, gap.size(), joint);
      EXPECT_EQ(actual, tag_with_gap(joint)) << text;
    }
    EXPECT_NE(tag_with_gap(joint), "") << text;
  }
}

TEST(Typography, HyphensBackticksAndJoinersFoldOnlyInWordsWhereverTheyLie) {
  const std::string kept = " a -\nb a-\n\nb ``90 a- b می\u200Cرود ۵\u200Cام 👩\u200D🔬 ";
  for (size_t lead = 0; lead < 400; ++lead) {
    const auto padded = [&](const char* word) {
      return fmt::format("{0:{1}}{2}{0:{1}}", "", lead, word);
    };
    for (const auto& [text, plain] : {std::pair("a-\nb", "a-b"),
                                      {"o`clock", "o'clock"},
                                      {"o′clock", "o'clock"},
                                      {"`30s`", "`30s'"}})
      ASSERT_EQ(FoldText(padded(text), Folding::kTypography), padded(plain));
  }
  EXPECT_EQ(FoldText(kept, Folding::kTypography),
            " a -\nb a-\n\nb ``90 a- b می\u200Cرود 5\u200Cام 👩\u200D🔬 ");
}

TEST(Typography, NeighboursDecideWhatAWideCommaOrATatweelIs) {
  EXPECT_EQ(FoldText("１２，５００ 2020，500 3:30，500 1，2 a，b", Folding::kTypography),
            "12,500 2020, 500 3:30, 500 1, 2 a,b");
  EXPECT_EQ(FoldText("1990ـ1995 هـ الـ20 ـ", Folding::kTypography), "1990-1995 ه ال20 ");
}

}  // namespace
}  // namespace timesmith
