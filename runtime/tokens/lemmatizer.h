// A model's lemmas. A word's lemma is the word with one LemmaEdit applied. The edit is that of the
// word and its part of speech or, if `lemma_rules` has none, that of the word's longest suffix.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/pack/model_tables.h"

namespace timesmith {

// In code points.
inline constexpr size_t kMaxLemmaSuffixLength = 6;

// What a key of `lemma_rules` stands for.
enum class LemmaRule : uint8_t {
  kWord,
  kSuffix,
  // For these the value is not an edit, but 1 if the stem keeps its letter case and 0 if it is
  // lowercased. The rule for an empty text is the default of the part of speech.
  kLetterCase,
};

// `lowercase_text` is a word or a suffix, and `category` an index into kCategories.
uint32_t ComputeLemmaRuleKey(LemmaRule rule, std::string_view lowercase_text, uint32_t category);

// The suffixes that a kSuffix rule can have, longest first. None is the whole word.
std::vector<std::string_view> ListLemmaSuffixes(std::string_view lowercase_word);

// A model without lemmas gives the lowercase word.
std::string ComputeLemma(const ModelTables& tables, std::string_view word, uint32_t category);

// Every lowercase word whose lemma, in lowercase, may be one of `lowercase_lemmas`.
std::vector<std::string> ListPossibleForms(const ModelTables& tables,
                                           std::span<const std::string> lowercase_lemmas);

}  // namespace timesmith
