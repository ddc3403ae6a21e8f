// Counts that add across documents, and the scores that follow from them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "eval/scorers/alignment.h"
#include "runtime/base/names.h"

namespace timesmith {

// The measures that --measures can name. The first five are those of TempEval-3: kType and kValue
// count overlapping pairs that agree in that field, and kStrictValue those that also have the same
// extent. kToken counts the tokens inside annotations, as TempEval-2 does. Each attribute of a type
// is a measure like kValue.
enum class Measure : uint8_t {
  kStrict,
  kRelaxed,
  kType,
  kValue,
  kStrictValue,
  kMod,
  kToken,
  kQuant,
  kFreq
};
inline constexpr Names<9> kMeasureNames = {"strict", "relaxed", "type",  "value", "strict_value",
                                           "mod",    "token",   "quant", "freq"};

inline std::string_view GetMeasureName(Measure measure) { return kMeasureNames[Index(measure)]; }

// The attribute's own name, or "attribute.NAME" if reports use that name for something else.
std::string GetMeasureName(const ScoredAttribute& attribute);

// In percent.
struct Score {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

struct MeasureCounts {
  uint64_t gold = 0;
  uint64_t system = 0;
  uint64_t hits = 0;

  MeasureCounts& operator+=(const MeasureCounts& other);
  Score ComputeScore() const;

  friend bool operator==(const MeasureCounts&, const MeasureCounts&) = default;
};

struct NamedMeasure {
  std::string name;
  bool is_attribute = false;
  MeasureCounts counts;

  friend bool operator==(const NamedMeasure&, const NamedMeasure&) = default;
};

// Of one type. A gold annotation without a value, and its partner, are excluded from the value
// measures.
struct MatchCounts {
  uint64_t documents = 0;
  // In the order in which reports list them.
  std::vector<NamedMeasure> measures;

  MatchCounts& operator+=(const MatchCounts& other);

  // Null if the type does not have the measure.
  const NamedMeasure* FindMeasure(std::string_view name) const;
  // These return zeros in that case.
  MeasureCounts GetCounts(std::string_view name) const;
  MeasureCounts GetCounts(Measure measure) const { return GetCounts(GetMeasureName(measure)); }
  Score ComputeScore(Measure measure) const { return GetCounts(measure).ComputeScore(); }

  uint64_t gold_count() const { return GetCounts(Measure::kRelaxed).gold; }
  uint64_t system_count() const { return GetCounts(Measure::kRelaxed).system; }
  // The percentage of matched pairs that have the correct value.
  double ComputeValueAccuracy() const;

  friend bool operator==(const MatchCounts&, const MatchCounts&) = default;
};

// By TypeCatalog::GetReportName.
using CountsByType = std::map<std::string, MatchCounts, std::less<>>;

void AddCounts(const CountsByType& addend, CountsByType& total);
// Empty counts if `counts` does not have the type.
const MatchCounts& GetTypeCounts(const CountsByType& counts, std::string_view type_name);

// Counts the pairs of one document, or some of them. All must be of `type`.
MatchCounts CountMatches(std::string_view text, const ScoredType& type,
                         std::span<const AlignedPair* const> pairs);

double ComputePercentage(uint64_t part, uint64_t whole);

}  // namespace timesmith
