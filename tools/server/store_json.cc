#include "tools/server/store_json.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/document/schema_json.h"
#include "runtime/io/annotation_ids.h"
#include "runtime/io/annotation_json.h"
#include "runtime/io/revision_edits.h"
#include "runtime/temporal/bounds/timex_value.h"

namespace timesmith {
namespace {

void AddIdAttributeNames(const std::string& key, std::span<const Attribute> attributes,
                         nlohmann::json& names_by_key) {
  for (const Attribute& attribute : attributes) {
    if (attribute.type == ValueType::kAnnotation) names_by_key[key].push_back(attribute.name);
  }
}

// Gives each field its type: that of the same value in the file, so that it is not rewritten, or
// else the declared one.
class StoreReader {
 public:
  StoreReader(std::string_view text, const Schema& schema, const AnnotationStore& saved)
      : text_(text), offsets_(text, OffsetTable::Counting::kCodePoints), schema_(schema) {
    for (const Annotation& annotation : saved.annotations) {
      saved_annotations_.try_emplace(annotation.type, &annotation);
      RecordTypes(annotation.type, annotation.attributes);
    }
    for (const Link& link : saved.links) RecordTypes(link.type, link.attributes);
  }

  AnnotationStore Read(const Json& json) {
    const Json& annotations = GetJsonMember(json, "annotations", Json::value_t::array);
    // An attribute may point to a later annotation.
    for (const Json& annotation : annotations) AddAnnotation(annotation);
    for (size_t i = 0; i < annotations.size(); ++i) {
      Annotation& annotation = store_.annotations[i];
      const TypeSchema* type = schema_.FindType(annotation.type);
      annotation.attributes =
          ReadAttributes(annotations[i], type != nullptr ? &type->attributes : nullptr);
      for (const LinkArgument& argument : ReadArguments(annotations[i]))
        annotation.attributes.push_back(MakeIdAttribute(argument));
    }
    for (const Json& link : GetJsonMember(json, "links", Json::value_t::array)) AddLink(link);
    SortAnnotations(store_);
    return std::move(store_);
  }

 private:
  void RecordTypes(const std::string& owner, std::span<const Attribute> attributes) {
    for (const Attribute& attribute : attributes) {
      if (attribute.type == ValueType::kAnnotation)
        saved_id_attributes_.emplace(owner, attribute.name);
      else
        saved_types_.try_emplace({owner, attribute.name, attribute.value}, attribute.type);
    }
  }

  void AddAnnotation(const Json& json) {
    const std::string id = GetJsonString(json, "id");
    if (!ids_.try_emplace(id, static_cast<AnnotationId>(ids_.size())).second)
      throw Error(ErrorCode::kInvalidInput, "duplicate annotation id '{}'", id);
    Annotation& annotation = store_.annotations.emplace_back(
        ReadJsonSpan(json, offsets_), GetJsonString(json, "type"), GetJsonString(json, "value"));
    const TypeSchema* type = schema_.FindType(annotation.type);
    const auto saved = saved_annotations_.find(annotation.type);
    annotation.is_timex = saved != saved_annotations_.end() ? saved->second->is_timex
                                                            : type != nullptr && type->is_timex;
    if (type != nullptr) annotation.value_type = type->value_type;
  }

  void AddLink(const Json& json) {
    Link& link = store_.links.emplace_back(GetJsonString(json, "type"));
    const LinkTypeSchema* type = schema_.FindLinkType(link.type);
    link.attributes = ReadAttributes(json, type != nullptr ? &type->attributes : nullptr);
    for (LinkArgument& argument : ReadArguments(json)) {
      if (saved_id_attributes_.contains({link.type, argument.role}))
        link.attributes.push_back(MakeIdAttribute(argument));
      else
        link.arguments.push_back(std::move(argument));
    }
    if (link.arguments.empty())
      throw Error(ErrorCode::kInvalidInput, "a link of type '{}' has no arguments", link.type);
  }

  // `declared` is null for an undeclared type.
  std::vector<Attribute> ReadAttributes(const Json& item,
                                        const std::vector<AttributeSchema>* declared) const {
    const std::string owner = GetJsonString(item, "type");
    const Json& fields = GetJsonMember(item, "attributes", Json::value_t::object);
    std::vector<Attribute> attributes;
    for (const auto& field : fields.items()) {
      Attribute attribute{field.key(), GetJsonString(fields, field.key().c_str())};
      attribute.type = FindAttributeType(owner, attribute, declared);
      if (!attribute.value.empty()) attributes.push_back(std::move(attribute));
    }
    for (const char* name : {kMarkupAttribute, kRestoredAttribute}) {
      if (item.contains(name)) attributes.push_back({name, GetJsonString(item, name)});
    }
    return attributes;
  }

  ValueType FindAttributeType(const std::string& owner, const Attribute& attribute,
                              const std::vector<AttributeSchema>* declared) const {
    const auto saved = saved_types_.find({owner, attribute.name, attribute.value});
    if (saved != saved_types_.end()) return saved->second;
    if (declared == nullptr) return ValueType::kText;
    const auto match = std::ranges::find(*declared, attribute.name, &AttributeSchema::name);
    const bool is_text = match == declared->end() || match->type == ValueType::kAnnotation;
    return is_text ? ValueType::kText : match->type;
  }

  std::vector<LinkArgument> ReadArguments(const Json& item) const {
    const Json& fields = GetJsonMember(item, "arguments", Json::value_t::object);
    std::vector<LinkArgument> arguments;
    for (const auto& field : fields.items()) {
      const std::string id = GetJsonString(fields, field.key().c_str());
      const auto target = ids_.find(id);
      if (target == ids_.end()) {
        throw Error(ErrorCode::kInvalidInput, "'{}' refers to the unknown annotation id '{}'",
                    field.key(), id);
      }
      arguments.push_back({field.key(), target->second});
    }
    return arguments;
  }

  Attribute MakeIdAttribute(const LinkArgument& argument) const {
    const Span span = store_.GetAnnotation(argument.annotation).span;
    return {argument.role, std::string(span.In(text_)), ValueType::kAnnotation,
            argument.annotation};
  }

  std::string_view text_;
  OffsetTable offsets_;
  const Schema& schema_;
  // The first saved annotation of each type.
  std::map<std::string, const Annotation*> saved_annotations_;
  // By the annotation or link type, the attribute's name and its value.
  std::map<std::tuple<std::string, std::string, std::string>, ValueType> saved_types_;
  std::set<std::pair<std::string, std::string>> saved_id_attributes_;
  std::map<std::string, AnnotationId> ids_;
  AnnotationStore store_;
};

}  // namespace

const Json& GetJsonMember(const Json& object, const char* key, Json::value_t type) {
  const auto member = object.find(key);
  if (member != object.end() && member->type() == type) return *member;
  const bool is_offset = type == Json::value_t::number_unsigned;
  throw Error(ErrorCode::kInvalidInput, R"(key "{}" is missing or not of type {})", key,
              is_offset ? "non-negative integer" : Json(type).type_name());
}

std::string GetJsonString(const Json& object, const char* key) {
  return GetJsonMember(object, key, Json::value_t::string).get<std::string>();
}

Span ReadJsonSpan(const Json& object, const OffsetTable& offsets) {
  const auto read_offset = [&](const char* key) {
    const auto offset = GetJsonMember(object, key, Json::value_t::number_unsigned).get<uint64_t>();
    return static_cast<uint32_t>(std::min<uint64_t>(offset, kMaxDocumentBytes));
  };
  const Span span{read_offset("begin"), read_offset("end")};
  if (span.end < span.begin) {
    throw Error(ErrorCode::kInvalidInput, R"("end" ({}) is less than "begin" ({}))", span.end,
                span.begin);
  }
  return offsets.ToBytes(span);
}

Json SerializeStore(const Document& document, const AnnotationStore& store) {
  std::string text = "{";
  AppendAnnotationJson(text, document, store,
                       {.includes_optional_keys = true, .writes_attributes_as_strings = true});
  Json json = Json::parse(text + '}');
  const AnnotationIds ids(store);
  Json order = Json::array();
  // Unlike Json, this type inserts a key in logarithmic time.
  nlohmann::json id_attributes = nlohmann::json::object();
  for (size_t i = 0; i < store.annotations.size(); ++i) {
    const std::string id = ids.Format(static_cast<AnnotationId>(i));
    order.push_back(id);
    AddIdAttributeNames(id, store.annotations[i].attributes, id_attributes);
  }
  for (size_t i = 0; i < store.links.size(); ++i)
    AddIdAttributeNames(std::to_string(i), store.links[i].attributes, id_attributes);
  json["order"] = std::move(order);
  json["id_attributes"] = id_attributes;
  return json;
}

Json SerializeSchema(const Schema& schema) {
  Json json = Json::parse(FormatSchemaJson(schema));
  for (Json& type : json["types"]) {
    // The rule language has no enumerations, so the schema cannot list TIMEX3's modifiers.
    for (Json& attribute : type["attributes"]) {
      if (type.at("is_timex") == true && attribute.at("name") == "mod")
        attribute["choices"] = kModNames;
    }
  }
  return json;
}

Json SerializeLayerNames(const Schema& schema, LayerSet layers) {
  Json names = Json::array();
  for (size_t i = 0; i < schema.layers.size(); ++i) {
    if ((layers & GetBit(i)) != 0) names.push_back(schema.layers[i].name);
  }
  return names;
}

AnnotationStore ReadJsonStore(const Json& json, std::string_view text, const Schema& schema,
                              const AnnotationStore& saved) {
  return StoreReader(text, schema, saved).Read(json);
}

}  // namespace timesmith
