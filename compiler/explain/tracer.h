// A slow matcher that reads the checked patterns, and so can say what the engines cannot: which
// part took which text, and what a rule expected where it stopped.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/engine/match_state.h"

namespace timesmith {

// The memory for running routines outside a tagger.
class RoutineRunner {
 public:
  explicit RoutineRunner(const PackTables& tables);

  // Gives the next runs their tokens and lookups. Their text must be a prefix of that of `input`.
  // Without an input, no token or lookup matches.
  void set_input(const MatchInput* input) { state_.input = input; }

  // Returns the head of the results. They and the state last until the next run.
  uint32_t Run(std::string_view text, uint32_t routine, uint32_t position);
  // The result that ends at `span.end`, or 0.
  uint32_t RunOver(std::string_view text, uint32_t routine, Span span);
  // Runs it, and returns how many instructions that took.
  uint64_t CountSteps(std::string_view text, uint32_t routine, uint32_t position);
  const MatchState& state() const { return state_; }

 private:
  void Start(std::string_view text, uint32_t position);

  std::unique_ptr<std::array<Record, kStepBudget>> records_;
  MatchState state_;
};

// A call, choice, capture, token or annotation in a match.
struct Trace {
  uint32_t pattern = 0;
  Span span;
  // The alternative that a call or a choice took; kNoIndex for a word list.
  uint32_t taken = kNoIndex;
  std::vector<Trace> parts;
};

// It takes a backreference to match any text. Tokens and lookups come from the runner's input.
class Tracer {
 public:
  Tracer(RoutineRunner& runner, std::string_view text)
      : runner_(runner), tables_(*runner.state().tables), text_(text) {}

  // From now on each lookaround and word edge counts as met, except for these patterns.
  void EnforceOnly(std::set<uint32_t> conditions) { enforced_conditions_ = std::move(conditions); }
  // The conditions that were not met, outside other lookarounds.
  const std::set<uint32_t>& failed_conditions() const { return failed_conditions_; }

  // Where a match from `start` can end, in the order of preference.
  std::vector<uint32_t> FindEnds(uint32_t pattern, uint32_t start);
  bool Covers(uint32_t pattern, Span span);

  // The first way to match exactly this span, which must be possible.
  std::vector<Trace> Derive(uint32_t pattern, Span span);

  // The largest position where a part has failed so far, and those that failed there.
  uint32_t frontier() const { return frontier_; }
  const std::set<uint32_t>& expected() const { return expected_; }
  // Each kToken node with a position where it failed, outside lookarounds.
  const std::set<std::pair<uint32_t, uint32_t>>& failed_tokens() const { return failed_tokens_; }
  // Whether more text on either side might have satisfied a lookaround.
  bool needs_context() const { return needs_context_; }

 private:
  std::vector<uint32_t> FindRoutineEnds(uint32_t routine, uint32_t start);
  std::vector<uint32_t> FindCallEnds(uint32_t pattern, uint32_t start);
  std::vector<uint32_t> FindSequenceEnds(std::span<const uint32_t> parts, uint32_t start);
  std::vector<uint32_t> FindRepeatEnds(uint32_t pattern, uint32_t rounds, uint32_t start);
  // For a token, a separator or a lookup. Returns kNoIndex if it does not match.
  uint32_t FindLayerNodeEnd(uint32_t pattern, uint32_t start);
  bool TestAssertion(const PatternNode& node, uint32_t position);
  void DeriveInto(uint32_t pattern, Span span, std::vector<Trace>& out);
  void Fail(uint32_t pattern, uint32_t position);

  RoutineRunner& runner_;
  const PackTables& tables_;
  std::string_view text_;
  // By routine or repetition, rounds done, start, and whether inside a lookaround.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, bool>, std::vector<uint32_t>> cached_ends_;
  uint32_t frontier_ = 0;
  std::set<uint32_t> expected_;
  std::set<uint32_t> failed_conditions_;
  std::set<std::pair<uint32_t, uint32_t>> failed_tokens_;
  std::optional<std::set<uint32_t>> enforced_conditions_;
  bool is_in_lookaround_ = false;
  bool needs_context_ = false;
};

}  // namespace timesmith
