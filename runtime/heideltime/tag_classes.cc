#include "runtime/heideltime/tag_classes.h"

#include <bit>

#include "runtime/tokens/pack_model.h"

namespace timesmith {

TagClasses::Set TagClasses::ClassifyTag(std::string_view tag, Set mask) {
  Set matched = 0;
  for (; mask != 0; mask &= mask - 1) {
    const auto pattern = static_cast<PolicyPattern>(std::countr_zero(mask));
    if (regexes_.Matches(pattern, tag)) matched |= Only(pattern);
  }
  return matched;
}

const PackModel* TagClasses::FindModel(const MatchInput& input) {
  using enum PolicyPattern;
  constexpr Set kAll = Only(kPresentTags) | Only(kPastTags) | Only(kFutureTags) |
                       Only(kAuxiliaryTags) | Only(kParticipleTags) | Only(kPlanAuxiliaryTags) |
                       Only(kPlanParticipleTags);
  const PackModel* model = input.tokenization().tags.empty() ? input.model() : nullptr;
  if (model == nullptr || !of_label_.empty()) return model;
  const PackTables& tables = regexes_.tables();
  for (const LabelMeaning& label : tables.labels)
    of_any_label_ |= of_label_.emplace_back(ClassifyTag(tables.String(label.tag), kAll));
  for (const uint16_t label : model->model().tables().open_labels)
    of_open_labels_ |= of_label_[label];
  return model;
}

bool TagClasses::MayOccur(const MatchInput& input, PolicyPattern pattern) {
  return FindModel(input) == nullptr || (of_any_label_ & Only(pattern)) != 0;
}

TagClasses::Set TagClasses::Classify(const MatchInput& input, size_t token, Set mask) {
  const Tokenization& tokenization = input.tokenization();
  const PackModel* model = FindModel(input);
  if (model == nullptr)
    return tokenization.tags.empty() ? 0 : ClassifyTag(tokenization.tags[token], mask);
  const Span word = PackModel::FindWordFrom(input.text(), tokenization.tokens[token].begin);
  if (word.empty()) return 0;
  const WordEntry entry = model->model().LookUp(input.text(), word);
  if (entry.labels.empty() && (of_open_labels_ & mask) == 0) return 0;
  return model->GetMeaning(input.text(), word, entry, Set{0},
                           [&](uint16_t label) { return of_label_[label] & mask; });
}

}  // namespace timesmith
