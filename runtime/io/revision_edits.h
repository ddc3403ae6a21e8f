// Shared by the revisers of gold files, which change only the bytes that an edit concerns.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pipeline/document.h"

namespace timesmith {

// Names of attributes of a revised annotation. The first holds the TIMEX3 start tag or JSON object
// that the annotation had in the file, and restores the attributes of one that was removed. If the
// second is set, the annotation is restored even if it overlaps one of the file.
inline constexpr const char* kMarkupAttribute = "markup";
inline constexpr const char* kRestoredAttribute = "restored";

inline bool IsRevisionAttribute(const Attribute& attribute) {
  return attribute.name == kMarkupAttribute || attribute.name == kRestoredAttribute;
}

// Replaces the bytes from `begin` to `end`. An empty range is an insertion.
struct TextEdit {
  size_t begin = 0;
  size_t end = 0;
  std::string replacement;
};

// The edits must not overlap. Insertions at one offset keep their order.
std::string ApplyTextEdits(std::string_view text, std::vector<TextEdit> edits);

// For each of `revised`, the index in `original` of the annotation that it continues, or nullopt
// for a new or restored one. A timex continues a timex, and any other annotation continues one of
// its own type. An equal span is preferred, then the largest relative overlap.
std::vector<std::optional<size_t>> FindOriginalAnnotations(std::span<const Annotation> original,
                                                           std::span<const Annotation> revised);

// The fields that differ: "type", "value" and the attributes, except those of IsRevisionAttribute.
// Each has its value in `revised`, which is empty if it was removed.
std::vector<Attribute> ListChangedFields(const Annotation& original, const Annotation& revised);

}  // namespace timesmith
