#include "runtime/tokens/token_labeler.h"

#include <utility>

#include "runtime/text/boundaries.h"

namespace timesmith {

Span FindTokenWord(std::string_view text, Span token) {
  const Span word = FindWordAt(text, token.begin);
  if (word.begin == token.begin && !word.empty()) [[likely]]
    return word;
  if (word.begin < token.begin && !word.empty()) {
    if (const Span next = FindWordAfter(text, word.end); next.Overlaps(token)) return next;
  }
  // The model skips some apostrophes and spaces that are tokens.
  return word.Overlaps(token) ? word : token;
}

LabelSet::LabelSet(const ModelTables& tables, std::vector<bool> is_member)
    : is_member_(std::move(is_member)), class_membership_(tables.classes.size() + 1) {
  for (size_t index = 0; index < tables.classes.size(); ++index) {
    for (const uint16_t label : Part(tables.class_labels, tables.classes[index].labels))
      class_membership_[index + 1] |= is_member_[label] ? kSomeInside : kSomeOutside;
  }
  for (const uint16_t label : tables.open_labels)
    (is_member_[label] ? open_inside_ : open_outside_) |= 1U << tables.labels[label].category;
  // Without open labels, a word that is not in the lexicon gets label 0.
  if (tables.open_labels.empty()) class_membership_[0] = is_member_[0] ? kSomeInside : kSomeOutside;
}

TokenLabeler::TokenLabeler(const PackModel& model)
    : model_(model),
      tables_(model.model().tables()),
      has_wide_punctuation_(LookUpWord(tables_, "，", {0, 3}).is_closed()),
      words_(tables_) {
  for (const uint16_t label : tables_.open_labels)
    all_open_categories_ |= 1U << tables_.labels[label].category;
}

void TokenLabeler::StartText(std::string_view text) {
  text_ = text;
  labels_.fill({});
}

WordEntry TokenLabeler::LookUpEntry(Span word) const {
  constexpr char32_t kFullWidthOffset = U'！' - '!';
  if (has_wide_punctuation_ && word.size() == 1 && !IsAsciiWord(text_[word.begin])) {
    std::string full_width;
    AppendUtf8(full_width, text_[word.begin] + kFullWidthOffset);
    WordEntry entry =
        LookUpWord(tables_, full_width, {0, static_cast<uint32_t>(full_width.size())});
    entry.text = word.In(text_);
    if (!entry.labels.empty()) return entry;
  }
  return LookUpWord(tables_, text_, word);
}

const WordSummary& TokenLabeler::LookUpPunctuation(Span word) {
  return punctuation_ = LookUpEntry(word).Summarize();
}

// A number, or a capitalised word inside a sentence, is a verb only if the lexicon says so.
CategorySet TokenLabeler::SelectRareWordCategories(Span word, const WordSummary& summary) const {
  const bool is_capitalized_after_word =
      (summary.shape & Spelling::kUppercaseFirst) != 0 && word.begin > 1 &&
      text_[word.begin - 1] == ' ' &&
      (text_[word.begin - 2] == ',' || JoinsWords(CodePointBefore(text_, word.begin - 1)));
  const bool is_nominal = is_capitalized_after_word || (summary.shape & Spelling::kDigit) != 0;
  const CategorySet nominal_categories = all_open_categories_ & ~MakeCategorySet({"AUX", "VERB"});
  return is_nominal && nominal_categories != 0 ? nominal_categories : all_open_categories_;
}

uint16_t TokenLabeler::GetLabel(Span token) { return GetWordLabel(FindWord(token)); }

uint16_t TokenLabeler::GetWordLabel(Span word) {
  CachedLabel& cached = labels_[word.begin % labels_.size()];
  if (cached.word == word) return cached.label;
  const WordEntry entry = LookUpEntry(word);
  if (const std::optional<uint16_t> label = model_.LabelInUppercaseText(text_, word, entry))
    return (cached = {word, *label}).label;
  const CategorySet open_categories = SelectOpenCategories(word, entry.Summarize());
  if (entry.labels.size() == 1 && open_categories == 0) return entry.labels[0];
  const Features features = ComputeFeatures(text_, word, entry, [this](Span neighbor) {
    return neighbor.empty() ? WordSummary() : LookUp(neighbor);
  });
  cached = {word, model_.Classify(features, entry, open_categories)};
  return cached.label;
}

}  // namespace timesmith
