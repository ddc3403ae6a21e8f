// All arithmetic is on integers, and all orders are fixed, so that training is reproducible.
#include "compiler/resources/training.h"

#include <bit>
#include <cstdlib>
#include <map>
#include <random>
#include <unordered_map>

#include "compiler/resources/abbreviation_training.h"
#include "compiler/resources/hash_table.h"
#include "compiler/resources/lemma_training.h"
#include "runtime/pack/model_file.h"
#include "runtime/tokens/features.h"
#include "runtime/tokens/labels.h"

namespace timesmith {
namespace {

// The minimum number of occurrences of a word for each rank.
constexpr std::array<uint32_t, kClosedRank> kMinUsesByRank = {1, 2, 5, 12};
// A word loses the labels that have a smaller share.
constexpr uint32_t kMinPercent = 2;
// A label is open if this many words have it.
constexpr uint32_t kMinOpenLabelWords = 8;
constexpr size_t kFolds = 10;
constexpr int kEpochs = 5;
// A stored weight is the averaged weight times this factor.
constexpr int64_t kWeightScale = 32;
// About this many weights are kept, to limit the size of the model.
constexpr size_t kMaxWeightCount = 80'000;
// A correct label is still reinforced unless it wins by this many updates.
constexpr int32_t kMargin = 15;

using LabelCounts = std::map<uint16_t, uint32_t>;

// The labels, the likeliest first, and the rank.
std::pair<std::vector<uint16_t>, uint32_t> ComputeWordClass(const LabelCounts& counts) {
  uint32_t uses = 0;
  for (const auto& [label, count] : counts) uses += count;
  std::vector<uint16_t> labels;
  for (const auto& [label, count] : counts) labels.push_back(label);
  std::ranges::stable_sort(labels, std::greater(), [&](uint16_t l) { return counts.at(l); });
  while (labels.size() > 1 && counts.at(labels.back()) * 100 < uses * kMinPercent)
    labels.pop_back();
  return {labels, std::ranges::upper_bound(kMinUsesByRank, uses) - kMinUsesByRank.begin()};
}

WordClass AddClass(std::vector<uint16_t> labels, uint32_t rank, ModelBuilder& tables) {
  WordClass word_class{.labels = Append(tables.class_labels, labels), .rank = rank};
  std::ranges::sort(labels);
  for (const uint16_t label : labels) {
    word_class.key = MixHash(word_class.key, label + 1);
    word_class.categories |= 1U << tables.labels[label].category;
  }
  return word_class;
}

// A model without weights, whose lexicon excludes the words in `excluded_span`.
ModelBuilder BuildLexicon(const Treebank& treebank, Span excluded_span) {
  ModelBuilder tables;
  for (const std::string& label : treebank.labels) {
    tables.labels.push_back({Append(tables.strings, label),
                             FromName<uint32_t>(kCategories, GetCategory(label)).value()});
  }
  std::map<uint32_t, LabelCounts> counts;
  for (const LabelledWord& word : treebank.words) {
    if (!excluded_span.Contains(word.span))
      ++counts[ComputeLexiconKey(ComputeSpelling(treebank.text, word.span))][word.label];
  }
  std::map<std::pair<std::vector<uint16_t>, uint32_t>, uint32_t> classes;
  std::map<uint32_t, uint32_t> lexicon;
  std::vector<uint32_t> words_of_label(tables.labels.size());
  for (const auto& [key, labels] : counts) {
    const auto [entry, is_new] =
        classes.try_emplace(ComputeWordClass(labels), tables.classes.size());
    const auto& [kept, rank] = entry->first;
    if (is_new) tables.classes.push_back(AddClass(kept, rank, tables));
    lexicon[key] = entry->second;
    for (const uint16_t label : kept) words_of_label[label] += rank == kClosedRank ? 0 : 1;
  }
  tables.lexicon = BuildHashTable(lexicon);
  for (size_t label = 0; label < words_of_label.size(); ++label) {
    if (words_of_label[label] >= kMinOpenLabelWords)
      tables.open_labels.push_back(static_cast<uint16_t>(label));
  }
  return tables;
}

ModelTables ViewLexicon(const ModelBuilder& t) {
  return {.labels = t.labels,
          .open_labels = t.open_labels,
          .lexicon = t.lexicon,
          .classes = t.classes,
          .class_labels = t.class_labels};
}

struct Instance {
  Features features;
  WordEntry word;
  uint16_t label;
};

// Each fold of the text uses a lexicon built from the other folds. So rare words are as
// unknown, or as misleading, as they will be in new text.
std::vector<Instance> ListInstances(const Treebank& treebank, std::vector<ModelBuilder>& lexicons) {
  std::vector<Instance> instances;
  const std::span<const LabelledWord> all = treebank.words;
  for (size_t fold = 0; fold < lexicons.size(); ++fold) {
    const size_t first = all.size() * fold / lexicons.size();
    const auto words = all.subspan(first, all.size() * (fold + 1) / lexicons.size() - first);
    if (words.empty()) continue;
    lexicons[fold] = BuildLexicon(treebank, {words.front().span.begin, words.back().span.end});
    const ModelTables tables = ViewLexicon(lexicons[fold]);
    for (const LabelledWord& word : words) {
      const WordEntry entry = LookUpWord(tables, treebank.text, word.span);
      const bool is_decided =
          entry.is_closed() &&
          (entry.labels.size() == 1 || !std::ranges::contains(entry.labels, word.label));
      if (!is_decided)
        instances.push_back(
            {ComputeFeatures(tables, treebank.text, word.span, entry), entry, word.label});
    }
  }
  return instances;
}

class Perceptron {
 public:
  explicit Perceptron(const ModelTables& tables) : tables_(tables) {}

  void TrainOnInstance(const Instance& instance) {
    ++time_;
    TargetScores scores{};
    for (const uint32_t feature : instance.features) {
      const auto feature_weights = weights_.find(feature);
      if (feature_weights == weights_.end()) continue;
      for (const Entry& entry : feature_weights->second) scores[entry.target] += entry.value;
    }
    scores[kFirstLabelTarget + instance.label] -= kMargin;
    scores[tables_.labels[instance.label].category] -= kMargin;
    const uint16_t predicted_label = FindBestLabel(tables_, instance.word, scores);
    if (predicted_label == instance.label) return;
    for (const uint32_t feature : instance.features) {
      Update(weights_[feature], instance.word, instance.label, 1);
      Update(weights_[feature], instance.word, predicted_label, -1);
    }
  }

  // Removes all but the most important weights, and resets those to 0. No weight is added
  // afterwards.
  void PruneWeights(std::span<const Instance> instances) {
    std::unordered_map<uint32_t, uint32_t> uses;
    for (const Instance& instance : instances) {
      for (const uint32_t feature : instance.features) ++uses[feature];
    }
    const auto get_importance = [&](uint32_t feature, const Entry& entry) {
      return std::abs(ComputeAverage(entry)) * std::bit_width(uses[feature]);
    };
    std::vector<int> importances;
    for (const auto& [feature, entries] : weights_) {
      for (const Entry& entry : entries) importances.push_back(get_importance(feature, entry));
    }
    if (importances.size() <= kMaxWeightCount) return;
    std::ranges::nth_element(importances, importances.begin() + kMaxWeightCount, std::greater());
    for (auto& [feature, entries] : weights_) {
      std::erase_if(entries, [&](const Entry& entry) {
        return get_importance(feature, entry) <= importances[kMaxWeightCount];
      });
      for (Entry& entry : entries) entry = {entry.target};
    }
    time_ = 1;
    may_grow_ = false;
  }

  // Writes the weights as averaged over all of training.
  void WriteWeights(ModelBuilder& out) const {
    std::map<uint32_t, uint32_t> features;
    for (const auto& [feature, entries] : std::map(weights_.begin(), weights_.end())) {
      const auto first = static_cast<uint32_t>(out.weights.size());
      for (const Entry& entry : entries) {
        if (ComputeAverage(entry) != 0)
          out.weights.push_back({entry.target, ComputeAverage(entry)});
      }
      const auto count = static_cast<uint32_t>(out.weights.size()) - first;
      if (count > 0) features[feature] = first * (kMaxTargets + 1) + count;
    }
    out.features = BuildHashTable(features);
  }

 private:
  struct Entry {
    uint16_t target = 0;
    int32_t value = 0;
    // The sum of each change multiplied by its time step.
    int64_t timed_change_sum = 0;
  };

  int16_t ComputeAverage(const Entry& entry) const {
    const int64_t average = (entry.value * time_ - entry.timed_change_sum) * kWeightScale / time_;
    return static_cast<int16_t>(std::clamp<int64_t>(average, -INT16_MAX, INT16_MAX));
  }

  void Update(std::vector<Entry>& entries, const WordEntry& word, uint16_t label,
              int change) const {
    ForEachTarget(tables_, word, label, [&](uint32_t target) {
      auto entry = std::ranges::find(entries, target, &Entry::target);
      if (entry == entries.end() && !may_grow_) return;
      if (entry == entries.end()) entry = entries.insert(entry, {static_cast<uint16_t>(target)});
      entry->value += change;
      entry->timed_change_sum += change * time_;
    });
  }

  ModelTables tables_;
  std::unordered_map<uint32_t, std::vector<Entry>> weights_;
  int64_t time_ = 1;
  bool may_grow_ = true;
};

}  // namespace

std::string TrainModel(const Treebank& treebank, std::string_view credit) {
  std::vector<ModelBuilder> lexicons(kFolds);
  std::vector<Instance> instances = ListInstances(treebank, lexicons);
  ModelBuilder tables = BuildLexicon(treebank, {});
  Perceptron perceptron(ViewLexicon(tables));
  // std::shuffle differs between libraries.
  std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): it must be predictable.
  for (int epoch = 0; epoch < 2 * kEpochs; ++epoch) {
    if (epoch == kEpochs) perceptron.PruneWeights(instances);
    for (size_t i = instances.size(); i > 1; --i)
      std::swap(instances[i - 1], instances[random() % i]);
    for (const Instance& instance : instances) perceptron.TrainOnInstance(instance);
  }
  perceptron.WriteWeights(tables);
  TrainLemmas(treebank, tables);
  tables.abbreviations = ListAbbreviations(treebank);
  Append(tables.credit, credit);
  return SerializeModel(tables);
}

}  // namespace timesmith
