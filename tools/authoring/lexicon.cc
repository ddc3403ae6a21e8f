#include "tools/authoring/lexicon.h"

#include <unicode/uchar.h>

#include <sstream>
#include <vector>

#include "compiler/importers/cldr/spelling.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;
using Texts = std::vector<std::string>;

constexpr size_t kMaxTexts = 400;

// Lists texts that a pattern matches. A non-letter, or a class that is too large to list, becomes a
// space.
class Speller {
 public:
  explicit Speller(const PackTables& tables) : tables_(tables) {}

  Texts Spell(uint32_t pattern) const {
    const PatternNode& node = tables_.patterns[pattern];
    Texts texts;
    switch (node.kind) {
      case Kind::kCharacter:
        return ListLetters(Part(tables_.ranges, node.items));
      case Kind::kSequence:
        texts = {""};
        for (const uint32_t child : Part(tables_.pattern_children, node.items))
          texts = Concatenate(texts, Spell(child));
        return texts;
      case Kind::kChoice:
        for (const uint32_t child : Part(tables_.pattern_children, node.items))
          Append(texts, Spell(child));
        return texts;
      case Kind::kRepeat:
        texts = Spell(node.operand);
        if (node.min_count == 0) texts.emplace_back();
        return texts;
      case Kind::kCapture:
        return Spell(node.operand);
      case Kind::kCall:
        return SpellCall(tables_.routines[node.operand]);
      default:
        return {""};
    }
  }

 private:
  // A pattern without values, such as a class of endings, is part of its user's words.
  Texts SpellCall(const RoutineRecord& routine) const {
    Texts texts;
    for (const AlternativeRecord& alternative : Part(tables_.alternatives, routine.alternatives)) {
      if (alternative.pattern == kNoIndex ||
          tables_.values[alternative.value].kind != ValueNode::Kind::kMatchedText)
        return {" "};
      Append(texts, Spell(alternative.pattern));
    }
    return texts;
  }

  static Texts ListLetters(std::span<const CodeRange> ranges) {
    constexpr size_t kMaxClassSize = 16;
    Texts letters;
    size_t size = 0;
    for (const CodeRange range : ranges) {
      for (char32_t c = range.first; c <= range.last; ++c) {
        if (++size > kMaxClassSize || IsAsciiDigit(c) || IsSpace(c)) return {" "};
        std::string letter;
        const bool is_in_word = IsWordCharacter(c) || c == '\'';
        AppendUtf8(letter,
                   is_in_word ? u_foldCase(static_cast<UChar32>(c), U_FOLD_CASE_DEFAULT) : ' ');

        // An uppercase letter without the accent of its lowercase form is not another spelling.
        const bool is_extra = u_isupper(static_cast<UChar32>(c)) != 0 && ranges.size() > 1 &&
                              u_islower(static_cast<UChar32>(ranges.back().last)) != 0;
        if (!is_extra && !std::ranges::contains(letters, letter)) letters.push_back(letter);
      }
    }
    return letters;
  }

  static Texts Concatenate(const Texts& firsts, const Texts& lasts) {
    Texts texts;
    for (const std::string& first : firsts) {
      for (const std::string& last : lasts) {
        if (texts.size() < kMaxTexts) texts.push_back(first + last);
      }
    }
    return texts;
  }

  const PackTables& tables_;
};

}  // namespace

Lexicon::Lexicon(const Pack& pack) {
  constexpr std::string_view kPrefix = "pattern.";
  const PackTables& tables = pack.tables();
  for (const RoutineRecord& routine : tables.routines) {
    std::string_view name = tables.String(routine.name);
    if (!name.starts_with(kPrefix) || name.contains(".look") || routine.word_trie != kNoIndex)
      continue;
    name.remove_prefix(kPrefix.size());
    const std::string pattern(name.substr(0, name.find('.')));
    for (const AlternativeRecord& alternative : Part(tables.alternatives, routine.alternatives)) {
      const bool has_value = tables.values[alternative.value].kind != ValueNode::Kind::kMatchedText;
      for (const std::string& text : Speller(tables).Spell(alternative.pattern)) {
        std::istringstream words(text);
        for (std::string word; words >> word;) {
          const Entry entry{pattern, has_value && word == Trim(text)};
          const auto [existing, is_new] = words_.try_emplace(word, entry);
          if (entry.names_value && !existing->second.names_value) existing->second = entry;
        }
      }
    }
  }
}

const Lexicon::Entry* Lexicon::Find(const std::string& word) const {
  const auto entry = words_.find(word);
  return entry == words_.end() ? nullptr : &entry->second;
}

std::string Lexicon::FindRelatedWord(std::string_view word) const {
  constexpr size_t kMinStemLength = 3;
  const size_t length = CountCodePoints(word);
  const std::string start = GetFirstLetters(word, kMinStemLength);
  std::string best;
  size_t best_stem = kMinStemLength - 1;
  for (auto entry = words_.lower_bound(start);
       entry != words_.end() && entry->first.starts_with(start); ++entry) {
    const size_t stem = CountCodePoints(GetCommonPrefix(word, entry->first));
    // The longer the stem, the longer the endings may be.
    const size_t max_ending_length = std::min<size_t>(stem - 2, 4);
    const bool fits =
        length - stem <= max_ending_length &&
        CountCodePoints(entry->first) - stem <= std::min<size_t>(max_ending_length, 3);
    if (!entry->second.names_value || stem <= best_stem || !fits) continue;
    best = entry->first;
    best_stem = stem;
  }
  return best;
}

}  // namespace timesmith
