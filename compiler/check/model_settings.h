// The settings that name a pack's part-of-speech model, and the tables that read its labels.
#pragma once

#include <optional>

#include "compiler/check/pattern_table.h"

namespace timesmith {

struct ModelSettings {
  // Among the sources.
  std::optional<uint32_t> file;
  // In `table_lists`.
  Slice tag_tables;
  Slice cue_tables;
};

ModelSettings CheckModelSettings(const Declarations& declared, const CheckContext& context);

// Completes the settings record, once it and the sources are in the program.
void RecordModel(const ModelSettings& settings, Program& program);

}  // namespace timesmith
