#include "runtime/temporal/resolver/occurrence.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "runtime/temporal/resolver/steps.h"

namespace timesmith {
namespace {

// What a day of distance costs on each side of the reference. The cheapest occurrence wins.
struct Costs {
  int64_t behind = kNoBias;
  int64_t same = 0;
  int64_t ahead = kNoBias;
};

constexpr int64_t kNever = int64_t{1} << 32;

Costs GetCostsByContext(Unit cycle, DirectionBias direction_bias) {
  // Two-digit years mostly look back, whatever the tense.
  if (cycle == Unit::kCentury) return {.ahead = 4 * kNoBias};
  // "It was due on 5 May" may well be said in April, but a weekday follows its tense strictly.
  const int64_t against =
      cycle == Unit::kWeek ? std::max(direction_bias.bias, 7 * kNoBias) : direction_bias.bias;
  switch (direction_bias.direction) {
    case Direction::kPast:
      return {.ahead = against};
    case Direction::kFuture:
    case Direction::kOnward:
      return {.behind = against};
    default:
      return {};
  }
}

Costs GetCosts(Pick pick, Unit cycle, DirectionBias direction_bias) {
  switch (pick) {
    case Pick::kBefore:
      return {.same = kNever, .ahead = kNever};
    case Pick::kAfter:
      return {.behind = kNever, .same = kNever};
    case Pick::kOnOrBefore:
      return {.ahead = kNever};
    case Pick::kOnOrAfter:
      return {.behind = kNever};
    default:
      return GetCostsByContext(cycle, direction_bias);
  }
}

// Both ends are included.
struct TimeRange {
  int64_t first;
  int64_t last;
};

// In minutes if `cycle` is a day, and otherwise in days.
std::optional<TimeRange> ComputeTimeRange(const CalendarPeriod& period, Unit cycle) {
  const std::optional<DayRange> days = GetDayRange(period);
  if (!days) return std::nullopt;
  if (cycle != Unit::kDay) return TimeRange{days->first, days->last};
  constexpr int64_t kMinutesInDay = kSecondsInDay / 60;
  const int64_t midnight = days->first * kMinutesInDay;
  if (period.hour == kUnknown) return TimeRange{midnight, midnight + kMinutesInDay - 1};
  const int64_t minute = midnight + int64_t{period.hour} * 60 + std::max(period.minute, 0);
  return TimeRange{minute, minute};
}

int64_t ComputeCost(TimeRange occurrence, TimeRange reference, Costs costs) {
  if (occurrence.last < reference.first) return (reference.first - occurrence.last) * costs.behind;
  if (occurrence.first > reference.last) return (occurrence.first - reference.last) * costs.ahead;
  return costs.same;
}

// "This winter", said in January, began in the year before.
bool IsSeason(std::span<const Step> path) { return path.back().unit == Unit::kSeason; }

}  // namespace

int64_t ComputeDistanceCost(DayRange occurrence, DayRange reference, Unit cycle,
                            DirectionBias direction_bias) {
  return ComputeCost({occurrence.first, occurrence.last}, {reference.first, reference.last},
                     GetCostsByContext(cycle, direction_bias));
}

std::optional<CalendarPeriod> ChooseOccurrence(const CalendarPeriod& reference, Unit cycle,
                                               std::span<const Step> path, Pick pick,
                                               DirectionBias direction_bias) {
  const CalendarPeriod period = WithGranularity(reference, cycle);
  const std::optional<TimeRange> here = ComputeTimeRange(reference, cycle);
  if (!here || !Determines(reference, cycle)) return ApplySteps(period, path);

  const std::optional<CalendarPeriod> in_same_cycle = ApplySteps(period, path);
  if (pick == Pick::kSameCycle && IsSeason(path) && Determines(reference, Unit::kSeason)) {
    const CalendarPeriod season = WithGranularity(reference, Unit::kSeason);
    if (in_same_cycle && season.ordinal == in_same_cycle->ordinal) return season;
  }
  if (pick == Pick::kSameCycle || (pick == Pick::kByContext && cycle == Unit::kDay)) {
    return in_same_cycle;
  }

  const Costs costs = GetCosts(pick, cycle, direction_bias);
  std::optional<CalendarPeriod> best;
  int64_t best_cost = kNever;
  const auto consider = [&](const std::optional<CalendarPeriod>& occurrence) {
    const std::optional<TimeRange> there =
        occurrence ? ComputeTimeRange(*occurrence, cycle) : std::nullopt;
    const int64_t cost = there ? ComputeCost(*there, *here, costs) : kNever;
    if (cost >= best_cost) return;
    best = occurrence;
    best_cost = cost;
  };
  consider(in_same_cycle);
  // Two occurrences of 29 February can be eight years apart.
  constexpr int kMaxCycleDistance = 8;
  for (int distance = 1; distance <= kMaxCycleDistance && best_cost > 0; ++distance) {
    consider(ApplySteps(Shift(period, cycle, -distance), path));
    consider(ApplySteps(Shift(period, cycle, distance), path));
    if (best) break;
  }
  return best;
}

}  // namespace timesmith
