#include "runtime/engine/match_input.h"

#include <algorithm>
#include <ranges>

#include "runtime/engine/annotation_index.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {
namespace {

// The first span that ends after `position`.
auto FindSpanFrom(const std::vector<Span>& spans, uint32_t position) {
  return std::ranges::upper_bound(spans, position, {}, &Span::end);
}

// The first position in `range` for which the monotonic `test` fails.
template <class Test>
uint32_t FindFirstFailing(Span range, Test test) {
  const auto positions = std::views::iota(range.begin, range.end);
  return range.begin +
         static_cast<uint32_t>(std::ranges::partition_point(positions, test) - positions.begin());
}

}  // namespace

bool MatchInput::IsInputBoundary(uint32_t position) const {
  if (position == 0 || position >= size()) return true;
  if (IsContinuationByte(text_[position])) return false;
  const uint32_t original = ToOriginal({position, position}).begin;
  const auto token = FindSpanFrom(tokenization_.tokens, original);
  if (token == tokenization_.tokens.end() || token->begin >= original) {
    const bool ends_token = token != tokenization_.tokens.begin() && (token - 1)->end == original;
    const bool starts_token = token != tokenization_.tokens.end() && token->begin == original;
    return starts_token || ends_token || IsTokenBoundary(text_, position);
  }
  // Inside a token only punctuation divides, as in "3-5".
  return IsTokenBoundary(text_, position) && (!IsWordCharacter(CodePointAt(text_, position)) ||
                                              !IsWordCharacter(CodePointBefore(text_, position)));
}

uint32_t MatchInput::FromFoldedEnd(uint32_t folded_end) const {
  if (with_placeholders_ == nullptr || folded_end == kNoIndex) return folded_end;
  const uint32_t end = with_placeholders_->FromSource(folded_end);
  return ToFolded({end, end}).begin == folded_end ? end : kNoIndex;
}

uint32_t MatchInput::MatchToken(uint32_t position, Slice tests) const {
  if (tokens_ == nullptr || position >= size() || IsContinuationByte(text_[position]))
    return kNoIndex;
  if (with_placeholders_ == nullptr) return tokens_->MatchToken(position, tests);
  if (IsPlaceholder(CodePointAt(text_, position)))
    return tests.count == 0 ? position + kPlaceholderBytes : kNoIndex;
  // A token that holds an annotation is hidden with it.
  const uint32_t begin = ToFolded({position, position}).begin;
  const uint32_t end = FromFoldedEnd(tokens_->MatchToken(begin, tests));
  return end != kNoIndex && GetPlaceholderIndex(position) == GetPlaceholderIndex(end) ? end
                                                                                      : kNoIndex;
}

uint32_t MatchInput::MatchAnnotation(uint32_t position, TypeId type) const {
  if (annotations_ == nullptr || position >= size() || IsContinuationByte(text_[position]))
    return kNoIndex;
  const auto* entry = annotations_->Find(type, ToFolded({position, position}).begin);
  return entry == nullptr || entry->span.empty() ? kNoIndex : FromFoldedEnd(entry->span.end);
}

Span MatchInput::FindScope(Scope scope, Span folded_span) const {
  if (tokens_ == nullptr || (scope != Scope::kSentence && scope != Scope::kClause))
    return {0, static_cast<uint32_t>(folded_.text().size())};
  const auto find_unit = [&](uint32_t position) {
    return scope == Scope::kClause ? tokens_->FindClause(position)
                                   : tokens_->FindSentence(position);
  };
  const Span first = find_unit(folded_span.begin);
  return folded_span.end <= first.end ? first
                                      : Span{first.begin, find_unit(folded_span.end - 1).end};
}

bool MatchInput::IsUnbroken(Span span) const {
  if (tokenization_.sentences.empty()) return FindParagraphEnd(text_, span) == span.end;
  const Span original = ToOriginal(span);
  const auto sentence = FindSpanFrom(tokenization_.sentences, original.begin);
  return sentence != tokenization_.sentences.end() && sentence->Contains(original);
}

Span MatchInput::FindSentenceAround(Span span, uint32_t max_distance) const {
  if (tokenization_.sentences.empty()) {
    // The expression may end in the period that ends its sentence.
    const uint32_t last = RoundDownToCodePoint(text_, span.end - 1);
    const SentenceSegmenter segmenter(text_, expression_spans_);
    return {segmenter.FindPreviousTerminator(span.begin, max_distance),
            std::max(span.end, segmenter.FindNextTerminator(last, max_distance))};
  }
  const Span sentence = *FindSpanFrom(tokenization_.sentences, ToOriginal(span).begin);
  const auto is_before = [&](uint32_t limit) {
    return [this, limit](uint32_t at) { return ToOriginal({at, at}).begin < limit; };
  };
  const Span before{span.begin - std::min(span.begin, max_distance), span.begin};
  const Span after{span.end, std::min(size(), span.end + max_distance)};
  return {FindFirstFailing(before, is_before(sentence.begin)),
          FindFirstFailing(after, is_before(sentence.end))};
}

std::string_view MatchInput::GetTag(uint32_t position) const {
  if (!has_tags()) return {};
  const uint32_t original = ToOriginal({position, position}).begin;
  const auto token = FindSpanFrom(tokenization_.tokens, original);
  const bool starts_token = token != tokenization_.tokens.end() && token->begin == original;
  if (!starts_token && !tokenization_.tokens.empty()) return {};
  if (model_ != nullptr)
    return model_->GetTag(folded_.text(), ToFolded({position, position}).begin);
  return tokenization_.tags[token - tokenization_.tokens.begin()];
}

}  // namespace timesmith
