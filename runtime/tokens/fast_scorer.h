#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/tokens/features.h"

namespace timesmith {

// A model's weights, laid out so that scoring a word takes few branches and few cache lines: a
// perfect hash table, and for a feature with many weights a full row of them to add as vectors. It
// takes a millisecond or two to build, and gives the same labels as the model itself.
class FastScorer {
 public:
  // Columns are added this many at a time.
  static constexpr size_t kStripWidth = 64;
  struct alignas(64) Strip {
    std::array<int16_t, kStripWidth> weights{};
  };

  // The tables must outlive it.
  explicit FastScorer(const ModelTables& tables);

  // As Model::Classify.
  uint16_t Classify(const Features& features, const WordEntry& word,
                    CategorySet open_categories = kAllCategories) const;

 private:
  void AssignColumns();
  bool InsertAll(std::span<const HashSlot> entries, size_t size);
  size_t GetGroup(uint32_t key) const { return key & (seeds_.size() - 1); }
  uint16_t SelectBestLabel(const WordEntry& word, TargetScores& scores,
                           CategorySet open_categories) const;

  const ModelTables& tables_;
  // The keys of a group share a hash seed that maps them all to distinct slots.
  std::vector<uint16_t> seeds_;
  // To a run of `weights_` or, from kFirstRow on, to a row. 0 stands for no weights.
  std::vector<HashSlot> slots_;
  // Their targets are columns.
  std::vector<Weight> weights_;
  // The first strip of each row, then the second of each, which few words need.
  std::vector<Strip> strips_;
  size_t row_count_ = 0;
  size_t safe_count_ = Features().size();
  // The columns are the targets that are not labels, then the open labels, then the others.
  std::vector<uint16_t> column_of_target_;
  std::vector<uint8_t> open_categories_;
};

}  // namespace timesmith
