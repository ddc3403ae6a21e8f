// Turns a plain C++ function into a Builtin, taking the signature from its type.
#pragma once

#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/engine/values/builtins.h"

namespace timesmith {
namespace builtin_detail {

template <class T>
inline constexpr ValueType kStaticType = kValueTypeOf<T>;
template <class T>
inline constexpr ValueType kStaticType<std::optional<T>> = kStaticType<T>;
template <>
inline constexpr ValueType kStaticType<double> = ValueType::kNumber;

// Returns something like a pointer, which is null if the value is not a T.
template <class T>
auto GetArgument(const Value& value) {
  if constexpr (std::is_same_v<T, Value>) {
    return &value;
  } else if constexpr (std::is_same_v<T, double>) {
    const auto* number = GetIf<Number>(value);
    return number == nullptr ? std::nullopt : std::optional(number->ToDouble());
  } else {
    return GetIf<T>(value);
  }
}

template <class T>
Value ToValue(T&& result) {
  return MakeValue(std::forward<T>(result));
}
template <class T>
Value ToValue(std::optional<T>&& result) {
  return result ? MakeValue(*std::move(result)) : Value(Invalid{});
}

inline Value GetMissingResult(std::span<const Value> arguments) {
  for (const Value& argument : arguments) {
    if (IsInvalid(argument)) return Invalid{};
  }
  return Absent{};
}

template <auto kFunction, class Result, class... Parameters>
Builtin Define(std::string_view name, Result (* /*signature*/)(Parameters...)) {
  static_assert(kStaticType<Result> != ValueType::kError && !std::is_same_v<Result, double> &&
                    !std::is_same_v<Result, std::optional<double>>,
                "a builtin returns a type of the value language; for a number that is Number");
  const auto call = [](std::span<const Value> arguments) {
    return [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      [[maybe_unused]] const auto typed =
          std::make_tuple(GetArgument<std::decay_t<Parameters>>(arguments[kIndex])...);
      if (!(std::get<kIndex>(typed) && ...)) return GetMissingResult(arguments);
      return ToValue(kFunction(*std::get<kIndex>(typed)...));
    }(std::index_sequence_for<Parameters...>());
  };
  return {name,
          kStaticType<Result>,
          sizeof...(Parameters),
          {kStaticType<std::decay_t<Parameters>>...},
          call};
}

}  // namespace builtin_detail

// A parameter of type Value accepts anything, missing values too. A parameter of type
// double takes a Number, with NaN for a vague one. An empty optional is Invalid.
template <auto kFunction>
Builtin Define(std::string_view name) {
  return builtin_detail::Define<kFunction>(name, +kFunction);
}

// Gives a type to what a builtin takes or returns as Value.
inline Builtin WithAnyAs(ValueType type, Builtin builtin) {
  for (uint8_t i = 0; i < builtin.parameter_count; ++i) {
    if (builtin.parameters[i] == ValueType::kAny) builtin.parameters[i] = type;
  }
  if (builtin.result == ValueType::kAny) builtin.result = type;
  return builtin;
}

}  // namespace timesmith
