// The content of a part-of-speech model. Like a pack it is flat arrays of plain records, used in
// memory without parsing. Any change here, or in what words.h and features.h compute, needs a new
// kModelFormat.
#pragma once

#include <span>
#include <vector>

#include "runtime/base/names.h"
#include "runtime/pack/slice.h"

namespace timesmith {

inline constexpr uint32_t kModelFormat = 2;
// Format 1 has no lemmas and no abbreviations.
inline constexpr uint32_t kMinModelFormat = 1;

// The universal parts of speech.
inline constexpr Names<17> kCategories = {"ADJ",   "ADP",   "ADV", "AUX",  "CCONJ", "DET",
                                          "INTJ",  "NOUN",  "NUM", "PART", "PRON",  "PROPN",
                                          "PUNCT", "SCONJ", "SYM", "VERB", "X"};

// A weight applies to a target. A target is a category, one label, or one of these three: the
// word's most frequent label, any of its lexicon labels, and any label in the category of one of
// those.
inline constexpr uint16_t kLikeliestTarget = kCategories.size();
inline constexpr uint16_t kSeenTarget = kLikeliestTarget + 1;
inline constexpr uint16_t kSeenCategoryTarget = kLikeliestTarget + 2;
inline constexpr uint16_t kFirstLabelTarget = kLikeliestTarget + 3;
inline constexpr uint32_t kMaxTargets = 1000;
inline constexpr uint32_t kMaxLabels = kMaxTargets - kFirstLabelTarget;

struct LabelRecord {
  StringRef text;
  uint32_t category = 0;
};

// The lexicon data of a word. Many words share one class.
struct WordClass {
  // In `class_labels`, the likeliest first.
  Slice labels;
  // A hash of those labels, and a bit for the category of each.
  uint32_t key = 0;
  uint32_t categories = 0;
  // How often the word was seen, from 1 to kClosedRank.
  uint32_t rank = 0;
};

// A word of this rank is so frequent that it can have no other label.
inline constexpr uint32_t kClosedRank = 4;

inline constexpr uint32_t kMaxWordClasses = (1U << 24) - 1;

struct Weight {
  uint16_t target = 0;
  int16_t value = 0;
};

// Turns a word into its lemma by replacing a suffix. Both are in `lemma_strings`.
struct LemmaEdit {
  StringRef old_suffix;  // In lowercase.
  StringRef new_suffix;
};

// A slot of a hash table with linear probing. At least one slot is always empty.
struct HashSlot {
  uint32_t key = 0;
  uint32_t value = kNoIndex;
};

// The index of the slot that has `key`, or of the empty slot for it.
inline size_t FindHashSlot(std::span<const HashSlot> slots, uint32_t key) {
  size_t index = uint64_t{key} * slots.size() >> 32;
  while (slots[index].value != kNoIndex && slots[index].key != key)
    index = index + 1 == slots.size() ? 0 : index + 1;
  return index;
}

template <template <class> class Array>
struct BasicModelTables {
  Array<char> credit;
  Array<char> strings;
  Array<LabelRecord> labels;
  // The labels that a rare or unknown word can have.
  Array<uint16_t> open_labels;
  Array<HashSlot> lexicon;  // To `classes`.
  Array<WordClass> classes;
  Array<uint16_t> class_labels;
  Array<HashSlot> features;  // To `weights`: the first times kMaxTargets + 1, plus the count.
  Array<Weight> weights;

  // The tables below are empty in format 1. See runtime/tokens/lemmatizer.h for the first three.
  Array<char> lemma_strings;
  Array<LemmaEdit> lemma_edits;
  Array<HashSlot> lemma_rules;  // To `lemma_edits`.
  // The sorted lexicon keys of the words whose period seldom ends a sentence.
  Array<uint32_t> abbreviations;
};

using ModelBuilder = BasicModelTables<OwnedArray>;
using ModelTables = BasicModelTables<ViewedArray>;

// Calls `visit` on each table, in the order of the file.
template <class AnyTables, class Visitor>
void ForEachModelTable(AnyTables& t, Visitor visit) {
  [&](auto&... table) {
    (visit(table), ...);
  }(t.credit, t.strings, t.labels, t.open_labels, t.lexicon, t.classes, t.class_labels, t.features,
    t.weights, t.lemma_strings, t.lemma_edits, t.lemma_rules, t.abbreviations);
}

}  // namespace timesmith
