#pragma once

#include <cstddef>

#include "runtime/base/error.h"

namespace timesmith {

// For the elements of markup and the values of JSON.
inline constexpr size_t kMaxInputNesting = 2000;

[[noreturn]] inline void RejectNesting() {
  throw Error(ErrorCode::kLimitExceeded, "the nesting depth exceeds the limit of {}",
              kMaxInputNesting);
}

}  // namespace timesmith
