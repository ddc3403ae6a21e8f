// A run saved as text: the system's output, and the name and fingerprint of each gold document.
// docs/evaluation.md gives the format.
#pragma once

#include <span>
#include <string>

#include "eval/scorers/run.h"

namespace timesmith {

// `options` is one line with all that the scores depend on besides the gold and the rules.
std::string WriteBaseline(const Run& run, std::string_view options);

struct Baseline {
  // Over the gold documents that are unchanged.
  Run run;
  // Gold that is new, changed or missing, and options that differ.
  std::vector<std::string> mismatches;
  // The names of the documents that only the baseline has.
  std::vector<std::string> missing_documents;
};

// Throws an Error with the line number if the file is malformed.
Baseline ReadBaseline(const std::filesystem::path& file, std::span<const GoldDocument> gold,
                      std::string_view options, ValueMatch match);

}  // namespace timesmith
