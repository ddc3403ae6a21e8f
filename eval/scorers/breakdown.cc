#include "eval/scorers/breakdown.h"

#include <algorithm>

namespace timesmith {
namespace {

std::vector<std::string> MakeGroupKey(std::span<const GroupByKey> group_by_keys,
                                      const GoldDocument& gold, std::string_view type_name,
                                      Explicitness kind) {
  const Names<kGroupByKeyNames.size()> values = {gold.document.language,
                                                 gold.document.GetDomainOrDefault(), gold.corpus,
                                                 type_name, kExplicitnessNames[Index(kind)]};
  std::vector<std::string> key;
  for (const GroupByKey group_by_key : group_by_keys) key.emplace_back(values[Index(group_by_key)]);
  return key;
}

void AddTimexGroups(const ScoredDocument& document, std::span<const GroupByKey> group_by_keys,
                    Breakdown& groups) {
  std::map<std::vector<std::string>, std::vector<const AlignedPair*>> parts;
  for (const AlignedPair& pair : document.aligned_pairs) {
    if (!pair.type->is_timex()) continue;
    const Annotation& timex = pair.gold != nullptr ? *pair.gold : *pair.system;
    parts[MakeGroupKey(group_by_keys, *document.gold, timex.type,
                       GetTimexDetails(timex).explicitness)]
        .push_back(&pair);
  }
  for (const auto& [key, pairs] : parts)
    groups[key].GetPart(*document.gold) += CountMatches(document.text(), *pairs[0]->type, pairs);
}

}  // namespace

Breakdown BreakDown(const Run& run, std::string_view type_name,
                    std::span<const GroupByKey> group_by_keys) {
  // Only TIMEX3 has subtypes and kinds.
  const bool divides_documents =
      type_name == kTimexTypeName &&
      std::ranges::any_of(group_by_keys, [](GroupByKey key) { return key >= GroupByKey::kType; });
  Breakdown groups;
  for (const ScoredDocument& document : run.documents) {
    const GoldDocument& gold = *document.gold;
    if (divides_documents) {
      AddTimexGroups(document, group_by_keys, groups);
    } else if (const auto counts = document.counts.find(type_name);
               counts != document.counts.end()) {
      groups[MakeGroupKey(group_by_keys, gold, type_name, Explicitness::kUnstated)].GetPart(gold) +=
          counts->second;
    }
  }
  return groups;
}

SplitMatchCounts ComputeSplitTotal(const Run& run, std::string_view type_name) {
  return BreakDown(run, type_name, {})[{}];
}

Score ComputeMacroAverage(const Breakdown& groups, std::string_view measure_name) {
  std::vector<Score> scores;
  for (const auto& [key, split] : groups) {
    const MatchCounts total = split.ComputeTotal();
    if (const NamedMeasure* measure = total.FindMeasure(measure_name))
      scores.push_back(measure->counts.ComputeScore());
  }
  Score mean;
  const auto count = static_cast<double>(scores.size());
  for (const Score& score : scores) {
    mean.precision += score.precision / count;
    mean.recall += score.recall / count;
    mean.f1 += score.f1 / count;
  }
  return mean;
}

}  // namespace timesmith
