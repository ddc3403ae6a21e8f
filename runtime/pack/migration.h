// Opens compiled packs of earlier formats without the compiler, which the runtime library does not
// have. A migrated pack gives the results that it always gave.
#pragma once

#include <cstdint>

#include "runtime/pack/table_reader.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// `builtins_checksum` is from the header of the pack.
bool CanMigrate(uint32_t format, uint64_t builtins_checksum);

// Reads all tables of such a pack. The result has not been validated.
TableBuilder MigrateTables(TableReader& reader);

}  // namespace timesmith
