#include "runtime/tokens/lemmatizer.h"

#include <algorithm>
#include <map>

#include "runtime/text/letter_case.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/words.h"

namespace timesmith {
namespace {

std::string_view GetLemmaString(const ModelTables& tables, StringRef ref) {
  return {tables.lemma_strings.data() + ref.first, ref.count};
}

uint32_t FindLemmaRule(const ModelTables& tables, LemmaRule rule, std::string_view text,
                       uint32_t category) {
  const uint32_t key = ComputeLemmaRuleKey(rule, text, category);
  return tables.lemma_rules[FindHashSlot(tables.lemma_rules, key)].value;
}

LemmaEdit FindLemmaEdit(const ModelTables& tables, std::string_view word, uint32_t category) {
  // The suffix test also guards against a hash collision.
  const auto is_applicable = [&](uint32_t edit) {
    return edit != kNoIndex &&
           word.ends_with(GetLemmaString(tables, tables.lemma_edits[edit].old_suffix));
  };
  const uint32_t word_edit = FindLemmaRule(tables, LemmaRule::kWord, word, category);
  if (is_applicable(word_edit)) return tables.lemma_edits[word_edit];
  for (const std::string_view suffix : ListLemmaSuffixes(word)) {
    const uint32_t edit = FindLemmaRule(tables, LemmaRule::kSuffix, suffix, category);
    if (is_applicable(edit)) return tables.lemma_edits[edit];
  }
  return {};
}

bool KeepsLetterCase(const ModelTables& tables, std::string_view word, uint32_t category) {
  const uint32_t value = FindLemmaRule(tables, LemmaRule::kLetterCase, word, category);
  if (value != kNoIndex) return value == 1;
  return FindLemmaRule(tables, LemmaRule::kLetterCase, "", category) == 1;
}

}  // namespace

uint32_t ComputeLemmaRuleKey(LemmaRule rule, std::string_view lowercase_text, uint32_t category) {
  uint32_t key = MixHash(MixHash(0, static_cast<uint32_t>(rule) + 1), category + 1);
  for (const char byte : lowercase_text) key = MixHash(key, static_cast<uint8_t>(byte));
  return key;
}

std::vector<std::string_view> ListLemmaSuffixes(std::string_view lowercase_word) {
  std::vector<std::string_view> suffixes;
  suffixes.reserve(kMaxLemmaSuffixLength);
  for (size_t begin = lowercase_word.size(); begin > 0;) {
    begin = RoundDownToCodePoint(lowercase_word, begin - 1);
    if (begin == 0 || suffixes.size() == kMaxLemmaSuffixLength) break;
    suffixes.push_back(lowercase_word.substr(begin));
  }
  std::ranges::reverse(suffixes);
  return suffixes;
}

std::string ComputeLemma(const ModelTables& tables, std::string_view word, uint32_t category) {
  std::string lemma = ToUnicodeLowercase(word);
  // Training sees the period of an abbreviation as a word with that abbreviation's lemma.
  const bool is_punctuation = word.size() == 1 && !IsAsciiWord(word[0]);
  if (tables.lemma_rules.empty() || is_punctuation) return lemma;
  const LemmaEdit edit = FindLemmaEdit(tables, lemma, category);
  const std::string_view old_suffix = GetLemmaString(tables, edit.old_suffix);
  if (lemma != word && KeepsLetterCase(tables, lemma, category)) {
    // The two letter cases of a code point may differ in length.
    for (size_t count = CountCodePoints(old_suffix); count > 0; --count)
      word = word.substr(0, RoundDownToCodePoint(word, word.size() - 1));
    lemma = word;
  } else {
    lemma.resize(lemma.size() - old_suffix.size());
  }
  lemma += GetLemmaString(tables, edit.new_suffix);
  return lemma;
}

std::vector<std::string> ListPossibleForms(const ModelTables& tables,
                                           std::span<const std::string> lowercase_lemmas) {
  std::multimap<std::string_view, std::string_view> stems_by_suffix;
  for (const std::string_view lemma : lowercase_lemmas) {
    for (size_t size = 0; size <= lemma.size(); ++size)
      stems_by_suffix.emplace(lemma.substr(size), lemma.substr(0, size));
  }
  std::vector<std::string> forms(lowercase_lemmas.begin(), lowercase_lemmas.end());
  for (const LemmaEdit& edit : tables.lemma_edits) {
    const std::string new_suffix = ToUnicodeLowercase(GetLemmaString(tables, edit.new_suffix));
    for (auto [stem, end] = stems_by_suffix.equal_range(new_suffix); stem != end; ++stem)
      forms.emplace_back(stem->second).append(GetLemmaString(tables, edit.old_suffix));
  }
  return forms;
}

}  // namespace timesmith
