#include "runtime/pack/model_validation.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <unordered_set>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool IsSliceInRange(Slice slice, size_t size) {
  return uint64_t{slice.first} + slice.count <= size;
}

bool IsUtf8(std::span<const char> bytes) {
  return ValidUtf8Length({bytes.data(), bytes.size()}) == bytes.size();
}

template <class Records, class Number = std::identity>
bool AreDistinctAndBelow(const Records& records, size_t limit, Number number = {}) {
  std::bitset<kMaxTargets> seen;
  for (const auto& record : records) {
    const size_t n = std::invoke(number, record);
    if (n >= limit || seen[n]) return false;
    seen.set(n);
  }
  return true;
}

template <class Check>
bool IsValidHashTable(std::span<const HashSlot> slots, Check is_valid) {
  std::unordered_set<uint32_t> keys(slots.size());
  for (const HashSlot slot : slots) {
    if (slot.value != kNoIndex && !(keys.insert(slot.key).second && is_valid(slot.value)))
      return false;
  }
  // A probe sequence must reach an empty slot.
  return keys.size() < slots.size();
}

bool HasValidLemmaTables(const ModelTables& tables) {
  const auto is_edit = [&](const LemmaEdit& edit) {
    return IsSliceInRange(edit.old_suffix, tables.lemma_strings.size()) &&
           IsSliceInRange(edit.new_suffix, tables.lemma_strings.size()) &&
           IsUtf8(Part(tables.lemma_strings, edit.old_suffix)) &&
           IsUtf8(Part(tables.lemma_strings, edit.new_suffix));
  };
  return std::ranges::all_of(tables.lemma_edits, is_edit) &&
         (tables.lemma_rules.empty() || IsValidHashTable(tables.lemma_rules, [&](uint32_t value) {
            return value < tables.lemma_edits.size();
          }));
}

}  // namespace

bool IsValidModel(const ModelTables& tables) {
  const size_t labels = tables.labels.size();
  const auto is_label = [&](const LabelRecord& label) {
    return IsSliceInRange(label.text, tables.strings.size()) && label.category < kCategories.size();
  };
  const auto is_class = [&](const WordClass& word_class) {
    return word_class.rank <= kClosedRank && word_class.labels.count > 0 &&
           IsSliceInRange(word_class.labels, tables.class_labels.size()) &&
           AreDistinctAndBelow(Part(tables.class_labels, word_class.labels), labels);
  };
  const auto is_feature = [&](uint32_t value) {
    const Slice weights{value / (kMaxTargets + 1), value % (kMaxTargets + 1)};
    return IsSliceInRange(weights, tables.weights.size()) &&
           AreDistinctAndBelow(Part(tables.weights, weights), kFirstLabelTarget + labels,
                               &Weight::target);
  };
  return labels > 0 && labels <= kMaxLabels && std::ranges::all_of(tables.labels, is_label) &&
         AreDistinctAndBelow(tables.open_labels, labels) &&
         tables.classes.size() <= kMaxWordClasses &&
         std::ranges::all_of(tables.classes, is_class) &&
         IsValidHashTable(tables.lexicon,
                          [&](uint32_t value) { return value < tables.classes.size(); }) &&
         IsValidHashTable(tables.features, is_feature) && HasValidLemmaTables(tables);
}

}  // namespace timesmith
