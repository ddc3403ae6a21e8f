#pragma once

#include <string>
#include <vector>

#include "eval/scorers/report_entry.h"
#include "eval/scorers/run.h"

namespace timesmith {

// A disagreement with gold is of the first of these kinds that applies. "attribute" does not apply
// to TIMEX3, whose attributes few corpora annotate consistently.
inline constexpr Names<6> kErrorKinds = {"missed",    "spurious", "value",
                                         "attribute", "type",     "extent"};

// Empty if the pair has no error.
std::string_view GetErrorKind(const AlignedPair& pair);

ReportEntry DescribeError(const Run& run, const ScoredDocument& document, const AlignedPair& pair);

// An empty list accepts everything.
struct ErrorFilter {
  std::vector<std::string> kinds;
  std::vector<std::string> rules;
};

// Excludes held-out documents. A wrong value whose reference time is a wrong annotation is listed
// as a consequence of that annotation, if the filter accepts both.
std::vector<ReportEntry> ListErrors(const Run& run, const ErrorFilter& filter);

// Of the annotations or links that one rule made.
struct RuleMatchCounts {
  // The report name of their type.
  std::string type_name;
  uint64_t hits = 0;
  // Those that are paired with gold; of these, those whose gold has a value; and those that have
  // that value.
  uint64_t matched = 0;
  uint64_t valued = 0;
  uint64_t correct_values = 0;
  // Those that have an error kind.
  uint64_t errors = 0;
};

std::map<std::string, RuleMatchCounts> CountRuleMatches(const Run& run);

}  // namespace timesmith
