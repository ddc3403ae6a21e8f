#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/engine/values/builtins.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// All that the engine asks about extension values. An instance serves one thread.
class ValueSystem {
 public:
  // `builtins` must outlive it.
  explicit ValueSystem(std::span<const Builtin> builtins) : builtins_(builtins) {}
  ValueSystem(const ValueSystem&) = delete;
  ValueSystem& operator=(const ValueSystem&) = delete;
  virtual ~ValueSystem() = default;

  // A compiled pack refers to builtins by their index here.
  std::span<const Builtin> builtins() const { return builtins_; }

  // The value of a ValueNode::Kind::kUnit.
  virtual Value MakeUnit(uint32_t operand) const = 0;

  // Whether `a` states all that `b` does, so that two overlapping matches can merge. Nothing if
  // only equality can decide that.
  virtual std::optional<bool> Subsumes(const Value& a, const Value& b) const = 0;

  // See RuleRecord::type_by_granularity.
  virtual bool HasFineGranularity(const Value& value) const = 0;

  // Reads the canonical text of a finished value: see Attribute.
  Value Parse(ValueType type, std::string_view text);

 private:
  virtual Value ParseExtension(ValueType type, std::string_view text) = 0;

  std::span<const Builtin> builtins_;
};

// The canonical text of a value; nothing for an extension value, an annotation or a missing value.
std::optional<std::string> FormatBasicValue(const Value& value);

// Throws an Error if the pack calls a builtin that does not exist, or with the wrong arguments.
void ValidateCalls(const PackTables& tables, std::span<const Builtin> builtins);

}  // namespace timesmith
