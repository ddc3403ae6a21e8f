#include "runtime/engine/link_conflicts.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace timesmith {
namespace {

class LinkConflictResolver {
 public:
  LinkConflictResolver(const PackTables& tables, Observer* observer)
      : tables_(tables), observer_(observer) {}

  std::vector<LinkMatch> Resolve(std::vector<LinkMatch>& links) {
    for (LinkMatch& link : links) AddLink(link);
    if (!negatives_.empty())
      std::erase_if(positives_, [this](const auto& entry) { return IsRemoved(*entry.second); });
    RemoveSubsumed();
    std::vector<LinkMatch> winners;
    winners.reserve(positives_.size());
    for (const auto& [key, link] : positives_) winners.push_back(std::move(*link));
    std::ranges::stable_sort(winners, {}, [](const LinkMatch& link) { return link.match.span; });
    return winners;
  }

 private:
  // A link type and the arguments.
  using Key = std::pair<uint32_t, RoleBindings>;
  using LinkMap = std::map<Key, LinkMatch*>;

  // Calls `visit` with the key of each nonempty subset of the link's arguments.
  template <class Visitor>
  static void ForEachSubset(const LinkMatch& link, Visitor visit) {
    uint32_t bound_roles = 0;
    for (size_t i = 0; i < link.roles.size(); ++i) bound_roles |= link.roles[i] ? GetBit(i) : 0;
    for (uint32_t subset = bound_roles; subset != 0; subset = (subset - 1) & bound_roles) {
      Key key{link.match.type, {}};
      for (size_t i = 0; i < link.roles.size(); ++i) {
        if ((subset & GetBit(i)) != 0) key.second[i] = link.roles[i];
      }
      visit(key);
    }
  }

  int32_t GetPriority(const LinkMatch& link) const {
    return tables_.rules[link.match.rule].priority;
  }

  auto GetRank(const LinkMatch& link) const {
    const RuleMatch& match = link.match;
    return std::tuple(GetPriority(link), match.span.size(), kNoIndex - match.rule,
                      kNoIndex - match.span.begin);
  }

  void ReportLoss(const LinkMatch& loser, const LinkMatch& winner) const {
    if (observer_ != nullptr) observer_->Lost(loser.match, winner.match);
  }

  void AddLink(LinkMatch& link) {
    const bool is_negative = tables_.rules[link.match.rule].kind == RuleKind::kNegativeLink;
    const auto [entry, is_new] =
        (is_negative ? negatives_ : positives_).try_emplace({link.match.type, link.roles}, &link);
    if (is_new) return;
    LinkMatch* loser = &link;
    if (GetRank(link) > GetRank(*entry->second)) std::swap(loser, entry->second);
    ReportLoss(*loser, *entry->second);
  }

  bool IsRemoved(const LinkMatch& link) const {
    const LinkMatch* remover = nullptr;
    ForEachSubset(link, [&](const Key& key) {
      const auto negative = negatives_.find(key);
      if (negative != negatives_.end() && GetPriority(*negative->second) >= GetPriority(link))
        remover = negative->second;
    });
    if (remover == nullptr) return false;
    if (observer_ != nullptr) observer_->Won(remover->match);
    ReportLoss(link, *remover);
    return true;
  }

  // A key sorts after those of its subsets, so erasing them keeps the iterator valid.
  void RemoveSubsumed() {
    for (const auto& [own_key, link] : positives_) {
      ForEachSubset(*link, [&](const Key& key) {
        if (key == own_key) return;
        if (const auto subsumed = positives_.extract(key)) ReportLoss(*subsumed.mapped(), *link);
      });
    }
  }

  const PackTables& tables_;
  Observer* observer_;
  LinkMap positives_;
  LinkMap negatives_;
};

}  // namespace

void ResolveLinkConflicts(const PackTables& tables, Observer* observer,
                          std::vector<LinkMatch>& links) {
  links = LinkConflictResolver(tables, observer).Resolve(links);
  if (observer == nullptr) return;
  for (const LinkMatch& link : links) observer->Won(link.match);
}

}  // namespace timesmith
