// Lookups in the tables of the settings `tags` and `tense.verbs`. The compiler does one for
// each label of the model, and the tagger only for tags that come with the input.
#pragma once

#include <string_view>

#include "runtime/pack/pack_regexes.h"

namespace timesmith {

// The result is a view of `label` or of the pack.
std::string_view MapLabelToTag(PackRegexes& regexes, std::string_view label);

Cue MapTagToCue(PackRegexes& regexes, std::string_view tag);

}  // namespace timesmith
