// The constants, operators and functions of the value language. The compiler checks calls
// against this table and the runtime calls through it, so each is defined once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/engine/values/value.h"

namespace timesmith {

struct Builtin {
  static constexpr size_t kMaxParameters = 3;

  // The evaluator skips the arguments of these that cannot affect the result.
  enum class Control : uint8_t { kNone, kOtherwise, kIf, kAnd };

  // Overloads share a name. One without parameters is a constant.
  std::string_view name;
  ValueType result;
  uint8_t parameter_count;
  std::array<ValueType, kMaxParameters> parameters;
  // Returns Invalid if an argument is, and else Absent if one is. The few builtins that deal with
  // missing values take them as they come.
  Value (*call)(std::span<const Value> arguments);
  Control control = Control::kNone;
};

// The builtins that need no extension type.
std::vector<Builtin> ListBasicBuiltins();
std::vector<Builtin> ListTextBuiltins();
std::vector<Builtin> ListCoordinateBuiltins();

}  // namespace timesmith
