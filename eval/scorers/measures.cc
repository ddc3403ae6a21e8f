#include "eval/scorers/measures.h"

#include <algorithm>

#include "runtime/text/boundaries.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The start offsets of the tokens that one side of `pairs` touches, sorted and distinct.
std::vector<uint32_t> ListTokenStarts(std::string_view text,
                                      std::span<const AlignedPair* const> pairs,
                                      const Annotation* AlignedPair::* side) {
  std::vector<Span> spans;
  for (const AlignedPair* pair : pairs) {
    if (pair->*side != nullptr) spans.push_back((pair->*side)->span);
  }
  std::ranges::sort(spans);
  std::vector<uint32_t> starts;
  uint32_t scanned_end = 0;
  for (const Span span : spans) {
    uint32_t position = std::max(span.begin, scanned_end);
    while (position > scanned_end && !IsTokenBoundary(text, position)) --position;
    for (; position < span.end; ++position) {
      if (IsTokenBoundary(text, position) && !IsSpace(CodePointAt(text, position)))
        starts.push_back(position);
    }
    scanned_end = position;
  }
  return starts;
}

MeasureCounts CountTokens(std::string_view text, std::span<const AlignedPair* const> pairs) {
  const std::vector<uint32_t> gold = ListTokenStarts(text, pairs, &AlignedPair::gold);
  const std::vector<uint32_t> system = ListTokenStarts(text, pairs, &AlignedPair::system);
  std::vector<uint32_t> shared;
  std::ranges::set_intersection(gold, system, std::back_inserter(shared));
  return {gold.size(), system.size(), shared.size()};
}

template <class Predicate>
MeasureCounts CountPairs(std::span<const AlignedPair* const> pairs, bool requires_gold_value,
                         Predicate is_hit) {
  MeasureCounts counts;
  for (const AlignedPair* pair : pairs) {
    if (requires_gold_value && pair->has_gold() && !pair->has_gold_value()) continue;
    counts.gold += pair->has_gold() ? 1 : 0;
    counts.system += pair->has_system() ? 1 : 0;
    counts.hits += std::invoke(is_hit, *pair) ? 1 : 0;
  }
  return counts;
}

}  // namespace

std::string GetMeasureName(const ScoredAttribute& attribute) {
  constexpr Names<12> kReservedNames = {"strict",       "relaxed",        "type",        "value",
                                        "strict_value", "token",          "documents",   "gold",
                                        "system",       "value_accuracy", "development", "holdout"};
  return std::ranges::contains(kReservedNames, attribute.name) ? "attribute." + attribute.name
                                                               : attribute.name;
}

double ComputePercentage(uint64_t part, uint64_t whole) {
  return static_cast<double>(100 * part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

MeasureCounts& MeasureCounts::operator+=(const MeasureCounts& other) {
  gold += other.gold;
  system += other.system;
  hits += other.hits;
  return *this;
}

Score MeasureCounts::ComputeScore() const {
  return {ComputePercentage(hits, system), ComputePercentage(hits, gold),
          ComputePercentage(2 * hits, gold + system)};
}

MatchCounts& MatchCounts::operator+=(const MatchCounts& other) {
  documents += other.documents;
  for (const NamedMeasure& addend : other.measures) {
    const auto measure = std::ranges::find(measures, addend.name, &NamedMeasure::name);
    if (measure == measures.end()) {
      measures.push_back(addend);
    } else {
      measure->counts += addend.counts;
    }
  }
  return *this;
}

const NamedMeasure* MatchCounts::FindMeasure(std::string_view name) const {
  const auto measure = std::ranges::find(measures, name, &NamedMeasure::name);
  return measure == measures.end() ? nullptr : &*measure;
}

MeasureCounts MatchCounts::GetCounts(std::string_view name) const {
  const NamedMeasure* measure = FindMeasure(name);
  return measure == nullptr ? MeasureCounts() : measure->counts;
}

double MatchCounts::ComputeValueAccuracy() const {
  const MeasureCounts values = GetCounts(Measure::kValue);
  const uint64_t unvalued_pair_count = system_count() - values.system;
  return ComputePercentage(values.hits, GetCounts(Measure::kRelaxed).hits - unvalued_pair_count);
}

void AddCounts(const CountsByType& addend, CountsByType& total) {
  for (const auto& [type_name, counts] : addend) total[type_name] += counts;
}

const MatchCounts& GetTypeCounts(const CountsByType& counts, std::string_view type_name) {
  static const MatchCounts kEmpty;
  const auto entry = counts.find(type_name);
  return entry == counts.end() ? kEmpty : entry->second;
}

MatchCounts CountMatches(std::string_view text, const ScoredType& type,
                         std::span<const AlignedPair* const> pairs) {
  MatchCounts result{.documents = 1};
  const auto add = [&](Measure measure, MeasureCounts counts) {
    result.measures.push_back({std::string(GetMeasureName(measure)), false, counts});
  };
  add(Measure::kStrict, CountPairs(pairs, false, &AlignedPair::same_extent));
  add(Measure::kRelaxed, CountPairs(pairs, false, &AlignedPair::is_match));
  add(Measure::kType, CountPairs(pairs, false, &AlignedPair::same_type));
  add(Measure::kValue, CountPairs(pairs, true, &AlignedPair::same_value));
  add(Measure::kStrictValue, CountPairs(pairs, true, [](const AlignedPair& pair) {
        return pair.same_extent && pair.same_value;
      }));
  for (const ScoredAttribute& attribute : type.attributes) {
    const auto is_hit = [&](const AlignedPair& pair) { return pair.HasSameAttribute(attribute); };
    result.measures.push_back({GetMeasureName(attribute), true, CountPairs(pairs, false, is_hit)});
  }
  if (!type.is_link()) add(Measure::kToken, CountTokens(text, pairs));
  if (type.is_timex()) {
    std::ranges::stable_sort(result.measures, {}, [](const NamedMeasure& measure) {
      return FromName<size_t>(kMeasureNames, measure.name);
    });
  }
  return result;
}

}  // namespace timesmith
