#pragma once

#include <string>

#include "runtime/text/byte_masks.h"

namespace timesmith {

// The shell command, under caps on memory and processor time. The sanitizers need more of both.
inline std::string UnderCaps(const std::string& command) {
#ifdef TIMESMITH_SANITIZED
  return "ulimit -t 300; " + command;
#else
  return "ulimit -v 1000000; ulimit -t 10; " + command;
#endif
}

}  // namespace timesmith
