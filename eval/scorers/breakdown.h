#pragma once

#include <map>
#include <span>
#include <string>

#include "eval/scorers/run.h"

namespace timesmith {

enum class GroupByKey : uint8_t { kLanguage, kDomain, kCorpus, kType, kKind };
inline constexpr Names<5> kGroupByKeyNames = {"language", "domain", "corpus", "type", "kind"};

struct SplitMatchCounts {
  MatchCounts development;
  MatchCounts holdout;

  MatchCounts ComputeTotal() const { return MatchCounts(development) += holdout; }
  MatchCounts& GetPart(const GoldDocument& gold) { return gold.held_out ? holdout : development; }
};

// The counts of one scored type for each combination of the keys' values. A pair counts under the
// type and kind of its gold annotation, and a false positive under its own.
using Breakdown = std::map<std::vector<std::string>, SplitMatchCounts>;
Breakdown BreakDown(const Run& run, std::string_view type_name,
                    std::span<const GroupByKey> group_by_keys);

// The counts of one scored type over all documents.
SplitMatchCounts ComputeSplitTotal(const Run& run, std::string_view type_name);

// The unweighted mean of the groups that have the measure.
Score ComputeMacroAverage(const Breakdown& groups, std::string_view measure_name);

}  // namespace timesmith
