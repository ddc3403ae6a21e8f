#pragma once

#include "compiler/check/program.h"

namespace timesmith {

// Writes the matcher of each routine that a rule can reach. See "Note: matching".
void GenerateBytecode(Program& program);

}  // namespace timesmith
