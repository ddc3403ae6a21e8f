#include "runtime/engine/values/value_system.h"

#include <fmt/format.h>

#include "runtime/pack/validation.h"

namespace timesmith {

Value ValueSystem::Parse(ValueType type, std::string_view text) {
  const auto parse_number = [](std::string_view digits) {
    return Number::Parse(digits).value_or(Number::MakeVague());
  };
  switch (type) {
    case ValueType::kText:
      return std::string(text);
    case ValueType::kBoolean:
      return text == "true";
    case ValueType::kNumber:
      return parse_number(text);
    case ValueType::kCoordinate:
      return Coordinate{parse_number(text.substr(0, text.find(','))),
                        parse_number(text.substr(text.find(',') + 1))};
    default:
      return ParseExtension(type, text);
  }
}

std::optional<std::string> FormatBasicValue(const Value& value) {
  if (const auto* text = GetIf<std::string>(value)) return *text;
  if (const auto* number = GetIf<Number>(value)) return number->ToString();
  if (const auto* boolean = GetIf<bool>(value)) return *boolean ? "true" : "false";
  if (const auto* notation = GetIf<TemplateValue>(value)) return notation->text;
  if (const auto* coordinate = GetIf<Coordinate>(value))
    return fmt::format("{},{}", coordinate->latitude.ToString(), coordinate->longitude.ToString());
  return std::nullopt;
}

void ValidateCalls(const PackTables& tables, std::span<const Builtin> builtins) {
  for (const ValueNode& node : tables.values) {
    validation::Require(node.kind != ValueNode::Kind::kCall ||
                            (node.operand < builtins.size() &&
                             node.items.count == builtins[node.operand].parameter_count),
                        "values");
  }
}

}  // namespace timesmith
