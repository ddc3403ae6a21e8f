#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/pack/tables.h"

namespace timesmith {

// The routines that are compiled to machine code together: those of one rule file.
struct CodeUnit {
  std::vector<uint32_t> routines;
  // All that their machine code depends on. It names callees, and holds tables by content, so it
  // stays the same when other files change.
  std::string description;
};

std::vector<CodeUnit> SplitIntoUnits(const PackTables& tables);

}  // namespace timesmith
