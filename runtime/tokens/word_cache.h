#pragma once

#include <array>
#include <cstring>
#include <vector>

#include "runtime/text/unicode.h"
#include "runtime/tokens/features.h"

namespace timesmith {

// A direct-mapped cache of lexicon lookups, keyed by a word's bytes. A hit takes no loop over the
// word, and touches one cache line. Entries stay valid from one text to the next.
class WordCache {
 public:
  // The tables must outlive this object.
  explicit WordCache(const ModelTables& tables) : tables_(tables) {}

  // As LookUpWord. The result is valid until the next call. `word` must not be empty.
  const WordSummary& LookUp(std::string_view text, Span word) {
    // An apostrophe before the word, ASCII or not, changes its spelling.
    const bool is_cacheable = word.size() < sizeof(Key) && word.begin > 0 &&
                              word.begin + sizeof(Key) <= text.size() &&
                              IsAscii(text[word.begin - 1]);
    if (!is_cacheable || entries_.empty()) [[unlikely]]
      return LookUpUncached(text, word);
    Key key;
    Key mask;
    std::memcpy(key.data(), &text[word.begin], sizeof key);
    std::memcpy(mask.data(), &kMasks[sizeof(Key) - word.size()], sizeof mask);
    const uint64_t last_byte = word.size() + (text[word.begin - 1] == '\'' ? sizeof(Key) : 0);
    key = {key[0] & mask[0], (key[1] & mask[1]) | last_byte << 56};
    Entry& entry = entries_[(key[0] + (key[1] * 3)) * 0x9E3779B97F4A7C15U >> (64 - kIndexBits)];
    if (((entry.key[0] ^ key[0]) | (entry.key[1] ^ key[1])) != 0)
      entry = {key, LookUpWord(tables_, text, word).Summarize()};
    return entry.summary;
  }

 private:
  static constexpr int kIndexBits = 13;
  using Key = std::array<uint64_t, 2>;
  struct alignas(32) Entry {
    Key key{};
    WordSummary summary;
  };
  // 16 bytes of ones, then 16 of zeros.
  static constexpr std::array<uint8_t, 2 * sizeof(Key)> kMasks = [] {
    std::array<uint8_t, 2 * sizeof(Key)> bytes{};
    std::ranges::fill_n(bytes.begin(), sizeof(Key), UINT8_MAX);
    return bytes;
  }();

  [[gnu::noinline]] const WordSummary& LookUpUncached(std::string_view text, Span word) {
    // A few lookups do not justify the allocation.
    constexpr size_t kMinLookupCount = 256;
    if (++uncached_count_ == kMinLookupCount) entries_.resize(size_t{1} << kIndexBits);
    return uncached_ = LookUpWord(tables_, text, word).Summarize();
  }

  const ModelTables& tables_;
  std::vector<Entry> entries_;
  WordSummary uncached_;
  size_t uncached_count_ = 0;
};

}  // namespace timesmith
