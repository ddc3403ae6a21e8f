#pragma once

#include <filesystem>

#include "tools/project/tagger_pool.h"

namespace timesmith {

// What `eval` does with a directory of labelled pages. Returns the exit status.
int ScorePages(const Installation& installation, const std::filesystem::path& labels,
               const TaggingOptions& options, bool as_json, bool lists_errors);

}  // namespace timesmith
