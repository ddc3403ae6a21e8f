#include "compiler/check/field_checker.h"

#include <fmt/format.h>

#include <algorithm>

namespace timesmith {
namespace {

constexpr Names<7> kOutputTypeNames = {"Text",     "Number", "Boolean",   "Time",
                                       "Duration", "Set",    "Coordinate"};

// The output formats use these keys themselves.
constexpr Names<12> kReservedTypeKeys = {"begin", "end",         "text",        "type",
                                         "value", "rule",        "tid",         "reference",
                                         "guess", "alternative", "range_start", "range_end"};
constexpr Names<5> kReservedLinkKeys = {"type", "arguments", "rule", "value", "text"};

void CheckFieldType(const FieldSyntax& syntax, const SchemaTable& schema, SourceSet& sources,
                    AttributeSchema& field) {
  if (syntax.types.empty()) return;
  if (syntax.types.size() == 1 && std::ranges::contains(kOutputTypeNames, syntax.types[0].text)) {
    field.type = *FromName<ValueType>(kValueTypeNames, syntax.types[0].text);
    return;
  }
  field.type = ValueType::kAnnotation;
  for (const Lexeme& name : syntax.types) {
    if (const std::optional<uint32_t> type = schema.FindType(name.text, name.at)) {
      field.target_types |= GetBit(*type);
      continue;
    }
    std::vector<std::string> names = schema.ListTypeNames();
    for (const std::string_view other : kOutputTypeNames) names.emplace_back(other);
    sources.Report(DiagnosticCode::kUnknownName, name.at,
                   fmt::format("`{}` is not a type for the field `{}`", name.text, field.name),
                   Suggest(name.text, names,
                           fmt::format("write one of {}, or annotation types such as `DATE|TIME`",
                                       fmt::join(kOutputTypeNames, ", "))));
  }
}

}  // namespace

bool IsOutputType(ValueType type) {
  return std::ranges::contains(kOutputTypeNames, GetTypeName(type));
}

std::vector<AttributeSchema> CheckFields(const TypeSyntax& syntax, bool is_link,
                                         const SchemaTable& schema, SourceSet& sources) {
  using Keys = std::span<const std::string_view>;
  const Keys reserved = is_link ? Keys(kReservedLinkKeys) : Keys(kReservedTypeKeys);
  std::vector<AttributeSchema> fields;
  for (const FieldSyntax& declared : syntax.fields) {
    const Lexeme& name = declared.name;
    if (!IsLowercaseName(name.text) || std::ranges::contains(reserved, name.text) ||
        std::ranges::contains(fields, name.text, &AttributeSchema::name)) {
      sources.Report(DiagnosticCode::kBadAttribute, name.at,
                     fmt::format("`{}` cannot name {}", name.text,
                                 is_link ? "a role or attribute" : "an attribute"),
                     fmt::format("use lowercase letters, each name once, and none of {}",
                                 fmt::join(reserved, ", ")));
    }
    if (name.text == "id" && !is_link && !syntax.layer.empty() && syntax.layer != kTimexLayerName) {
      sources.Report(
          DiagnosticCode::kBadAttribute, name.at,
          "`id` cannot name an attribute in a LAYER, since links refer to annotations by that key",
          "use a longer name, such as `source_id`");
    }
    AttributeSchema& field = fields.emplace_back(name.text);
    CheckFieldType(declared, schema, sources, field);
    field.is_optional = declared.is_optional || !is_link || field.type != ValueType::kAnnotation;
  }
  return fields;
}

}  // namespace timesmith
