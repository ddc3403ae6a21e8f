// Matching::kFirst. In each sentence each rule takes its leftmost matches that do not overlap, from
// any position and in the first way that it can match. A match that fails a check still hides the
// text that it covers from that rule.
//
// Only a candidate of the scanner can pass the boundary checks. So the rule is run there first, and
// only for a match that passes is the text before it searched for an earlier one that hides it.
#pragma once

#include <vector>

#include "runtime/engine/matcher.h"
#include "runtime/heideltime/neighbours.h"

namespace timesmith {

class SentenceMatcher {
 public:
  explicit SentenceMatcher(Matcher& matcher);

  // The tokenization of `input` must have sentences and tokens. Matches are numbered by sentence,
  // then by rising priority, then by position, after those that `matches` has.
  void MatchAll(const MatchInput& input, std::span<const Candidate> candidates,
                std::vector<RuleMatch>& matches);

  // A rule of the last call that matched but gave no value or extent, or kNoIndex.
  uint32_t invalid_value_rule() const { return invalid_value_rule_; }

  // The next match of `rule` that starts in `starts`, seeing only `sentence`.
  std::optional<Span> Search(const MatchInput& input, uint32_t rule, Span starts, Span sentence);

 private:
  void Try(const MatchInput& input, const Candidate& candidate, Span sentence,
           std::vector<RuleMatch>& matches);
  bool PassesFastCheck(const MatchInput& input, uint32_t rule, uint32_t start, Span sentence);
  bool MayBeCovered(const MatchInput& input, uint32_t rule, Span before, Span sentence);
  bool IsHidden(const MatchInput& input, uint32_t rule, uint32_t start, Span sentence);

  Matcher& matcher_;
  const PackTables& tables_;
  Neighbours neighbours_;
  std::vector<RuleMatch*> in_order_;
  // For each rule, where its search goes on; for a check, the end of the last sentence that passed.
  std::vector<uint32_t> searched_;
  uint32_t invalid_value_rule_ = kNoIndex;
};

}  // namespace timesmith
