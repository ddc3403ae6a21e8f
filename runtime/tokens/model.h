// A part-of-speech model: a lexicon, and an averaged perceptron for the words that it does not
// decide. labels.h describes the text of a label.
#pragma once

#include <string>
#include <string_view>

#include "runtime/pack/model_file.h"
#include "runtime/tokens/features.h"

namespace timesmith {

// A view of a model's bytes, which must outlive it and start at a multiple of eight.
class Model {
 public:
  // Takes bytes that have passed CheckModel, and reads only the table sizes.
  explicit Model(std::string_view bytes) : tables_(ViewModelTables(bytes)) {}

  const ModelTables& tables() const { return tables_; }
  std::string_view GetLabelText(size_t label) const;

  WordEntry LookUp(std::string_view text, Span word) const {
    return LookUpWord(tables_, text, word);
  }

  // `entry` is LookUp's result for `word`.
  uint16_t LabelWord(std::string_view text, Span word, const WordEntry& entry) const;
  uint16_t LabelWord(std::string_view text, Span word) const {
    return LabelWord(text, word, LookUp(text, word));
  }

  // The best label for `features`, as in FindBestLabel.
  uint16_t Classify(const Features& features, const WordEntry& word,
                    CategorySet open_categories = kAllCategories) const;

 private:
  ModelTables tables_;
};

}  // namespace timesmith
