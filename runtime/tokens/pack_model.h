#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/pack/tables.h"
#include "runtime/tokens/fast_scorer.h"
#include "runtime/tokens/model.h"
#include "runtime/tokens/word_cache.h"

namespace timesmith {

// A pack's model, with the tag and the tense cue that the pack gives to each of its labels. It
// labels only the word that it is asked about, and serves one thread.
class PackModel {
 public:
  // The pack must have a model.
  explicit PackModel(const PackTables& tables)
      : tables_(tables), model_(tables.String(tables.settings[0].model)) {}

  // The tag of the first word that starts at or after `position`.
  std::string_view GetTag(std::string_view text, uint32_t position) const;

  // Must be called before the first query about each text.
  void StartText() {
    if (!std::exchange(has_cached_words_, false)) return;
    scored_ = {};
    cues_ = {};
  }

  Cue GetCue(std::string_view text, Span word) const;

  const Model& model() const { return model_; }

  // The word that GetTag labels.
  static Span FindWordFrom(std::string_view text, uint32_t position);

  // The tense meaning of a word, where `get_meaning` maps a label to its meaning and `entry` is the
  // model's LookUp. A word whose lexicon labels all have the same meaning is not scored.
  template <class Meaning, class LabelToMeaning>
  Meaning GetMeaning(std::string_view text, Span word, const WordEntry& entry, Meaning no_meaning,
                     LabelToMeaning get_meaning) const {
    if (entry.labels.empty())
      return IsName(text, word, entry) ? no_meaning : get_meaning(LabelWord(text, word, entry));
    const Meaning likeliest = get_meaning(entry.labels[0]);
    const auto agrees = [&](uint16_t label) { return get_meaning(label) == likeliest; };
    // One occurrence in training, which may be an annotation error, does not make a word a verb.
    const bool is_decided = (entry.rank > 1 || likeliest == no_meaning) &&
                            std::ranges::all_of(entry.labels.subspan(1), agrees);
    return is_decided ? likeliest : get_meaning(LabelWord(text, word, entry));
  }

  // Model::Classify, which switches to a FastScorer after many calls.
  uint16_t Classify(const Features& features, const WordEntry& word,
                    CategorySet open_categories) const;

  // Nothing unless the word and its neighbours are uppercase.
  std::optional<uint16_t> LabelInUppercaseText(std::string_view text, Span word,
                                               const WordEntry& entry) const;

 private:
  Cue ComputeCue(std::string_view text, Span word) const;
  // For a word that is not in the lexicon: whether it is capitalised and follows another word.
  static bool IsName(std::string_view text, Span word, const WordEntry& entry);
  // Model::LabelWord, with a cache.
  uint16_t LabelWord(std::string_view text, Span word, const WordEntry& entry) const;

  const PackTables& tables_;
  Model model_;
  // The end and label of recently scored words. Each date of a sentence queries the same words.
  mutable std::array<std::pair<uint32_t, uint16_t>, 128> scored_{};
  // Likewise for GetCue, which each rule with IF_TENSE calls again.
  mutable std::array<std::pair<uint32_t, Cue>, 256> cues_{};
  mutable bool has_cached_words_ = false;
  mutable WordCache neighbours_{model_.tables()};
  // Built once enough words have been scored to amortise its construction.
  mutable std::optional<FastScorer> fast_scorer_;
  mutable uint32_t scored_count_ = 0;
};

inline bool HasModel(const PackTables& tables) { return !tables.labels.empty(); }

}  // namespace timesmith
