#pragma once

#include <vector>

#include "runtime/engine/matcher.h"
#include "runtime/engine/observer.h"
#include "runtime/engine/rule_match.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// Chooses among the matches of one pass, and leaves the winners in text order.
//
//  1. A match that lies inside another loses. On the same span the higher priority wins, then a
//     negative rule, then the rule that matched more context, then the first rule in the pack.
//  2. Positive matches that partly overlap merge if one value says all that the other does.
//  3. Otherwise the longer wins, then as in 1.
//
// Negative matches stay in the list, and may partly overlap any other.
void ResolveOverlaps(const Matcher& matcher, std::vector<RuleMatch>& matches);

// Keeps, of matches sorted by start and then best first, those that lie inside no earlier one.
void DropContained(Observer* observer, std::vector<RuleMatch>& matches);

inline bool IsNegative(const PackTables& tables, const RuleMatch& rule_match) {
  const auto* value = std::get_if<TemplateValue>(&rule_match.value);
  return tables.rules[rule_match.rule].kind == RuleKind::kNegative ||
         (value != nullptr && value->text == "REMOVE");
}

// Drops the candidates of negative rules that overlap no positive one, and so can hide nothing.
// No other candidate reaches into `isolated_range`.
void DropIsolatedNegatives(const PackTables& tables, Span isolated_range,
                           std::vector<Candidate>& candidates);

}  // namespace timesmith
