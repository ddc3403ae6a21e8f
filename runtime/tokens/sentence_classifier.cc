#include "runtime/tokens/sentence_classifier.h"

#include <algorithm>

#include "runtime/text/boundaries.h"
#include "runtime/tokens/features.h"

namespace timesmith {

bool LexicalSentenceClassifier::IsAbbreviation(std::string_view text, Span word,
                                               bool precedes_digit) const {
  // For a rare word, and for any word before a number, as in "No. 5".
  constexpr size_t kMaxAbbreviationLength = 4;
  if (!JoinsWords(CodePointAt(text, word.begin))) return false;
  const Spelling spelling = ComputeSpelling(text, word);
  if ((spelling.shape & Spelling::kAfterApostrophe) != 0) return false;
  const size_t length = CountCodePoints(word.In(text));
  if ((spelling.shape & Spelling::kDigit) != 0) {
    // The digits after a separator, as in "1.5" or "3:30", are not an ordinal number.
    if (word.begin > 0 && !IsAsciiSpace(text[word.begin - 1])) return false;
  } else if (length == 1) {
    return true;
  }
  if (model_ != nullptr) {
    if (std::ranges::binary_search(model_->abbreviations, ComputeLexiconKey(spelling))) return true;
    if (!precedes_digit && !model_->abbreviations.empty() &&
        LookUpWord(*model_, text, word).rank > 1)
      return false;
  }
  return spelling.shape == Spelling::kUppercaseFirst && length <= kMaxAbbreviationLength;
}

bool LexicalSentenceClassifier::IsFunctionWord(std::string_view text, Span word) const {
  constexpr CategorySet kFunctionCategories =
      MakeCategorySet({"ADP", "ADV", "AUX", "CCONJ", "DET", "PRON", "SCONJ"});
  // An initial, as in "J. A. Smith", is not the article.
  if (model_ == nullptr || text.substr(word.end).starts_with('.')) return false;
  const WordEntry entry = LookUpWord(*model_, text, word);
  return !entry.labels.empty() &&
         (kFunctionCategories >> model_->labels[entry.labels[0]].category & 1) != 0;
}

bool LexicalSentenceClassifier::IsSentenceBreak(std::string_view text, uint32_t mark,
                                                uint32_t next) const {
  // Typography folding turns the full-width marks of Chinese into ASCII, and adds no space.
  if (!IsAsciiSpace(text[next - 1]))
    return text[mark] != '.' && IsWrittenWithoutSpaces(CodePointAt(text, next));
  if (std::string_view(".,;:!?").contains(text[next])) return false;
  if (text[mark] != '.') return true;
  const Span word = FindWordBefore(text, mark);
  if (word.empty() || word.end != mark || !IsAbbreviation(text, word, IsAsciiDigit(text[next])))
    return true;
  Span next_word = FindWordAfter(text, next);
  if (text[next] == '"') next_word = FindWordAfter(text, next + 1);
  return IsFunctionWord(text, next_word);
}

}  // namespace timesmith
