#include "compiler/importers/cldr/relative_phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "runtime/text/boundaries.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The period of an abbreviation with which `text` starts, or "".
std::string GetLeadingPeriod(const std::string& text) {
  const std::string first = GetFirstLetters(text, 1);
  return RemoveFinalPeriod(first).empty() ? first : "";
}

// Finds the longest of the forms in the text, perhaps with another ending.
RelativePhrase SplitPhrase(CldrExtractor& extractor, size_t field, int count,
                           const std::string& text) {
  RelativePhrase best{field, count, text, "", ""};
  size_t best_size = 0;
  std::vector<std::string> forms = extractor.forms[kRelativeFields[field]];
  forms.append_range(extractor.abbreviations[kRelativeFields[field]]);
  for (const std::string& form : forms) {
    const size_t length = CountCodePoints(form);
    const std::string stem =
        GetFirstLetters(form, extractor.is_unspaced ? length : std::max<size_t>(length, 6) - 2);
    for (size_t begin = text.find(stem); begin != std::string::npos;
         begin = text.find(stem, begin + 1)) {
      auto end = static_cast<uint32_t>(begin +
                                       (text.substr(begin).starts_with(form) ? form : stem).size());
      const size_t size = end - begin;
      if (!IsTokenBoundary(text, static_cast<uint32_t>(begin)) || size <= best_size) continue;
      const bool is_abbreviation =
          !std::ranges::contains(extractor.forms[kRelativeFields[field]], form);
      if (is_abbreviation && !IsTokenBoundary(text, end)) continue;
      while (!IsTokenBoundary(text, end)) ++end;
      end += static_cast<uint32_t>(GetLeadingPeriod(text.substr(end)).size());
      best = {field, count, text.substr(0, begin), text.substr(begin, end - begin),
              text.substr(end)};
      best_size = size;
    }
  }
  return best;
}

// A noun that no other data has is the word that "last" and "next" share.
void FindSharedNoun(std::span<RelativePhrase> phrases) {
  for (RelativePhrase& phrase : phrases) {
    const std::vector<std::string> words = SplitWords(phrase.before);
    if (!phrase.noun.empty() || words.size() != 2) continue;
    const auto has_last_word = [&](const RelativePhrase& other) {
      return other.count != phrase.count && other.whole().ends_with(' ' + words[1]);
    };
    if (std::ranges::none_of(phrases, has_last_word)) continue;
    phrase.before = words[0] + ' ';
    phrase.noun = words[1];
  }
}

void ReadPhrases(CldrExtractor& extractor, size_t field, const std::string& width,
                 std::vector<RelativePhrase>& phrases) {
  const size_t first = phrases.size();
  for (const auto& [count, text] : extractor.data.ListBelow(
           fmt::format("fields/{}{}/relative", kRelativeFields[field], width))) {
    RelativePhrase phrase =
        SplitPhrase(extractor, field, std::stoi(count), extractor.data.ToLower(text));
    phrase.original = text;
    phrase.is_wide = width.empty();
    if (phrase.is_wide || !std::ranges::contains(phrases, text, &RelativePhrase::original))
      phrases.push_back(std::move(phrase));
  }
  const std::span added = std::span(phrases).subspan(first);
  FindSharedNoun(added);
  // What follows the noun in every direction is part of the noun.
  const auto has_first_suffix = [&](const RelativePhrase& phrase) {
    return !phrase.before.empty() && !phrase.after.empty() && phrase.after == added[0].after;
  };
  if (added.size() < 3 || !std::ranges::all_of(added, has_first_suffix)) return;
  for (RelativePhrase& phrase : added) phrase.noun += std::exchange(phrase.after, "");
}

}  // namespace

std::vector<RelativePhrase> ListRelativePhrases(CldrExtractor& extractor) {
  std::vector<RelativePhrase> phrases;
  for (const std::string& width : kFieldWidths) {
    for (size_t field = 0; field < kRelativeFields.size(); ++field)
      ReadPhrases(extractor, field, width, phrases);
  }
  return phrases;
}

// An article stands before the phrases of both directions, and is not all that they add.
void TakeArticles(CldrExtractor& extractor, std::vector<RelativePhrase>& phrases) {
  std::map<std::string, std::set<int>> counts;
  for (const RelativePhrase& phrase : phrases) {
    const size_t end = phrase.before.find_first_of(" '");
    const bool has_more = HasLetter(phrase.before.substr(end + 1) + phrase.after);
    if (end != std::string::npos && !phrase.noun.empty() && has_more && phrase.count != 0)
      counts[phrase.before.substr(0, end + 1)].insert(phrase.count);
  }
  for (const auto& [article, seen] : counts) {
    if (seen.size() < 2 || extractor.is_unspaced) continue;
    // No article goes with "this", so what does is a preposition, and stays outside.
    const auto is_with_this = [&word = article](const RelativePhrase& phrase) {
      return phrase.count == 0 && phrase.before.starts_with(word) && phrase.before != word &&
             phrase.after.empty();
    };
    const bool is_preposition = std::ranges::any_of(phrases, is_with_this);
    if (!is_preposition) extractor.words.AddWord("Article", article);
    for (RelativePhrase& phrase : phrases) {
      if (!phrase.before.starts_with(article) || phrase.noun.empty()) continue;
      const std::string rest = phrase.before.substr(article.size());
      if (!HasLetter(rest + phrase.after)) continue;
      phrase.before = rest;
      if (is_preposition) phrase.original.erase(0, phrase.original.find_first_of(" '") + 1);
    }
  }
}

bool HasAgreement(const std::vector<RelativePhrase>& phrases) {
  constexpr size_t kMinSharedLength = 5;
  return std::ranges::any_of(phrases, [&](const RelativePhrase& a) {
    return a.is_wide && !a.noun.empty() &&
           std::ranges::any_of(phrases, [&](const RelativePhrase& b) {
             return b.is_wide && !b.noun.empty() && a.before != b.before &&
                    !GetCommonPrefix(a.before, b.before).contains(' ') &&
                    CountCodePoints(GetCommonPrefix(a.before, b.before)) >= kMinSharedLength;
           });
  });
}

}  // namespace timesmith
