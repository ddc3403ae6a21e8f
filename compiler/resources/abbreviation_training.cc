#include "compiler/resources/abbreviation_training.h"

#include <algorithm>
#include <map>

#include "runtime/tokens/features.h"

namespace timesmith {

std::vector<uint32_t> ListAbbreviations(const Treebank& treebank) {
  // With a lower share of inner periods, they are taken for errors in the treebank.
  constexpr uint32_t kMinInnerPeriodPercent = 10;
  struct Counts {
    uint32_t uses = 0;
    uint32_t inner_periods = 0;
    uint32_t final_periods = 0;
  };
  std::map<uint32_t, Counts> counts_by_word;
  const std::string_view text = treebank.text;
  for (const LabelledWord& word : treebank.words) {
    Counts& counts = counts_by_word[ComputeLexiconKey(ComputeSpelling(text, word.span))];
    ++counts.uses;
    if (!text.substr(word.span.end).starts_with(". ")) continue;
    const bool is_final =
        std::ranges::binary_search(treebank.sentences, word.span.end + 1, {}, &Span::end);
    ++(is_final ? counts.final_periods : counts.inner_periods);
  }
  std::vector<uint32_t> keys;
  for (const auto& [key, counts] : counts_by_word) {
    if (counts.inner_periods > counts.final_periods &&
        counts.inner_periods * 100 >= counts.uses * kMinInnerPeriodPercent) {
      keys.push_back(key);
    }
  }
  return keys;
}

}  // namespace timesmith
