// Adds units, durations, times and sets to the engine's values.
#pragma once

#include <span>
#include <variant>
#include <vector>

#include "runtime/engine/values/value_system.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/values/time_expression.h"

namespace timesmith {

// The value of a SET: an interval between occurrences, or an open expression.
struct Recurrence {
  std::variant<Duration, TimeExpression> every;

  friend bool operator==(const Recurrence&, const Recurrence&) = default;
};

template <>
inline constexpr ValueType kValueTypeOf<Unit> = ValueType::kUnit;
template <>
inline constexpr ValueType kValueTypeOf<Duration> = ValueType::kDuration;
template <>
inline constexpr ValueType kValueTypeOf<TimeExpression> = ValueType::kTime;
template <>
inline constexpr ValueType kValueTypeOf<Recurrence> = ValueType::kSet;

std::vector<Builtin> ListTimeBuiltins();
std::vector<Builtin> ListCalendarBuiltins();
std::vector<Builtin> ListHolidayBuiltins();
std::vector<Builtin> ListSetAndClockBuiltins();

// For the arguments of builtins. Fails for a fraction too.
std::optional<int32_t> ToIntegerInRange(double number, int min_value, int max_value);

// All builtins of the value language. Compiled packs refer to them by index, so add only at the
// end.
std::span<const Builtin> GetBuiltins();

class TemporalValues final : public ValueSystem {
 public:
  TemporalValues() : ValueSystem(GetBuiltins()) {}

  Value MakeUnit(uint32_t operand) const override;
  std::optional<bool> Subsumes(const Value& a, const Value& b) const override;
  bool HasFineGranularity(const Value& value) const override;

  // Invalidates the times that Parse has returned.
  void StartDocument() { fixed_periods_.clear(); }
  // By TimeExpression::fixed_period_index.
  const std::vector<CalendarPeriod>& fixed_periods() const { return fixed_periods_; }

 private:
  Value ParseExtension(ValueType type, std::string_view text) override;

  std::vector<CalendarPeriod> fixed_periods_;
};

}  // namespace timesmith
