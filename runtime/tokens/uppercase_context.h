// A model is trained on text in ordinary case, where an uppercase word is an acronym or a name. So
// in text that is all uppercase, it labels a lowercase copy of the words.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/span.h"

namespace timesmith {

struct LowercaseContext {
  // The word, and the neighbours that its features read.
  std::string text;
  Span word;
};

// Nothing unless the word and at least one neighbour are uppercase, and no neighbour has a
// lowercase letter.
std::optional<LowercaseContext> LowercaseUppercaseContext(std::string_view text, Span word);

}  // namespace timesmith
