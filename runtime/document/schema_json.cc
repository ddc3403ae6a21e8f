// Every name in a schema is an identifier of the rule language, so none needs escaping.
#include "runtime/document/schema_json.h"

#include <fmt/format.h>

namespace timesmith {
namespace {

template <class Item, class FormatItem>
std::string FormatJsonArray(const std::vector<Item>& items, FormatItem format_item) {
  std::vector<std::string> elements;
  elements.reserve(items.size());
  for (const Item& item : items) elements.push_back(format_item(item));
  return fmt::format("[{}]", fmt::join(elements, ", "));
}

std::string FormatNameArray(const std::vector<std::string>& names) {
  return FormatJsonArray(names, [](const std::string& name) { return '"' + name + '"'; });
}

std::string FormatLayerObject(const Schema& schema, const LayerSchema& layer) {
  std::vector<std::string> used_names;
  for (size_t i = 0; i < schema.layers.size(); ++i) {
    if ((layer.used_layers & GetBit(i)) != 0) used_names.push_back(schema.layers[i].name);
  }
  return fmt::format(R"({{"name": "{}", "uses": {}, "on_demand": {}}})", layer.name,
                     FormatNameArray(used_names), layer.is_on_demand);
}

std::string FormatAttributeArray(const Schema& schema,
                                 const std::vector<AttributeSchema>& attributes) {
  return FormatJsonArray(attributes, [&](const AttributeSchema& attribute) {
    const std::string targets =
        attribute.type == ValueType::kAnnotation
            ? R"(, "targets": )" + FormatNameArray(schema.ListTypeNames(attribute.target_types))
            : "";
    return fmt::format(R"({{"name": "{}", "type": "{}"{}}})", attribute.name,
                       GetTypeName(attribute.type), targets);
  });
}

std::string FormatTypeObject(const Schema& schema, const TypeSchema& type) {
  return fmt::format(
      R"({{"name": "{}", "layer": "{}", "is_timex": {}, "value_type": "{}", "attributes": {}}})",
      type.name, schema.GetLayer(type.layer).name, type.is_timex, GetTypeName(type.value_type),
      FormatAttributeArray(schema, type.attributes));
}

std::string FormatLinkTypeObject(const Schema& schema, const LinkTypeSchema& type) {
  const std::string roles = FormatJsonArray(type.roles, [&](const AttributeSchema& role) {
    return fmt::format(R"({{"name": "{}", "targets": {}, "optional": {}}})", role.name,
                       FormatNameArray(schema.ListTypeNames(role.target_types)), role.is_optional);
  });
  return fmt::format(R"({{"name": "{}", "layer": "{}", "roles": {}, "attributes": {}}})", type.name,
                     schema.GetLayer(type.layer).name, roles,
                     FormatAttributeArray(schema, type.attributes));
}

}  // namespace

std::string FormatSchemaJson(const Schema& schema) {
  const auto format_array = [&](const auto& items, auto format_object) {
    return FormatJsonArray(items, [&](const auto& item) { return format_object(schema, item); });
  };
  return fmt::format(
      R"({{"layers": {}, "types": {}, "link_types": {}, "domains": {}}})",
      format_array(schema.layers, FormatLayerObject), format_array(schema.types, FormatTypeObject),
      format_array(schema.link_types, FormatLinkTypeObject), FormatNameArray(schema.domains));
}

}  // namespace timesmith
