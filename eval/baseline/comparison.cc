#include "eval/baseline/comparison.h"

#include <algorithm>
#include <map>
#include <set>

#include "eval/scorers/statistics.h"

namespace timesmith {
namespace {

// One side of a change: the rule that made an annotation or link, and its description.
struct ChangeSide {
  std::string_view rule;
  std::string description = "nothing";
};

// The entry names the rule that applies now, or else the rule that applied before.
ReportEntry DescribeChange(const Run& run, const ScoredDocument& document, const AlignedPair& pair,
                           const ChangeSide& before, const ChangeSide& after) {
  ReportEntry entry = MakeReportEntry(document, pair);
  entry.rule = after.rule.empty() ? before.rule : after.rule;
  entry.rule_location = run.FindRuleLocation(entry.rule, document);
  const auto describe = [&](const ChangeSide& side) {
    return side.rule.empty() || side.rule == entry.rule
               ? side.description
               : fmt::format("{} by {}", side.description, side.rule);
  };
  entry.details = {{"before", describe(before)}, {"after", describe(after)}};
  return entry;
}

ChangeSide DescribeOutput(const ScoredDocument& document, const AlignedPair* pair) {
  return pair == nullptr ? ChangeSide()
                         : ChangeSide{pair->GetRule(), DescribeSystemSide(document, *pair)};
}

// The sorted names of what `pair` has correct. Attributes that `recorded` does not have are
// omitted.
std::vector<std::string> ListCorrectAspects(const AlignedPair* pair, const ScoredType& recorded) {
  std::vector<std::string> aspects;
  if (pair == nullptr || !pair->is_match()) return aspects;
  const auto add = [&](Measure measure, bool is_correct) {
    if (is_correct) aspects.emplace_back(GetMeasureName(measure));
  };
  add(Measure::kRelaxed, true);
  add(Measure::kStrict, pair->same_extent);
  add(Measure::kType, pair->same_type);
  // The value of a link is its attributes.
  add(Measure::kValue, pair->same_value && !pair->is_link());
  for (const ScoredAttribute& attribute : pair->type->attributes) {
    if (attribute.is_annotated && pair->HasSameAttribute(attribute) &&
        recorded.FindAttribute(attribute.name) != nullptr)
      aspects.push_back(GetMeasureName(attribute));
  }
  std::ranges::sort(aspects);
  return aspects;
}

// The span of a system annotation, or the spans of a system link's arguments.
std::vector<Span> ListOutputSpans(const ScoredDocument& document, const AlignedPair& pair) {
  if (!pair.is_link()) return {pair.system->span};
  std::vector<Span> spans;
  spans.reserve(pair.system_link->arguments.size());
  for (const LinkArgument& argument : pair.system_link->arguments)
    spans.push_back(document.system.GetAnnotation(argument.annotation).span);
  return spans;
}

// The false positives of `document` that `other` does not have. A false positive whose spans
// overlap its earlier spans is the same one.
std::vector<const AlignedPair*> ListOwnFalsePositives(const ScoredDocument& document,
                                                      const ScoredDocument& other) {
  using Identity = std::pair<std::string_view, std::vector<Span>>;
  std::multimap<Identity, uint32_t> other_ends;
  for (const AlignedPair& pair : other.aligned_pairs) {
    if (!pair.has_gold())
      other_ends.emplace(Identity(pair.type->name, ListOutputSpans(other, pair)), pair.span.end);
  }
  std::vector<const AlignedPair*> own;
  for (const AlignedPair& pair : document.aligned_pairs) {
    if (!pair.has_gold() &&
        other_ends.extract(Identity(pair.type->name, ListOutputSpans(document, pair))).empty())
      own.push_back(&pair);
  }
  std::multimap<std::pair<std::string_view, uint32_t>, const Identity*> by_end;
  for (const auto& [identity, end] : other_ends)
    by_end.emplace(std::pair(identity.first, end), &identity);
  std::erase_if(own, [&](const AlignedPair* pair) {
    const auto next = by_end.upper_bound({pair->type->name, pair->span.begin});
    const bool has_moved =
        next != by_end.end() && next->first.first == pair->type->name &&
        std::ranges::equal(next->second->second, ListOutputSpans(document, *pair), &Span::Overlaps);
    if (has_moved) by_end.erase(next);
    return has_moved;
  });
  return own;
}

// The counts of `document` without the effect of attributes that its corpus never sets.
CountsByType GetGatedCounts(const ScoredDocument& document) {
  CountsByType counts = document.counts;
  const ScoredType* type = document.plan->catalog.FindType(kTimexTypeName, false);
  if (type == nullptr) return counts;
  MatchCounts& timex_counts = counts.at(type->name);
  for (NamedMeasure& measure : timex_counts.measures) {
    if (measure.is_attribute && !type->FindAttribute(measure.name)->is_annotated)
      measure.counts = timex_counts.GetCounts(Measure::kRelaxed);
  }
  return counts;
}

class RunComparer {
 public:
  RunComparer(const Run& before, const Run& after) : before_run_(before), after_run_(after) {}

  void CompareDocument(const ScoredDocument& before, const ScoredDocument& after) {
    before_ = &before;
    after_ = &after;
    CompareGoldItems();
    for (const AlignedPair* pair : ListOwnFalsePositives(after, before)) {
      if (IsRecorded(*pair->type)) AddChange(true, nullptr, pair);
    }
    for (const AlignedPair* pair : ListOwnFalsePositives(before, after))
      AddChange(false, pair, nullptr);
    AddDocumentCounts();
    if (before_run_.is_timex_only) AddUngatedNames();
  }

  Comparison Finish(uint64_t seed) {
    for (const auto& [type_name, documents] : counts_) {
      AddF1Changes(type_name, documents);
      result_.p_values[type_name] =
          ComputePairedPValue(documents.before, documents.after, Measure::kValue, seed);
    }
    std::ranges::stable_partition(result_.f1_changes, [](const F1Change& change) {
      return change.type_name == kTimexTypeName;
    });
    for (std::vector<ReportEntry>* entries : {&result_.fixed, &result_.broken})
      std::ranges::stable_sort(*entries, {}, &ReportEntry::rule);
    result_.ungated_names.assign_range(ungated_names_);
    return std::move(result_);
  }

 private:
  // Of one type, with an element for each document.
  struct DocumentCounts {
    std::vector<MatchCounts> before;
    std::vector<MatchCounts> after;
  };

  bool IsRecorded(const ScoredType& type) const {
    return type.is_timex() || !before_run_.is_timex_only;
  }

  void CompareGoldItems() {
    const auto get_gold = [](const AlignedPair& pair) {
      return pair.is_link() ? static_cast<const void*>(pair.gold_link) : pair.gold;
    };
    std::map<const void*, const AlignedPair*> earlier_pairs;
    for (const AlignedPair& pair : before_->aligned_pairs) {
      if (pair.has_gold()) earlier_pairs[get_gold(pair)] = &pair;
    }
    for (const AlignedPair& pair : after_->aligned_pairs) {
      if (!pair.has_gold() || !IsRecorded(*pair.type)) continue;
      const auto earlier = earlier_pairs.extract(get_gold(pair));
      ComparePairs(earlier.empty() ? nullptr : earlier.mapped(), &pair);
    }
    // The rest are of types that the system no longer produces.
    for (const AlignedPair& pair : before_->aligned_pairs) {
      if (pair.has_gold() && earlier_pairs.contains(get_gold(pair))) ComparePairs(&pair, nullptr);
    }
  }

  // One of the two may be null.
  void ComparePairs(const AlignedPair* before, const AlignedPair* after) {
    const ScoredType& recorded = *(before != nullptr ? before : after)->type;
    const std::vector<std::string> was_correct = ListCorrectAspects(before, recorded);
    const std::vector<std::string> is_correct = ListCorrectAspects(after, recorded);
    if (was_correct != is_correct)
      AddChange(!std::ranges::includes(is_correct, was_correct), before, after);
  }

  void AddChange(bool has_broken, const AlignedPair* before, const AlignedPair* after) {
    if (after_->gold->held_out) {
      ++(has_broken ? result_.broken_in_holdout : result_.fixed_in_holdout);
      return;
    }
    const AlignedPair& pair = after != nullptr ? *after : *before;
    ReportEntry entry = DescribeChange(after_run_, *after_, pair, DescribeOutput(*before_, before),
                                       DescribeOutput(*after_, after));
    entry.kind = has_broken ? "broke" : "fixed";
    entry.details.emplace(entry.details.begin(), "gold", DescribeGoldSide(*after_, pair));
    (has_broken ? result_.broken : result_.fixed).push_back(std::move(entry));
  }

  void AddDocumentCounts() {
    CountsByType before = GetGatedCounts(*before_);
    CountsByType after = GetGatedCounts(*after_);
    for (const auto& [type_name, counts] : after) {
      if (!before_run_.is_timex_only) before.try_emplace(type_name);
    }
    for (auto& [type_name, old_counts] : before) {
      MatchCounts& new_counts = after[type_name];
      // The earlier run may not have recorded an attribute.
      std::erase_if(new_counts.measures, [&](const NamedMeasure& measure) {
        return measure.is_attribute && old_counts.FindMeasure(measure.name) == nullptr;
      });
      counts_[type_name].before.push_back(std::move(old_counts));
      counts_[type_name].after.push_back(std::move(new_counts));
    }
  }

  void AddUngatedNames() {
    for (const ScoredType& type : after_->plan->catalog.types()) {
      const ScoredType* recorded = before_run_.catalog.FindType(type.name, type.is_link());
      if (recorded == nullptr) {
        ungated_names_.insert(type.name);
        continue;
      }
      for (const ScoredAttribute& attribute : type.attributes) {
        if (attribute.is_annotated && recorded->FindAttribute(attribute.name) == nullptr)
          ungated_names_.insert(attribute.name);
      }
    }
  }

  void AddF1Changes(const std::string& type_name, const DocumentCounts& documents) {
    MatchCounts before;
    MatchCounts after;
    for (const MatchCounts& counts : documents.before) before += counts;
    for (const MatchCounts& counts : documents.after) after += counts;
    for (const NamedMeasure& measure : (before.measures.empty() ? after : before).measures) {
      result_.f1_changes.push_back({type_name, measure.name,
                                    before.GetCounts(measure.name).ComputeScore().f1,
                                    after.GetCounts(measure.name).ComputeScore().f1});
    }
  }

  const Run& before_run_;
  const Run& after_run_;
  // The document that is being compared.
  const ScoredDocument* before_ = nullptr;
  const ScoredDocument* after_ = nullptr;
  std::map<std::string, DocumentCounts> counts_;
  std::set<std::string> ungated_names_;
  Comparison result_;
};

bool IsUnchanged(const AlignedPair& pair) {
  return pair.same_extent && pair.same_type && pair.wrong_attributes.empty() &&
         (pair.same_value || (!pair.has_gold_value() && pair.system->value.empty()));
}

}  // namespace

const F1Change* Comparison::FindExcessiveDrop(double tolerance) const {
  // On a tie, the value measure is reported.
  const auto worst = std::ranges::min_element(f1_changes, {}, [](const F1Change& change) {
    return std::pair(change.delta(), change.measure != GetMeasureName(Measure::kValue));
  });
  return worst != f1_changes.end() && worst->delta() < -tolerance ? &*worst : nullptr;
}

Comparison CompareRuns(const Run& before, const Run& after, uint64_t seed) {
  std::map<const GoldDocument*, const ScoredDocument*> earlier_documents;
  for (const ScoredDocument& document : before.documents)
    earlier_documents[document.gold] = &document;
  RunComparer comparer(before, after);
  for (const ScoredDocument& document : after.documents) {
    const auto earlier = earlier_documents.find(document.gold);
    if (earlier != earlier_documents.end()) comparer.CompareDocument(*earlier->second, document);
  }
  return comparer.Finish(seed);
}

std::vector<ReportEntry> ListDifferences(const Run& run) {
  std::vector<ReportEntry> entries;
  for (const ScoredDocument& document : run.documents) {
    for (const AlignedPair& pair : document.aligned_pairs) {
      if (IsUnchanged(pair)) continue;
      ChangeSide before{.description = DescribeGoldSide(document, pair)};
      if (pair.has_gold()) before.rule = pair.is_link() ? pair.gold_link->rule : pair.gold->rule;
      ReportEntry& entry = entries.emplace_back(
          DescribeChange(run, document, pair, before, DescribeOutput(document, &pair)));
      entry.kind = pair.has_gold() ? "lost" : "gained";
      if (pair.is_match()) entry.kind = "changed";
    }
  }
  std::ranges::stable_sort(entries, {}, &ReportEntry::rule);
  return entries;
}

}  // namespace timesmith
