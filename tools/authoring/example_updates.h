#pragma once

#include <map>
#include <string>

#include "tools/authoring/examples.h"

namespace timesmith {

struct ExampleUpdates {
  // Each updated example, with the difference between its old and new expectation.
  std::vector<LabelledPosition> changes;
  // The new content of each file that changes, by its path.
  std::map<std::string, std::string> files;
};

// Makes each failing EXAMPLE of the pack's own files expect what the pack gives now, and each
// DRAFT_EXAMPLE such an example. An example to which its rule does not contribute is not changed.
// With `line`, only an example that starts on that line is changed.
ExampleUpdates UpdateExamples(CompilationUnit& unit, const ExampleFilter& filter,
                              std::optional<uint32_t> line = std::nullopt);

}  // namespace timesmith
