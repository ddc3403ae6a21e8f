#include "runtime/tokens/pack_model.h"

#include <utility>

#include "runtime/text/boundaries.h"
#include "runtime/tokens/uppercase_context.h"

namespace timesmith {

uint16_t PackModel::LabelWord(std::string_view text, Span word, const WordEntry& entry) const {
  if (entry.is_closed() && entry.labels.size() == 1) return entry.labels[0];
  has_cached_words_ = true;
  auto& [end, label] = scored_[word.end / 2 % scored_.size()];
  if (std::exchange(end, word.end) == word.end) return label;
  const Features features = ComputeFeatures(text, word, entry, [&](Span neighbour) {
    return neighbour.empty() ? WordSummary() : neighbours_.LookUp(text, neighbour);
  });
  return label = Classify(features, entry, kAllCategories);
}

uint16_t PackModel::Classify(const Features& features, const WordEntry& word,
                             CategorySet open_categories) const {
  constexpr uint32_t kFastScorerThreshold = 1000;
  if (!fast_scorer_ && ++scored_count_ <= kFastScorerThreshold)
    return model_.Classify(features, word, open_categories);
  if (!fast_scorer_) fast_scorer_.emplace(model_.tables());
  return fast_scorer_->Classify(features, word, open_categories);
}

Span PackModel::FindWordFrom(std::string_view text, uint32_t position) {
  const Span word = FindWordAt(text, position);
  return !word.empty() && word.begin < position ? FindWordAfter(text, word.end) : word;
}

std::string_view PackModel::GetTag(std::string_view text, uint32_t position) const {
  const Span word = FindWordFrom(text, position);
  if (word.empty()) return "";
  const WordEntry entry = model_.LookUp(text, word);
  const std::optional<uint16_t> label = LabelInUppercaseText(text, word, entry);
  return tables_.String(tables_.labels[label ? *label : LabelWord(text, word, entry)].tag);
}

std::optional<uint16_t> PackModel::LabelInUppercaseText(std::string_view text, Span word,
                                                        const WordEntry& entry) const {
  if ((entry.spelling.shape & Spelling::kUppercaseLater) == 0) return std::nullopt;
  return LowercaseUppercaseContext(text, word).transform([this](const LowercaseContext& context) {
    return model_.LabelWord(context.text, context.word);
  });
}

Cue PackModel::GetCue(std::string_view text, Span word) const {
  has_cached_words_ = true;
  auto& [end, cue] = cues_[word.end / 2 % cues_.size()];
  if (std::exchange(end, word.end) != word.end) cue = ComputeCue(text, word);
  return cue;
}

Cue PackModel::ComputeCue(std::string_view text, Span word) const {
  const WordEntry entry = model_.LookUp(text, word);
  const auto get_cue = [this](uint16_t label) { return tables_.labels[label].cue; };
  if (const std::optional<uint16_t> label = LabelInUppercaseText(text, word, entry))
    return get_cue(*label);
  // A preposition that can also open a clause seldom does, so it is not scored.
  const auto is_no_verb = [&](uint16_t label) { return get_cue(label) >= Cue::kBoundary; };
  if (entry.is_closed() && get_cue(entry.labels[0]) == Cue::kNone &&
      std::ranges::all_of(entry.labels, is_no_verb)) {
    return Cue::kNone;
  }
  return GetMeaning(text, word, entry, Cue::kNone, get_cue);
}

bool PackModel::IsName(std::string_view text, Span word, const WordEntry& entry) {
  return entry.spelling.shape == Spelling::kUppercaseFirst && word.begin > 1 &&
         text[word.begin - 1] == ' ' && JoinsWords(CodePointBefore(text, word.begin - 1));
}

}  // namespace timesmith
