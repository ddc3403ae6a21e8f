#pragma once

#include <string_view>

#include "runtime/pack/pack_regexes.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

// Splits text as HeidelTime does without a tagger, but keeps abbreviated dates whole, ends a
// sentence after a year, and divides scripts that are written without spaces.
// Fills in the tokens and the sentences, each only if `tokenization` has none.
void CompleteTokenization(std::string_view text, PackRegexes& regexes, Tokenization& tokenization);

}  // namespace timesmith
