#include "compiler/resources/lemma_training.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "compiler/resources/hash_table.h"
#include "runtime/text/fold.h"
#include "runtime/text/letter_case.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/lemmatizer.h"

namespace timesmith {
namespace {

// A suffix gets a rule only if this many more words support it than support the shorter suffix's.
constexpr int kMinSuffixRuleGain = 2;

// The old suffix, in lowercase, and the new suffix.
using SuffixEdit = std::pair<std::string, std::string>;

// A lowercase word or suffix, and an index into kCategories.
using CategorizedText = std::pair<std::string, uint32_t>;

template <class Value>
using Votes = std::map<Value, int>;

template <class Value>
const Value& GetMajority(const Votes<Value>& votes) {
  return std::ranges::max_element(votes, {}, &Votes<Value>::value_type::second)->first;
}

// Keeps the longest common prefix, compared in lowercase.
SuffixEdit ComputeSuffixEdit(std::string_view lowercase_word, std::string_view lemma) {
  uint32_t word_offset = 0;
  uint32_t lemma_offset = 0;
  while (word_offset < lowercase_word.size() && lemma_offset < lemma.size() &&
         CodePointAt(lowercase_word, word_offset) ==
             ToLowercaseCodePoint(CodePointAt(lemma, lemma_offset))) {
    NextCodePoint(lowercase_word, word_offset);
    NextCodePoint(lemma, lemma_offset);
  }
  return SuffixEdit(lowercase_word.substr(word_offset), lemma.substr(lemma_offset));
}

class LemmaTrainer {
 public:
  explicit LemmaTrainer(ModelBuilder& tables) : tables_(tables) {}

  // Rules see folded text, so the tables hold folded words and lemmas.
  void AddExample(std::string_view written_word, std::string_view written_lemma,
                  uint32_t category) {
    const std::string word = FoldText(written_word, Folding::kTypography);
    const std::string lemma = FoldText(written_lemma, Folding::kTypography);
    if (word.empty() || lemma.empty()) return;
    const CategorizedText key{ToUnicodeLowercase(word), category};
    ++word_edits_[key][ComputeSuffixEdit(key.first, lemma)];
    if (word == key.first) return;
    const bool keeps_case = lemma != ToUnicodeLowercase(lemma);
    if (!letter_cases_.contains(key)) ++letter_cases_[{"", category}][keeps_case];
    ++letter_cases_[key][keeps_case];
  }

  void WriteTables() {
    if (word_edits_.empty()) return;
    LearnSuffixRules();
    for (const auto& [suffix, edit] : suffix_rules_)
      AddRule(LemmaRule::kSuffix, suffix, InternEdit(edit));
    for (const auto& [word, votes] : word_edits_) {
      const SuffixEdit& edit = GetMajority(votes);
      if (edit != PredictEdit(word)) AddRule(LemmaRule::kWord, word, InternEdit(edit));
    }
    // The values of the letter case rules, 0 and 1, must be valid indexes too.
    tables_.lemma_edits.resize(std::max<size_t>(tables_.lemma_edits.size(), 2));
    for (const auto& [word, votes] : letter_cases_) {
      const bool keeps_case = GetMajority(votes);
      if (word.first.empty() || keeps_case != GetMajority(letter_cases_.at({"", word.second})))
        AddRule(LemmaRule::kLetterCase, word, keeps_case ? 1 : 0);
    }
    tables_.lemma_rules = BuildHashTable(rules_);
  }

 private:
  // The edit of the longest suffix with a rule, excluding the whole text.
  SuffixEdit PredictEdit(const CategorizedText& text) const {
    for (const std::string_view suffix : ListLemmaSuffixes(text.first)) {
      const auto rule = suffix_rules_.find({std::string(suffix), text.second});
      if (rule != suffix_rules_.end()) return rule->second;
    }
    return {};
  }

  // Each distinct word has one vote, since unknown words resemble the rare ones.
  void LearnSuffixRules() {
    std::map<size_t, std::map<CategorizedText, Votes<SuffixEdit>>> votes_by_size;
    for (const auto& [word, votes] : word_edits_) {
      const SuffixEdit& edit = GetMajority(votes);
      for (const std::string_view suffix : ListLemmaSuffixes(word.first)) {
        if (suffix.size() >= edit.first.size())
          ++votes_by_size[suffix.size()][{std::string(suffix), word.second}][edit];
      }
    }
    for (auto& [suffix, votes] : votes_by_size | std::views::values | std::views::join) {
      const int inherited_votes = votes[PredictEdit(suffix)];
      const SuffixEdit& edit = GetMajority(votes);
      if (votes[edit] >= inherited_votes + kMinSuffixRuleGain) suffix_rules_[suffix] = edit;
    }
  }

  StringRef InternString(const std::string& text) {
    const auto [entry, is_new] = strings_.try_emplace(text);
    if (is_new) entry->second = Append(tables_.lemma_strings, text);
    return entry->second;
  }

  uint32_t InternEdit(const SuffixEdit& edit) {
    const auto [entry, is_new] = edit_indexes_.try_emplace(edit, tables_.lemma_edits.size());
    if (is_new)
      tables_.lemma_edits.push_back({InternString(edit.first), InternString(edit.second)});
    return entry->second;
  }

  void AddRule(LemmaRule rule, const CategorizedText& text, uint32_t value) {
    rules_[ComputeLemmaRuleKey(rule, text.first, text.second)] = value;
  }

  ModelBuilder& tables_;
  std::map<CategorizedText, Votes<SuffixEdit>> word_edits_;
  // Whether a capitalised word keeps its case. The empty word has the votes of its category.
  std::map<CategorizedText, Votes<bool>> letter_cases_;
  std::map<CategorizedText, SuffixEdit> suffix_rules_;
  std::map<std::string, StringRef> strings_;
  std::map<SuffixEdit, uint32_t> edit_indexes_;
  std::map<uint32_t, uint32_t> rules_;
};

}  // namespace

void TrainLemmas(const Treebank& treebank, ModelBuilder& tables) {
  LemmaTrainer trainer(tables);
  for (const LabelledWord& word : treebank.words)
    trainer.AddExample(word.span.In(treebank.text), word.lemma, tables.labels[word.label].category);
  trainer.WriteTables();
}

}  // namespace timesmith
