#pragma once

#include <string_view>

#include "runtime/pipeline/document.h"

namespace timesmith {

struct Accuracy {
  size_t correct_count = 0;
  size_t total_count = 0;

  void Add(bool is_correct) {
    correct_count += is_correct ? 1 : 0;
    ++total_count;
  }
};

struct ModelAccuracy {
  // With every word scored against all its possible labels, as for POS_CONSTRAINT.
  Accuracy part_of_speech;
  Accuracy tense;
  // As a TokenLayer gives them. Lemmas are compared in lowercase.
  Accuracy token_part_of_speech;
  Accuracy token_lemma;
  // Breaks at blank lines are excluded.
  Accuracy sentence_break_precision;
  Accuracy sentence_break_recall;
};

// Analyses the plain text of `gold`, which comes from JoinDocuments, and compares the result at
// each gold token. `model_bytes` must have passed CheckModel.
ModelAccuracy MeasureModelAccuracy(std::string_view model_bytes, const Document& gold);

}  // namespace timesmith
