#pragma once

#include "compiler/check/program.h"

namespace timesmith {

// Returns its index in `lookup_tables`. Of two entries with one key, the later value counts.
uint32_t AddLookupTable(const TableSyntax& table, Program& program);

}  // namespace timesmith
