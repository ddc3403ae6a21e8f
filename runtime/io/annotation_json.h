// The JSON form of annotations and links, for `tag`, gold files and the HTTP APIs.
// docs/commands.md lists the keys.
#pragma once

#include <string>
#include <string_view>

#include "runtime/io/appender.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

// Where annotations have the key "id", a declared attribute that is named `id` has this key.
inline constexpr std::string_view kIdAttributeKey = "id_attribute";

struct AnnotationJsonOptions {
  // Write the key "text" of each annotation.
  bool includes_text = true;
  // Write "rule", "reference", "guess", "alternative", "range_start" and "range_end".
  bool includes_provenance = true;
  // Write every "id", and the arrays "annotations" and "links" even if they are empty. Otherwise
  // ids are written only if HasAnnotationReferences(store).
  bool includes_optional_keys = false;
  // Write each attribute as its canonical text, for a client that would round long numbers. An
  // annotation is still written as its id.
  bool writes_attributes_as_strings = false;
};

// Appends members of a JSON object, without braces and without a leading comma:
//
//   "timexes": [...], "annotations": [...], "links": [...]
//
// Annotations keep the order of `store`, and may overlap. Offsets are in code points.
// A kNumber attribute is a JSON number with all of its digits, or the string "X" if it is vague.
void AppendAnnotationJson(Appender& out, const Document& document, const AnnotationStore& store,
                          AnnotationJsonOptions options = {});
void AppendAnnotationJson(std::string& out, const Document& document, const AnnotationStore& store,
                          AnnotationJsonOptions options = {});

}  // namespace timesmith
