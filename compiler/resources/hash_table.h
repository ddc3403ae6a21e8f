#pragma once

#include <map>
#include <vector>

#include "runtime/pack/model_tables.h"

namespace timesmith {

// A model's hash table, with a load factor of two thirds.
inline std::vector<HashSlot> BuildHashTable(const std::map<uint32_t, uint32_t>& entries) {
  std::vector<HashSlot> slots((entries.size() * 3 / 2) + 1);
  for (const auto& [key, value] : entries) slots[FindHashSlot(slots, key)] = {key, value};
  return slots;
}

}  // namespace timesmith
