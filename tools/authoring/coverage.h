// Example coverage of a pack, and random phrases that its rules match.
#pragma once

#include <string>
#include <vector>

#include "tools/authoring/examples.h"

namespace timesmith {

// Counts only the pack's own files. A rule is covered if it wins in some example, and an
// alternative of a named pattern if such a match takes it.
struct Coverage {
  size_t rules = 0;
  size_t alternatives = 0;
  // Each labelled with the name of its rule or pattern.
  std::vector<LabelledPosition> uncovered_rules;
  std::vector<LabelledPosition> uncovered_alternatives;
};

Coverage MeasureCoverage(const CompilationUnit& unit, const ExampleFilter& filter);

struct Phrase {
  std::string rule;
  Witness witness;
  // Why the rule's match is not in the result; empty if it is.
  std::string match_status;
};

// Up to `count` different random texts for each selected rule, which it matches in full. One of the
// pack's own rules for which none is found has one empty text.
std::vector<Phrase> GeneratePhrases(const CompilationUnit& unit, const ExampleFilter& filter,
                                    size_t count, uint64_t seed);

}  // namespace timesmith
