#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/document/tokenization.h"
#include "runtime/pack/tables.h"
#include "runtime/text/boundaries.h"
#include "runtime/text/rewritten_text.h"
#include "runtime/text/sentences.h"

namespace timesmith {

class AnnotationIndex;
class PackModel;
class TokenLayer;

// Returns `span` without white space at either end.
inline Span TrimSpan(std::string_view text, Span span) {
  while (!span.empty() && IsAsciiSpace(text[span.begin])) ++span.begin;
  while (!span.empty() && IsAsciiSpace(text[span.end - 1])) --span.end;
  return span;
}

// The text that rules run on, with its tokens and sentences: the folded text of a document, or,
// for composition, that text with a placeholder for each annotation.
class MatchInput {
 public:
  MatchInput(const RewrittenText& folded, const Tokenization& tokenization, Matching matching,
             const PackModel* model = nullptr)
      : text_(folded.text()),
        folded_(folded),
        tokenization_(tokenization),
        model_(model),
        matching_(matching),
        has_input_tokenization_(!tokenization.tokens.empty() || !tokenization.sentences.empty()) {}

  // `with_placeholders` is a rewriting of this text.
  MatchInput WithPlaceholders(const RewrittenText& with_placeholders) const {
    MatchInput input = *this;
    input.text_ = with_placeholders.text();
    input.with_placeholders_ = &with_placeholders;
    return input;
  }

  // Gives rules their tokens and lookups. Either may be null, and then nothing of its kind matches.
  void SetLayers(TokenLayer* tokens, const AnnotationIndex* annotations) {
    tokens_ = tokens;
    annotations_ = annotations;
  }
  TokenLayer* tokens() const { return tokens_; }
  const AnnotationIndex* annotations() const { return annotations_; }

  // These return the end of what starts exactly at `position`, or kNoIndex. An empty `tests` also
  // takes a placeholder for a token.
  uint32_t MatchToken(uint32_t position, Slice tests) const;
  uint32_t MatchAnnotation(uint32_t position, TypeId type) const;

  // The clauses or sentences that `folded_span` touches, in the folded text. For any other scope,
  // the whole text.
  Span FindScope(Scope scope, Span folded_span) const;

  std::string_view text() const { return text_; }
  uint32_t size() const { return static_cast<uint32_t>(text_.size()); }
  const RewrittenText& folded() const { return folded_; }
  const Tokenization& tokenization() const { return tokenization_; }
  // Where the tags come from, unless it is the tokenization. May be null.
  const PackModel* model() const { return model_; }
  bool has_tags() const { return model_ != nullptr || !tokenization_.tags.empty(); }

  // As against one that is filled in later, by the built-in rules.
  bool has_input_tokenization() const { return has_input_tokenization_; }
  bool may_start_in_words() const {
    return matching_ == Matching::kLongest && !tokenization_.tokens.empty();
  }
  bool may_start_at_spaces() const { return matching_ == Matching::kFirst; }

  void set_boundaries(Boundaries boundaries) {
    splits_syllables_ = boundaries == Boundaries::kSyllable;
  }

  // Whether a match may start or end here. Matching::kFirst checks more once it has the match.
  bool IsBoundary(uint32_t position) const {
    if (matching_ == Matching::kFirst) return !IsInsideAsciiWord(text_, position);
    if (splits_syllables_ && IsHangulEdge(text_, position)) return true;
    return may_start_in_words() ? IsInputBoundary(position) : IsTokenBoundary(text_, position);
  }

  // Whether a match may cover this: it crosses no blank line, and no end of a given sentence.
  bool IsUnbroken(Span span) const;

  // The sentence around `span`, as far as it lies within `max_distance` bytes of it.
  Span FindSentenceAround(Span span, uint32_t max_distance) const;
  void set_expression_spans(ExpressionSpans spans) { expression_spans_ = spans; }

  // The part of speech of the token that starts here; empty if there is none.
  std::string_view GetTag(uint32_t position) const;

  Span ToFolded(Span span) const {
    return with_placeholders_ != nullptr ? with_placeholders_->ToSource(span) : span;
  }
  std::string_view FoldedText(Span span) const { return ToFolded(span).In(folded_.text()); }

  // Which annotation, counted in text order, has its placeholder here.
  size_t GetPlaceholderIndex(uint32_t position) const {
    return with_placeholders_->FindReplacementAfter(position);
  }

 private:
  Span ToOriginal(Span span) const { return folded_.ToSource(ToFolded(span)); }
  bool IsInputBoundary(uint32_t position) const;
  // The position in text() of an end in the folded text; kNoIndex if a placeholder hides it.
  uint32_t FromFoldedEnd(uint32_t folded_end) const;

  std::string_view text_;
  const RewrittenText& folded_;
  const RewrittenText* with_placeholders_ = nullptr;
  const Tokenization& tokenization_;
  ExpressionSpans expression_spans_;
  const PackModel* model_;
  TokenLayer* tokens_ = nullptr;
  const AnnotationIndex* annotations_ = nullptr;
  Matching matching_;
  bool has_input_tokenization_;
  bool splits_syllables_ = false;
};

}  // namespace timesmith
