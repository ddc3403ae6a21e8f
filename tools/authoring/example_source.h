// Writes examples in the syntax that ReadExample reads.
#pragma once

#include <string>
#include <string_view>

#include "runtime/document/annotation.h"

namespace timesmith {

struct ExampleSource {
  // `"text with [brackets]"`
  std::string text;
  // ` = entries`, or empty if there are none.
  std::string values;
};

// The annotations of `expected` must be in document order. Types are written if `with_types`, and
// whenever an annotation is not a timex.
ExampleSource FormatExampleSource(std::string_view text, const AnnotationStore& expected,
                                  bool with_types);

}  // namespace timesmith
