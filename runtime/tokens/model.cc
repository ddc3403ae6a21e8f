#include "runtime/tokens/model.h"

#include <algorithm>

namespace timesmith {

std::string_view Model::GetLabelText(size_t label) const {
  const std::span<const char> text = Part(tables_.strings, tables_.labels[label].text);
  return {text.data(), text.size()};
}

uint16_t Model::LabelWord(std::string_view text, Span word, const WordEntry& entry) const {
  if (entry.is_closed() && entry.labels.size() == 1) return entry.labels[0];
  return Classify(ComputeFeatures(tables_, text, word, entry), entry);
}

uint16_t Model::Classify(const Features& features, const WordEntry& word,
                         CategorySet open_categories) const {
  TargetScores scores;
  std::fill_n(scores.begin(), kFirstLabelTarget + tables_.labels.size(), 0);
  for (const uint32_t feature : features) {
    const uint32_t weights_index = tables_.features[FindHashSlot(tables_.features, feature)].value;
    if (weights_index == kNoIndex) continue;
    for (const Weight weight : GetWeights(tables_, weights_index))
      scores[weight.target] += weight.value;
  }
  return FindBestLabel(tables_, word, scores, open_categories);
}

}  // namespace timesmith
