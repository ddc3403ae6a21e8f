#pragma once

#include <string>
#include <vector>

#include "runtime/tokens/token_fields.h"

namespace timesmith {

// A TokenTest with precomputed indexes, which decide most tokens without computing the field.
class TokenPredicate {
 public:
  TokenPredicate(const PackTables& tables, const TokenTest& test, const TokenFields& fields);

  bool Matches(Span token, TokenFields& fields) const {
    if (uses_label_set_ && !fields.has_input_tags())
      return fields.labeler()->HasLabelIn(token, labels_) != is_negated_;
    return (MayHaveValue(token, fields) && HasValue(token, fields)) != is_negated_;
  }

  // Whether the test depends on the token's text more than on its label, and so is cheap.
  bool is_lexical() const { return field_ <= TokenField::kLemma; }

 private:
  void BuildFormFilter(std::span<const std::string> forms);
  bool ContainsValue(std::string_view value) const;
  bool MayHaveValue(Span token, const TokenFields& fields) const;
  bool HasValue(Span token, TokenFields& fields) const;

  TokenField field_;
  bool is_negated_;
  bool uses_label_set_ = false;
  std::string_view feature_;
  // Sorted.
  std::vector<std::string> values_;
  // The labels whose field has one of the values.
  LabelSet labels_;
  // A Bloom filter, with one hash function, of the spellings that may have one of the values.
  std::vector<uint64_t> form_filter_;
};

}  // namespace timesmith
