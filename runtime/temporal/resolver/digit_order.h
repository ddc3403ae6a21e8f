// Decides whether 03/04 has its day first. The pack's region gives the default order, and an
// unambiguous date such as 25/04 shows the order that a document uses.
#pragma once

#include <optional>

#include "runtime/temporal/values/time_expression.h"

namespace timesmith {

// The number of dates in `expression` that must be day-first, minus the number that must be
// month-first.
int CountDayFirstEvidence(const TimeExpression& expression);

// Whether the day was read first. nullopt if the order is not ambiguous.
std::optional<bool> FindAmbiguousOrder(const TimeExpression& expression);

TimeExpression ApplyDigitOrder(const TimeExpression& expression, bool day_first);

}  // namespace timesmith
