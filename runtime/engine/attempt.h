#pragma once

#include <span>

#include "runtime/engine/evaluator.h"

namespace timesmith {

// One way in which a rule's pattern has matched. It is valid until the matcher runs again.
struct Attempt {
  const MatchInput& input;
  // The annotations that the input's placeholders stand for.
  std::span<const RuleMatch> earlier;
  Evaluator& evaluator;
  const RuleRecord& rule;
  Capture match;
  uint32_t last_mark;
};

}  // namespace timesmith
