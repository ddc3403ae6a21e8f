#include "compiler/explain/match_trace.h"

#include <fmt/format.h>

#include "compiler/source/diagnostic.h"
#include "runtime/engine/overlaps.h"
#include "runtime/stage_registry.h"

namespace timesmith {
namespace {

std::string DescribeMissingRole(const Pack& pack, const TriedMatch& match) {
  const RuleRecord& rule = pack.tables().rules[match.rule()];
  const std::vector<AttributeSchema>& roles = pack.schema().link_types[rule.type].roles;
  for (const AttributeRecord& role : Part(pack.tables().attributes, rule.roles)) {
    // A negative rule requires every role that it names.
    if (!match.roles[role.role] &&
        (!roles[role.role].is_optional || rule.kind == RuleKind::kNegativeLink))
      return fmt::format("its required role `{}` has no annotation", roles[role.role].name);
  }
  return "a required role has no annotation";
}

std::string DescribeLinkLoss(const Pack& pack, const TriedMatch& loser, uint32_t winner) {
  const std::string_view name = pack.RuleName(winner);
  if (pack.tables().rules[winner].kind != pack.tables().rules[loser.rule()].kind)
    return fmt::format("it is removed by the negative rule {}", name);
  return loser.is_subsumed ? fmt::format("a link of {} has all of its arguments and more", name)
                           : fmt::format("it duplicates a link of {}, which is preferred", name);
}

std::string DescribeRejection(const Pack& pack, const TriedMatch& match) {
  const RuleRecord& rule = pack.tables().rules[match.rule()];
  if (match.failure_cause && match.failure_cause->kind == FailureCause::Kind::kMissingKey)
    return fmt::format("its table has no key {}", QuoteExcerpt(match.failure_cause->detail));
  if (match.failure_cause && match.failure_cause->kind == FailureCause::Kind::kBadArgument)
    return fmt::format("{} is invalid", match.failure_cause->detail);
  if (match.failure_cause && match.failure_cause->kind == FailureCause::Kind::kAbsentCapture)
    return "a capture that it needs is absent";
  switch (match.rejection.value_or(Rejection::kPattern)) {
    case Rejection::kPattern:
      return "an earlier match of the same rule hides it";
    case Rejection::kBoundary:
      return "it does not end at a token boundary, or crosses a break";
    case Rejection::kPartOfSpeech:
      return "its POS_CONSTRAINT fails";
    case Rejection::kOffset:
      return "its OFFSET is absent or empty";
    case Rejection::kCondition:
      if (rule.has_branches == 0 && rule.check != kNoIndex)
        return "its FAST_CHECK is not in the sentence";
      return "its WHERE is false";
    case Rejection::kScope:
      return fmt::format("it extends beyond its SCOPE, the {}", kScopeNames[Index(rule.scope)]);
    case Rejection::kMissingRole:
      return DescribeMissingRole(pack, match);
    case Rejection::kTense:
      return "its IF_TENSE does not hold";
    case Rejection::kValue:
      return "its NORM_VALUE or an attribute has no valid value";
    case Rejection::kImpossibleDate:
      return "its value is not a valid calendar date";
    case Rejection::kFragment:
      return "it is marked as a fragment of a longer expression that no rule matches";
    case Rejection::kInsideWord:
      return "it starts or ends inside a dictionary word, and `boundaries` is `dictionary`";
  }
  return "";
}

std::string DescribeLoss(const Pack& pack, const RuleMatch& loser, const RuleMatch& winner) {
  constexpr Names<7> kLossReasons = {"lies inside a match of {}",
                                     "overlaps a longer or stronger match of {}",
                                     "has a lower priority than {}",
                                     "is cancelled by {}",
                                     "matches less context than {}",
                                     "has a less definite value than {}",
                                     "ties with {}, which the order of the rules prefers"};
  const std::string name =
      fmt::format("{}{}", IsNegative(pack.tables(), winner) ? "the negative rule " : "",
                  pack.RuleName(winner.rule));
  return "it " +
         fmt::format(fmt::runtime(kLossReasons[Index(GetLossReason(pack.tables(), loser, winner))]),
                     name);
}

}  // namespace

LossReason GetLossReason(const PackTables& tables, const RuleMatch& loser,
                         const RuleMatch& winner) {
  if (loser.span != winner.span)
    return winner.span.Contains(loser.span) ? LossReason::kInside : LossReason::kOverlap;
  // In HeidelTime's syntax a priority stands for the order of the names.
  if (tables.settings[0].overlaps == Overlaps::kHeidelTime &&
      (tables.rules[loser.rule].layers & tables.rules[winner.rule].layers & GetBit(kTimexLayer)) !=
          0)
    return DifferInValueRank(tables, loser, winner) ? LossReason::kValue : LossReason::kOrder;
  if (tables.rules[loser.rule].priority != tables.rules[winner.rule].priority)
    return LossReason::kPriority;
  if (IsNegative(tables, winner) && !IsNegative(tables, loser)) return LossReason::kNegative;
  return loser.matched_bytes != winner.matched_bytes ? LossReason::kContext : LossReason::kOrder;
}

std::string DescribeMatchStatus(const Pack& pack, const TriedMatch& match) {
  if (match.rejection) return DescribeRejection(pack, match);
  if (match.winner && IsLinkRule(pack.tables().rules[match.rule()]))
    return DescribeLinkLoss(pack, match, match.winner->rule);
  if (match.winner) return DescribeLoss(pack, match.rule_match, *match.winner);
  return match.won ? "it wins" : "it matches";
}

std::optional<size_t> MatchTraceRecorder::Find(uint32_t rule, Span span) const {
  std::optional<size_t> widened;
  for (size_t i = matches_.size(); i-- > 0;) {
    const TriedMatch& match = matches_[i];
    if (match.rule() != rule || match.rejection || match.winner) continue;
    if (match.rule_match.span == span) return i;
    if (span.Contains(match.rule_match.span)) widened = i;
  }
  return widened;
}

std::optional<size_t> MatchTraceRecorder::Find(const RuleMatch& rule_match) const {
  if (!IsLinkRule(tables_.rules[rule_match.rule])) return Find(rule_match.rule, rule_match.span);
  const auto entry = link_indices_.find({rule_match.rule, rule_match.id});
  return entry == link_indices_.end() ? std::nullopt : std::optional(entry->second);
}

void MatchTraceRecorder::Attempted(const Attempt& attempt, const RuleMatch& rule_match,
                                   std::optional<Rejection> rejection) {
  const auto folded = [&](Span span) {
    return attempt.input.ToFolded(attempt.evaluator.ToInputSpan(span));
  };
  TriedMatch& match =
      matches_.emplace_back(TriedMatch{rule_match, folded(attempt.match.span), rejection});
  if (const RoleBindings* roles = attempt.evaluator.roles()) {
    match.roles = *roles;
    link_indices_[{rule_match.rule, rule_match.id}] = matches_.size() - 1;
  }
  if (rejection) match.failure_cause = FindFailureCause(attempt, *rejection);
  for (const TagConstraint& constraint : Part(tables_.constraints, attempt.rule.constraints)) {
    const auto capture = FindCapture(attempt.evaluator.state(), attempt.last_mark, constraint.slot);
    match.constrained.push_back(capture ? std::optional(folded(capture->span)) : std::nullopt);
  }
}

void MatchTraceRecorder::Rejected(uint32_t rule, Span span, Rejection reason) {
  if (reason == Rejection::kBoundary) {
    matches_.push_back({{.rule = rule}, span, reason});
    return;
  }
  const bool is_first = tables_.rules[rule].matching == Matching::kFirst;
  const bool is_late = reason == Rejection::kImpossibleDate || reason == Rejection::kTense ||
                       reason == Rejection::kFragment || reason == Rejection::kInsideWord;
  // HeidelTime's matching makes its last checks once the match has a value, or lacks one.
  if (is_first && !is_late && !matches_.empty()) {
    TriedMatch& last = matches_.back();
    if (last.rule() != rule || last.whole != span || last.rejection == reason) return;
    last.rejection = reason;
    last.failure_cause.reset();
  } else if (is_late) {
    const bool is_resolving = resolving_ && matches_[*resolving_].rule() == rule &&
                              matches_[*resolving_].rule_match.span == span &&
                              IsLinkRule(tables_.rules[rule]);
    if (const std::optional<size_t> index = is_resolving ? resolving_ : Find(rule, span))
      matches_[*index].rejection = reason;
  }
}

void MatchTraceRecorder::Lost(const RuleMatch& loser, const RuleMatch& winner) {
  const std::optional<size_t> index = Find(loser);
  if (!index) return;
  TriedMatch& match = matches_[*index];
  match.winner = winner;
  if (!IsLinkRule(tables_.rules[loser.rule])) return;
  const std::optional<size_t> winner_index = Find(winner);
  match.is_subsumed = winner_index && matches_[*winner_index].roles != match.roles;
}

void MatchTraceRecorder::Won(const RuleMatch& rule_match) {
  if (const auto index = Find(rule_match)) matches_[*index].won = true;
}

void MatchTraceRecorder::Resolves(const RuleMatch& rule_match) { resolving_ = Find(rule_match); }

void MatchTraceRecorder::Annotated(const Annotation& annotation) {
  if (resolving_) matches_[*resolving_].annotation = annotation;
}

void EnableAllLayers(Tagger& tagger) {
  tagger.SetLayers(SelectLayers(tagger.pack().schema(), {{std::string(kAllLayers)}}).layers);
}

MatchTrace TraceMatches(Tagger& tagger, Document document) {
  MatchTraceRecorder recorder(tagger.pack());
  TaggingResult result = tagger.Tag(document, &recorder);
  return {std::move(document), std::move(result), std::move(recorder.matches())};
}

}  // namespace timesmith
