// One text run through the real tagger, with the status of every match.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/explain/failure_cause.h"
#include "runtime/engine/evaluator.h"
#include "runtime/tagger.h"
#include "runtime/temporal/temporal_observer.h"

namespace timesmith {

// Spans are in the folded text.
struct TriedMatch {
  // Its span is the extent, once it has passed its checks.
  RuleMatch rule_match;
  Span whole;
  std::optional<Rejection> rejection;
  std::optional<FailureCause> failure_cause;
  // For each POS_CONSTRAINT of the rule: its capture, unless that is absent.
  std::vector<std::optional<Span>> constrained;
  std::optional<RuleMatch> winner;
  // It won its own pass. A later pass may still have consumed it.
  bool won = false;
  std::optional<Annotation> annotation;
  // For a link rule, which has an entry for each combination of arguments. The ids are those of the
  // input's AnnotationIndex.
  RoleBindings roles;
  // `winner` has more arguments than this link.
  bool is_subsumed = false;

  uint32_t rule() const { return rule_match.rule; }
};

// Why one match beat another.
enum class LossReason : uint8_t {
  kInside,
  kOverlap,
  kPriority,
  kNegative,
  kContext,
  kValue,
  kOrder
};
LossReason GetLossReason(const PackTables& tables, const RuleMatch& loser, const RuleMatch& winner);

// As a clause, such as "it ends inside a word" or "it wins".
std::string DescribeMatchStatus(const Pack& pack, const TriedMatch& match);

class MatchTraceRecorder : public TemporalObserver {
 public:
  explicit MatchTraceRecorder(const Pack& pack) : tables_(pack.tables()) {}

  void Attempted(const Attempt& attempt, const RuleMatch& rule_match,
                 std::optional<Rejection> rejection) override;
  void Rejected(uint32_t rule, Span span, Rejection reason) override;
  void Lost(const RuleMatch& loser, const RuleMatch& winner) override;
  void Won(const RuleMatch& rule_match) override;
  void Resolves(const RuleMatch& rule_match) override;
  void Annotated(const Annotation& annotation) override;

  std::vector<TriedMatch>& matches() { return matches_; }

 protected:
  // The index in matches() of the entry that became this RuleMatch, which a merger may have
  // widened.
  std::optional<size_t> Find(uint32_t rule, Span span) const;
  // The same, and also for links, of which several may have one rule and span.
  std::optional<size_t> Find(const RuleMatch& rule_match) const;
  std::optional<size_t> resolving() const { return resolving_; }

 private:
  const PackTables& tables_;
  std::vector<TriedMatch> matches_;
  std::optional<size_t> resolving_;
  // By the rule and RuleMatch::id of a link.
  std::map<std::pair<uint32_t, uint32_t>, size_t> link_indices_;
};

struct MatchTrace {
  Document document;
  TaggingResult result;
  std::vector<TriedMatch> matches;
};

void EnableAllLayers(Tagger& tagger);

MatchTrace TraceMatches(Tagger& tagger, Document document);

}  // namespace timesmith
