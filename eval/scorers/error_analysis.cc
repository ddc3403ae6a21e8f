#include "eval/scorers/error_analysis.h"

#include <algorithm>

#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

bool IsAcceptedName(const std::vector<std::string>& accepted, std::string_view name) {
  return accepted.empty() || std::ranges::contains(accepted, name);
}

// The system's TIMEX3 annotation that is the reference time of `annotation`, or null.
const Annotation* FindAntecedent(const Annotation* annotation, const ScoredDocument& document) {
  if (annotation == nullptr) return nullptr;
  const ReferenceTime& reference = GetTimexDetails(*annotation).reference_time;
  if (reference.kind != ReferenceTime::Kind::kMention) return nullptr;
  const std::vector<Annotation>& annotations = document.system.annotations;
  const auto next = std::ranges::partition_point(
      annotations, [&](const Annotation& other) { return other.span.begin <= reference.position; });
  // TIMEX3 annotations do not overlap, so it is the last one that starts by that position.
  const auto last = std::ranges::find_last(annotations.begin(), next, true, &Annotation::is_timex);
  return !last.empty() && &last.front() != annotation ? &last.front() : nullptr;
}

}  // namespace

ReportEntry DescribeError(const Run& run, const ScoredDocument& document, const AlignedPair& pair) {
  ReportEntry entry = MakeReportEntry(document, pair);
  entry.kind = GetErrorKind(pair);
  if (pair.has_gold()) entry.details.emplace_back("gold", DescribeGoldSide(document, pair));
  if (!pair.has_system()) return entry;
  entry.rule = pair.GetRule();
  entry.rule_location = run.FindRuleLocation(entry.rule, document);
  entry.details.emplace_back("found", DescribeSystemSide(document, pair));
  const std::optional<CalendarPeriod>& creation_time = document.gold->document.creation_time;
  if (const Annotation* antecedent = FindAntecedent(pair.system, document)) {
    entry.details.emplace_back("reference", DescribeAnnotation(antecedent, document.text()));
  } else if (pair.system != nullptr && creation_time &&
             GetTimexDetails(*pair.system).reference_time.kind ==
                 ReferenceTime::Kind::kCreationTime) {
    entry.details.emplace_back("reference", "the creation time, " + ToTimex(*creation_time));
  }
  return entry;
}

std::string_view GetErrorKind(const AlignedPair& pair) {
  const std::array applies = {!pair.has_system(),
                              !pair.has_gold(),
                              !pair.is_link() && pair.has_gold_value() && !pair.same_value,
                              !pair.type->is_timex() && !pair.wrong_attributes.empty(),
                              !pair.same_type,
                              !pair.same_extent};
  const auto* first = std::ranges::find(applies, true);
  return first == applies.end() ? "" : kErrorKinds[first - applies.begin()];
}

std::vector<ReportEntry> ListErrors(const Run& run, const ErrorFilter& filter) {
  std::vector<ReportEntry> entries;
  for (const ScoredDocument& document : run.documents) {
    if (document.gold->held_out) continue;
    // For each annotation that is a wrong reference time, the index of the root cause in `entries`.
    std::map<const Annotation*, size_t> roots;
    for (const AlignedPair& pair : document.aligned_pairs) {
      const std::string_view kind = GetErrorKind(pair);
      if (kind.empty() || !IsAcceptedName(filter.kinds, kind) ||
          !IsAcceptedName(filter.rules, pair.GetRule()))
        continue;
      const auto cause =
          kind == "value" ? roots.find(FindAntecedent(pair.system, document)) : roots.end();
      const size_t root = cause != roots.end() ? cause->second : entries.size();
      (cause != roots.end() ? entries[root].consequences : entries)
          .push_back(DescribeError(run, document, pair));
      if (!pair.is_link() && (kind == "value" || kind == "spurious")) roots[pair.system] = root;
    }
  }
  return entries;
}

std::map<std::string, RuleMatchCounts> CountRuleMatches(const Run& run) {
  std::map<std::string, RuleMatchCounts> rules;
  for (const ScoredDocument& document : run.documents) {
    for (const AlignedPair& pair : document.aligned_pairs) {
      if (pair.GetRule().empty()) continue;
      RuleMatchCounts& counts = rules[std::string(pair.GetRule())];
      if (counts.hits++ == 0) counts.type_name = document.plan->catalog.GetReportName(*pair.type);
      counts.errors += GetErrorKind(pair).empty() ? 0 : 1;
      counts.matched += pair.is_match() ? 1 : 0;
      counts.valued += pair.has_gold_value() ? 1 : 0;
      counts.correct_values += pair.same_value ? 1 : 0;
    }
  }
  return rules;
}

}  // namespace timesmith
