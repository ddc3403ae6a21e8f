#include "runtime/pack/schema_records.h"

namespace timesmith {

Schema ReadSchema(const PackTables& tables) {
  const auto read_name = [&](const auto& record) {
    return std::string(tables.String(record.name));
  };
  const auto read_fields = [&](Slice slice) {
    std::vector<AttributeSchema> fields;
    for (const FieldRecord& field : Part(tables.fields, slice))
      fields.push_back({read_name(field), field.type, field.target_types, field.is_optional != 0});
    return fields;
  };
  Schema schema;
  for (const LayerRecord& layer : tables.layers)
    schema.layers.push_back({read_name(layer), layer.used_layers, layer.is_on_demand != 0});
  for (const TypeRecord& type : tables.types) {
    schema.types.push_back({read_name(type), type.layer, type.value_type,
                            read_fields(type.attributes), type.is_timex != 0});
  }
  for (const LinkTypeRecord& type : tables.link_types) {
    schema.link_types.push_back(
        {read_name(type), type.layer, read_fields(type.roles), read_fields(type.attributes)});
  }
  for (const DomainRecord& domain : tables.domains) schema.domains.push_back(read_name(domain));
  return schema;
}

}  // namespace timesmith
