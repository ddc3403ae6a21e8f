// A checksum detects accidental corruption only. These checks establish what the engines assume of
// tables from outside: indices are in range, references form no cycle, recursion is bounded and
// bytecode terminates. Tables that pass are safe to run, but need not agree with the sources. The
// calls of builtins are checked by ValidateCalls, in runtime/engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "runtime/base/error.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// Throws an Error that names the first invalid table.
void ValidateTables(const PackTables& tables);

// The parts of ValidateTables, in the order in which they must be called.
namespace validation {

void ValidateRecords(const PackTables& tables);
void ValidateTrees(const PackTables& tables);
void ValidateBytecode(const PackTables& tables);

// Of calls, patterns, values and tries, all of which are traversed recursively.
inline constexpr uint32_t kMaxDepth = 4096;

inline void Require(bool is_valid, std::string_view table_name) {
  if (!is_valid) [[unlikely]]
    throw Error(ErrorCode::kCorruptFile, "the compiled pack is corrupt: its table of {} is invalid",
                table_name);
}

template <class Table>
bool IsInRange(Slice slice, const Table& table) {
  return uint64_t{slice.first} + slice.count <= std::size(table);
}

// The cost of a recursive traversal.
struct TreeSize {
  uint64_t node_count = 1;
  uint32_t depth = 1;

  void AddChild(const TreeSize& child) {
    node_count += child.node_count;
    depth = std::max(depth, child.depth + 1);
  }
  bool IsWithin(uint64_t max_node_count) const {
    return node_count <= max_node_count && depth <= kMaxDepth;
  }
};

}  // namespace validation
}  // namespace timesmith
