#pragma once

#include <cstdint>
#include <optional>

#include "runtime/engine/rule_match.h"

namespace timesmith {

class MatchInput;
struct Attempt;

enum class Rejection : uint8_t {
  kPattern,
  kBoundary,
  kPartOfSpeech,
  kOffset,
  kCondition,
  kValue,
  kTense,
  kImpossibleDate,
  kScope,        // The match crosses the end of its SCOPE.
  kMissingRole,  // A required role of a link has no annotation.
  kFragment,     // It has Mark::kFragment, and states too little without a reference time.
  kInsideWord,   // See WordBoundaryStage.
};

// Receives the steps of tagging. With an observer the tagger skips no candidate, so the observer
// also sees the matches that lose; the result stays the same. Spans are in the folded text.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // The calls up to the next one are about this layer.
  virtual void StartsLayer(LayerId /*layer*/) {}
  // The text that the rules of a pass, or the layer's link rules, are about to run on.
  virtual void StartsPass(uint32_t /*pass*/, const MatchInput& /*input*/) {}
  virtual void StartsLinks(const MatchInput& /*input*/) {}

  // A pattern has matched at boundaries. Without a rejection, `match` is complete. A link rule has
  // a call for each combination of arguments, which `attempt.evaluator.roles()` gives.
  virtual void Attempted(const Attempt& /*attempt*/, const RuleMatch& /*match*/,
                         std::optional<Rejection> /*rejection*/) {}
  // A candidate has given no match, or a match has failed a later test.
  virtual void Rejected(uint32_t /*rule*/, Span /*span*/, Rejection /*reason*/) {}
  // For links, `winner` has the same or more arguments, or is negative.
  virtual void Lost(const RuleMatch& /*loser*/, const RuleMatch& /*winner*/) {}
  // The match has beaten or merged with all that it overlaps in its pass, is a mark, makes a link,
  // or is a tense cue that the search for a verb has reached.
  virtual void Won(const RuleMatch& /*match*/) {}

  // The calls up to the next one tell how this match gets its value.
  virtual void Resolves(const RuleMatch& /*match*/) {}
  virtual void Annotated(const Annotation& /*annotation*/) {}
  // The ids in `link` refer to `store`, which is not yet in document order.
  virtual void Linked(const Link& /*link*/, const AnnotationStore& /*store*/) {}
};

}  // namespace timesmith
