#pragma once

#include <string>

#include "compiler/unit.h"

namespace timesmith {

// One rule at each stage of the compiler: source, typed IR, automata, bytecode and LLVM IR.
std::string DescribeStages(const CompilationUnit& unit, uint32_t rule);

}  // namespace timesmith
