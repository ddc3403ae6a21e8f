#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "runtime/pack/tables.h"

namespace timesmith {

// The transitions are cut into strips of this many classes, and a strip has all its rows together.
// So what a state does on the commonest bytes fills just one cache line.
inline constexpr size_t kStripClasses = 32;

constexpr size_t GetTransitionIndex(size_t row, size_t byte_class, size_t row_count) {
  return (byte_class / kStripClasses * row_count + row) * kStripClasses +
         byte_class % kStripClasses;
}

// A DFA of a pack. See ScannerRecord.
class ScannerView {
 public:
  ScannerView(const PackTables& tables, ScannerId scanner)
      : ScannerView(tables, tables.scanners[Index(scanner)]) {}
  ScannerView(const PackTables& tables, const ScannerRecord& dfa)
      : tables_(tables),
        dfa_(dfa),
        first_accepting_(dfa.first_accepting),
        accepting_count_(dfa.accept_lists.count) {
    for (size_t byte = 0; byte < columns_.size(); ++byte)
      columns_[byte] = Column(dfa_.byte_classes[byte]);
  }

  const ScannerRecord& record() const { return dfa_; }
  uint32_t start() const { return dfa_.start; }
  uint32_t first_accepting() const { return first_accepting_; }
  uint32_t state_count() const { return first_accepting_ + accepting_count_; }
  uint32_t class_count() const { return dfa_.class_count; }

  size_t NextUntilAccepting(size_t state, uint8_t byte) const {
    return columns_[byte][state * kStripClasses];
  }
  uint32_t Next(uint32_t state, uint8_t byte) const {
    return columns_[byte][GetRow(state) * kStripClasses];
  }
  uint32_t NextByClass(uint32_t state, uint32_t byte_class) const {
    return Column(byte_class)[GetRow(state) * kStripClasses];
  }

  std::span<const AcceptedRule> GetAcceptedRules(uint32_t state) const {
    if (state < dfa_.first_accepting) return {};
    return Part(tables_.accepted_rules,
                tables_.accept_lists[dfa_.accept_lists.first + state - dfa_.first_accepting]);
  }

 private:
  size_t GetRow(uint32_t state) const {
    return state < first_accepting_ ? state : state + accepting_count_;
  }
  const uint16_t* Column(uint32_t byte_class) const {
    return &tables_
                .transitions[dfa_.transitions.first +
                             GetTransitionIndex(0, byte_class, state_count() + accepting_count_)];
  }

  const PackTables& tables_;
  const ScannerRecord& dfa_;
  uint32_t first_accepting_;
  uint32_t accepting_count_;
  std::array<const uint16_t*, 256> columns_{};
};

}  // namespace timesmith
