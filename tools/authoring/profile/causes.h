#pragma once

#include "compiler/unit.h"
#include "tools/authoring/profile/profile.h"
#include "tools/authoring/profile/step_counter.h"

namespace timesmith {

// Fills in the cause and the advice of a rule whose numbers are set, if its pattern has a shape
// that explains them.
void FindCause(const CompilationUnit& unit, const StepCounts& counts, uint32_t rule,
               uint64_t text_bytes, Cost& cost);

// The name of a routine as its author wrote it, or empty for a part that has none.
std::string_view GetPatternName(const PackTables& tables, uint32_t routine);

}  // namespace timesmith
