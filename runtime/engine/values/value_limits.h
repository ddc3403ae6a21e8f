// An operation whose result would exceed a size limit returns no value, as an impossible one does.
// It also sets a thread-local flag, by which the matcher tells the two apart and reports the limit.
#pragma once

#include <optional>
#include <utility>

namespace timesmith {

inline bool& GetValueLimitFlag() {
  thread_local bool is_exceeded = false;
  return is_exceeded;
}

inline std::nullopt_t FailOnValueLimit() {
  GetValueLimitFlag() = true;
  return std::nullopt;
}

// Returns the flag, and clears it.
inline bool TakeValueLimitFlag() { return std::exchange(GetValueLimitFlag(), false); }

}  // namespace timesmith
