#include "runtime/engine/overlaps.h"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace timesmith {
namespace {

bool Subsumes(const ValueSystem& values, const RuleMatch& a, const RuleMatch& b) {
  if (const std::optional<bool> subsumes = values.Subsumes(a.value, b.value)) return *subsumes;
  return a.type == b.type && a.value == b.value;
}

void Absorb(RuleMatch& kept, const RuleMatch& other) {
  kept.span = {std::min(kept.span.begin, other.span.begin),
               std::max(kept.span.end, other.span.end)};
  for (const MatchAttribute& attribute : other.attributes) {
    if (!std::ranges::contains(kept.attributes, attribute.name, &MatchAttribute::name)) {
      kept.attributes.push_back(attribute);
    }
  }
}

class OverlapResolver {
 public:
  explicit OverlapResolver(const Matcher& matcher)
      : tables_(matcher.tables()), values_(matcher.values()), observer_(matcher.observer()) {}

  void Sort(std::vector<RuleMatch>& matches) const {
    const auto comes_first = [this](const RuleMatch& a, const RuleMatch& b) {
      return a.span.begin != b.span.begin ? a.span.begin < b.span.begin : GetRank(a) > GetRank(b);
    };
    if (!std::ranges::is_sorted(matches, comes_first)) std::ranges::sort(matches, comes_first);
  }

  // Gives the losers an empty span. Starts and ends both rise along `chain`.
  void ResolveChain(std::span<RuleMatch> chain) const {
    std::vector<RuleMatch*> contenders;
    for (RuleMatch& match : chain) {
      if (IsNegative(tables_, match)) continue;
      contenders.push_back(&match);
      if (contenders.size() > 1) MergeLastTwo(contenders);
    }
    std::ranges::stable_sort(contenders, std::greater(),
                             [this](const RuleMatch* m) { return GetRank(*m); });
    std::map<uint32_t, const RuleMatch*> winners_by_end;
    for (RuleMatch* contender : contenders) {
      const auto next = winners_by_end.upper_bound(contender->span.begin);
      if (next != winners_by_end.end() && next->second->span.Overlaps(contender->span)) {
        if (observer_ != nullptr) observer_->Lost(*contender, *next->second);
        contender->span = {};
      } else {
        winners_by_end.emplace(contender->span.end, contender);
      }
    }
  }

 private:
  using Ranking = std::tuple<uint32_t, int32_t, bool, uint32_t, uint32_t>;

  Ranking GetRank(const RuleMatch& match) const {
    return {match.span.size(), tables_.rules[match.rule].priority, IsNegative(tables_, match),
            match.matched_bytes, kNoIndex - match.rule};
  }

  void MergeLastTwo(std::vector<RuleMatch*>& contenders) const {
    RuleMatch* kept = contenders.end()[-2];
    RuleMatch* other = contenders.back();
    if (!kept->span.Overlaps(other->span)) return;
    if (!Subsumes(values_, *kept, *other)) std::swap(kept, other);
    if (!Subsumes(values_, *kept, *other)) return;
    if (observer_ != nullptr) observer_->Won(*other);
    Absorb(*kept, *other);
    other->span = {};
    contenders.pop_back();
    contenders.back() = kept;
  }

  const PackTables& tables_;
  const ValueSystem& values_;
  Observer* observer_;
};

}  // namespace

void DropIsolatedNegatives(const PackTables& tables, Span isolated_range,
                           std::vector<Candidate>& candidates) {
  const auto is_positive = [&](const Candidate& candidate) {
    return tables.rules[candidate.rule].kind == RuleKind::kPositive;
  };
  uint32_t covered = isolated_range.begin;
  auto kept = candidates.begin();
  auto next_positive = kept;
  for (auto candidate = kept; candidate != candidates.end(); ++candidate) {
    if (is_positive(*candidate)) covered = std::max(covered, candidate->max_span.end);
    // A longer span may be open-ended. See "Note: long matches".
    if (tables.rules[candidate->rule].kind == RuleKind::kNegative &&
        covered <= candidate->max_span.begin && candidate->max_span.size() < kShortMatchBytes) {
      next_positive =
          std::find_if(std::max(next_positive, candidate), candidates.end(), is_positive);
      const bool is_last = next_positive == candidates.end();
      if (candidate->max_span.end <= (is_last ? isolated_range.end : next_positive->max_span.begin))
        continue;
    }
    *kept++ = *candidate;
  }
  candidates.erase(kept, candidates.end());
}

void DropContained(Observer* observer, std::vector<RuleMatch>& matches) {
  size_t kept = 0;
  for (RuleMatch& match : matches) {
    if (kept > 0 && match.span.end <= matches[kept - 1].span.end) {
      if (observer != nullptr) observer->Lost(match, matches[kept - 1]);
    } else if (&match != &matches[kept++]) {
      matches[kept - 1] = std::move(match);
    }
  }
  matches.resize(kept);
}

void ResolveOverlaps(const Matcher& matcher, std::vector<RuleMatch>& matches) {
  Observer* observer = matcher.observer();
  const OverlapResolver resolver(matcher);
  resolver.Sort(matches);
  DropContained(observer, matches);
  bool contested = false;
  for (size_t first = 0, last = 1; first < matches.size(); first = last++) {
    while (last < matches.size() && matches[last - 1].span.Overlaps(matches[last].span)) ++last;
    if (last - first == 1) continue;
    resolver.ResolveChain(std::span(matches).subspan(first, last - first));
    contested = true;
  }
  if (contested) {
    std::erase_if(matches, [](const RuleMatch& match) { return match.span.empty(); });
    std::ranges::sort(matches, {}, &RuleMatch::span);
  }
  if (observer == nullptr) return;
  for (const RuleMatch& match : matches) observer->Won(match);
}

}  // namespace timesmith
