#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/check/program.h"

namespace timesmith {

// Indexed like a ByteTable.
using ByteSet = std::bitset<kEndOfText + 1>;

// What the routines of one program share: the bytes that each pattern starts with, and the tables
// that are made of those.
class SharedTables {
 public:
  explicit SharedTables(Program& program);

  // The bytes that can come next where `pattern` starts, if `follow` can come after it.
  ByteSet Next(uint32_t pattern, const ByteSet& follow);
  // The bytes that can come after the first where `pattern` starts.
  ByteSet Second(uint32_t pattern);

  uint32_t Intern(const ByteTable& table);

 private:
  ByteSet ComputeFirstBytesOfRoutine(const RoutineRecord& routine);
  ByteSet ComputeFirstBytes(const PatternNode& node);
  ByteSet GetSecondBytesWithin(uint32_t pattern);
  ByteSet ComputeSecondBytesOfSequence(std::span<const uint32_t> children);
  ByteSet ComputeSecondBytes(const PatternNode& node);

  const Program& program_;
  TableBuilder& tables_;
  std::vector<std::optional<ByteSet>> first_bytes_;
  std::vector<std::optional<ByteSet>> second_bytes_;
  std::map<ByteTable, uint32_t> byte_tables_;
};

}  // namespace timesmith
