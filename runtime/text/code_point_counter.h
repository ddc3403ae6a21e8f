#pragma once

#include <utility>

#include "runtime/base/span.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// Converts byte offsets to code point offsets. A call costs the distance from the previous one.
class CodePointCounter {
 public:
  explicit CodePointCounter(std::string_view text) : text_(text) {}

  size_t At(uint32_t position) {
    const uint32_t previous = std::exchange(position_, position);
    return position < previous ? count_ -= CountCodePoints(Span{position, previous}.In(text_))
                               : count_ += CountCodePoints(Span{previous, position}.In(text_));
  }

 private:
  std::string_view text_;
  uint32_t position_ = 0;
  size_t count_ = 0;
};

}  // namespace timesmith
