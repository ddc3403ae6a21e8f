// The annotations and links of one document, from the tagger or from gold.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/inline_any.h"
#include "runtime/base/span.h"
#include "runtime/document/schema.h"
#include "runtime/document/value_type.h"

namespace timesmith {

// An index in AnnotationStore::annotations.
enum class AnnotationId : uint32_t {};

// `value` is the canonical text of the typed value, from which a writer formats it without loss:
//
//   kText                     any text
//   kNumber                   plain decimal notation, as Number::ToString gives it; "X" if vague
//   kBoolean                  "true" or "false"
//   kTime, kDuration, kSet    a TIMEX3 value
//   kCoordinate               "latitude,longitude", each like a kNumber
//   kAnnotation               the text of the annotation `target`
struct Attribute {
  std::string name;
  std::string value;
  ValueType type = ValueType::kText;
  AnnotationId target{};

  friend bool operator==(const Attribute&, const Attribute&) = default;
};

// Empty if the attribute is not set.
inline std::string_view GetAttribute(const std::vector<Attribute>& attributes,
                                     std::string_view name) {
  const auto attribute = std::ranges::find(attributes, name, &Attribute::name);
  return attribute == attributes.end() ? std::string_view() : attribute->value;
}

struct Annotation {
  // In bytes of the input text.
  Span span;
  std::string type;
  // Canonical text, as in Attribute.
  std::string value;
  // Only those that are set.
  std::vector<Attribute> attributes;
  // Lives as long as the pack. Empty for an annotation that was read from a file.
  std::string_view rule;
  // Whether its type is declared `AS TIMEX3`. Such annotations never overlap each other.
  bool is_timex = true;
  // Of `value`, unless `is_timex`.
  ValueType value_type = ValueType::kText;
  // Meaningful only in the output of the tagger.
  LayerId layer = kTimexLayer;
  // Where the value is ambiguous: the other reading.
  std::string alternative;
  // What the stage that made it records beyond the schema, such as TimexDetails.
  InlineAny<32> details;

  std::string_view attribute(std::string_view name) const { return GetAttribute(attributes, name); }

  friend bool operator==(const Annotation&, const Annotation&) = default;
};

struct LinkArgument {
  std::string role;
  AnnotationId annotation{};

  friend bool operator==(const LinkArgument&, const LinkArgument&) = default;
};

// A relation between annotations. It has no span, and consumes nothing.
struct Link {
  std::string type;
  // In the order of the link type's roles. An optional role may be missing.
  std::vector<LinkArgument> arguments;
  std::vector<Attribute> attributes;
  // Both as in Annotation.
  std::string_view rule;
  LayerId layer = kTimexLayer;

  friend bool operator==(const Link&, const Link&) = default;
};

struct AnnotationStore {
  // Those of all layers, in document order (see InDocumentOrder). The annotations of one layer do
  // not overlap; those of different layers may nest, cross or have the same span.
  std::vector<Annotation> annotations;
  // Ordered by their arguments.
  std::vector<Link> links;

  const Annotation& GetAnnotation(AnnotationId id) const { return annotations[Index(id)]; }

  friend bool operator==(const AnnotationStore&, const AnnotationStore&) = default;
};

// Sorts the annotations into document order, stably, and updates the ids that refer to them.
void SortAnnotations(AnnotationStore& store);

}  // namespace timesmith
