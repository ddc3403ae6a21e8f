#pragma once

#include <cstdint>

#include "runtime/base/names.h"

namespace timesmith {

// The types of the value language, and of the values and attributes that a schema declares.
// Compiled packs store the numbers, so add only at the end.
enum class ValueType : uint8_t {
  kAny,    // The type of `none`. In a signature, one type that the arguments decide.
  kError,  // Marks an expression whose error has been reported.
  kBoolean,
  kNumber,
  kText,
  kUnit,
  kDuration,
  kTime,
  kSet,
  kTemplate,
  kCoordinate,
  kAnnotation,
};

inline constexpr Names<12> kValueTypeNames = {"Any",  "Error",    "Boolean",    "Number",
                                              "Text", "Unit",     "Duration",   "Time",
                                              "Set",  "Template", "Coordinate", "Annotation"};

inline std::string_view GetTypeName(ValueType type) { return kValueTypeNames[Index(type)]; }

}  // namespace timesmith
