// Finds the part of a value expression that made a match fail.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/engine/attempt.h"
#include "runtime/engine/observer.h"

namespace timesmith {

struct FailureCause {
  enum class Kind : uint8_t {
    kMissingKey,
    kBadArgument,  // A function cannot take this number or text.
    kAbsentCapture,
    kFilter,  // Parts that do not fit together, or a `require`: rules rely on these.
  };

  Kind kind = Kind::kFilter;
  // In `values`.
  uint32_t node = 0;
  // The key, or the call with its arguments.
  std::string detail;
  // For a bad argument that a named pattern gave: the node of that pattern's value.
  std::optional<uint32_t> supplier;
};

// Returns nothing unless the attempt failed because its value or its condition has no value.
std::optional<FailureCause> FindFailureCause(const Attempt& attempt, Rejection rejection);

}  // namespace timesmith
