#include "runtime/tokens/token_segmenter.h"

#include <algorithm>
#include <bit>

#include "runtime/pack/slice.h"
#include "runtime/text/boundaries.h"
#include "runtime/text/byte_masks.h"
#include "runtime/text/letter_case.h"
#include "runtime/tokens/words.h"

namespace timesmith {
namespace {

enum class Attachment : uint8_t { kNone, kLeft, kRight };

// The word that the character at `position` joins, if it is an apostrophe.
Attachment GetApostropheAttachment(std::string_view text, uint32_t position) {
  uint32_t next = position;
  if (!IsApostropheMark(NextCodePoint(text, next)) || position == 0 || next == text.size())
    return Attachment::kNone;
  const char32_t following = ToLowercaseCodePoint(CodePointAt(text, next));
  if (!JoinsWords(following) || !JoinsWords(CodePointBefore(text, position)))
    return Attachment::kNone;
  const bool is_elision = following >= 0x80 || std::u32string_view(U"aeiouyh").contains(following);
  return is_elision ? Attachment::kLeft : Attachment::kRight;
}

// The ASCII characters that a token can contain besides word characters, and all other bytes.
constexpr auto kMayBeInsideToken = [](const char* at) {
  const ByteVector bytes = LoadBytes(at);
  return (bytes == '.') | (bytes == ',') | (bytes == '\'') | (bytes >= 0x80);
};

// The bits of the block at `begin` for the positions from `position` on.
uint64_t GetBitsFrom(uint32_t begin, uint32_t position) {
  if (position <= begin) return ~uint64_t{0};
  return position - begin < kMaskBytes ? ~uint64_t{0} << (position - begin) : 0;
}

}  // namespace

void TokenSegmenter::StartText(const RewrittenText& folded,
                               const Tokenization& input_tokenization) {
  text_ = folded.text();
  folded_ = &folded;
  input_ = &input_tokenization;
  dictionary_.StartText(text_);
}

bool TokenSegmenter::IsBuiltInEdge(uint32_t position) {
  if (position == 0) return true;
  if (!IsTokenBoundary(text_, position)) return false;
  const uint32_t previous = RoundDownToCodePoint(text_, position - 1);
  return GetApostropheAttachment(text_, position) != Attachment::kLeft &&
         GetApostropheAttachment(text_, previous) != Attachment::kRight &&
         (IsAscii(text_[position]) || !dictionary_.IsInsideWord(position));
}

TokenEdges TokenSegmenter::SegmentBlock(uint32_t begin) {
  PaddedText<kMaskBytes> padded;  // NOLINT(*-member-init): written before it is read.
  const char* bytes = padded.At(text_, begin, kMaskBytes);
  const uint64_t past_end = GetBitsFrom(begin, static_cast<uint32_t>(text_.size()));
  const uint64_t spaces = ComputeBlockMask(bytes, kAsciiSpace);
  uint64_t words = ComputeBlockMask(bytes, kAsciiWord);
  uint64_t special = ComputeBlockMask(bytes, kMayBeInsideToken);
  uint64_t continuations = 0;
  if (ComputeBlockMask(bytes, kOutsideAscii) != 0) {
    const uint64_t letters = ComputeBlockMask(bytes, kTwoByteLetter);
    words |= letters | letters << 1;
    special &= ~words;
    continuations = ComputeBlockMask(bytes, kContinuation);
  }

  // The masks do not cover the byte before the block, so the first position needs the full test.
  const bool follows_space = begin == 0 || IsAsciiSpace(text_[begin - 1]);
  const uint64_t certain = spaces | spaces << 1 | past_end | (follows_space ? 1 : 0);
  uint64_t uncertain = (special | special << 1 | 1) & ~certain & ~continuations;
  uint64_t edges = ~(words & words << 1) & ~continuations & ~uncertain;
  for (; uncertain != 0; uncertain &= uncertain - 1) {
    const int offset = std::countr_zero(uncertain);
    edges |= uint64_t{IsBuiltInEdge(begin + offset)} << offset;
  }
  if (!input_->tokens.empty()) edges = ApplyInputTokens(begin, edges) | certain;
  return {.starts = edges & ~spaces & ~past_end, .edges = edges};
}

uint64_t TokenSegmenter::ApplyInputTokens(uint32_t begin, uint64_t edges) const {
  uint64_t input_edges = 0;
  const auto add_edge = [&](uint32_t position, uint32_t source_offset) {
    if (position - begin >= kMaskBytes || position == 0 || position >= text_.size()) return;
    // An edge that folding has moved lies inside an input token, where only punctuation divides.
    const bool is_exact = folded_->ToSource({position, position}).begin == source_offset;
    const bool is_beside_punctuation = !IsWordCharacter(CodePointAt(text_, position)) ||
                                       !IsWordCharacter(CodePointBefore(text_, position));
    const bool is_edge = IsTokenBoundary(text_, position) ? is_exact || is_beside_punctuation
                                                          : is_exact && may_split_words_;
    input_edges |= uint64_t{is_edge} << (position - begin);
  };
  auto token = std::ranges::partition_point(
      input_->tokens, [&](Span source) { return folded_->FromSource(source.end) < begin; });
  for (; token != input_->tokens.end(); ++token) {
    const Span span{folded_->FromSource(token->begin), folded_->FromSource(token->end)};
    if (span.begin >= begin + kMaskBytes) break;
    edges &= ~GetBitsFrom(begin, span.begin) | GetBitsFrom(begin, span.end + 1);
    add_edge(span.begin, token->begin);
    add_edge(span.end, token->end);
  }
  return edges | input_edges;
}

uint32_t TokenSegmenter::FindInputToken(uint32_t position) const {
  const uint32_t source_offset = folded_->ToSource({position, position}).begin;
  const auto token = std::ranges::upper_bound(input_->tokens, source_offset, {}, &Span::end);
  if (token == input_->tokens.end() || token->begin > source_offset) return kNoIndex;
  return static_cast<uint32_t>(token - input_->tokens.begin());
}

}  // namespace timesmith
