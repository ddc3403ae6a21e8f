// CLDR's phrases for "last", "this" and "next", split into their nouns and the words beside them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "compiler/importers/cldr/extractor.h"

namespace timesmith {

inline const std::array<std::string, 11> kRelativeFields = {
    "mon", "tue", "wed", "thu", "fri", "sat", "sun", "week", "month", "quarter", "year"};

// A phrase such as "last week", split into its parts. `noun` is empty if the unit is not recognised
// in it.
struct RelativePhrase {
  size_t field;
  int count;
  std::string before;
  std::string noun;
  std::string after;
  // The spelling in CLDR, with its letter case and article.
  std::string original;
  // False for the short and narrow forms.
  bool is_wide = true;

  bool is_weekday() const { return field < 7; }
  std::string whole() const { return before + noun + after; }
};

// The phrases of every width, without repetitions.
std::vector<RelativePhrase> ListRelativePhrases(CldrExtractor& extractor);

// Removes the articles and prepositions from `phrases`, and adds the articles to the vocabulary.
void TakeArticles(CldrExtractor& extractor, std::vector<RelativePhrase>& phrases);

// Whether two phrases have different forms of one word before their noun.
bool HasAgreement(const std::vector<RelativePhrase>& phrases);

}  // namespace timesmith
