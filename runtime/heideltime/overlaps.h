// Overlaps::kHeidelTime resolves overlaps in two rounds, before and after values are resolved.
#pragma once

#include <functional>
#include <tuple>
#include <vector>

#include "runtime/engine/matcher.h"
#include "runtime/engine/rule_match.h"
#include "runtime/pack/tables.h"
#include "runtime/temporal/timex_details.h"

namespace timesmith {

// The tie-breaker for matches with the same span, which applies before rule order. The greater
// wins.
std::tuple<bool, bool, bool> RankValue(const PackTables& tables, const RuleMatch& rule_match);

// Drops each match that lies inside another. On the same span a value without UNDEF wins, then an
// explicit one, then one with an implied value, then the higher priority. Leaves text order.
void DropContainedAsHeidelTime(const Matcher& matcher, std::vector<RuleMatch>& matches);

// Leaves one annotation of each chain that overlaps, mostly the one with the longest value. If all
// are dates, or all times, it grows to cover the others. `states_era` tells whether the rule of one
// has STATES_ERA.
void MergePartialOverlaps(const std::function<bool(const Annotation&)>& states_era,
                          std::vector<Annotation>& annotations);

}  // namespace timesmith
