#pragma once

#include "runtime/document/schema.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// `tables` must be valid.
Schema ReadSchema(const PackTables& tables);

}  // namespace timesmith
