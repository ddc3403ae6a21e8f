#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/span.h"

namespace timesmith {

// A text with some spans replaced, and the mapping between its offsets and those of the source.
// Nothing is copied unless something is replaced. The source must outlive the use of this object.
//
// Call Start, then Replace from left to right, then Finish.
class RewrittenText {
 public:
  void Start(std::string_view source);
  void Replace(Span source_span, std::string_view replacement);
  void Finish();

  std::string_view text() const { return edits_.empty() ? source_ : buffer_; }
  std::string_view source() const { return source_; }

  // The source of a span. It includes whole replaced spans, and excludes deleted ones at its edges.
  Span ToSource(Span span) const { return edits_.empty() ? span : MapThroughEdits(span); }

  // The offset in text() of a source offset. One inside a replaced span maps to the end of the
  // replacement.
  uint32_t FromSource(uint32_t source_offset) const;

  // The span in text() of the replacement with this index.
  Span replacement(size_t index) const { return edits_[index].result; }

  // The index of the first replacement that ends after `position`.
  size_t FindReplacementAfter(uint32_t position) const;

 private:
  struct Edit {
    Span source;
    Span result;
  };

  Span MapThroughEdits(Span span) const;
  Span GetByteSource(uint32_t position) const;
  void CopySourceUpTo(size_t position);

  std::string_view source_;
  std::string buffer_;
  std::vector<Edit> edits_;
};

}  // namespace timesmith
