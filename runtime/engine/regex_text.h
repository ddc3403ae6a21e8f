// Writes a rule as one regular expression, with all its patterns expanded, in the syntax that RE2
// and ICU share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/pack/tables.h"

namespace timesmith {

// What a backreference becomes in the relaxed regex.
inline constexpr const char* kAnyText = "(?s:.*)";

// Which regex groups tell how a routine matched, at one of its uses.
struct GroupMap {
  struct Slot {
    uint32_t slot;
    int group;
    // Empty, or the map of the routine that is called there.
    std::vector<GroupMap> callee;
  };
  struct Alternative {
    int group;
    std::vector<Slot> slots;
  };

  uint32_t routine = 0;
  std::vector<Alternative> alternatives;
};

struct RegexText {
  std::string exact;
  GroupMap groups;
  // Whether `exact` uses lookaround or backreferences, which RE2 does not support.
  bool needs_backtracking = false;
  // Has neither those nor groups, and matches all that `exact` does.
  std::string relaxed;
};

// The routine must have no token and no lookup.
RegexText WriteRegex(const PackTables& tables, uint32_t routine);

}  // namespace timesmith
