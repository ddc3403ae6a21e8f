#pragma once

#include <map>
#include <optional>

#include "runtime/base/span.h"

namespace timesmith {

// Caches the results of a search for the disjoint span around a position. It keeps the last result
// and every long one, so that repeated searches in a very long sentence do not take quadratic time.
class SpanCache {
 public:
  void Clear() {
    last_ = {};
    long_spans_.clear();
  }

  std::optional<Span> Find(uint32_t position) const {
    if (last_.begin <= position && position < last_.end) return last_;
    const auto entry = long_spans_.upper_bound(position);
    if (entry == long_spans_.end() || entry->second > position) return std::nullopt;
    return Span{entry->second, entry->first};
  }

  Span Insert(Span span) {
    constexpr uint32_t kMinLongSpanBytes = 512;
    if (span.size() >= kMinLongSpanBytes) long_spans_.emplace(span.end, span.begin);
    return last_ = span;
  }

 private:
  Span last_;
  // From end to begin.
  std::map<uint32_t, uint32_t> long_spans_;
};

}  // namespace timesmith
