#pragma once

#include <span>

#include "runtime/pipeline/document.h"

namespace timesmith {

// The sentence around the annotations from `first` to `last`, with its closing marks and without
// the space around it. A very long one is cut.
Span SentenceOf(const Document& document, std::span<const Annotation> annotations, size_t first,
                size_t last);

}  // namespace timesmith
