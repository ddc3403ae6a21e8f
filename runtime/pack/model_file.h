// The file of a model, which a pack embeds.
#pragma once

#include <string>
#include <string_view>

#include "runtime/pack/model_tables.h"

namespace timesmith {

std::string SerializeModel(const ModelBuilder& tables);

// Throws an Error if the bytes are not a model, are corrupt, or are in an unknown format.
void CheckModel(std::string_view bytes);

// Takes bytes that have passed CheckModel and start at a multiple of eight. It reads only the table
// sizes.
ModelTables ViewModelTables(std::string_view bytes);

}  // namespace timesmith
