#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

namespace timesmith {

// A range of text in bytes, end exclusive. Spans sort by their start.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  uint32_t size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool Contains(Span other) const { return begin <= other.begin && other.end <= end; }
  bool Overlaps(Span other) const { return begin < other.end && other.begin < end; }
  std::string_view In(std::string_view text) const { return text.substr(begin, size()); }

  friend auto operator<=>(const Span&, const Span&) = default;
};

// By start, and of two with one start the longer first.
inline bool InDocumentOrder(Span a, Span b) {
  return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
}

}  // namespace timesmith
