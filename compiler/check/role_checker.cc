#include "compiler/check/role_checker.h"

#include "compiler/check/value_checker.h"

namespace timesmith {

Slice CheckRoles(const CheckContext& context, const RuleSyntax& rule, Location link,
                 const LinkTypeSchema& type, RuleAttributes& attributes, Captures& captures) {
  TableBuilder& tables = context.program.tables();
  std::vector<AttributeRecord> records;
  const AttributeSchema* missing = nullptr;
  for (size_t i = 0; i < type.roles.size(); ++i) {
    const AttributeSchema& role = type.roles[i];
    const AttributeSyntax* attribute = attributes.Take(GetAttributeKey(role.name));
    std::optional<ValueSyntax> value = attribute == nullptr ? std::nullopt : attribute->value;
    if (attribute == nullptr && captures.Has(role.name))
      value = {.kind = ValueSyntax::Kind::kName, .at = link, .text = role.name};
    if (value) {
      records.push_back({context.program.Intern(role.name),
                         CheckAnnotationValue(context, captures, *value, role, {}, true),
                         ValueType::kAnnotation, static_cast<uint8_t>(i)});
    } else if (attribute == nullptr && !role.is_optional && missing == nullptr) {
      missing = &role;
    }
  }
  if (missing != nullptr && !rule.broken && (records.empty() || !IsNegativeRule(rule))) {
    context.sources.Report(
        DiagnosticCode::kBadAttribute, link,
        fmt::format("this rule does not set the role `{}` of {}", missing->name, type.name),
        fmt::format(R"(add {}="…", or a capture `(?<{}>@TYPE)`)", GetAttributeKey(missing->name),
                    missing->name));
  }
  // Selectors skip the annotations of the captures, so those come first.
  const auto is_captured = [&](this const auto& self, uint32_t value) -> bool {
    const ValueNode& node = tables.values[value];
    if (node.kind != ValueNode::Kind::kCall) return node.kind != ValueNode::Kind::kSelection;
    return std::ranges::all_of(Part(tables.value_arguments, node.items), self);
  };
  std::ranges::stable_partition(records, is_captured, &AttributeRecord::value);
  return Append(tables.attributes, records);
}

}  // namespace timesmith
