#include "runtime/temporal/bounds/timex_value.h"

#include <vector>

#include "runtime/temporal/bounds/value_parser.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

constexpr Bounds kAllTime;

// The unit that a period is divided into, so that its thirds start and end where people would put
// them.
Unit GetSubunit(Unit unit) {
  if (unit < Unit::kYear) return Unit::kYear;
  if (unit < Unit::kMonth) return Unit::kMonth;
  if (unit < Unit::kWeekend) return Unit::kDay;
  if (unit < Unit::kHour) return Unit::kHour;
  return unit == Unit::kHour ? Unit::kMinute : Unit::kSecond;
}

// Beyond the years that can be written, an end is open.
Bounds BoundsOrAllTime(const CalendarPeriod& period) {
  return ComputeBounds(period).value_or(kAllTime);
}

Bounds ComputeThird(const Bounds& whole, Unit unit, int third) {
  constexpr int64_t kSecondsInMonth = 2629746;
  if (unit == Unit::kSecond) return whole;
  const Unit piece = GetSubunit(unit);
  const int64_t size = GetSecondCount(piece) + GetMonthCount(piece) * kSecondsInMonth;
  const int64_t pieces = (whole.latest.seconds + 1 - whole.earliest.seconds + size / 2) / size;
  const CalendarPeriod first = GetEnclosingPeriod(whole.earliest, piece);
  const auto cut = [&](int n) { return (n * pieces + 1) / 3; };
  return {BoundsOrAllTime(Shift(first, piece, cut(third))).earliest,
          BoundsOrAllTime(Shift(first, piece, cut(third + 1) - 1)).latest};
}

Bounds WidenBounds(const Bounds& exact, Unit unit) {
  if (unit >= Unit::kWeek) {
    const int64_t size = exact.latest.seconds + 1 - exact.earliest.seconds;
    Bounds wide = exact;
    wide.earliest.seconds -= size;
    wide.latest.seconds += size;
    if (GetEnclosingPeriod(wide.earliest, Unit::kYear).year < kFirstYear)
      wide.earliest = kAllTime.earliest;
    if (GetEnclosingPeriod(wide.latest, Unit::kYear).year > kLastYear)
      wide.latest = kAllTime.latest;
    return wide;
  }
  const CalendarPeriod period = GetEnclosingPeriod(exact.earliest, unit);
  return {BoundsOrAllTime(Shift(period, unit, -1)).earliest,
          BoundsOrAllTime(Shift(period, unit, 1)).latest};
}

Bounds ApplyMod(Bounds bounds, Unit unit, Mod mod) {
  switch (mod) {
    case Mod::kStart:
    case Mod::kMid:
    case Mod::kEnd:
      return ComputeThird(bounds, unit, static_cast<int>(Index(mod) - Index(Mod::kStart)));
    case Mod::kApprox:
      return WidenBounds(bounds, unit);
    case Mod::kBefore:
      return {.latest = {bounds.earliest.seconds - 1, bounds.earliest.zone_minutes}};
    case Mod::kAfter:
      return {.earliest = {bounds.latest.seconds + 1, bounds.latest.zone_minutes}};
    case Mod::kOnOrBefore:
      return {.latest = bounds.latest};
    case Mod::kOnOrAfter:
      return {.earliest = bounds.earliest};
    default:
      return bounds;
  }
}

std::vector<TimexValue> ListAncestors(const TimexValue& value, UnitHierarchy hierarchy) {
  std::vector<TimexValue> chain = {value};
  while (std::optional<TimexValue> parent = chain.back().parent(hierarchy))
    chain.push_back(*std::move(parent));
  return chain;
}

}  // namespace

TimexValue::TimexValue(std::string_view value, Mod mod) : mod_(mod), spelling_(value) {
  if (const std::optional<CalendarPeriod> period = ParsePeriod(value)) {
    meaning_ = *period;
  } else if (const std::optional<Duration> duration = ParseDuration(value)) {
    meaning_ = *duration;
  }
}

std::string TimexValue::ToString() const {
  return spelling_.empty() && period() != nullptr ? ToTimex(*period()) : spelling_;
}

std::optional<Unit> TimexValue::granularity() const {
  if (duration() != nullptr) return duration()->finest_unit();
  if (period() == nullptr || unplaced() == UnboundedReason::kVague) return std::nullopt;
  return period()->granularity;
}

std::optional<Bounds> TimexValue::bounds() const {
  const std::optional<Bounds> exact = period() != nullptr ? ComputeBounds(*period()) : std::nullopt;
  return exact ? std::optional(ApplyMod(*exact, *GetKnownGranularity(*period()), mod_))
               : std::nullopt;
}

std::optional<UnboundedReason> TimexValue::unplaced() const {
  if (duration() != nullptr) return UnboundedReason::kLength;
  if (period() == nullptr) return UnboundedReason::kUnreadable;
  if (period()->kind == CalendarPeriod::Kind::kOffset) return UnboundedReason::kOffset;
  if (period()->kind != CalendarPeriod::Kind::kCalendar) return UnboundedReason::kVague;
  return GetKnownGranularity(*period()) ? std::nullopt
                                        : std::optional(UnboundedReason::kUnspecified);
}

std::optional<TimexValue> TimexValue::parent(UnitHierarchy hierarchy) const {
  const std::optional<Bounds> own = bounds();
  if (!own || own->earliest.is_open()) return std::nullopt;
  for (const Unit level : hierarchy) {
    const CalendarPeriod enclosing = GetEnclosingPeriod(own->earliest, level);
    if (enclosing.year < kFirstYear || enclosing.year > kLastYear) break;
    const Relation relation = Compare(*ComputeBounds(enclosing), *own);
    // A day of unknown date in May has all of May's bounds.
    if (relation == Relation::kContains ||
        (relation == Relation::kEqual && level < period()->granularity))
      return TimexValue(enclosing);
  }
  return std::nullopt;
}

std::optional<Relation> Compare(const TimexValue& a, const TimexValue& b) {
  if (a.unplaced() || b.unplaced()) return std::nullopt;
  return Compare(*a.bounds(), *b.bounds());
}

std::optional<AllenRelation> Allen(const TimexValue& a, const TimexValue& b) {
  if (a.unplaced() || b.unplaced()) return std::nullopt;
  return Allen(*a.bounds(), *b.bounds());
}

std::optional<Meeting> Meet(const TimexValue& a, const TimexValue& b, UnitHierarchy hierarchy) {
  if (a.unplaced() || b.unplaced()) return std::nullopt;
  const std::vector<TimexValue> above_a = ListAncestors(a, hierarchy);
  const std::vector<TimexValue> above_b = ListAncestors(b, hierarchy);
  const auto steps_of_a = static_cast<int>(above_a.size());
  const auto steps_of_b = static_cast<int>(above_b.size());
  for (int i = 0; i < steps_of_a; ++i) {
    for (int j = 0; j < steps_of_b; ++j) {
      const std::optional<Unit> level = above_a[i].granularity();
      if (level == above_b[j].granularity() && Compare(above_a[i], above_b[j]) == Relation::kEqual)
        return Meeting{i, j, level};
    }
  }
  return Meeting{steps_of_a, steps_of_b};
}

std::optional<Bounds> ComputeAnchoredBounds(const TimexValue& length, const CalendarPeriod& anchor,
                                            int direction) {
  const Duration* duration = length.duration();
  const std::optional<Bounds> near = ComputeBounds(anchor);
  if (duration == nullptr || duration->is_vague() || !near) return std::nullopt;
  // Years and days are counted from a whole day, and hours from the time of day if that is known.
  const Unit finest = duration->finest_unit();
  const Unit granularity = finest >= Unit::kHour ? Unit::kSecond : Unit::kDay;
  const CalendarPeriod first = GetEnclosingPeriod(near->earliest, granularity);
  const CalendarPeriod last = GetEnclosingPeriod(near->latest, granularity);
  CalendarPeriod far = direction < 0 ? first : last;
  for (size_t i = 0; i < kUnitCount; ++i) {
    const auto unit = static_cast<Unit>(i);
    const int64_t extra = unit == finest && length.mod() == Mod::kApprox ? 1 : 0;
    if (duration->amount(unit) != Duration::kAbsent)
      far = Shift(far, unit, direction * (duration->amount(unit) + extra));
  }
  const bool is_open = length.mod() == Mod::kMoreThan || length.mod() == Mod::kEqualOrMore;
  const Bounds beyond = is_open ? kAllTime : BoundsOrAllTime(far);
  return direction < 0 ? Bounds{beyond.earliest, ComputeBounds(last)->latest}
                       : Bounds{ComputeBounds(first)->earliest, beyond.latest};
}

}  // namespace timesmith
