#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/pack/pack_regexes.h"
#include "runtime/tokens/token_labeler.h"
#include "runtime/tokens/token_segmenter.h"

namespace timesmith {

// The text, lemma, part of speech, tag and features of tokens. Each comes from the input if the
// input has it, and otherwise from the model.
class TokenFields {
 public:
  // `model` may be null. All three arguments must outlive this object.
  TokenFields(PackRegexes& regexes, const PackModel* model, const TokenSegmenter& segmenter);

  void StartText(std::string_view text, const Tokenization& input_tokenization);

  std::string GetField(Span token, TokenField field, std::string_view feature);

  // Whether the token's label has the cue kBoundary or kRelative.
  bool HasClauseCue(Span token);

  // A field other than the text and the lemma, for a label of the model.
  std::string_view GetLabelField(uint16_t label, TokenField field, std::string_view feature) const;

  std::string_view text() const { return text_; }
  // Both are null if the pack has no model.
  const Model* model() const { return model_; }
  TokenLabeler* labeler() { return labeler_ ? &*labeler_ : nullptr; }
  bool has_input_tags() const { return !input_->tags.empty(); }
  bool has_input_lemmas() const { return !input_->lemmas.empty(); }

 private:
  // `column` is the input's tags or lemmas. Empty if it has no entry for the token.
  std::string_view GetInputValue(const std::vector<std::string>& column, Span token) const;
  // In the pack's tag set.
  std::string_view GetInputTag(Span token) const;
  // A universal label, or empty.
  std::string_view GetLabel(Span token);
  std::string GetLemma(Span token);

  PackRegexes& regexes_;
  const Model* model_;
  const TokenSegmenter& segmenter_;
  std::optional<TokenLabeler> labeler_;
  std::optional<LabelSet> clause_labels_;
  std::string_view text_;
  const Tokenization* input_ = nullptr;
};

// Without the apostrophe of a token such as "'s" or "l'".
std::string_view StripApostrophe(std::string_view token);

}  // namespace timesmith
