#include "runtime/heideltime/overlaps.h"

#include <algorithm>
#include <tuple>

#include "runtime/engine/overlaps.h"
#include "runtime/heideltime/template_resolver.h"
#include "runtime/heideltime/temponyms.h"

namespace timesmith {
namespace {

class ChainMerger {
 public:
  ChainMerger(const std::function<bool(const Annotation&)>& states_era,
              std::vector<Annotation>& annotations)
      : states_era_(states_era), all_(annotations) {}

  // Gives the losers an empty span. `chain` lists annotations in text order.
  void Merge(std::span<const size_t> chain) {
    size_t best = FindHead(chain);
    const std::string& type = all_[best].type;
    bool mergeable = IsDateOrTime(type);
    for (const size_t member : chain) {
      mergeable = mergeable && all_[member].type == type;
      if (Replaces(member, best, mergeable)) best = member;
    }
    const Span span = mergeable ? Span{all_[chain.front()].span.begin, all_[chain.back()].span.end}
                                : all_[best].span;
    for (const size_t member : chain) all_[member].span = member == best ? span : Span();
  }

 private:
  // The first of those that overlap the most others.
  size_t FindHead(std::span<const size_t> chain) const {
    return *std::ranges::max_element(chain, {}, [&](size_t member) {
      const Span span = all_[member].span;
      return std::ranges::partition_point(
                 chain, [&](size_t other) { return all_[other].span.begin < span.end; }) -
             std::ranges::partition_point(
                 chain, [&](size_t other) { return all_[other].span.end <= span.begin; });
    });
  }

  bool Replaces(size_t member, size_t best, bool mergeable) const {
    const auto is_relative = [&](size_t i) {
      return GetTimexDetails(all_[i]).explicitness == Explicitness::kRelative;
    };
    if (mergeable && (states_era_(all_[member]) || (is_relative(best) && !is_relative(member))))
      return true;
    if (all_[member].value.size() == all_[best].value.size()) return member < best;
    return all_[member].value.size() > all_[best].value.size();
  }

  const std::function<bool(const Annotation&)>& states_era_;
  std::vector<Annotation>& all_;
};

// Temponyms never merge, but output cannot overlap: the longer value stays, and the later on a tie.
void DropRemainingOverlaps(std::vector<Annotation>& annotations) {
  std::erase_if(annotations, [](const Annotation& annotation) { return annotation.span.empty(); });
  std::ranges::sort(annotations, {}, &Annotation::span);
  size_t kept = 0;
  for (Annotation& next : annotations) {
    const bool overlaps = kept > 0 && annotations[kept - 1].span.Overlaps(next.span);
    if (overlaps && next.value.size() < annotations[kept - 1].value.size()) continue;
    if (!overlaps) ++kept;
    if (&next != &annotations[kept - 1]) annotations[kept - 1] = std::move(next);
  }
  annotations.resize(kept);
}

}  // namespace

std::tuple<bool, bool, bool> RankValue(const PackTables& tables, const RuleMatch& rule_match) {
  const auto* value = std::get_if<TemplateValue>(&rule_match.value);
  const std::string_view text = value == nullptr ? "" : std::string_view(value->text);
  const bool is_explicit = IsDateOrTime(tables.String(tables.types[rule_match.type].name)) &&
                           GetDateExplicitness(text) == Explicitness::kExplicit;
  return {!text.starts_with("UNDEF"), is_explicit,
          std::ranges::contains(rule_match.attributes, kEmptyValueName, &MatchAttribute::name)};
}

void DropContainedAsHeidelTime(const Matcher& matcher, std::vector<RuleMatch>& matches) {
  const PackTables& tables = matcher.tables();
  Observer* observer = matcher.observer();
  const auto rank = [&](const RuleMatch& rule_match) {
    return std::tuple(RankValue(tables, rule_match), tables.rules[rule_match.rule].priority,
                      rule_match.id);
  };
  std::ranges::sort(matches, [&](const RuleMatch& a, const RuleMatch& b) {
    if (a.span != b.span) return InDocumentOrder(a.span, b.span);
    return rank(a) > rank(b);
  });
  DropContained(observer, matches);
  if (observer == nullptr) return;
  for (const RuleMatch& rule_match : matches) observer->Won(rule_match);
}

void MergePartialOverlaps(const std::function<bool(const Annotation&)>& states_era,
                          std::vector<Annotation>& annotations) {
  const auto overlap = [](const Annotation& a, const Annotation& b) {
    return a.span.Overlaps(b.span);
  };
  if (std::ranges::adjacent_find(annotations, overlap) == annotations.end()) return;
  ChainMerger merger(states_era, annotations);
  std::vector<size_t> chain;
  for (size_t i = 0; i <= annotations.size(); ++i) {
    if (i < annotations.size() && annotations[i].type == kTemponymType) continue;
    if (!chain.empty() &&
        (i == annotations.size() || !overlap(annotations[chain.back()], annotations[i]))) {
      merger.Merge(chain);
      chain.clear();
    }
    chain.push_back(i);
  }
  DropRemainingOverlaps(annotations);
}

}  // namespace timesmith
