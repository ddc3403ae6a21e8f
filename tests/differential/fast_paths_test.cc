// Each vector or table shortcut must agree with the plain code that it stands for.
#include <gtest/gtest.h>
#include <unicode/uchar.h>

#include "runtime/text/boundaries.h"
#include "runtime/text/byte_masks.h"
#include "runtime/text/fold.h"
#include "runtime/text/sentences.h"
#include "runtime/tokens/fast_scorer.h"
#include "runtime/tokens/model.h"
#include "tests/support.h"

namespace timesmith {
namespace {

template <class Visitor>
void ForEachWideCharacter(Visitor visit) {
  for (char32_t c = 0x80; c <= 0xFFFF; ++c) {
    std::string text;
    AppendUtf8(text, c);
    if (!U_IS_SURROGATE(c)) visit(c, text);
  }
}

TEST(FastPaths, TwoByteLettersAllJoinWords) {
  size_t marked = 0;
  ForEachWideCharacter([&](char32_t c, const std::string& text) {
    if (ComputeVectorMask(text, 0, kTwoByteLetter) == 0) return;
    ++marked;
    EXPECT_TRUE(JoinsWords(c) && text.size() == 2) << uint32_t{c};
  });
  EXPECT_GT(marked, 700);
}

TEST(FastPaths, FoldingSkipsNoDigitDashSpaceOrMark) {
  ForEachWideCharacter([](char32_t c, const std::string& text) {
    const auto code = static_cast<UChar32>(c);
    const int combining_class = u_getCombiningClass(code);
    const bool folds = (U_GET_GC_MASK(code) & (U_GC_ND_MASK | U_GC_PD_MASK | U_GC_ZS_MASK)) != 0 ||
                       (combining_class >= 10 && combining_class <= 35) || c == U'\u0301';
    EXPECT_TRUE(!folds || FoldText("e" + text, Folding::kTypography) != "e" + text) << uint32_t{c};
  });
}

TEST(FastPaths, EveryTerminatorEndsASentence) {
  ForEachWideCharacter([](char32_t c, const std::string& mark) {
    const std::string text = "some words before it" + mark + " and some after";
    const bool ends = u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_S_TERM) != 0;
    EXPECT_EQ(SentenceSegmenter(text).FindNextTerminator(0, 100), ends ? 20 : text.size())
        << uint32_t{c};
    EXPECT_EQ(SentenceSegmenter(text).FindPreviousTerminator(text.size(), 100), ends ? 20 : 0)
        << uint32_t{c};
  });
}

TEST(FastPaths, CountsCodePointsAtEveryLength) {
  std::string text;
  for (size_t count = 0; count < 100; ++count) {
    EXPECT_EQ(CountCodePoints(text), count);
    AppendUtf8(text, U"aé日😀b"[count % 5]);
  }
}

TEST(FastPaths, WalksThatShareATrailFindTheirOwnMatches) {
  const Pack pack = CompileTestPack(R"rules(TYPE A
RULENAME="far", TYPE="A", EXTRACTION="(?<x>a)[^#]* end", OFFSET="x", NORM_VALUE="'far'"
RULENAME="near", TYPE="A", EXTRACTION="(?<x>b)( [ab]){12} end", OFFSET="x", NORM_VALUE="'near'"
)rules");
  std::string text;
  for (const int pairs : {30, 20, 5}) {
    for (int i = 0; i < pairs; ++i) text += "a b ";
    text += pairs == 20 ? "end # " : "end ";
  }
  const std::string actual = TagWithAllEngines(pack, MakeNewsDocument(text));
  EXPECT_NE(actual.find("far"), std::string::npos);
  EXPECT_NE(actual.find("near"), std::string::npos);
}

TEST(FastPaths, ScorerGivesTheLabelsOfTheModel) {
  for (const std::string language : {"en", "de"}) {
    const std::string bytes =
        ReadFile(GetSourceDirectory() / "stdlib/models" / (language + ".model"));
    const Model model(bytes);
    const FastScorer scorer(model.tables());
    size_t words = 0;
    for (const Document& document : ReadCorpus(GetSourceDirectory() / "samples/en")) {
      const std::string& text = document.text;
      for (Span word = FindWordAfter(text, 0); !word.empty();
           word = FindWordAfter(text, word.end)) {
        const WordEntry entry = model.LookUp(text, word);
        ASSERT_EQ(scorer.Classify(ComputeFeatures(model.tables(), text, word, entry), entry),
                  model.LabelWord(text, word, entry))
            << entry.text;
        ++words;
      }
    }
    EXPECT_GT(words, 500);
  }
}

}  // namespace
}  // namespace timesmith
