// Converts between running text and the tokens that some corpora publish instead.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/span.h"

namespace timesmith {

// Appends a token and returns where it is. Each sentence gets a line, and punctuation is attached
// again, because rules are written for running text.
Span AppendToken(std::string& text, std::string_view token, bool starts_sentence);

// Cuts at white space, and at those offsets inside a word that AppendToken closes again.
std::vector<Span> SplitTokens(std::string_view text, Span span);

}  // namespace timesmith
