// Tables of names: those of an enumeration, and the keys of a map.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

template <size_t N>
using Names = std::array<std::string_view, N>;

template <class Enum>
constexpr size_t Index(Enum value) {
  return static_cast<size_t>(value);
}

template <class Enum, size_t N>
constexpr std::optional<Enum> FromName(const Names<N>& names, std::string_view name) {
  for (size_t i = 0; i < N; ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

template <class Map>
std::vector<std::string> ListKeys(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.emplace_back(entry.first);
  return keys;
}

}  // namespace timesmith
