// What is scored: the types and attributes that the system can produce and that the gold annotates.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/document/annotation.h"
#include "runtime/document/schema.h"

namespace timesmith {

// All TIMEX3 annotations are scored together, as the type of this name.
inline constexpr std::string_view kTimexTypeName = "TIMEX3";

enum class ValueMatch : uint8_t {
  kExact,
  // Other spellings of one time value are equal: see CanonicalizeTimexValue.
  kEquivalent,
};

struct ScoredAttribute {
  std::string name;
  // kAny if no schema declares the attribute.
  ValueType type = ValueType::kAny;
  // False for a TIMEX3 attribute that the corpus never sets. It is measured but not gated.
  bool is_annotated = true;

  friend bool operator==(const ScoredAttribute&, const ScoredAttribute&) = default;
};

// An annotation type or a link type.
struct ScoredType {
  std::string name;
  // kAny if no schema declares the type.
  ValueType value_type = ValueType::kAny;
  // Empty for an annotation type.
  std::vector<std::string> roles;
  std::vector<ScoredAttribute> attributes;

  bool is_link() const { return !roles.empty(); }
  bool is_timex() const { return name == kTimexTypeName && !is_link(); }
  const ScoredAttribute* FindAttribute(std::string_view attribute_name) const;
};

// Annotation tools spell names in their own way, so gold names match in any ASCII letter case.
bool IsSameName(std::string_view a, std::string_view b);

// Null if the attribute is not set.
const Attribute* FindAttribute(std::span<const Attribute> attributes, std::string_view name);

// The types that a system can produce.
class TypeCatalog {
 public:
  // Adds the types of the given layers. A type that is already present gains their attributes.
  void AddSchema(const Schema& schema, LayerSet layers = ~LayerSet{0});
  // Adds the types, roles and attributes that occur in `store`, for output that has no schema.
  void AddStore(const AnnotationStore& store);
  // Like AddStore, but adds no type, and none of brat's default roles.
  void AddAttributes(const AnnotationStore& store);
  void AddTimexType();
  void AddType(const ScoredType& type);

  const std::vector<ScoredType>& types() const { return types_; }

  // These return null for a type that is not in the catalog.
  const ScoredType* FindType(std::string_view name, bool is_link) const;
  const ScoredType* FindType(const Annotation& annotation) const;
  const ScoredType* FindType(const Link& link) const { return FindType(link.type, true); }

  // The name of `type` in reports. It has the suffix " link" if an annotation type has its name.
  std::string GetReportName(const ScoredType& type) const;

 private:
  std::vector<ScoredType> types_;
};

// What is scored in one corpus. Scorer makes one for each.
struct ScoringPlan {
  TypeCatalog catalog;
  ValueMatch match = ValueMatch::kExact;
};

// Whether two canonical texts are the same value of `type`: 8.20 equals 8.2 as a Number.
bool AreValuesEqual(std::string_view a, std::string_view b, ValueType type, ValueMatch match);

}  // namespace timesmith
