#include "runtime/tokens/fast_scorer.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "runtime/text/byte_masks.h"

namespace timesmith {
namespace {

// A feature with more weights than this gets a row.
constexpr uint32_t kMaxSparse = 8;
constexpr uint32_t kCountBits = 4;
constexpr uint32_t kFirstRow = 1U << 31;
constexpr size_t kStripWidth = FastScorer::kStripWidth;

size_t CountStrips(size_t columns) { return (columns + kStripWidth - 1) / kStripWidth; }

// `safe_count` rows can be added without leaving 16 bits.
TIMESMITH_FOR_EACH_PROCESSOR
void SumStrips(const FastScorer::Strip* strips, std::span<const uint32_t> rows, size_t safe_count,
               std::span<int32_t> out) {
  std::array<int32_t, kStripWidth> sums{};
  for (size_t first = 0; first < rows.size(); first += safe_count) {
    std::array<int16_t, kStripWidth> part{};
    for (const uint32_t row : rows.subspan(first, std::min(safe_count, rows.size() - first))) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kStripWidth; ++i)
        part[i] = static_cast<int16_t>(part[i] + strips[row].weights[i]);
    }
    for (size_t i = 0; i < kStripWidth; ++i) sums[i] += part[i];
  }
  std::memcpy(out.data(), sums.data(), std::min(out.size(), kStripWidth) * sizeof(int32_t));
}

size_t ComputeSlotIndex(uint32_t key, uint32_t seed, size_t slot_count) {
  return uint64_t{(key ^ seed) * 0x85EBCA6BU} * slot_count >> 32;
}

}  // namespace

FastScorer::FastScorer(const ModelTables& tables) : tables_(tables) {
  AssignColumns();
  row_count_ = std::ranges::count_if(tables.features, [&](HashSlot feature) {
    return feature.value != kNoIndex && GetWeights(tables, feature.value).size() > kMaxSparse;
  });
  strips_.resize(row_count_ * CountStrips(column_of_target_.size()));
  std::vector<HashSlot> entries;
  uint32_t row = 0;
  for (const HashSlot feature : tables.features) {
    if (feature.value == kNoIndex) continue;
    const std::span weights = GetWeights(tables, feature.value);
    if (weights.size() <= kMaxSparse) {
      entries.push_back(
          {feature.key, static_cast<uint32_t>(weights_.size() << kCountBits | weights.size())});
      for (const auto [target, value] : weights)
        weights_.push_back({column_of_target_[target], value});
      continue;
    }
    for (const auto [target, value] : weights) {
      const size_t column = column_of_target_[target];
      safe_count_ = std::clamp<size_t>(INT16_MAX / std::max(std::abs(value), 1), 1, safe_count_);
      strips_[column / kStripWidth * row_count_ + row].weights[column % kStripWidth] = value;
    }
    entries.push_back({feature.key, kFirstRow + row++});
  }
  weights_.resize(weights_.size() + kMaxSparse);

  seeds_.resize(std::bit_ceil(entries.size() / 4 + 1));
  std::ranges::sort(entries, {}, [this](HashSlot entry) { return GetGroup(entry.key); });
  for (size_t size = entries.size() * 3 / 2 + 1; !InsertAll(entries, size);) size *= 2;
}

void FastScorer::AssignColumns() {
  column_of_target_.resize(kFirstLabelTarget + tables_.labels.size());
  uint16_t columns = 0;
  for (; columns < kFirstLabelTarget; ++columns) column_of_target_[columns] = columns;
  for (const uint16_t label : tables_.open_labels) {
    column_of_target_[kFirstLabelTarget + label] = columns++;
    open_categories_.push_back(tables_.labels[label].category);
  }
  for (uint16_t& column : std::span(column_of_target_).subspan(kFirstLabelTarget)) {
    if (column == 0) column = columns++;
  }
}

// `entries` must be sorted by group.
bool FastScorer::InsertAll(std::span<const HashSlot> entries, size_t size) {
  slots_.assign(size, {0, 0});
  for (size_t first = 0, next = 0; next < entries.size();) {
    const size_t group = GetGroup(entries[next].key);
    if (group != GetGroup(entries[first].key)) first = next;
    uint16_t& seed = seeds_[group];
    if (HashSlot& slot = slots_[ComputeSlotIndex(entries[next].key, seed, size)]; slot.value == 0) {
      slot = entries[next++];
      continue;
    }
    while (next > first) slots_[ComputeSlotIndex(entries[--next].key, seed, size)] = {0, 0};
    if (++seed == 0) return false;
  }
  return true;
}

// As FindBestLabel, with each bonus added once.
uint16_t FastScorer::SelectBestLabel(const WordEntry& word, TargetScores& scores,
                                     CategorySet open_categories) const {
  const auto get_score = [&](uint16_t label) -> int32_t& {
    return scores[column_of_target_[kFirstLabelTarget + label]];
  };
  for (uint32_t seen = word.labels.empty() ? 0 : word.categories % (1U << kCategories.size());
       seen != 0; seen &= seen - 1) {
    scores[std::countr_zero(seen)] += scores[kSeenCategoryTarget];
  }
  uint16_t best = 0;
  int32_t best_score = std::numeric_limits<int32_t>::min();
  const auto consider = [&](uint16_t label, int32_t score) {
    best = score > best_score ? label : best;
    best_score = std::max(score, best_score);
  };
  for (const uint16_t label : word.labels) {
    get_score(label) +=
        scores[kSeenTarget] + (label == word.labels[0] ? scores[kLikeliestTarget] : 0);
    consider(label, get_score(label) + scores[tables_.labels[label].category]);
  }
  if (word.is_closed() || open_categories == 0) return best;
  // Low enough to lose against any sum of weights.
  constexpr int32_t kExcludedScore = std::numeric_limits<int32_t>::min() / 2;
  for (CategorySet excluded = kAllCategories & ~open_categories; excluded != 0;
       excluded &= excluded - 1) {
    scores[std::countr_zero(excluded)] = kExcludedScore;
  }
  for (size_t i = 0; i < open_categories_.size(); ++i)
    consider(tables_.open_labels[i], scores[kFirstLabelTarget + i] + scores[open_categories_[i]]);
  return best;
}

uint16_t FastScorer::Classify(const Features& features, const WordEntry& word,
                              CategorySet open_categories) const {
  // NOLINTBEGIN(*-member-init): written before read.
  Features all_rows;
  TargetScores scores;
  std::array<Weight, (Features().size() + 1) * kMaxSparse> sparse;
  // NOLINTEND(*-member-init)
  size_t row_count = 0;
  size_t sparse_count = 0;
  // Copies, since the compiler would load the members again after every store.
  const std::span slots = slots_;
  const std::span seeds = seeds_;
  const Weight* weights = weights_.data();
#pragma GCC unroll 4
  for (const uint32_t feature : features) {
    const HashSlot slot =
        slots[ComputeSlotIndex(feature, seeds[feature & (seeds.size() - 1)], slots.size())];
    const uint32_t value = slot.value & -static_cast<uint32_t>(slot.key == feature);
    const uint32_t is_row = value / kFirstRow;
    all_rows[row_count] = value % kFirstRow;
    row_count += is_row;
    const uint32_t run = value & (is_row - 1);
    std::memcpy(&sparse[sparse_count], weights + (run >> kCountBits), kMaxSparse * sizeof(Weight));
    sparse_count += run % (1U << kCountBits);
  }

  const std::span rows = std::span(all_rows).first(row_count);
  const std::span columns = std::span(scores).first(column_of_target_.size());
  const size_t common = CountStrips(kFirstLabelTarget + open_categories_.size());
  for (size_t strip = 0; strip < common; ++strip)
    SumStrips(strips_.data() + strip * row_count_, rows, safe_count_,
              columns.subspan(strip * kStripWidth));
  std::ranges::fill(columns.subspan(std::min(columns.size(), common * kStripWidth)), 0);
  for (const uint16_t label : word.labels) {
    const size_t column = column_of_target_[kFirstLabelTarget + label];
    if (column < common * kStripWidth) continue;
    const Strip* strips = strips_.data() + column / kStripWidth * row_count_;
    int32_t sum = 0;
    for (const uint32_t row : rows) sum += strips[row].weights[column % kStripWidth];
    scores[column] = sum;
  }
  for (const Weight weight : std::span(sparse).first(sparse_count))
    scores[weight.target] += weight.value;
  return SelectBestLabel(word, scores, open_categories);
}

}  // namespace timesmith
