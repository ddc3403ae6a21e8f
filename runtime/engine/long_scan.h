#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/engine/engine.h"

namespace timesmith {

// Continues the rare walks of the scanner that are still alive after kShortMatchBytes. See "Note:
// long matches". Results are memoized at regular checkpoints, so walks from many starts that reach
// the same state read the text only once.
class LongScan {
 public:
  // A walk that is still alive at `max_position` names every rule that it could still accept.
  LongScan(const ScannerView& dfa, const MatchInput& input, uint32_t max_position)
      : dfa_(dfa), input_(input), max_position_(max_position) {}

  // The DFA is in `state` after `walked`, whose candidates are those from `first_index` on. Adds or
  // lengthens one for each rule that accepts later.
  void AddCandidates(Span walked, uint32_t state, size_t first_index,
                     std::vector<Candidate>& candidates);

 private:
  struct RuleEnd {
    uint32_t rule;
    uint32_t end;
  };
  // The last end of each rule, in descending order.
  using RuleEnds = std::vector<RuleEnd>;
  // A position and a state.
  using Checkpoint = std::pair<uint32_t, uint32_t>;

  static void AddIfNew(RuleEnd added, RuleEnds& ends);
  bool CanCover(Span span) const;
  RuleEnds FindRuleEnds(uint32_t position, uint32_t state);
  // Returns the state after `segment`, and appends the acceptances in ascending order.
  uint32_t WalkSegment(Span segment, uint32_t state, RuleEnds& acceptances) const;
  RuleEnds ListReachableRules(uint32_t position, uint32_t state) const;

  const ScannerView& dfa_;
  const MatchInput& input_;
  uint32_t max_position_;
  std::map<Checkpoint, RuleEnds> memo_;
};

}  // namespace timesmith
