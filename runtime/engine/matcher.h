#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/attempt.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/observer.h"
#include "runtime/engine/rule_match.h"
#include "runtime/engine/stage_profiler.h"

namespace timesmith {

// Tests the IF_TENSE of a rule on one of its matches, in an input without placeholders.
using TenseTest = std::function<bool(const MatchInput& input, const RuleMatch& match)>;

// Turns candidates into matches: runs the rule, and takes its longest match that ends at a
// boundary, meets its constraints and has a value. Serves one thread.
class Matcher {
 public:
  // Both must outlive it. Throws an Error if the pack's calls do not fit the builtins of `values`.
  Matcher(const Engine& engine, ValueSystem& values);

  // `domain` is an index in the pack's domains.
  void StartDocument(uint32_t domain, Observer* observer);

  // `earlier` are the annotations that the input's placeholders stand for.
  std::optional<RuleMatch> Confirm(const MatchInput& input, const Candidate& candidate,
                                   std::span<const RuleMatch> earlier = {});

  // Appends the matches of the candidates of one pass. It may omit those that lie strictly inside
  // another, which would lose anyway.
  void ConfirmPass(const MatchInput& input, std::span<const Candidate> candidates, uint32_t pass,
                   std::span<const RuleMatch> earlier, std::vector<RuleMatch>& matches);

  // Calls `visit` for each result of the rule that ends at a boundary, the longest first.
  void ForEachAttempt(const MatchInput& input, const Candidate& candidate,
                      const std::function<void(const Attempt&)>& visit);

  // Tests the constraints and the scope of an attempt, and sets the span and type of `match`.
  std::optional<Rejection> CheckExtent(const Attempt& attempt, RuleMatch& match);
  // Tests its WHERE, and sets the value and attributes of `match`.
  std::optional<Rejection> EvaluateMatch(const Attempt& attempt, RuleMatch& match);

  // Under Matching::kFirst: runs a rule at `start`, seeing only `within`, and returns the end of
  // its match. Then FindSlot gives a slot of that match, and Accept completes it.
  std::optional<uint32_t> MatchFirst(const MatchInput& input, uint32_t rule, uint32_t start,
                                     Span within);
  std::optional<Span> FindSlot(const MatchInput& input, uint32_t slot);
  std::optional<Rejection> Accept(const MatchInput& input, Span span, RuleMatch& match);

  void SetProfiler(StageProfiler* profiler) { profiler_ = profiler; }
  StageProfiler* profiler() const { return profiler_; }
  void ExcludeRule(uint32_t rule) { excluded_rule_ = rule; }
  bool Applies(uint32_t rule) const {
    return rule != excluded_rule_ && (tables_.rules[rule].domains & GetBit(domain_)) != 0;
  }
  PackRegexes& regexes() { return regexes_; }
  const ValueSystem& values() const { return values_; }
  const Engine& engine() const { return engine_; }
  const PackTables& tables() const { return tables_; }
  Observer* observer() const { return observer_; }
  bool uses_pruning() const { return observer_ == nullptr && !engine_.is_reference(); }

  void ReportLimit(uint32_t rule) { exhausted_rule_ = std::min(exhausted_rule_, rule); }
  // A rule that has exceeded a limit since the last call, or kNoIndex. After such a rule the
  // matcher avoids long windows, so call this between layers to keep them independent.
  uint32_t TakeExhaustedRule() { return std::exchange(exhausted_rule_, kNoIndex); }

 private:
  // Appends the match, if there is one.
  bool ConfirmInto(const MatchInput& input, const Candidate& candidate,
                   std::span<const RuleMatch> earlier, std::vector<RuleMatch>& matches);
  // Fills `results_`, the longest first, and returns the candidate's span in window positions.
  Span ListResults(const MatchInput& input, const Candidate& candidate);
  // Returns the results, and the candidate's span in window positions.
  std::pair<uint32_t, Span> Run(const MatchInput& input, const Candidate& candidate, Span within);
  // Runs the rule once, seeing only `window`.
  std::pair<uint32_t, Span> RunInWindow(const MatchInput& input, const Candidate& candidate,
                                        Span window);
  // Whether the last run needed text that lies in `within` and outside `window`.
  bool WasTruncated(const MatchInput& input, uint32_t start, Span window, Span within) const;
  std::optional<Rejection> Complete(const Attempt& attempt, RuleMatch& match);
  std::optional<Rejection> EvaluateFields(const Attempt& attempt, RuleMatch& match) const;
  bool MeetsTagConstraints(const Attempt& attempt);
  std::optional<Span> FindExtent(const Attempt& attempt) const;
  bool SetAttributes(const Attempt& attempt, RuleMatch& match) const;
  void InheritAttributes(const Attempt& attempt, RuleMatch& match) const;

  const Engine& engine_;
  const PackTables& tables_;
  ValueSystem& values_;
  std::unique_ptr<std::array<Record, kStepBudget>> records_;
  PackRegexes regexes_;
  uint32_t first_result_ = 0;
  std::vector<uint32_t> results_;
  std::vector<RuleMatch> single_match_;
  MatchState state_;
  uint32_t domain_ = 0;
  Observer* observer_ = nullptr;
  StageProfiler* profiler_ = nullptr;
  uint32_t exhausted_rule_ = kNoIndex;
  uint32_t excluded_rule_ = kNoIndex;
};

}  // namespace timesmith
