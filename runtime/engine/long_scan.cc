#include "runtime/engine/long_scan.h"

#include <algorithm>
#include <ranges>

namespace timesmith {
namespace {

constexpr uint32_t kCheckpointBytes = 64;

}  // namespace

void LongScan::AddIfNew(RuleEnd added, RuleEnds& ends) {
  if (!std::ranges::contains(ends, added.rule, &RuleEnd::rule)) ends.push_back(added);
}

// Under Matching::kFirst the sentences are not known yet.
bool LongScan::CanCover(Span span) const {
  return input_.may_start_at_spaces() || input_.IsUnbroken(span);
}

uint32_t LongScan::WalkSegment(Span segment, uint32_t state, RuleEnds& acceptances) const {
  for (uint32_t position = segment.begin; state != 0 && position < segment.end;) {
    state = dfa_.Next(state, input_.text()[position++]);
    for (const AcceptedRule accepted : dfa_.GetAcceptedRules(state)) {
      if (accepted.open_ended != 0 || input_.IsBoundary(position))
        acceptances.push_back({accepted.rule, position});
    }
  }
  return CanCover(segment) ? state : 0;
}

LongScan::RuleEnds LongScan::ListReachableRules(uint32_t position, uint32_t state) const {
  RuleEnds ends;
  std::vector<bool> is_visited(dfa_.state_count());
  is_visited[0] = is_visited[state] = true;
  for (std::vector<uint32_t> pending = {state}; !pending.empty();) {
    state = pending.back();
    pending.pop_back();
    for (const AcceptedRule accepted : dfa_.GetAcceptedRules(state))
      AddIfNew({accepted.rule, position}, ends);
    for (uint32_t byte_class = 0; byte_class < dfa_.class_count(); ++byte_class) {
      const uint32_t next = dfa_.NextByClass(state, byte_class);
      if (!is_visited[next]) pending.push_back(next);
      is_visited[next] = true;
    }
  }
  return ends;
}

LongScan::RuleEnds LongScan::FindRuleEnds(uint32_t position, uint32_t state) {
  std::vector<std::pair<Checkpoint, RuleEnds>> segments;
  RuleEnds ends;
  while (state != 0 && position < input_.size()) {
    const Checkpoint checkpoint(position, state);
    if (const auto cached = memo_.find(checkpoint); cached != memo_.end()) {
      ends = cached->second;
      break;
    }
    if (position >= max_position_) {
      ends = memo_[checkpoint] = ListReachableRules(position, state);
      break;
    }
    const uint32_t end =
        std::min(input_.size(), (position / kCheckpointBytes + 1) * kCheckpointBytes);
    state =
        WalkSegment({position, end}, state, segments.emplace_back(checkpoint, RuleEnds()).second);
    position = end;
  }
  for (const auto& [checkpoint, acceptances] : std::views::reverse(segments)) {
    for (const RuleEnd acceptance : std::views::reverse(acceptances)) AddIfNew(acceptance, ends);
    if (checkpoint.first % kCheckpointBytes == 0) memo_[checkpoint] = ends;
  }
  return ends;
}

void LongScan::AddCandidates(Span walked, uint32_t state, size_t first_index,
                             std::vector<Candidate>& candidates) {
  if (!CanCover(walked)) return;
  const RuleEnds ends = FindRuleEnds(walked.end, state);
  const auto first = static_cast<ptrdiff_t>(first_index);
  for (const auto [rule, end] : std::views::reverse(ends)) {
    const auto shorter =
        std::ranges::find(candidates.begin() + first, candidates.end(), rule, &Candidate::rule);
    if (shorter != candidates.end()) candidates.erase(shorter);
    candidates.insert(candidates.begin() + first, {{walked.begin, end}, rule});
  }
}

}  // namespace timesmith
