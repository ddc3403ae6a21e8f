#include "runtime/engine/link_matcher.h"

#include <algorithm>
#include <utility>

#include "runtime/text/unicode.h"

namespace timesmith {

LinkMatcher::LinkMatcher(Matcher& matcher, LayerId layer, TenseTest tense_test)
    : matcher_(matcher),
      tables_(matcher.tables()),
      scanner_(matcher, layer, ScannerKind::kLink),
      tense_test_(std::move(tense_test)) {}

bool LinkMatcher::HasRequiredRoles(const RuleRecord& rule, const RoleBindings& roles) const {
  // A negative rule may name fewer roles, but needs all that it names.
  if (rule.kind == RuleKind::kNegativeLink) {
    return rule.roles.count > 0 && std::ranges::all_of(Part(tables_.attributes, rule.roles),
                                                       [&](const AttributeRecord& role) {
                                                         return roles[role.role].has_value();
                                                       });
  }
  const auto fields = Part(tables_.fields, tables_.link_types[rule.type].roles);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].is_optional == 0 && !roles[i]) return false;
  }
  return true;
}

void LinkMatcher::AddLink(const Attempt& attempt, const LinkMatch& bound) {
  ++combination_counts_[bound.match.rule];
  LinkMatch link = bound;
  link.match.id = ++link_count_;
  const std::optional<Rejection> rejection = HasRequiredRoles(attempt.rule, link.roles)
                                                 ? matcher_.EvaluateMatch(attempt, link.match)
                                                 : Rejection::kMissingRole;
  if (Observer* observer = matcher_.observer()) observer->Attempted(attempt, link.match, rejection);
  if (rejection) return;
  if (StageProfiler* profiler = matcher_.profiler()) profiler->CountMatch(link.match.rule);
  links_.push_back(std::move(link));
}

void LinkMatcher::BindRoles(const Attempt& attempt, size_t role_index, LinkMatch& link) {
  if (combination_counts_[link.match.rule] >= kMaxLinkCombinations + attempt.input.size())
    return matcher_.ReportLimit(link.match.rule);
  if (role_index == attempt.rule.roles.count) return AddLink(attempt, link);
  const AttributeRecord& role = Part(tables_.attributes, attempt.rule.roles)[role_index];
  const std::vector<AnnotationId> ids = attempt.evaluator.EvaluateRole(role.value, attempt.match);
  if (ids.empty()) return BindRoles(attempt, role_index + 1, link);
  for (const AnnotationId id : ids) {
    link.roles[role.role] = id;
    BindRoles(attempt, role_index + 1, link);
  }
  link.roles[role.role].reset();
}

std::vector<LinkMatch> LinkMatcher::FindLinks(const MatchInput& input) {
  links_.clear();
  combination_counts_.clear();
  link_count_ = 0;
  uint32_t rule = 0;
  const std::function<void(const Attempt&)> add_links = [&](const Attempt& attempt) {
    LinkMatch link{{.rule = rule}};
    if (const std::optional<Rejection> rejection = matcher_.CheckExtent(attempt, link.match)) {
      if (Observer* observer = matcher_.observer())
        observer->Attempted(attempt, link.match, rejection);
      return;
    }
    attempt.evaluator.set_roles(&link.roles);
    BindRoles(attempt, 0, link);
    attempt.evaluator.set_roles(nullptr);
  };
  scanner_.StartText(input);
  for (Span block; block.end < input.size();) {
    block = GetNextBlock(input.text(), block.end);
    scanner_.Scan(input, block, candidates_);
    for (const Candidate& candidate : candidates_) {
      rule = candidate.rule;
      matcher_.ForEachAttempt(input, candidate, add_links);
    }
  }
  std::erase_if(links_, [&](const LinkMatch& link) {
    return tables_.rules[link.match.rule].tenses != 0 && !tense_test_(input, link.match);
  });
  return std::move(links_);
}

}  // namespace timesmith
