// CoNLL-U, the format of Universal Dependencies.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/io/timeml.h"
#include "runtime/tokens/labels.h"

namespace timesmith {

// Returns a document for each `# newdoc`, or one if there is none. Its text has one sentence per
// line. Its tags are labels (runtime/tokens/labels.h) with all features, then Lemma and XPOS.
//
// The words of a contraction are separate tokens if they concatenate to it, as "do" and "n't" do.
// Otherwise the contraction is one token, with the tag and lemma of its first word.
//
// Throws an Error if `bytes` is not UTF-8. Any other error is stored in its document's `error`.
std::vector<AnnotatedDocument> ReadConllu(std::string_view bytes);

}  // namespace timesmith
