#pragma once

#include <vector>

#include "compiler/resources/treebank.h"

namespace timesmith {

// The model's `abbreviations`: the sorted lexicon keys of the words that often have a period, and
// whose period is more often inside a sentence than at its end.
std::vector<uint32_t> ListAbbreviations(const Treebank& treebank);

}  // namespace timesmith
