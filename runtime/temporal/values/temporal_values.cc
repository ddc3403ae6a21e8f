#include "runtime/temporal/values/temporal_values.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "runtime/engine/values/builtin_definition.h"
#include "runtime/temporal/bounds/value_parser.h"

namespace timesmith {
namespace {

// Finer units count as smaller, as lengths of time do.
template <class Comparison>
bool CompareUnits(Unit a, Unit b) {
  return Comparison()(b, a);
}

std::vector<Builtin> ListAllBuiltins() {
  std::vector<Builtin> builtins = ListBasicBuiltins();
  builtins.insert(
      std::ranges::find(builtins, "+", &Builtin::name),
      {Define<CompareUnits<std::less<>>>("<"), Define<CompareUnits<std::less_equal<>>>("<="),
       Define<CompareUnits<std::greater<>>>(">"),
       Define<CompareUnits<std::greater_equal<>>>(">=")});
  // A compiled pack refers to a builtin by its index, so add only at the end.
  for (const auto list : {ListTextBuiltins, ListTimeBuiltins, ListCalendarBuiltins,
                          ListCoordinateBuiltins, ListHolidayBuiltins, ListSetAndClockBuiltins})
    builtins.append_range(list());
  return builtins;
}

}  // namespace

std::optional<int32_t> ToIntegerInRange(double number, int min_value, int max_value) {
  if (number < min_value || number > max_value || number != std::floor(number)) return std::nullopt;
  return static_cast<int32_t>(number);
}

std::span<const Builtin> GetBuiltins() {
  static const std::vector<Builtin> kBuiltins = ListAllBuiltins();
  return kBuiltins;
}

Value TemporalValues::MakeUnit(uint32_t operand) const {
  return operand < kUnitCount ? MakeValue(static_cast<Unit>(operand)) : Invalid{};
}

std::optional<bool> TemporalValues::Subsumes(const Value& a, const Value& b) const {
  const auto* general = GetIf<TimeExpression>(b);
  const auto* specific = GetIf<TimeExpression>(a);
  if (general == nullptr || specific == nullptr) return std::nullopt;
  return specific->Extends(*general);
}

bool TemporalValues::HasFineGranularity(const Value& value) const {
  const auto* time = GetIf<TimeExpression>(value);
  return time != nullptr && time->granularity() > Unit::kDay;
}

// A value that cannot be parsed can still be passed on as it is.
Value TemporalValues::ParseExtension(ValueType type, std::string_view text) {
  if (type == ValueType::kDuration) {
    if (const std::optional<Duration> duration = ParseDuration(text)) return MakeValue(*duration);
  }
  const auto period = type == ValueType::kTime ? ParsePeriod(text) : std::nullopt;
  if (!period) return TemplateValue{std::string(text)};
  switch (period->kind) {
    case CalendarPeriod::Kind::kPast:
      return MakeValue(TimeExpression(Anchor::kPast));
    case CalendarPeriod::Kind::kPresent:
      return MakeValue(TimeExpression(Anchor::kPresent));
    case CalendarPeriod::Kind::kFuture:
      return MakeValue(TimeExpression(Anchor::kFuture));
    default:
      return MakeValue(
          TimeExpression::MakeFixed(Add(fixed_periods_, *period), period->granularity));
  }
}

}  // namespace timesmith
