#include "runtime/tokens/token_predicate.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "runtime/text/letter_case.h"
#include "runtime/tokens/lemmatizer.h"

namespace timesmith {
namespace {

uint32_t HashForm(std::string_view form) {
  return ComputeSpelling(form, {0, static_cast<uint32_t>(form.size())}).key;
}

}  // namespace

TokenPredicate::TokenPredicate(const PackTables& tables, const TokenTest& test,
                               const TokenFields& fields)
    : field_(test.field), is_negated_(test.is_negated != 0), feature_(tables.String(test.feature)) {
  const bool ignores_case = field_ == TokenField::kLowercase || field_ == TokenField::kLemma;
  for (const StringRef ref : Part(tables.token_values, test.values)) {
    const std::string_view value = tables.String(ref);
    values_.push_back(ignores_case ? ToUnicodeLowercase(value) : std::string(value));
  }
  std::ranges::sort(values_);

  const Model* model = fields.model();
  if (field_ == TokenField::kLemma && model != nullptr) {
    BuildFormFilter(ListPossibleForms(model->tables(), values_));
  } else if (is_lexical()) {
    BuildFormFilter(values_);
  } else if (model != nullptr) {
    std::vector<bool> is_member(model->tables().labels.size());
    for (size_t label = 0; label < is_member.size(); ++label) {
      is_member[label] =
          ContainsValue(fields.GetLabelField(static_cast<uint16_t>(label), field_, feature_));
    }
    labels_ = LabelSet(model->tables(), std::move(is_member));
    uses_label_set_ = true;
  }
}

void TokenPredicate::BuildFormFilter(std::span<const std::string> forms) {
  form_filter_.resize(std::bit_ceil((2 * forms.size()) + 16));
  for (const std::string& form : forms) {
    const uint32_t hash = HashForm(form);
    form_filter_[hash / 64 & (form_filter_.size() - 1)] |= uint64_t{1} << hash % 64;
  }
}

// A feature may have several values, as in PronType=Int,Rel.
bool TokenPredicate::ContainsValue(std::string_view value) const {
  const auto contains = [this](std::string_view part) {
    return std::ranges::binary_search(values_, part);
  };
  if (contains(value)) return true;
  return field_ == TokenField::kFeature &&
         std::ranges::any_of(std::views::split(value, ','),
                             [&](auto part) { return contains(std::string_view(part)); });
}

bool TokenPredicate::MayHaveValue(Span token, const TokenFields& fields) const {
  if (!is_lexical()) return true;
  std::string_view form = token.In(fields.text());
  if (field_ == TokenField::kLemma) {
    if (fields.has_input_lemmas() || fields.has_input_tags()) return true;
    if (fields.model() != nullptr) form = StripApostrophe(form);
  }
  const uint32_t hash = HashForm(form);
  return (form_filter_[hash / 64 & (form_filter_.size() - 1)] >> hash % 64 & 1) != 0;
}

bool TokenPredicate::HasValue(Span token, TokenFields& fields) const {
  const std::string value = fields.GetField(token, field_, feature_);
  return ContainsValue(field_ == TokenField::kLemma ? ToUnicodeLowercase(value) : value);
}

}  // namespace timesmith
