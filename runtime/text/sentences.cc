#include "runtime/text/sentences.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <limits>

#include "runtime/text/byte_masks.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kClosingMarks = "\"')]";

bool StartsBlankLine(std::string_view text, uint32_t position) {
  if (text[position] != '\n') return false;
  const size_t next = text.find_first_not_of(" \t\r", position + 1);
  return next != std::string_view::npos && text[next] == '\n';
}

// Whether a single letter or a short capitalised word precedes `period`.
bool FollowsShortWord(std::string_view text, uint32_t period) {
  constexpr int kMaxAbbreviationLength = 4;
  int letter_count = 0;
  char32_t first = 0;
  for (uint32_t at = period; at > 0 && letter_count <= kMaxAbbreviationLength; ++letter_count) {
    const char32_t c = CodePointBefore(text, at);
    if (u_isalpha(static_cast<UChar32>(c)) == 0) break;
    first = c;
    at -= Utf8Length(c);
  }
  return letter_count == 1 ||
         (letter_count <= kMaxAbbreviationLength && u_isupper(static_cast<UChar32>(first)) != 0);
}

// In text without any uppercase letter, a lowercase word can start a sentence. Abbreviations are
// not capitalised there either, so a period counts only after a longer word.
bool EndsLowercaseSentence(std::string_view text, uint32_t mark) {
  constexpr uint32_t kMinWordLength = 4;
  constexpr uint32_t kContextBytes = 300;
  uint32_t position = mark;
  for (uint32_t i = 0; i < kMinWordLength && text[mark] == '.'; ++i) {
    if (position == 0) return false;
    position = RoundDownToCodePoint(text, position - 1);
    if (u_islower(static_cast<UChar32>(CodePointAt(text, position))) == 0) return false;
  }
  const uint32_t end = RoundDownToCodePoint(text, size_t{mark} + kContextBytes);
  for (position = RoundDownToCodePoint(text, mark - std::min(mark, kContextBytes));
       position < end;) {
    if (u_isupper(static_cast<UChar32>(NextCodePoint(text, position))) != 0) return false;
  }
  return true;
}

// The first bytes of all terminators. It excludes the letters of Hebrew, Arabic and Chinese.
constexpr auto kMayBeTerminator = [](const char* at) {
  const ByteVector lead = LoadBytes(at);
  const ByteFlags letters = (lead == 0xD7) | ((lead == 0xD8) & (LoadBytes(at + 1) >= 0xA0)) |
                            InRange(lead, 0xD9, 0xDA) | InRange(lead, 0xE4, 0xE9);
  return (lead == '.') | (lead == '!') | (lead == '?') | (lead == '\n') |
         (InRange(lead, 0xD6, 0xEF) & ~letters);
};

uint32_t SkipClosingMarks(std::string_view text, uint32_t position) {
  return static_cast<uint32_t>(
      std::min(text.find_first_not_of(kClosingMarks, position), text.size()));
}

uint32_t ComputeSearchStart(std::string_view text, uint32_t position, uint32_t max_distance) {
  return RoundDownToCodePoint(text, position - std::min(position, max_distance));
}

}  // namespace

// kMayBeTerminator must hold at `position`.
bool SentenceSegmenter::IsTerminator(uint32_t position) const {
  if (text_[position] == '\n') return StartsBlankLine(text_, position);
  if (!IsAscii(text_[position])) {
    const auto c = static_cast<UChar32>(CodePointAt(text_, position));
    return u_hasBinaryProperty(c, UCHAR_S_TERM) != 0;
  }
  const uint32_t gap = SkipClosingMarks(text_, position + 1);
  if (gap == text_.size()) return true;
  if (!IsAsciiSpace(text_[gap]) && (classifier_ == nullptr || IsAscii(text_[gap]))) return false;
  const size_t next = text_.find_first_not_of(" \t\r\n", gap);
  if (next == std::string_view::npos) return true;
  const auto following = static_cast<UChar32>(CodePointAt(text_, static_cast<uint32_t>(next)));
  if (u_islower(following) != 0) return EndsLowercaseSentence(text_, position);
  if (classifier_ != nullptr)
    return classifier_->IsSentenceBreak(text_, position, static_cast<uint32_t>(next));
  if (text_[position] != '.') return true;
  const auto expression = std::ranges::lower_bound(expression_spans_, position, {}, &Span::end);
  const bool has_expression = expression != expression_spans_.end();
  if (has_expression && expression->begin < position && expression->end > next) return false;
  return !FollowsShortWord(text_, position) ||
         (u_isdigit(following) == 0 && has_expression && expression->end == position);
}

std::optional<uint32_t> SentenceSegmenter::FindLastTerminator(Span range) const {
  for (uint32_t position = range.end;; --position) {
    position = FindByteBack(text_, range.begin, position, kMayBeTerminator);
    if (position == range.begin) return std::nullopt;
    if (IsTerminator(position - 1)) return position - 1;
  }
}

uint32_t SentenceSegmenter::FindPreviousTerminator(uint32_t position, uint32_t max_distance) const {
  const uint32_t limit = ComputeSearchStart(text_, position, max_distance);
  const std::optional<uint32_t> terminator = FindLastTerminator({limit, position});
  return terminator ? RoundDownToCodePoint(text_, *terminator + 1) : limit;
}

uint32_t SentenceSegmenter::FindNextTerminator(uint32_t position, uint32_t max_distance) const {
  const uint32_t limit =
      std::max(position, RoundDownToCodePoint(text_, size_t{position} + max_distance));
  for (;; ++position) {
    position = FindByte(text_, position, limit, kMayBeTerminator);
    if (position == limit || IsTerminator(position)) return position;
  }
}

uint32_t SentenceSegmenter::SkipTerminator(uint32_t position) const {
  if (position < text_.size()) NextCodePoint(text_, position);
  return SkipClosingMarks(text_, position);
}

Span SentenceSegmenter::FindSentenceAround(Span span, uint32_t max_distance) const {
  const uint32_t limit = ComputeSearchStart(text_, span.begin, max_distance);
  Span sentence{limit > 0 ? SkipClosingMarks(text_, limit) : 0,
                SkipTerminator(FindNextTerminator(span.end, max_distance))};
  if (const std::optional<uint32_t> terminator = FindLastTerminator({limit, span.begin}))
    sentence.begin = SkipTerminator(*terminator);
  sentence.begin = std::min(sentence.begin, span.begin);
  while (sentence.begin < span.begin && IsAsciiSpace(text_[sentence.begin])) ++sentence.begin;
  while (sentence.end > span.end && IsAsciiSpace(text_[sentence.end - 1])) --sentence.end;
  return sentence;
}

Span SentenceSegmenter::FindSentenceAt(uint32_t position) const {
  // A closing mark belongs to the sentence of the terminator before it.
  if (kClosingMarks.contains(text_[position])) {
    const std::optional<uint32_t> terminator = FindLastTerminator({0, position});
    if (terminator && SkipTerminator(*terminator) > position) position = *terminator;
  }
  return FindSentenceAround({position, position}, std::numeric_limits<uint32_t>::max());
}

uint32_t FindParagraphEnd(std::string_view text, Span span) {
  for (uint32_t position = span.begin;; ++position) {
    position = FindByte(text, position, span.end, ByteIn('\n', '\n'));
    if (position == span.end || StartsBlankLine(text, position)) return position;
  }
}

}  // namespace timesmith
