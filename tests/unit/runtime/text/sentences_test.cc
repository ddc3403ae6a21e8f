#include "runtime/text/sentences.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using testing::ElementsAre;

// Also checks that every position of a sentence gives that sentence.
std::vector<std::string_view> SplitSentences(std::string_view text, ExpressionSpans spans = {}) {
  const SentenceSegmenter segmenter(text, spans);
  std::vector<std::string_view> sentences;
  Span current;
  for (uint32_t position = 0; position < text.size(); NextCodePoint(text, position)) {
    if (IsAsciiSpace(text[position])) continue;
    const Span sentence = segmenter.FindSentenceAt(position);
    if (position >= current.end) sentences.push_back((current = sentence).In(text));
    EXPECT_EQ(sentence, current) << "at offset " << position;
  }
  return sentences;
}

TEST(SentenceSegmenter, SplitsAtTerminatorsAndBlankLines) {
  EXPECT_THAT(
      SplitSentences(" Headline\n \nShe said (\"Stop here!\") Why?! It cost 1.5 euros\nin all. "),
      ElementsAre("Headline", "She said (\"Stop here!\")", "Why?!", "It cost 1.5 euros\nin all."));
  EXPECT_THAT(SplitSentences("他走了。她来了。"), ElementsAre("他走了。", "她来了。"));
}

TEST(SentenceSegmenter, APeriodAfterAShortWordIsATerminatorOnlyAfterAnExpression) {
  EXPECT_THAT(SplitSentences("It shut on Jan. 5 for good. At 5 p.m. Rome was dry."),
              ElementsAre("It shut on Jan. 5 for good.", "At 5 p.m. Rome was dry."));
  constexpr std::array kMay = {Span{3, 6}};
  EXPECT_THAT(SplitSentences("In May. Gen. Lee left.", kMay),
              ElementsAre("In May.", "Gen. Lee left."));
}

TEST(SentenceSegmenter, APeriodInsideAnExpressionIsNoTerminator) {
  constexpr std::array kDate = {Span{3, 14}};
  EXPECT_THAT(SplitSentences("Am 5. Dezember waren es 12. Dann mehr.", kDate),
              ElementsAre("Am 5. Dezember waren es 12.", "Dann mehr."));
}

TEST(SentenceSegmenter, TruncatesAtTheMaximumDistance) {
  const std::string text(100, 'x');
  EXPECT_EQ(SentenceSegmenter(text).FindSentenceAround({50, 52}, 10), (Span{40, 63}));
}

}  // namespace
}  // namespace timesmith
