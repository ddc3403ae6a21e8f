#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <type_traits>

#include "runtime/base/error.h"
#include "runtime/base/files.h"
#include "runtime/pack/table_bytes.h"
#include "runtime/pack/tables.h"

namespace timesmith {

[[noreturn]] inline void ThrowCorruptPack() {
  throw Error(ErrorCode::kCorruptFile, "the compiled pack is corrupt or truncated");
}

// The padding before a table of T at `offset` in a pack. The scanners' transitions, the only table
// of uint16_t, start on a cache line of the mapped file.
template <class T>
size_t GetPaddingBefore(size_t offset) {
  constexpr size_t kCacheLine = 64;
  return std::is_same_v<T, uint16_t> ? -(offset + sizeof(uint64_t)) % kCacheLine : 0;
}

// The content of a pack file with these tables, which need not be valid.
SharedBytes SerializeTables(const TableBuilder& tables);

// Reads the tables of a pack file in order.
class TableReader {
 public:
  TableReader(std::string_view file, size_t offset)
      : file_size_(file.size()), rest_(file.substr(offset)) {}

  // The result points into the file. Throws an Error if the file is truncated.
  template <class T>
  std::span<const T> Read() {
    rest_.remove_prefix(std::min(rest_.size(), GetPaddingBefore<T>(file_size_ - rest_.size())));
    std::span<const T> table;
    if (!TakeTable(rest_, table)) ThrowCorruptPack();
    return table;
  }

  bool is_at_end() const { return rest_.empty(); }

 private:
  size_t file_size_;
  std::string_view rest_;
};

}  // namespace timesmith
