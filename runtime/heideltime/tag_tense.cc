#include "runtime/heideltime/tag_tense.h"

#include <algorithm>

namespace timesmith {
namespace {

using enum PolicyPattern;

// How many tokens on each side are looked at, so that a text without sentences stays linear.
constexpr size_t kMaxTokenDistance = 200;

class SentenceTense {
 public:
  SentenceTense(TagClasses& classes, const MatchInput& input, Span expression)
      : classes_(classes),
        regexes_(classes.regexes()),
        input_(input),
        text_(input.text()),
        tokenization_(input.tokenization()) {
    const Span sentence =
        *std::ranges::upper_bound(tokenization_.sentences, expression.begin, {}, &Span::end);
    const auto ending_after = [&](uint32_t position) -> size_t {
      return std::ranges::upper_bound(tokenization_.tokens, position, {}, &Span::end) -
             tokenization_.tokens.begin();
    };
    first_ = ending_after(sentence.begin);
    before_ = expression.begin == 0 ? 0 : std::max(first_, ending_after(expression.begin - 1));
    first_ = std::max(first_, before_ - std::min(before_, kMaxTokenDistance));
    after_ = ending_after(expression.end);
    end_ = std::min(ending_after(sentence.end), after_ + kMaxTokenDistance);
  }

  Tense Find() {
    const bool has_tags = input_.has_tags();
    const bool may_have_past_word =
        first_ != before_ &&
        regexes_.Occurs(
            kPastWords,
            Span{tokenization_.tokens[first_].begin, tokenization_.tokens[before_ - 1].end}.In(
                text_));
    if (!has_tags && !may_have_past_word) return Tense::kPresent;
    std::optional<Tense> tense;
    for (size_t i = before_; i > first_ && !tense; --i) {
      const bool is_past_word = may_have_past_word && regexes_.Matches(kPastWords, GetWord(i - 1));
      tense = is_past_word ? Tense::kPast : FindTenseOfToken(i - 1);
    }
    for (size_t i = after_; i < end_ && !tense; ++i) tense = FindTenseOfToken(i);
    if (!has_tags || !tense) return tense.value_or(Tense::kPresent);

    const auto is_perfect = [&](size_t a, size_t b) {
      return HasTag(kAuxiliaryTags, a) && HasTag(kParticipleTags, b) &&
             !regexes_.Matches(kNotPerfectWords, GetWord(b));
    };
    const auto is_plan = [&](size_t a, size_t b) {
      return regexes_.Matches(kPlanWords, GetWord(b)) && HasTag(kPlanAuxiliaryTags, a) &&
             HasTag(kPlanParticipleTags, b);
    };
    const bool perfect = tense == Tense::kPresentOrFuture &&
                         classes_.MayOccur(input_, kAuxiliaryTags) && HasPair(is_perfect, end_);
    if (!perfect && tense != Tense::kPast) return *tense;
    const bool plans =
        classes_.MayOccur(input_, kPlanAuxiliaryTags) && HasPair(is_plan, perfect ? before_ : end_);
    return plans ? Tense::kFuture : Tense::kPast;
  }

 private:
  std::string_view GetWord(size_t i) const { return tokenization_.tokens[i].In(text_); }
  bool HasTag(PolicyPattern pattern, size_t i) {
    return classes_.Classify(input_, i, Only(pattern)) != 0;
  }
  static constexpr TagClasses::Set Only(PolicyPattern pattern) { return TagClasses::Only(pattern); }

  std::optional<Tense> FindTenseOfToken(size_t i) {
    const TagClasses::Set matched =
        classes_.Classify(input_, i, Only(kPresentTags) | Only(kPastTags) | Only(kFutureTags));
    if ((matched & Only(kPresentTags)) != 0) return Tense::kPresentOrFuture;
    if ((matched & Only(kPastTags)) != 0) return Tense::kPast;
    if (matched != 0 && regexes_.Matches(kFutureWords, GetWord(i))) return Tense::kFuture;
    return std::nullopt;
  }

  // Tests each pair of adjacent tokens before `end`, skipping the expression itself.
  template <class Test>
  bool HasPair(Test test, size_t end) {
    std::optional<size_t> previous;
    for (size_t i = first_; i < end; ++i) {
      if (i >= before_ && i < after_) continue;
      if (previous && test(*previous, i)) return true;
      previous = i;
    }
    return false;
  }

  TagClasses& classes_;
  PackRegexes& regexes_;
  const MatchInput& input_;
  std::string_view text_;
  const Tokenization& tokenization_;
  // The tokens before the expression, and those after it.
  size_t first_ = 0;
  size_t before_ = 0;
  size_t after_ = 0;
  size_t end_ = 0;
};

}  // namespace

Tense FindTenseByTags(TagClasses& classes, const MatchInput& input, Span expression) {
  return SentenceTense(classes, input, expression).Find();
}

}  // namespace timesmith
