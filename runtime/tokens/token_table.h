#pragma once

#include <array>
#include <bit>
#include <optional>

#include "runtime/text/byte_masks.h"
#include "runtime/tokens/token_segmenter.h"

namespace timesmith {

// The token spans of a text. It segments one block of kMaskBytes at a time, on first use, and
// caches the most recent blocks, so its memory does not grow with the text.
class TokenTable {
 public:
  explicit TokenTable(bool may_split_words) : segmenter_(may_split_words) {}

  void StartText(const RewrittenText& folded, const Tokenization& input_tokenization);

  // The end of the token that starts at `position`, or `position` if none starts there.
  uint32_t GetTokenEnd(uint32_t position) {
    if (position >= size_) return position;
    const TokenEdges& block = GetBlock(position / kMaskBytes);
    const uint32_t offset = position % kMaskBytes;
    if ((block.starts >> offset & 1) == 0) return position;
    const uint64_t later_edges = block.edges >> offset >> 1;
    if (later_edges == 0) return FindEdgeFromBlock((position / kMaskBytes) + 1);
    return position + 1 + std::countr_zero(later_edges);
  }

  // The first token that ends after `position`.
  std::optional<Span> FindToken(uint32_t position);

  // The last token that starts before `position`.
  std::optional<Span> FindTokenBefore(uint32_t position);

  const TokenSegmenter& segmenter() const { return segmenter_; }

 private:
  static constexpr uint32_t kCachedBlockCount = 64;

  const TokenEdges& GetBlock(uint32_t block_index) {
    const uint32_t slot = block_index % kCachedBlockCount;
    if (block_indexes_[slot] != block_index) [[unlikely]] {
      blocks_[slot] = segmenter_.SegmentBlock(block_index * kMaskBytes);
      block_indexes_[slot] = block_index;
    }
    return blocks_[slot];
  }
  uint32_t FindEdgeFromBlock(uint32_t block_index);

  TokenSegmenter segmenter_;
  uint32_t size_ = 0;
  std::array<uint32_t, kCachedBlockCount> block_indexes_{};
  std::array<TokenEdges, kCachedBlockCount> blocks_{};
};

}  // namespace timesmith
