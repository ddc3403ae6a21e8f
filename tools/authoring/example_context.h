// Turns a selection in a longer text into a self-contained example.
#pragma once

#include <optional>
#include <vector>

#include "runtime/tagger.h"

namespace timesmith {

struct ExampleExcerpt {
  Document document;
  // The expected annotation, and whatever else an example of the rule must list.
  AnnotationStore expected;
};

// Returns the shortest run of sentences in which the sentence around `expected` is tagged as in the
// whole document. If the document has no creation time and that makes no difference, the excerpt
// gets `default_time`. If `expected` has no type, the example does not compare it.
ExampleExcerpt ExtractExample(Tagger& tagger, std::string_view rule, const Document& document,
                              const Annotation& expected,
                              const std::optional<CalendarPeriod>& default_time);

}  // namespace timesmith
