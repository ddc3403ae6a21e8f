// A fragment is a match beside date-like text that no rule explains, such as "Thu" in "Thu 3~28".
// That text probably states the fields that the match lacks, so the reference time must not supply
// them. The rules of stdlib/fragments find such matches, and set Mark::kFragment.
#pragma once

#include "runtime/document/annotation.h"
#include "runtime/engine/rule_match.h"
#include "runtime/temporal/values/temporal_values.h"

namespace timesmith {

// Whether the match has the mark, and a value that needs a reference time or has a vague count.
bool IsUnresolvableFragment(const RuleMatch& match);

// Sets the fields that the match itself states, with X for the others. Fails unless these include
// a month with its day, or a clock time.
bool SetFragmentValue(const RuleMatch& match, const TemporalValues& values, Annotation& annotation);

}  // namespace timesmith
