#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "eval/scorers/report_entry.h"
#include "eval/scorers/run.h"

namespace timesmith {

struct F1Change {
  // The report name of a scored type.
  std::string type_name;
  std::string measure;
  double before = 0;
  double after = 0;

  double delta() const { return after - before; }
};

// Two runs over the same gold, item by item. An annotation or link has broken if its presence,
// extent, type, value or an attribute was correct and is not, whatever else improved. A new false
// positive has broken too. An attribute counts only in a corpus whose gold sets it somewhere.
struct Comparison {
  // Sorted by rule. Those of held-out documents are only counted.
  std::vector<ReportEntry> fixed;
  std::vector<ReportEntry> broken;
  size_t fixed_in_holdout = 0;
  size_t broken_in_holdout = 0;
  // For each measure of each type, over the documents that both runs have. TIMEX3 is first.
  std::vector<F1Change> f1_changes;
  // For the change in each type's value F1.
  std::map<std::string, double, std::less<>> p_values;
  // The types and attributes that the gold annotates and the earlier run did not record.
  std::vector<std::string> ungated_names;
  // Why the runs are not fully comparable: gold or options that changed.
  std::vector<std::string> mismatches;
  // The names of the documents that only a baseline has. They are among the mismatches too.
  std::vector<std::string> missing_documents;

  size_t broken_count() const { return broken.size() + broken_in_holdout; }
  size_t fixed_count() const { return fixed.size() + fixed_in_holdout; }

  // The F1 that fell most, if it fell by more than `tolerance` points. Otherwise null.
  const F1Change* FindExcessiveDrop(double tolerance) const;

  // With a tolerance, broken items pass unless an F1 fell by more points than that.
  bool Passes(std::optional<double> tolerance) const {
    return mismatches.empty() &&
           (tolerance ? FindExcessiveDrop(*tolerance) == nullptr : broken_count() == 0);
  }
};

Comparison CompareRuns(const Run& before, const Run& after, uint64_t seed);

// For two systems without gold: the gold of `run` is the first system's output. The entries have
// the kinds gained, lost and changed, and are sorted by rule.
std::vector<ReportEntry> ListDifferences(const Run& run);

}  // namespace timesmith
