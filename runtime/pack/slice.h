// How the tables of packs and models refer to each other.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace timesmith {

inline constexpr uint32_t kNoIndex = std::numeric_limits<uint32_t>::max();

// A run of records in another table.
struct Slice {
  uint32_t first = 0;
  uint32_t count = 0;
};

// A run of characters in `strings`.
using StringRef = Slice;

template <class T>
using OwnedArray = std::vector<T>;
template <class T>
using ViewedArray = std::span<const T>;

template <class Table>
auto Part(const Table& table, Slice slice) {
  return std::span(table.data() + slice.first, slice.count);
}

// Adds records to a table and returns their slice.
template <class T, class Records>
Slice Append(std::vector<T>& table, const Records& records) {
  const auto first = static_cast<uint32_t>(table.size());
  table.append_range(records);
  return {first, static_cast<uint32_t>(records.size())};
}

// Returns the index of the record.
template <class T>
uint32_t Add(std::vector<T>& table, const T& record) {
  table.push_back(record);
  return static_cast<uint32_t>(table.size() - 1);
}

}  // namespace timesmith
