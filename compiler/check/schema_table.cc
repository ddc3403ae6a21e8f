#include "compiler/check/schema_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "compiler/check/captures.h"
#include "compiler/check/field_checker.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

static_assert(kMaxTypeCount <= kPlaceholderCount);

template <class Item>
std::vector<std::string> ListItemNames(const std::vector<Item>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}

bool HasTimeValues(const std::vector<AttributeSchema>& attributes) {
  return std::ranges::contains(attributes, ValueType::kTime, &AttributeSchema::type);
}

// Whether an annotation or a named pattern is in `node`. Adds the capture names that may stand for
// one.
bool CollectReferenceNames(const RegexSyntax& node, std::set<std::string>& names) {
  bool has_reference =
      node.kind == RegexSyntax::Kind::kAnnotation || node.kind == RegexSyntax::Kind::kReference;
  for (const RegexSyntax& child : node.children)
    has_reference = CollectReferenceNames(child, names) || has_reference;
  if (has_reference) names.insert(node.text);
  return has_reference;
}

// Whether `value` passes one of `names` to a function that depends on whether a time is still open.
bool NeedsOpenTime(const ValueSyntax& value, const std::set<std::string>& names) {
  constexpr Names<13> kFunctions = {"&",      "last",    "this",         "next",        "relative",
                                    "before", "after",   "on_or_before", "on_or_after", "every",
                                    "cycle",  "is_open", "from_then"};
  return std::ranges::any_of(value.arguments, [&](const ValueSyntax& argument) {
    return NeedsOpenTime(argument, names) ||
           (argument.kind == ValueSyntax::Kind::kName && names.contains(argument.text) &&
            std::ranges::contains(kFunctions, value.text));
  });
}

bool NeedsOpenTime(const RuleSyntax& rule) {
  const AttributeSyntax* extraction = rule.FindAttribute("EXTRACTION");
  std::set<std::string> names;
  if (extraction == nullptr || !extraction->regex ||
      !CollectReferenceNames(*extraction->regex, names))
    return false;
  return std::ranges::any_of(std::array{"NORM_VALUE", "WHERE"}, [&](const char* key) {
    const AttributeSyntax* attribute = rule.FindAttribute(key);
    return attribute != nullptr && attribute->value && NeedsOpenTime(*attribute->value, names);
  });
}

TypeSet GetTimexTypes(const Schema& schema) {
  TypeSet types = 0;
  for (size_t i = 0; i < schema.types.size(); ++i)
    types |= schema.types[i].is_timex ? GetBit(i) : 0;
  return types;
}

}  // namespace

bool IsNegativeRule(const RuleSyntax& rule) {
  const AttributeSyntax* value = rule.FindAttribute("NORM_VALUE");
  return value != nullptr && value->value && GetCaptureName(*value->value) == "REMOVE";
}

SchemaTable::SchemaTable(const Declarations& declared, const Settings& settings, SourceSet& sources)
    : declared_(declared), settings_(settings), sources_(sources) {
  schema_.domains = settings.domain_names;
  DeclareLayers();
  DeclareTypes();
  MoveReferencedTypesToTimex();
  RemoveEmptyDefaultLayer();
  DeclareUses();
  DeclareFields();
}

void SchemaTable::DeclareLayers() {
  schema_.layers.push_back({std::string(kTimexLayerName), 0, true});
  for (const LayerDeclaration& layer : declared_.layers) {
    const Lexeme& name = layer.parts[0]->name;
    if (!IsLowercaseName(name.text) || name.text == kAllLayers) {
      sources_.Report(DiagnosticCode::kBadSetting, name.at,
                      fmt::format("`{}` cannot name a layer", name.text),
                      "use lowercase letters, digits and `_`, and not `all`");
    } else if (schema_.layers.size() == kMaxLayerCount - 1) {
      sources_.Report(DiagnosticCode::kTooLarge, name.at,
                      fmt::format("a pack can declare at most {} layers", kMaxLayerCount - 2),
                      "put types that never overlap into one layer");
    } else if (name.text != kTimexLayerName) {
      schema_.layers.push_back({name.text, 0, layer.is_on_demand});
    }
  }
}

// An invalid layer has been reported, and its types go to the default layer.
LayerId SchemaTable::FindOrAddLayer(const std::string& name) {
  if (const std::optional<LayerId> layer = schema_.FindLayer(name)) return *layer;
  default_layer_ = schema_.FindLayer(kDefaultLayerName);
  if (!default_layer_)
    default_layer_ = static_cast<LayerId>(Add(schema_.layers, {std::string(kDefaultLayerName)}));
  return *default_layer_;
}

void SchemaTable::DeclareTypes() {
  // HeidelTime's policies define how all types of a pack compete.
  const bool has_one_layer =
      settings_.matching != Matching::kLongest || settings_.overlaps != Overlaps::kLongest;
  for (const auto& [syntax, layer] : declared_.types) {
    if (schema_.types.size() == kMaxTypeCount) {
      sources_.Report(DiagnosticCode::kTooLarge, syntax->name.at,
                      fmt::format("a pack can have at most {} types", kMaxTypeCount),
                      "merge some types, and distinguish them by an attribute");
      break;
    }
    TypeSchema type{.name = syntax->name.text, .is_timex = syntax->element.has_value()};
    if (syntax->value_type) type.value_type = ReadValueType(*syntax->value_type, sources_);
    if (syntax->element && syntax->element->text != "TIMEX3") {
      sources_.Report(DiagnosticCode::kBadSetting, syntax->element->at, "only TIMEX3 can follow AS",
                      "remove AS, and the type is written as an element of its own name");
    }
    // A rule without TYPE gives one of these, and is a rule of `timex`.
    constexpr Names<4> kInferredTypes = {"DATE", "TIME", "DURATION", "SET"};
    const bool is_temporal = type.is_timex || std::ranges::contains(kInferredTypes, type.name);
    if (!is_temporal && !(layer.empty() && has_one_layer)) type.layer = FindOrAddLayer(layer);
    if (layer.empty() && type.layer != kTimexLayer) default_types_ |= GetBit(schema_.types.size());
    schema_.types.push_back(std::move(type));
  }
  for (const auto& [syntax, layer] : declared_.link_types)
    schema_.link_types.push_back({syntax->name.text, FindOrAddLayer(layer)});
}

void SchemaTable::MoveReferencedTypesToTimex() {
  if (default_types_ == 0) return;
  const auto move_types = [this](TypeSet types) {
    types &= default_types_;
    default_types_ &= ~types;
    for (; types != 0; types &= types - 1)
      schema_.types[std::countr_zero(types)].layer = kTimexLayer;
  };
  // A lookup gives the resolved date, so a rule that needs the open one must be a rule of `timex`.
  for (const RuleSyntax* rule : declared_.rules) {
    const AttributeSyntax* named = rule->FindAttribute("TYPE");
    const auto type = named == nullptr ? std::nullopt : FindType(named->text.text, named->text.at);
    if (type && NeedsOpenTime(*rule) && (FindReferencedTypes(*rule) & GetTimexTypes(schema_)) != 0)
      move_types(GetBit(*type));
  }
  for (TypeSet previous = 0; std::exchange(previous, default_types_) != default_types_;) {
    TypeSet moved = 0;
    for (const RuleSyntax* rule : declared_.rules) {
      if (GetRuleLayers(*rule) == GetBit(kTimexLayer))
        moved |= FindReferencedTypes(*rule) & default_types_;
    }
    move_types(moved);
  }
}

void SchemaTable::RemoveEmptyDefaultLayer() {
  const auto is_declared = [](const LayerDeclaration& layer) {
    return layer.parts[0]->name.text == kDefaultLayerName;
  };
  if (!default_layer_ || std::ranges::any_of(declared_.layers, is_declared) ||
      std::ranges::contains(schema_.types, *default_layer_, &TypeSchema::layer) ||
      std::ranges::contains(schema_.link_types, *default_layer_, &LinkTypeSchema::layer))
    return;
  schema_.layers.pop_back();
  default_layer_.reset();
}

void SchemaTable::DeclareUses() {
  for (const LayerDeclaration& declaration : declared_.layers) {
    const std::optional<LayerId> layer = schema_.FindLayer(declaration.parts[0]->name.text);
    for (const LayerSyntax* part : declaration.parts) {
      for (const Lexeme& name : part->used_layers) {
        const std::optional<LayerId> used = schema_.FindLayer(name.text);
        if (used && layer && used != layer)
          schema_.layers[Index(*layer)].used_layers |= GetBit(*used);
        if (used) continue;
        const std::vector<std::string> names = ListItemNames(schema_.layers);
        sources_.Report(
            DiagnosticCode::kUnknownName, name.at, fmt::format("there is no layer `{}`", name.text),
            Suggest(name.text, names, fmt::format("the layers are {}", fmt::join(names, ", "))));
      }
    }
  }
}

void SchemaTable::DeclareFields() {
  // A time in the default layer counts from earlier dates, as it would in the layer `timex`.
  const auto note_time_values = [this](LayerId layer, bool has_time_values) {
    if (has_time_values && layer == default_layer_)
      schema_.layers[Index(layer)].used_layers |= GetBit(kTimexLayer);
  };
  for (size_t i = 0; i < schema_.types.size(); ++i) {
    TypeSchema& type = schema_.types[i];
    type.attributes = CheckFields(*declared_.types[i].syntax, false, *this, sources_);
    note_time_values(type.layer,
                     type.value_type == ValueType::kTime || HasTimeValues(type.attributes));
  }
  for (size_t i = 0; i < schema_.link_types.size(); ++i) {
    LinkTypeSchema& type = schema_.link_types[i];
    const TypeSyntax& syntax = *declared_.link_types[i].syntax;
    const std::vector<AttributeSchema> fields = CheckFields(syntax, true, *this, sources_);
    for (size_t j = 0; j < fields.size(); ++j) {
      (fields[j].type == ValueType::kAnnotation ? type.roles : type.attributes)
          .push_back(fields[j]);
      CheckReads(type.layer, fields[j].target_types, syntax.fields[j].name.at);
    }
    note_time_values(type.layer, HasTimeValues(type.attributes));
    if (std::ranges::all_of(type.roles, &AttributeSchema::is_optional) ||
        type.roles.size() > kMaxRoleCount) {
      sources_.Report(
          DiagnosticCode::kBadAttribute, syntax.name.at,
          fmt::format("a link type needs 1 to {} roles, of which one is required", kMaxRoleCount),
          "a role is a field with annotation types, as in `amount: MONEY`; `?` makes it optional");
      type.roles.resize(std::min(type.roles.size(), kMaxRoleCount));
    }
  }
}

std::optional<uint32_t> SchemaTable::FindDeclared(const std::vector<TypeDeclaration>& types,
                                                  size_t count, std::string_view name,
                                                  Location use) const {
  std::optional<uint32_t> index;
  for (uint32_t i = 0; i < count; ++i) {
    const Lexeme& declared = types[i].syntax->name;
    if (declared.text == name && (!index || GetLevel(declared.at) <= GetLevel(use))) index = i;
  }
  return index;
}

std::optional<uint32_t> SchemaTable::FindType(std::string_view name, Location use) const {
  return FindDeclared(declared_.types, schema_.types.size(), name, use);
}

std::optional<uint32_t> SchemaTable::FindLinkType(std::string_view name, Location use) const {
  return FindDeclared(declared_.link_types, schema_.link_types.size(), name, use);
}

std::vector<std::string> SchemaTable::ListTypeNames() const { return ListItemNames(schema_.types); }

std::vector<std::string> SchemaTable::ListLinkTypeNames() const {
  return ListItemNames(schema_.link_types);
}

TypeSet SchemaTable::FindReferencedTypes(const RegexSyntax& regex,
                                         std::set<std::string>& referenced_patterns) const {
  TypeSet types = 0;
  if (regex.kind == RegexSyntax::Kind::kAnnotation) {
    if (const std::optional<uint32_t> type = FindType(regex.text, regex.at)) types = GetBit(*type);
  }
  if (regex.kind == RegexSyntax::Kind::kReference) referenced_patterns.insert(regex.text);
  for (const RegexSyntax& child : regex.children)
    types |= FindReferencedTypes(child, referenced_patterns);
  return types;
}

// A work list, since the depth of the patterns has not been checked yet.
TypeSet SchemaTable::FindReferencedTypes(const RuleSyntax& rule) const {
  const AttributeSyntax* extraction = rule.FindAttribute("EXTRACTION");
  if (extraction == nullptr || !extraction->regex) return 0;
  std::set<std::string> pending;
  TypeSet types = FindReferencedTypes(*extraction->regex, pending);
  for (std::set<std::string> visited; !pending.empty();) {
    const std::string name = pending.extract(pending.begin()).value();
    const auto pattern = declared_.patterns.find(name);
    if (pattern == declared_.patterns.end() || !visited.insert(name).second) continue;
    for (const PatternSyntax* part : pattern->second.parts) {
      for (const AlternativeSyntax& alternative : part->alternatives)
        types |= FindReferencedTypes(alternative.regex, pending);
    }
  }
  return types;
}

LayerSet SchemaTable::GetNegativeRuleLayers(const RuleSyntax& rule) const {
  if (!rule.layer.empty()) return GetBit(schema_.FindLayer(rule.layer).value_or(kTimexLayer));
  if (schema_.layers.size() == 1) return GetBit(kTimexLayer);
  if (TypeSet types = FindReferencedTypes(rule); types != 0) {
    const TypeSet timex_types = GetTimexTypes(schema_);
    if ((types & timex_types) != 0 && (types & ~timex_types & ~default_types_) == 0)
      return GetBit(kTimexLayer);
    // The layer that can read the others.
    LayerId layer = GetType(std::countr_zero(types)).layer;
    for (; types != 0; types &= types - 1) {
      const LayerId other = GetType(std::countr_zero(types)).layer;
      if (layer == kTimexLayer || other == default_layer_ ||
          (schema_.GetLayer(other).used_layers & GetBit(layer)) != 0)
        layer = other;
    }
    return GetBit(layer);
  }
  for (TypeSet types = default_types_; types != 0; types &= types - 1) {
    if (GetLevel(declared_.types[std::countr_zero(types)].syntax->name.at) <=
        GetLevel(rule.name.at))
      return GetBit(kTimexLayer) | GetBit(*default_layer_);
  }
  return GetBit(kTimexLayer);
}

LayerSet SchemaTable::GetRuleLayers(const RuleSyntax& rule) const {
  if (const AttributeSyntax* link = rule.FindAttribute("LINK")) {
    const std::optional<uint32_t> type = FindLinkType(link->text.text, link->text.at);
    return GetBit(type ? schema_.link_types[*type].layer : kTimexLayer);
  }
  if (const AttributeSyntax* named = rule.FindAttribute("TYPE")) {
    const std::optional<uint32_t> type = FindType(named->text.text, named->text.at);
    return GetBit(type ? GetType(*type).layer : kTimexLayer);
  }
  return IsNegativeRule(rule) ? GetNegativeRuleLayers(rule) : GetBit(kTimexLayer);
}

void SchemaTable::CheckReads(LayerId reader, TypeSet types, Location use) {
  LayerSchema& layer = schema_.layers[Index(reader)];
  for (; types != 0; types &= types - 1) {
    const TypeSchema& type = GetType(std::countr_zero(types));
    if (type.layer == reader || (layer.used_layers & GetBit(type.layer)) != 0) continue;
    if (reader == default_layer_) {
      layer.used_layers |= GetBit(type.layer);
      continue;
    }
    const std::string& other = schema_.GetLayer(type.layer).name;
    sources_.Report(DiagnosticCode::kBadComposition, use,
                    fmt::format("{} is in the layer `{}`, which the layer `{}` does not use",
                                type.name, other, layer.name),
                    fmt::format("write `LAYER {} USES {}`", layer.name, other));
    return;
  }
}

void SchemaTable::CheckLayerOrder() const {
  const std::vector<LayerId> order = OrderLayers<LayerSchema>(schema_.layers);
  for (const LayerDeclaration& declaration : declared_.layers) {
    const Lexeme& name = declaration.parts.back()->name;
    const std::optional<LayerId> layer = schema_.FindLayer(name.text);
    if (!layer || std::ranges::contains(order, *layer)) continue;
    sources_.Report(
        DiagnosticCode::kCycle, name.at,
        fmt::format("the layers that `{}` uses form a cycle", name.text),
        "remove one layer after USES, or put types that refer to each other in one layer");
    return;
  }
}

void SchemaTable::Record(Program& program) const {
  TableBuilder& tables = program.tables();
  const auto add_fields = [&](const std::vector<AttributeSchema>& fields) {
    const auto first = static_cast<uint32_t>(tables.fields.size());
    for (const AttributeSchema& field : fields)
      tables.fields.push_back({program.Intern(field.name), field.target_types, field.type,
                               static_cast<uint8_t>(field.is_optional)});
    return Slice{first, static_cast<uint32_t>(fields.size())};
  };
  for (const LayerSchema& layer : schema_.layers) {
    LayerRecord record{program.Intern(layer.name), layer.used_layers, layer.is_on_demand ? 1U : 0U};
    for (const RuleRecord& rule : tables.rules) {
      if ((rule.layers & GetBit(tables.layers.size())) == 0 || rule.pass == 1) continue;
      record.last_pass = std::max(record.last_pass, rule.pass);
      if (!program.GetRoutineFacts(rule.routine).needs_annotation) record.composes_anywhere = 1;
    }
    tables.layers.push_back(record);
  }
  for (const TypeSchema& type : schema_.types) {
    tables.types.push_back({program.Intern(type.name), type.layer, add_fields(type.attributes),
                            type.value_type, static_cast<uint8_t>(type.is_timex)});
  }
  for (const LinkTypeSchema& type : schema_.link_types) {
    tables.link_types.push_back({program.Intern(type.name), type.layer, add_fields(type.roles),
                                 add_fields(type.attributes)});
  }
}

}  // namespace timesmith
