// Labels tokens with a pack's model.
//
// A token's label is the best of its candidates: the lexicon labels of its word, and the open
// labels of some categories. So a test on which all candidates agree needs no scoring, and still
// agrees with GetLabel.
#pragma once

#include <array>
#include <vector>

#include "runtime/text/byte_masks.h"
#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/word_cache.h"

namespace timesmith {

// The model's word that stands for a token: the first that starts in the token or, if none does,
// the one around it. For "n't" in "don't" that is "t".
Span FindTokenWord(std::string_view text, Span token);

// A set of a model's labels, indexed for TokenLabeler::HasLabelIn.
class LabelSet {
 public:
  LabelSet() = default;
  // `is_member` has an entry for each label.
  LabelSet(const ModelTables& tables, std::vector<bool> is_member);

 private:
  friend class TokenLabeler;

  // Whether some labels include a member, and whether they include a non-member.
  enum Membership : uint8_t { kSomeInside = 1, kSomeOutside = 2 };

  std::vector<bool> is_member_;
  // By word class, plus one. Entry 0 is for words that are not in the lexicon.
  std::vector<uint8_t> class_membership_;
  // The categories that have an open label in the set, and those that have one outside it.
  CategorySet open_inside_ = 0;
  CategorySet open_outside_ = 0;
};

class TokenLabeler {
 public:
  // `model` must outlive this object.
  explicit TokenLabeler(const PackModel& model);

  void StartText(std::string_view text);

  uint16_t GetLabel(Span token);

  bool HasLabelIn(Span token, const LabelSet& labels) {
    const Span word = FindWord(token);
    const WordSummary& summary = LookUp(word);
    // In uppercase text, the candidates are those of the lowercase word.
    if ((summary.shape & Spelling::kUppercaseLater) != 0) [[unlikely]]
      return labels.is_member_[GetWordLabel(word)];
    const CategorySet open = SelectOpenCategories(word, summary);
    const uint8_t membership = labels.class_membership_[summary.class_number];
    const bool may_be_inside =
        ((membership & LabelSet::kSomeInside) | (open & labels.open_inside_)) != 0;
    const bool may_be_outside =
        ((membership & LabelSet::kSomeOutside) | (open & labels.open_outside_)) != 0;
    return may_be_inside && (!may_be_outside || labels.is_member_[GetWordLabel(word)]);
  }

 private:
  struct CachedLabel {
    Span word;
    uint16_t label = 0;
  };

  // FindTokenWord, with a shortcut for a short ASCII token that is a whole word or a mark.
  Span FindWord(Span token) const {
    if (token.begin > 0 && token.size() + 2 <= kVectorBytes &&
        token.begin + kVectorBytes <= text_.size()) {
      // From the byte before the token to the byte after it.
      const char* before = &text_[token.begin - 1];
      const uint32_t window = (4U << token.size()) - 1;
      const uint32_t letters = ToBitMask(kAsciiWord(before)) & window;
      const bool is_whole_word = letters == (window >> 2) << 1;
      const bool is_mark = (token.size() == 1) && ((letters & 2) == 0);
      if ((is_whole_word || is_mark) && (ToBitMask(kOutsideAscii(before)) & window) == 0)
        return token;
    }
    return FindTokenWord(text_, token);
  }
  const WordSummary& LookUp(Span word) {
    if (has_wide_punctuation_ && word.size() == 1) [[unlikely]]
      return LookUpPunctuation(word);
    return words_.LookUp(text_, word);
  }
  const WordSummary& LookUpPunctuation(Span word);
  WordEntry LookUpEntry(Span word) const;

  CategorySet SelectOpenCategories(Span word, const WordSummary& summary) const {
    return summary.rank > 1 ? 0 : SelectRareWordCategories(word, summary);
  }
  CategorySet SelectRareWordCategories(Span word, const WordSummary& summary) const;
  uint16_t GetWordLabel(Span word);

  const PackModel& model_;
  const ModelTables& tables_;
  // The categories that have an open label.
  CategorySet all_open_categories_ = 0;
  // The model is for a language, such as Chinese, whose full-width punctuation typography folding
  // turns into ASCII. So an ASCII mark is looked up in its full-width form.
  bool has_wide_punctuation_;
  std::string_view text_;
  WordCache words_;
  WordSummary punctuation_;
  // The words that were labelled last, indexed by their start modulo the size.
  std::array<CachedLabel, 128> labels_{};
};

}  // namespace timesmith
