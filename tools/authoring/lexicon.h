#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runtime/pack/pack.h"

namespace timesmith {

// The words that a pack spells out in its named patterns, in lowercase.
class Lexicon {
 public:
  struct Entry {
    std::string pattern;
    // It is all that an alternative with a value matches, as a month is and "of" is not.
    bool names_value = false;
  };

  explicit Lexicon(const Pack& pack);

  const Entry* Find(const std::string& word) const;

  // The word with a value of which this one is most likely another form; empty if there is none.
  std::string FindRelatedWord(std::string_view word) const;

 private:
  std::map<std::string, Entry, std::less<>> words_;
};

}  // namespace timesmith
