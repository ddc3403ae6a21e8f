// Lets the tense move "this Monday" or "this January" out of the current calendar week or year.
//
// On a Wednesday, "we will meet this Monday" means the coming Monday, although the calendar puts it
// in the next week.
#pragma once

#include "runtime/temporal/resolver/occurrence.h"

namespace timesmith {

// Whether `expression` starts with this(open), for a cycle from a week to a year.
bool IsThisOccurrence(const TimeExpression& expression);

// The expression for the next or the last occurrence, if the one in the current cycle lies against
// the direction and the other is near. Otherwise `expression`. Requires IsThisOccurrence.
TimeExpression ApplyDirectionToThis(TimeExpression expression, DayNumber today,
                                    DirectionBias direction_bias);

}  // namespace timesmith
