#include "runtime/text/rewritten_text.h"

#include <algorithm>

namespace timesmith {

void RewrittenText::Start(std::string_view source) {
  source_ = source;
  buffer_.clear();
  edits_.clear();
}

void RewrittenText::CopySourceUpTo(size_t position) {
  const size_t copied = edits_.empty() ? 0 : edits_.back().source.end;
  buffer_.append(source_.substr(copied, position - copied));
}

void RewrittenText::Replace(Span source_span, std::string_view replacement) {
  CopySourceUpTo(source_span.begin);
  const auto begin = static_cast<uint32_t>(buffer_.size());
  buffer_.append(replacement);
  edits_.push_back({source_span, {begin, static_cast<uint32_t>(buffer_.size())}});
}

void RewrittenText::Finish() {
  if (!edits_.empty()) CopySourceUpTo(source_.size());
}

size_t RewrittenText::FindReplacementAfter(uint32_t position) const {
  const auto first = std::ranges::partition_point(
      edits_, [position](const Edit& edit) { return edit.result.end <= position; });
  return first - edits_.begin();
}

uint32_t RewrittenText::FromSource(uint32_t source_offset) const {
  const auto next = std::ranges::partition_point(
      edits_, [source_offset](const Edit& edit) { return edit.source.begin < source_offset; });
  if (next == edits_.begin()) return source_offset;
  const Edit& previous = *(next - 1);
  return previous.result.end + (source_offset - std::min(source_offset, previous.source.end));
}

Span RewrittenText::GetByteSource(uint32_t position) const {
  const size_t next = FindReplacementAfter(position);
  if (next < edits_.size() && edits_[next].result.begin <= position) return edits_[next].source;
  if (next > 0) position = position - edits_[next - 1].result.end + edits_[next - 1].source.end;
  return {position, position + 1};
}

Span RewrittenText::MapThroughEdits(Span span) const {
  const uint32_t begin = GetByteSource(span.begin).begin;
  return {begin, span.empty() ? begin : GetByteSource(span.end - 1).end};
}

}  // namespace timesmith
