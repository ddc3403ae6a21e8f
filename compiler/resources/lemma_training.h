#pragma once

#include "compiler/resources/treebank.h"
#include "runtime/pack/model_tables.h"

namespace timesmith {

// Fills the lemma tables, whose `labels` must be those of `treebank`. It learns suffix rules first,
// and adds a word rule only where they give another lemma. The tables stay empty if the treebank
// has no lemmas.
void TrainLemmas(const Treebank& treebank, ModelBuilder& tables);

}  // namespace timesmith
