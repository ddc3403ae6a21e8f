#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/document/annotation.h"

namespace timesmith {

// Keeps the annotations and links whose type is one of `types`, and every annotation that a kept
// link or attribute refers to. Updates the ids.
void KeepTypes(AnnotationStore& store, std::span<const std::string> types);

// Keeps the annotations whose entry in `is_kept` is true, and updates the ids. Removes the links
// and attributes that refer to any other annotation.
void FilterAnnotations(AnnotationStore& store, const std::vector<bool>& is_kept);

}  // namespace timesmith
