// Conflicts between the rules of one layer: ties that only their order decides, and rules that
// never win.
#pragma once

#include "compiler/lint/lint_context.h"

namespace timesmith {

// Reports the match if it has lost only by rule order, and would give another result.
void CheckTie(LintContext& context, const MatchTrace& trace, const TriedMatch& match);

// Tries the texts that the automata find to be shared by rules.
void FindTies(LintContext& context);

// Reports the rule, which lost on all its samples to `conflicting_rules`, if it is proved that it
// always will.
void CheckNeverWins(LintContext& context, uint32_t rule,
                    const std::set<uint32_t>& conflicting_rules, const MatchTrace& example);

}  // namespace timesmith
