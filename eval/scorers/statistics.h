// Both functions resample whole documents, since the errors within one are not independent. A seed
// gives the same result on every platform.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "eval/scorers/measures.h"

namespace timesmith {

struct ScoreRange {
  double low = 0;
  double high = 0;
};

// The 95% percentile bootstrap interval of F1. `documents` has the counts of each document.
ScoreRange ComputeConfidenceInterval(std::span<const MeasureCounts> documents, uint64_t seed);

// The two-sided p-value of the difference in F1 between two runs over the same documents, from
// random swaps of each document's two results.
double ComputePairedPValue(std::span<const MatchCounts> before, std::span<const MatchCounts> after,
                           Measure measure, uint64_t seed);

}  // namespace timesmith
