#pragma once

#include <string>
#include <vector>

#include "runtime/base/span.h"

namespace timesmith {

// Sentences, tokens and tags that come with the input and replace the built-in ones.
// Spans are in bytes of the input text, in order, and do not overlap.
struct Tokenization {
  std::vector<Span> sentences;
  std::vector<Span> tokens;
  // Each has one entry for each token, or none.
  std::vector<std::string> tags;
  std::vector<std::string> lemmas;
  // The tags are labels of Universal Dependencies, and not yet in the pack's tag set.
  bool has_universal_tags = false;
};

}  // namespace timesmith
