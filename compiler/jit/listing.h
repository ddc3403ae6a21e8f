#pragma once

#include <cstdint>
#include <string>

#include "runtime/pack/tables.h"

namespace timesmith {

// The LLVM IR that is generated for one routine.
std::string FormatLlvmIr(const PackTables& tables, uint32_t routine);

}  // namespace timesmith
