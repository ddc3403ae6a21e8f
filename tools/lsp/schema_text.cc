#include "tools/lsp/schema_text.h"

#include <fmt/format.h>

#include <vector>

namespace timesmith::lsp {
namespace {

std::string FormatFieldList(const Schema& schema, const std::vector<AttributeSchema>& roles,
                            const std::vector<AttributeSchema>& attributes) {
  std::vector<std::string> fields;
  fields.reserve(roles.size() + attributes.size());
  for (const AttributeSchema& role : roles) fields.push_back(FormatField(schema, role, true));
  for (const AttributeSchema& attribute : attributes)
    fields.push_back(FormatField(schema, attribute, false));
  return fields.empty() ? "" : fmt::format(" ({})", fmt::join(fields, ", "));
}

}  // namespace

std::string FormatField(const Schema& schema, const AttributeSchema& field, bool is_role) {
  if (field.type != ValueType::kAnnotation)
    return fmt::format("{}: {}", field.name, GetTypeName(field.type));
  return fmt::format("{}: {}{}", field.name,
                     fmt::join(schema.ListTypeNames(field.target_types), "|"),
                     is_role && field.is_optional ? "?" : "");
}

std::string FormatType(const Schema& schema, const TypeSchema& type) {
  return fmt::format("TYPE {} -> {}{}, in the layer {}", type.name, GetTypeName(type.value_type),
                     FormatFieldList(schema, {}, type.attributes),
                     schema.GetLayer(type.layer).name);
}

std::string FormatLinkType(const Schema& schema, const LinkTypeSchema& type) {
  return fmt::format("LINK {}{}, in the layer {}", type.name,
                     FormatFieldList(schema, type.roles, type.attributes),
                     schema.GetLayer(type.layer).name);
}

std::string FormatLayer(const Schema& schema, LayerId id) {
  const LayerSchema& layer = schema.GetLayer(id);
  std::vector<std::string_view> used_names;
  for (size_t i = 0; i < schema.layers.size(); ++i) {
    if ((layer.used_layers & GetBit(i)) != 0) used_names.emplace_back(schema.layers[i].name);
  }
  std::vector<std::string_view> type_names;
  const auto add_names = [&](const auto& types) {
    for (const auto& type : types) {
      if (type.layer == id) type_names.emplace_back(type.name);
    }
  };
  add_names(schema.types);
  add_names(schema.link_types);
  return fmt::format("LAYER {}{}{}{}\ntypes: {}", layer.name, used_names.empty() ? "" : " USES ",
                     fmt::join(used_names, ", "), layer.is_on_demand ? " ON_DEMAND" : "",
                     fmt::join(type_names, ", "));
}

}  // namespace timesmith::lsp
