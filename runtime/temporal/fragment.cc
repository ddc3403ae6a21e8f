#include "runtime/temporal/fragment.h"

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/resolver/resolver.h"
#include "runtime/temporal/timex_details.h"

namespace timesmith {

bool IsUnresolvableFragment(const RuleMatch& match) {
  if (!match.HasMark(Mark::kFragment)) return false;
  if (const auto* duration = GetIf<Duration>(match.value)) return duration->is_vague();
  const auto* time = GetIf<TimeExpression>(match.value);
  if (time == nullptr || time->is_vague() || GetExplicitness(*time) == Explicitness::kExplicit)
    return false;
  // A two-digit year lacks only its century.
  return !time->is_open() || time->steps()[0].unit != Unit::kCentury;
}

bool SetFragmentValue(const RuleMatch& match, const TemporalValues& values,
                      Annotation& annotation) {
  const auto* time = GetIf<TimeExpression>(match.value);
  if (time == nullptr) return false;
  // It has no creation time and no mentions.
  Resolver resolver({}, std::nullopt, values.fixed_periods());
  const std::optional<CalendarPeriod> period = resolver.ComputePeriod(*time);
  if (!period ||
      (period->hour == kUnknown && (period->month == kUnknown || period->day == kUnknown)))
    return false;
  annotation.value = ToTimex(*period);
  GetMutableTimexDetails(annotation).explicitness = Explicitness::kUnderspecified;
  return true;
}

}  // namespace timesmith
