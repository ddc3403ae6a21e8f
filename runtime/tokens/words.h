// The words that a model labels. They can be found from any position in either direction, so no
// text has to be split in advance, and training splits a treebank's text in just the same way.
//
// A word is a run of letters and digits, or any other single character but a space. An apostrophe
// inside a word only divides: "won't" is "won" and "t".
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "runtime/base/span.h"

namespace timesmith {

constexpr bool IsApostropheMark(char32_t c) { return c == '\'' || c == U'’'; }

// The first word that starts at or after `position`, and the last that ends at or before it. Empty
// at the edge of the text or of a paragraph.
Span FindWordAfter(std::string_view text, uint32_t position);
Span FindWordBefore(std::string_view text, uint32_t position);

// The word that contains the character at `position`, or else the next one.
Span FindWordAt(std::string_view text, uint32_t position);

constexpr uint32_t MixHash(uint32_t hash, uint32_t value) {
  hash = (hash ^ value) * 0x9E3779B1U;
  return hash ^ (hash >> 15);
}

struct Spelling {
  enum Shape : uint32_t {
    kUppercaseFirst = 1,
    kUppercaseLater = 2,
    kDigit = 4,
    kAfterApostrophe = 8,
  };

  // A hash that ignores letter case, and treats all digits as equal.
  uint32_t key = 0;
  uint32_t shape = 0;
};

Spelling ComputeSpelling(std::string_view text, Span word);

// Hashes, like a Spelling's, of the first or last characters, indexed by their number.
using AffixKeys = std::array<uint32_t, 5>;
AffixKeys ComputePrefixKeys(std::string_view word);
AffixKeys ComputeSuffixKeys(std::string_view word);

}  // namespace timesmith
