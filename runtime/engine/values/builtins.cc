// The builtins for numbers, conditions, missing values and coordinates.
#include "runtime/engine/values/builtins.h"

#include <functional>

#include "runtime/engine/values/builtin_definition.h"
#include "runtime/engine/values/value_limits.h"

namespace timesmith {
namespace {

template <Number::Result (Number::*kOperation)(Number) const>
Number::Result Compute(Number a, Number b) {
  const Number::Result result = (a.*kOperation)(b);
  return result ? result : FailOnValueLimit();
}

Number::Result Divide(Number a, Number b) {
  return b.is_zero() ? std::nullopt : Compute<&Number::Divide>(a, b);
}

Number::Result ComputeRemainder(Number a, Number b) {
  Number::Result result = Divide(a, b);
  if (result) result = Compute<&Number::Multiply>(b, result->Floor());
  return result ? Compute<&Number::Subtract>(a, *result) : result;
}

template <class Operation, class T = Number>
auto Apply(const T& a, const T& b) {
  return Operation()(a, b);
}

Value Otherwise(const Value& a, const Value& b) { return HasValue(a) || IsAbsent(b) ? a : b; }
Value If(bool condition, const Value& a, const Value& b) { return condition ? a : b; }
Value Require(const Value& value, bool condition) { return condition ? value : Invalid{}; }
bool Has(const Value& value) { return HasValue(value); }
bool Equal(const Value& a, const Value& b) { return a == b; }
bool Unequal(const Value& a, const Value& b) { return a != b; }
Value None() { return Absent{}; }
bool True() { return true; }
bool False() { return false; }
Number MakeVague() { return Number::MakeVague(); }
bool IsVague(Number number) { return number.is_vague(); }
bool Not(bool condition) { return !condition; }
Number Negate(Number number) { return number.Negate(); }
Number Floor(Number number) { return number.Floor(); }

std::optional<Coordinate> MakeCoordinate(Number latitude, Number longitude) {
  const bool is_valid = Number(-90) <= latitude && latitude <= Number(90) &&
                        Number(-180) <= longitude && longitude <= Number(180);
  return is_valid ? std::optional(Coordinate{latitude, longitude}) : std::nullopt;
}

Number GetLatitude(const Coordinate& coordinate) { return coordinate.latitude; }
Number GetLongitude(const Coordinate& coordinate) { return coordinate.longitude; }

Builtin WithControl(Builtin::Control control, Builtin builtin) {
  builtin.control = control;
  return builtin;
}

}  // namespace

std::vector<Builtin> ListBasicBuiltins() {
  return {
      Define<None>("none"),
      Define<True>("true"),
      Define<False>("false"),
      Define<MakeVague>("several"),
      WithControl(Builtin::Control::kOtherwise, Define<Otherwise>("??")),
      WithControl(Builtin::Control::kIf, Define<If>("if")),
      Define<Require>("require"),
      Define<Has>("has"),
      Define<IsVague>("is_vague"),
      Define<Equal>("=="),
      Define<Unequal>("!="),
      Define<Not>("not"),
      WithControl(Builtin::Control::kAnd, Define<Apply<std::logical_and<>, bool>>("and")),
      Define<Apply<std::logical_or<>, bool>>("or"),
      Define<Apply<std::less<>>>("<"),
      Define<Apply<std::less_equal<>>>("<="),
      Define<Apply<std::greater<>>>(">"),
      Define<Apply<std::greater_equal<>>>(">="),
      Define<Compute<&Number::Add>>("+"),
      Define<Compute<&Number::Subtract>>("-"),
      Define<Compute<&Number::Multiply>>("*"),
      Define<Divide>("/"),
      Define<ComputeRemainder>("%"),
      Define<Negate>("-"),
      Define<Floor>("floor"),
  };
}

std::vector<Builtin> ListCoordinateBuiltins() {
  return {Define<MakeCoordinate>("coordinate"), Define<GetLatitude>("latitude"),
          Define<GetLongitude>("longitude")};
}

}  // namespace timesmith
