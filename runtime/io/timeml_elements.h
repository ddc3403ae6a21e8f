// The elements that represent annotations and links, for TimeML's writer, reader and reviser.
#pragma once

#include <pugixml.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/document/annotation.h"

namespace timesmith {

inline constexpr const char* kStandoffElement = "STANDOFF";
inline constexpr const char* kLinkElement = "LINK";
// The attribute with the id of an annotation that is not a timex. It is also the suffix of an
// attribute that refers to an id. A pack's attribute names are lowercase, so they cannot collide.
inline constexpr const char* kIdAttribute = "ID";

// Whether an element in the text is an annotation, and not other markup such as <p>, <ENAMEX> or
// TimeML's own <EVENT eid="e1">.
bool IsInlineAnnotation(pugi::xml_node element);

// Whether a child of the TimeML element is a link: a LINK with a type and a reference.
bool IsLinkElement(pugi::xml_node element);

// Returns "time" for the attribute name "timeID", and an empty string for a name without the
// suffix.
std::string_view GetReferenceName(std::string_view attribute_name);

// For each of `annotations`, which are in document order: whether it must be a STANDOFF element.
// That is so if it crosses a timex, one of `intervals` or an earlier inline annotation, or if its
// type cannot be an element name. `intervals` are in order and do not overlap.
std::vector<bool> FindStandoffAnnotations(std::span<const Annotation> annotations,
                                          std::span<const Span> intervals = {});

// Formats elements. `ids` has the id of each annotation, which is empty if it needs none.
class ElementFormatter {
 public:
  ElementFormatter(std::span<const Annotation> annotations, std::span<const std::string> ids)
      : annotations_(annotations), ids_(ids) {}

  void AppendStartTag(std::string& out, size_t index) const;
  void AppendEndTag(std::string& out, size_t index) const;
  // `offsets` is the annotation's span in code points.
  void AppendStandoffElement(std::string& out, size_t index, Span offsets) const;
  void AppendLinkElement(std::string& out, const Link& link) const;

 private:
  void AppendAttributes(std::string& out, std::span<const Attribute> attributes) const;
  void AppendFields(std::string& out, const Annotation& annotation, bool writes_empty_value) const;

  std::span<const Annotation> annotations_;
  std::span<const std::string> ids_;
};

}  // namespace timesmith
