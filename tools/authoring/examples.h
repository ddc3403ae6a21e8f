// Runs the examples that are written in a pack.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/unit.h"
#include "runtime/tagger.h"
#include "tools/authoring/example_comparison.h"

namespace timesmith {

struct ExampleRun {
  TaggingResult result;
  ExampleComparison comparison;
  // A match of the example's rule won its pass, or made or removed a link.
  bool rule_contributed = false;
  // What happened to the rule's longest match, as a clause.
  std::string match_status;
};

// Tags the example with every layer of the pack, and leaves the tagger set to those.
ExampleRun EvaluateExample(Tagger& tagger, const Example& example);

// Returns the failure, if any. An EXAMPLE must agree with the result (see CompareExample), and its
// rule must have contributed, so that another rule cannot make it pass. The rule of a
// COUNTEREXAMPLE must not contribute.
std::optional<Diagnostic> RunExample(Tagger& tagger, const Example& example);

struct ExampleFilter {
  // Only the rules whose names contain one of these; all rules if it is empty.
  std::vector<std::string> names;
  bool includes_inherited = false;

  bool Accepts(std::string_view rule) const;
  bool Accepts(const Example& example) const {
    return (includes_inherited || !example.is_inherited) && Accepts(example.rule);
  }
};

struct TestResult {
  size_t examples = 0;
  // Each also points to the rules and patterns that caused it.
  std::vector<Diagnostic> failures;
};

// The unit must have a pack. Throws Cancelled on `stop`.
TestResult RunExamples(const CompilationUnit& unit, const ExampleFilter& filter = {},
                       const std::stop_token& stop = {});

}  // namespace timesmith
