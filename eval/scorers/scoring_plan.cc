#include "eval/scorers/scoring_plan.h"

#include <re2/re2.h>

#include <algorithm>

#include "eval/scorers/equivalence.h"
#include "runtime/base/number.h"
#include "runtime/io/json_number.h"
#include "runtime/io/timeml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Prefers a name in the same letter case. Returns null if there is none.
template <class Range, class Predicate>
auto FindNamed(Range& items, std::string_view name, Predicate accepts) -> decltype(items.data()) {
  decltype(items.data()) match = nullptr;
  for (auto& item : items) {
    if (!IsSameName(item.name, name) || !accepts(item)) continue;
    if (item.name == name) return &item;
    if (match == nullptr) match = &item;
  }
  return match;
}

constexpr auto kAcceptsAll = [](const auto&) { return true; };

std::vector<ScoredAttribute> ConvertSchemaAttributes(std::span<const AttributeSchema> declared) {
  std::vector<ScoredAttribute> attributes;
  for (const AttributeSchema& attribute : declared)
    attributes.push_back({attribute.name, attribute.type});
  return attributes;
}

// Most file formats store every value as text, so text says nothing about the type.
ValueType InferValueType(ValueType stored) {
  return stored == ValueType::kText ? ValueType::kAny : stored;
}

std::vector<ScoredAttribute> InferAttributes(std::span<const Attribute> stored) {
  std::vector<ScoredAttribute> attributes;
  for (const Attribute& attribute : stored)
    attributes.push_back({attribute.name, InferValueType(attribute.type)});
  return attributes;
}

ScoredType InferType(const Annotation& annotation) {
  return {annotation.type,
          InferValueType(annotation.value_type),
          {},
          InferAttributes(annotation.attributes)};
}

ScoredType InferType(const Link& link) {
  ScoredType type{.name = link.type, .attributes = InferAttributes(link.attributes)};
  for (const LinkArgument& argument : link.arguments) type.roles.push_back(argument.role);
  return type;
}

bool IsBratDefaultRole(const std::string& role) {
  static const RE2 kDefaultRole(R"(Arg\d+|trigger)");
  return RE2::FullMatch(role, kDefaultRole);
}

bool AreNumbersEqual(std::string_view a, std::string_view b) {
  const Number::Result first = Number::Parse(Trim(a));
  return first && first == Number::Parse(Trim(b));
}

bool AreCoordinatesEqual(std::string_view a, std::string_view b) {
  const size_t a_comma = a.find(',');
  const size_t b_comma = b.find(',');
  return a_comma != std::string_view::npos && b_comma != std::string_view::npos &&
         AreNumbersEqual(a.substr(0, a_comma), b.substr(0, b_comma)) &&
         AreNumbersEqual(a.substr(a_comma + 1), b.substr(b_comma + 1));
}

}  // namespace

bool IsSameName(std::string_view a, std::string_view b) {
  const auto fold = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, fold, fold);
}

const Attribute* FindAttribute(std::span<const Attribute> attributes, std::string_view name) {
  return FindNamed(attributes, name,
                   [](const Attribute& attribute) { return !attribute.value.empty(); });
}

const ScoredAttribute* ScoredType::FindAttribute(std::string_view attribute_name) const {
  return FindNamed(attributes, attribute_name, kAcceptsAll);
}

void TypeCatalog::AddSchema(const Schema& schema, LayerSet layers) {
  // Declared types that differ only in letter case are distinct.
  const auto add_declared = [this](const ScoredType& type) {
    if (!std::ranges::contains(types_, type.name, &ScoredType::name)) return types_.push_back(type);
    AddType(type);
  };
  for (const TypeSchema& type : schema.types) {
    if ((layers & GetBit(type.layer)) == 0) continue;
    if (type.is_timex) {
      AddTimexType();
    } else {
      add_declared({type.name, type.value_type, {}, ConvertSchemaAttributes(type.attributes)});
    }
  }
  for (const LinkTypeSchema& link_type : schema.link_types) {
    if ((layers & GetBit(link_type.layer)) == 0) continue;
    ScoredType type{.name = link_type.name,
                    .attributes = ConvertSchemaAttributes(link_type.attributes)};
    for (const AttributeSchema& role : link_type.roles) type.roles.push_back(role.name);
    add_declared(type);
  }
}

void TypeCatalog::AddStore(const AnnotationStore& store) {
  for (const Annotation& annotation : store.annotations) {
    if (!annotation.is_timex) {
      AddType(InferType(annotation));
    } else if (FindType(annotation) == nullptr) {
      AddTimexType();
    }
  }
  for (const Link& link : store.links) AddType(InferType(link));
}

void TypeCatalog::AddAttributes(const AnnotationStore& store) {
  for (const Annotation& annotation : store.annotations) {
    if (!annotation.is_timex && FindType(annotation) != nullptr) AddType(InferType(annotation));
  }
  for (const Link& link : store.links) {
    const ScoredType* existing = FindType(link);
    if (existing == nullptr) continue;
    ScoredType type = InferType(link);
    std::erase_if(type.roles, IsBratDefaultRole);
    type.roles.append_range(existing->roles);
    AddType(type);
  }
}

void TypeCatalog::AddTimexType() {
  ScoredType type{std::string(kTimexTypeName), ValueType::kTime};
  for (const std::string_view name : kTimex3AttributeNames)
    type.attributes.push_back({std::string(name), ValueType::kText});
  AddType(type);
}

void TypeCatalog::AddType(const ScoredType& type) {
  ScoredType* existing = FindNamed(types_, type.name, [&](const ScoredType& other) {
    return other.is_link() == type.is_link();
  });
  if (existing == nullptr) return types_.push_back(type);
  if (existing->value_type == ValueType::kAny) existing->value_type = type.value_type;
  for (const std::string& role : type.roles) {
    const auto is_role = [&](const std::string& other) { return IsSameName(role, other); };
    if (std::ranges::none_of(existing->roles, is_role)) existing->roles.push_back(role);
  }
  for (const ScoredAttribute& attribute : type.attributes) {
    ScoredAttribute* same = FindNamed(existing->attributes, attribute.name, kAcceptsAll);
    if (same == nullptr) {
      existing->attributes.push_back(attribute);
    } else if (same->type == ValueType::kAny) {
      same->type = attribute.type;
    }
  }
}

const ScoredType* TypeCatalog::FindType(std::string_view name, bool is_link) const {
  return FindNamed(types_, name, [&](const ScoredType& type) { return type.is_link() == is_link; });
}

const ScoredType* TypeCatalog::FindType(const Annotation& annotation) const {
  return FindType(annotation.is_timex ? kTimexTypeName : annotation.type, false);
}

std::string TypeCatalog::GetReportName(const ScoredType& type) const {
  return type.is_link() && FindType(type.name, false) != nullptr ? type.name + " link" : type.name;
}

bool AreValuesEqual(std::string_view a, std::string_view b, ValueType type, ValueMatch match) {
  if (a == b) return true;
  const auto are_equivalent_times = [&] {
    return match == ValueMatch::kEquivalent &&
           CanonicalizeTimexValue(a) == CanonicalizeTimexValue(b);
  };
  switch (type) {
    case ValueType::kNumber:
      return AreNumbersEqual(a, b);
    case ValueType::kBoolean:
      // An annotation tool stores nothing for a box that is not checked.
      return IsSameName(a.empty() ? "false" : a, b.empty() ? "false" : b);
    case ValueType::kCoordinate:
      return AreCoordinatesEqual(a, b);
    case ValueType::kTime:
    case ValueType::kDuration:
    case ValueType::kSet:
      return are_equivalent_times();
    case ValueType::kAny:
      // JSON's syntax excludes a postal code such as 01234.
      return IsJsonNumber(a) && IsJsonNumber(b) ? AreNumbersEqual(a, b) : are_equivalent_times();
    default:
      return false;
  }
}

}  // namespace timesmith
