// The values that rules compute.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <variant>

#include "runtime/base/inline_any.h"
#include "runtime/base/number.h"
#include "runtime/document/annotation.h"
#include "runtime/document/value_type.h"

namespace timesmith {

// The value of a capture that took no part in the match.
struct Absent {
  friend bool operator==(Absent, Absent) = default;
};

// The result of an operation that has no meaning, such as month 13. It rejects the match.
struct Invalid {
  friend bool operator==(Invalid, Invalid) = default;
};

// A value in the notation of an output format, such as HeidelTime's UNDEF-last-week-WE.
struct TemplateValue {
  std::string text;

  friend bool operator==(const TemplateValue&, const TemplateValue&) = default;
};

// In degrees.
struct Coordinate {
  Number latitude;
  Number longitude;

  friend bool operator==(const Coordinate&, const Coordinate&) = default;
};

// A value of a type that the engine does not know, such as a time. See ValueSystem.
using ExtensionValue = InlineAny<144>;

// An AnnotationId refers to a finished annotation.
using Value = std::variant<Absent, Invalid, bool, Number, std::string, TemplateValue, Coordinate,
                           AnnotationId, ExtensionValue>;

// The static type of each C++ type. A header that defines an extension type adds its own.
template <class T>
inline constexpr ValueType kValueTypeOf = ValueType::kError;
template <>
inline constexpr ValueType kValueTypeOf<Value> = ValueType::kAny;
template <>
inline constexpr ValueType kValueTypeOf<bool> = ValueType::kBoolean;
template <>
inline constexpr ValueType kValueTypeOf<Number> = ValueType::kNumber;
template <>
inline constexpr ValueType kValueTypeOf<std::string> = ValueType::kText;
template <>
inline constexpr ValueType kValueTypeOf<TemplateValue> = ValueType::kTemplate;
template <>
inline constexpr ValueType kValueTypeOf<Coordinate> = ValueType::kCoordinate;

template <class T, class Variant>
inline constexpr bool kIsAlternative = false;
template <class T, class... Types>
inline constexpr bool kIsAlternative<T, std::variant<Types...>> = (std::is_same_v<T, Types> || ...);

// Null unless the value is a T, which may be an extension type.
template <class T>
const T* GetIf(const Value& value) {
  if constexpr (kIsAlternative<T, Value>) {
    return std::get_if<T>(&value);
  } else {
    const auto* extension = std::get_if<ExtensionValue>(&value);
    return extension == nullptr ? nullptr : extension->GetIf<T>();
  }
}

template <class T>
Value MakeValue(T value) {
  if constexpr (kIsAlternative<T, Value> || std::is_same_v<T, Value>) {
    return value;
  } else {
    return Value(std::in_place_type<ExtensionValue>, std::in_place, value);
  }
}

inline bool IsAbsent(const Value& value) { return std::holds_alternative<Absent>(value); }
inline bool IsInvalid(const Value& value) { return std::holds_alternative<Invalid>(value); }
inline bool HasValue(const Value& value) { return !IsAbsent(value) && !IsInvalid(value); }

}  // namespace timesmith
