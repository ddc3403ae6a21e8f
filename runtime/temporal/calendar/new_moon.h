#pragma once

#include "runtime/temporal/calendar/civil.h"

namespace timesmith {

// The day, in the zone `zone_hours` ahead of UTC, of the new moon that is nearest to `day`. The
// instant is accurate to about a minute in the 20th and 21st centuries.
DayNumber FindNearestNewMoon(DayNumber day, double zone_hours);

}  // namespace timesmith
