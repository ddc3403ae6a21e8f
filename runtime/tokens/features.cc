#include "runtime/tokens/features.h"

#include <limits>

namespace timesmith {

WordEntry LookUpWord(const ModelTables& tables, std::string_view text, Span word) {
  WordEntry entry{.text = word.In(text), .spelling = ComputeSpelling(text, word)};
  if (word.empty()) return entry;
  const auto find = [&](Spelling spelling) {
    return tables.lexicon[FindHashSlot(tables.lexicon, ComputeLexiconKey(spelling))].value;
  };
  uint32_t class_index = find(entry.spelling);
  const bool is_exact = class_index != kNoIndex;
  if (!is_exact) class_index = find({entry.spelling.key, ~entry.spelling.shape});
  if (class_index == kNoIndex) {
    entry.class_key = 1;
    entry.categories = MixHash(1, entry.spelling.shape);
    entry.likeliest = MixHash(ComputeSuffixKeys(entry.text)[2], entry.spelling.shape);
    return entry;
  }
  const WordClass& word_class = tables.classes[class_index];
  entry.class_index = class_index;
  entry.labels = Part(tables.class_labels, word_class.labels);
  entry.class_key = word_class.key + (is_exact ? 0 : 1);
  entry.categories = word_class.categories | (is_exact ? word_class.rank / kClosedRank : 2)
                                                 << kCategories.size();
  entry.likeliest = entry.labels[0] + 1;
  entry.rank = is_exact ? word_class.rank : 0;
  return entry;
}

Features ComputeFeatures(const ModelTables& tables, std::string_view text, Span word,
                         const WordEntry& entry) {
  return ComputeFeatures(text, word, entry,
                         [&](Span span) { return LookUpWord(tables, text, span).Summarize(); });
}

Features ComputeFeatures(const WordEntry& word, const WordContext& context) {
  const auto& [far_left, left, right, far_right, adjacency] = context;
  const uint32_t shape = word.spelling.shape;
  // The letters of a frequent word add nothing to the word itself, and would distort the weights
  // for rare ones.
  const std::string_view letters = word.is_closed() ? std::string_view() : word.text;
  const AffixKeys prefixes = ComputePrefixKeys(letters);
  const AffixKeys suffixes = ComputeSuffixKeys(letters);

  const std::array<std::array<uint32_t, 2>, Features().size()> parts = {{
      {shape, adjacency},
      {word.rank, static_cast<uint32_t>(word.labels.size())},
      {word.spelling.key, 0},
      {word.class_key, 0},
      {word.likeliest, shape},
      {word.categories, shape},
      {suffixes[1], shape},
      {suffixes[2], 0},
      {suffixes[3], 0},
      {suffixes[4], 0},
      {prefixes[2], 0},
      {prefixes[3], 0},
      {MixHash(left.categories, shape), left.shape},
      {MixHash(right.shape, shape), left.shape},
      {left.spelling_key, 0},
      {right.spelling_key, 0},
      {far_left.spelling_key, 0},
      {left.likeliest, 0},
      {right.likeliest, 0},
      {right.categories, 0},
      {far_left.likeliest, 0},
      {far_left.likeliest, left.likeliest},
      {right.likeliest, far_right.likeliest},
      {left.likeliest, right.likeliest},
      {word.categories, left.likeliest},
      {word.categories, right.likeliest},
      {word.spelling.key, left.likeliest},
      {word.spelling.key, right.likeliest},
  }};
  Features features{};
#pragma GCC unroll 28
  for (uint32_t i = 0; i < features.size(); ++i)
    features[i] = MixHash(MixHash(MixHash(0, i + 1), parts[i][0]), parts[i][1]);
  return features;
}

uint16_t FindBestLabel(const ModelTables& tables, const WordEntry& word, const TargetScores& scores,
                       CategorySet open_categories) {
  uint16_t best = 0;
  int32_t best_score = std::numeric_limits<int32_t>::min();
  const auto consider = [&](std::span<const uint16_t> labels, CategorySet categories) {
    for (const uint16_t label : labels) {
      if ((categories >> tables.labels[label].category & 1) == 0) continue;
      int32_t score = 0;
      ForEachTarget(tables, word, label, [&](uint32_t target) { score += scores[target]; });
      if (score <= best_score) continue;
      best = label;
      best_score = score;
    }
  };
  consider(word.labels, kAllCategories);
  if (!word.is_closed()) consider(tables.open_labels, open_categories);
  return best;
}

}  // namespace timesmith
