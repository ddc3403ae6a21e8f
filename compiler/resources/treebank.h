// A treebank as running text, with the expected label and lemma of each of a model's words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/pipeline/document.h"

namespace timesmith {

struct LabelledWord {
  Span span;
  // An index into `Treebank::labels`.
  uint16_t label = 0;
  // Empty if the treebank has none, or if the word is one of several in its token.
  std::string lemma;
};

struct Treebank {
  std::string text;
  std::vector<Span> sentences;
  std::vector<LabelledWord> words;
  // In descending order of frequency.
  std::vector<std::string> labels;
};

// Joins tagged documents into one, with sentences separated as in plain text. Each token of the
// result has a tag and a lemma, which may be empty.
Document JoinDocuments(std::span<const Document> documents);

// A label keeps `features`, and the lemma of a comma or of a verb that can be an auxiliary.
// Throws an Error if no word is tagged, a tag is not universal, or there are too many labels.
Treebank MakeTreebank(const Document& joined, std::span<const std::string> features);

}  // namespace timesmith
