#pragma once

#include "runtime/pack/model_tables.h"

namespace timesmith {

// Whether every index in the tables is in range. A model may come from an untrusted source, and its
// checksum detects only accidental corruption.
bool IsValidModel(const ModelTables& tables);

}  // namespace timesmith
