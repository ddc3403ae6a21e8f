// The mean lunation, corrected by the largest periodic terms of the ELP-2000/82 lunar theory.
#include "runtime/temporal/calendar/new_moon.h"

#include <array>
#include <cmath>
#include <numbers>

namespace timesmith {
namespace {

// Adds `days` times the sine of a sum of multiples of three angles.
struct PeriodicTerm {
  double days;
  int sun_anomaly;
  int moon_anomaly;
  int moon_latitude;
};

constexpr std::array<PeriodicTerm, 14> kNewMoonTerms = {{
    {-0.40720, 0, 1, 0},
    {0.17241, 1, 0, 0},
    {0.01608, 0, 2, 0},
    {0.01039, 0, 0, 2},
    {0.00739, -1, 1, 0},
    {-0.00514, 1, 1, 0},
    {0.00208, 2, 0, 0},
    {-0.00111, 0, 1, -2},
    {-0.00057, 0, 1, 2},
    {0.00056, 1, 2, 0},
    {-0.00042, 0, 3, 0},
    {0.00042, 1, 0, 2},
    {0.00038, 1, 0, -2},
    {-0.00024, -1, 2, 0},
}};

}  // namespace

DayNumber FindNearestNewMoon(DayNumber day, double zone_hours) {
  constexpr double kLunationDays = 29.530588861;
  // The first mean new moon of 2000, in days since 1970 in Terrestrial Time.
  constexpr double kEpoch = 10962.59766;
  constexpr double kTerrestrialTimeOffset = 69.0 / 86400;
  const double lunation = std::round((day - kEpoch) / kLunationDays);
  const double centuries = lunation / 1236.85;
  const double sun_anomaly = 2.5534 + 29.10535670 * lunation;
  const double moon_anomaly =
      201.5643 + 385.81693528 * lunation + 0.0107582 * centuries * centuries;
  const double moon_latitude = 160.7108 + 390.67050284 * lunation;
  double instant = kEpoch + kLunationDays * lunation + 0.00015437 * centuries * centuries;
  for (const PeriodicTerm& term : kNewMoonTerms) {
    const double degrees = term.sun_anomaly * sun_anomaly + term.moon_anomaly * moon_anomaly +
                           term.moon_latitude * moon_latitude;
    instant += term.days * std::sin(degrees * std::numbers::pi / 180);
  }
  return static_cast<DayNumber>(std::floor(instant - kTerrestrialTimeOffset + zone_hours / 24));
}

}  // namespace timesmith
