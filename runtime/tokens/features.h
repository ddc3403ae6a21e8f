// The features of a word. They depend on the lexicon entries of its neighbours and not on their
// labels, so one word can be labelled without the rest of its sentence.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "runtime/pack/model_tables.h"
#include "runtime/tokens/words.h"

namespace timesmith {

// The fields of a WordEntry that its neighbours' features and a token test need, in 16 bytes.
struct WordSummary {
  uint32_t spelling_key = 0;
  uint32_t likeliest = 0;
  uint32_t categories = 0;
  // WordEntry::class_index plus one, which is 0 for a word that is not in the lexicon.
  uint32_t class_number : 24 = 0;
  uint32_t shape : 4 = 0;
  uint32_t rank : 4 = 0;
};

struct WordEntry {
  std::string_view text;
  Spelling spelling;
  // Empty if the word is not in the lexicon.
  std::span<const uint16_t> labels;
  // As in WordClass. For an unknown word they are hashes of its shape and suffix.
  uint32_t class_key = 0;
  uint32_t categories = 0;
  uint32_t likeliest = 0;
  uint32_t rank = 0;
  // In `classes`, or kNoIndex if the word is not in the lexicon.
  uint32_t class_index = kNoIndex;

  bool is_closed() const { return rank == kClosedRank; }
  WordSummary Summarize() const {
    return {spelling.key, likeliest, categories, class_index + 1, spelling.shape, rank};
  }
};

// A capitalised word has a separate entry.
constexpr uint32_t ComputeLexiconKey(Spelling spelling) {
  return MixHash(spelling.key, spelling.shape & Spelling::kUppercaseFirst);
}

WordEntry LookUpWord(const ModelTables& tables, std::string_view text, Span word);

using Features = std::array<uint32_t, 28>;

// The words around the one to label. The text's edges and paragraph breaks give empty words.
struct WordContext {
  WordSummary far_left;
  WordSummary left;
  WordSummary right;
  WordSummary far_right;
  // Bit 0: the word touches `left`. Bit 1: it touches `right`.
  uint32_t adjacency = 0;
};

Features ComputeFeatures(const WordEntry& word, const WordContext& context);

// `look_up` returns the WordSummary of a span, and `entry` is LookUpWord's result for `word`.
template <class LookUp>
Features ComputeFeatures(std::string_view text, Span word, const WordEntry& entry, LookUp look_up) {
  const Span left = word.empty() ? word : FindWordBefore(text, word.begin);
  const Span right = word.empty() ? word : FindWordAfter(text, word.end);
  return ComputeFeatures(
      entry, {look_up(left.empty() ? left : FindWordBefore(text, left.begin)), look_up(left),
              look_up(right), look_up(right.empty() ? right : FindWordAfter(text, right.end)),
              (left.end == word.begin ? 1U : 0U) + (right.begin == word.end ? 2U : 0U)});
}

Features ComputeFeatures(const ModelTables& tables, std::string_view text, Span word,
                         const WordEntry& entry);

// A bit for each of kCategories.
using CategorySet = uint32_t;
inline constexpr CategorySet kAllCategories = (1U << kCategories.size()) - 1;

consteval CategorySet MakeCategorySet(std::initializer_list<std::string_view> names) {
  CategorySet categories = 0;
  for (const std::string_view name : names)
    categories |= 1U << FromName<uint32_t>(kCategories, name).value();
  return categories;
}

// For a value in the table of features.
inline std::span<const Weight> GetWeights(const ModelTables& tables, uint32_t value) {
  return Part(tables.weights, {value / (kMaxTargets + 1), value % (kMaxTargets + 1)});
}

// The score of each target.
using TargetScores = std::array<int32_t, kMaxTargets>;

// Calls `visit` on each target that applies to this label of the word.
template <class Visitor>
void ForEachTarget(const ModelTables& tables, const WordEntry& word, uint16_t label,
                   Visitor visit) {
  const uint32_t category = tables.labels[label].category;
  visit(category);
  visit(kFirstLabelTarget + label);
  if (word.labels.empty() || (word.categories >> category & 1) == 0) return;
  visit(kSeenCategoryTarget);
  if (std::ranges::contains(word.labels, label)) visit(kSeenTarget);
  if (word.labels[0] == label) visit(kLikeliestTarget);
}

// Chooses among the word's lexicon labels and, unless it is closed, the open labels of
// `open_categories`.
uint16_t FindBestLabel(const ModelTables& tables, const WordEntry& word, const TargetScores& scores,
                       CategorySet open_categories = kAllCategories);

}  // namespace timesmith
