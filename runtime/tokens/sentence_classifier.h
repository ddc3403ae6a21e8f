#pragma once

#include "runtime/pack/model_tables.h"
#include "runtime/text/sentences.h"

namespace timesmith {

// Finds the sentence breaks for token rules. A period after an abbreviation ends a sentence only if
// a function word follows: "in the U.S. The talks" has a break, and "U.S. Steel" has none.
// The abbreviations and the function words come from the model.
class LexicalSentenceClassifier final : public SentenceBreakClassifier {
 public:
  // `model` may be null, and must otherwise outlive this object.
  explicit LexicalSentenceClassifier(const ModelTables* model) : model_(model) {}

  bool IsSentenceBreak(std::string_view text, uint32_t mark, uint32_t next) const override;

 private:
  bool IsAbbreviation(std::string_view text, Span word, bool precedes_digit) const;
  bool IsFunctionWord(std::string_view text, Span word) const;

  const ModelTables* model_;
};

}  // namespace timesmith
