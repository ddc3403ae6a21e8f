#pragma once

#include <algorithm>
#include <span>

#include "runtime/pack/tables.h"

namespace timesmith {

// Set in the `b` of a kDispatch that looks at the byte after the next. The first byte of a letter
// outside ASCII identifies little more than its script.
inline constexpr uint32_t kOnSecondByte = 1U << 31;

inline uint32_t GetLookaheadDistance(const Instruction& dispatch) {
  return dispatch.b / kOnSecondByte;
}
inline uint32_t GetFirstTarget(const Instruction& dispatch) { return dispatch.b % kOnSecondByte; }

// The addresses that a kDispatch can jump to, by the entries of its table.
inline std::span<const uint32_t> GetDispatchTargets(const PackTables& tables,
                                                    const Instruction& dispatch) {
  return tables.jump_targets.subspan(GetFirstTarget(dispatch),
                                     std::ranges::max(tables.byte_tables[dispatch.a]) + 1);
}

}  // namespace timesmith
