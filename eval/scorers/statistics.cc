#include "eval/scorers/statistics.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace timesmith {
namespace {

constexpr size_t kResampleCount = 2000;

}  // namespace

ScoreRange ComputeConfidenceInterval(std::span<const MeasureCounts> documents, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<double> samples;
  for (size_t round = 0; round < kResampleCount; ++round) {
    MeasureCounts total;
    for (size_t i = 0; i < documents.size(); ++i) total += documents[random() % documents.size()];
    samples.push_back(total.ComputeScore().f1);
  }
  std::ranges::sort(samples);
  constexpr size_t kTailCount = kResampleCount / 40;
  return {samples[kTailCount], samples[kResampleCount - 1 - kTailCount]};
}

double ComputePairedPValue(std::span<const MatchCounts> before, std::span<const MatchCounts> after,
                           Measure measure, uint64_t seed) {
  // Swapping a document that is the same in both runs changes nothing.
  MeasureCounts unchanged;
  std::vector<std::pair<MeasureCounts, MeasureCounts>> changed;
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == after[i]) {
      unchanged += before[i].GetCounts(measure);
    } else {
      changed.emplace_back(before[i].GetCounts(measure), after[i].GetCounts(measure));
    }
  }
  std::mt19937_64 random(seed);
  const auto compute_difference = [&](bool swaps) {
    std::array sides = {unchanged, unchanged};
    for (const auto& [first, second] : changed) {
      const size_t side = swaps ? random() % 2 : 0;
      sides[side] += first;
      sides[1 - side] += second;
    }
    return std::abs(sides[0].ComputeScore().f1 - sides[1].ComputeScore().f1);
  };
  constexpr double kRoundingError = 1e-9;
  const double observed = compute_difference(false) - kRoundingError;
  size_t extreme_count = 1;
  for (size_t round = 0; round < kResampleCount; ++round)
    extreme_count += compute_difference(true) >= observed ? 1 : 0;
  return static_cast<double>(extreme_count) / (kResampleCount + 1);
}

}  // namespace timesmith
