#include "runtime/tokens/token_table.h"

#include <algorithm>

#include "runtime/pack/slice.h"

namespace timesmith {

void TokenTable::StartText(const RewrittenText& folded, const Tokenization& input_tokenization) {
  segmenter_.StartText(folded, input_tokenization);
  size_ = static_cast<uint32_t>(folded.text().size());
  block_indexes_.fill(kNoIndex);
}

uint32_t TokenTable::FindEdgeFromBlock(uint32_t block_index) {
  for (; block_index * kMaskBytes < size_; ++block_index) {
    if (const uint64_t edges = GetBlock(block_index).edges; edges != 0)
      return (block_index * kMaskBytes) + std::countr_zero(edges);
  }
  return size_;
}

std::optional<Span> TokenTable::FindToken(uint32_t position) {
  if (position >= size_) return std::nullopt;
  if ((GetBlock(position / kMaskBytes).edges >> position % kMaskBytes & 1) == 0)
    return FindTokenBefore(position);
  for (; position < size_; position += kMaskBytes - (position % kMaskBytes)) {
    const uint64_t starts = GetBlock(position / kMaskBytes).starts >> position % kMaskBytes;
    if (starts == 0) continue;
    const uint32_t begin = position + std::countr_zero(starts);
    return Span{begin, GetTokenEnd(begin)};
  }
  return std::nullopt;
}

std::optional<Span> TokenTable::FindTokenBefore(uint32_t position) {
  for (position = std::min(position, size_); position > 0;) {
    const uint32_t last = position - 1;
    const uint32_t offset = last % kMaskBytes;
    const uint64_t starts = GetBlock(last / kMaskBytes).starts << (kMaskBytes - 1 - offset);
    if (starts != 0) {
      const uint32_t begin = last - std::countl_zero(starts);
      return Span{begin, GetTokenEnd(begin)};
    }
    position = last - offset;
  }
  return std::nullopt;
}

}  // namespace timesmith
