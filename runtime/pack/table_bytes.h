// How packs and models store a table: a 64-bit byte count, then the bytes, padded to a multiple of
// eight. Numbers are little-endian.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace timesmith {

static_assert(std::endian::native == std::endian::little);

constexpr size_t PaddedSize(size_t size) { return (size + 7) / 8 * 8; }

template <class Table>
void AppendTable(std::string& bytes, const Table& table) {
  const uint64_t size = std::span(table).size_bytes();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
  bytes.append(std::string_view(reinterpret_cast<const char*>(table.data()), size));
  bytes.resize(PaddedSize(bytes.size()));
}

// Points `table` into the start of `bytes`, and moves past it. Fails if the bytes are truncated.
template <class T>
bool TakeTable(std::string_view& bytes, std::span<const T>& table) {
  uint64_t size = 0;
  if (bytes.size() < sizeof size) return false;
  std::memcpy(&size, bytes.data(), sizeof size);
  bytes.remove_prefix(sizeof size);
  if (size > bytes.size() || PaddedSize(size) > bytes.size()) return false;
  table = {reinterpret_cast<const T*>(bytes.data()), size / sizeof(T)};
  bytes.remove_prefix(PaddedSize(size));
  return true;
}

}  // namespace timesmith
