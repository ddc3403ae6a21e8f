#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

// The key of a Vocabulary whose entries are settings of the pack, with the name as the pattern.
inline const std::string kSettingsKey = "SETTING";

// The entries of a language for the hooks of the standard library, by hook name.
class Vocabulary {
 public:
  struct Entry {
    std::string pattern;
    // In the value language; empty for a hook without values.
    std::string value;
    // A text that the pattern matches, if it suits an example.
    std::optional<std::string> sample;
  };

  // Ignores an entry whose pattern `hook` already has, since a word can have only one value.
  void Add(const std::string& hook, Entry entry);
  void AddWord(const std::string& hook, const std::string& word, const std::string& value = "");
  void AddWord(const std::string& hook, const std::string& word, int value) {
    AddWord(hook, word, std::to_string(value));
  }

  // In the order in which they were added.
  const std::vector<Entry>& GetEntries(const std::string& hook) const;
  bool Has(const std::string& hook) const { return entries_.contains(hook); }
  bool HasWord(const std::string& hook, const std::string& word) const;

  // The first sample that has `value`, or the first of any value if `value` is empty.
  std::optional<std::string> FindSample(const std::string& hook, std::string_view value = {}) const;

 private:
  std::map<std::string, std::vector<Entry>> entries_;
};

// Extracts the vocabulary of a locale that FindCldrLocale returns.
Vocabulary ExtractVocabulary(const std::string& code);

}  // namespace timesmith
