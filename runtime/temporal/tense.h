// Finds the tense of the verb that governs an expression.
//
// The search goes outward from the expression, a word at a time. A word is a cue if a TENSE rule
// covers it, or else if its tag is one. The first finite verb decides: looking back within the
// clause, then ahead within it, then back and ahead through the rest of the sentence. An auxiliary
// takes its meaning from the participle or infinitive beside it.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runtime/engine/matcher.h"

namespace timesmith {

// Finds the tense that governs an expression. An instance serves one thread.
class TenseProvider {
 public:
  TenseProvider() = default;
  TenseProvider(const TenseProvider&) = delete;
  TenseProvider& operator=(const TenseProvider&) = delete;
  virtual ~TenseProvider() = default;

  // Tense::kPresent if no verb tells. `input` must have no placeholders.
  virtual Tense Find(const MatchInput& input, Span expression) = 0;
};

class TenseFinder final : public TenseProvider {
 public:
  explicit TenseFinder(Matcher& matcher) : matcher_(matcher) {}

  Tense Find(const MatchInput& input, Span expression) override;

  // Whether the tense of a match is one that the IF_TENSE of its rule names.
  bool MeetsCondition(const MatchInput& input, const RuleMatch& match);

 private:
  class Walk;
  struct CueMatch;

  Tense GetVerbTense(const CueMatch& verb, const MatchInput& input, Span sentence);

  Matcher& matcher_;
  // Working memory for the walks back and ahead, and for one from an auxiliary.
  std::array<std::vector<Candidate>, 3> candidates_;
};

}  // namespace timesmith
