#include "compiler/importers/cldr/vocabulary.h"

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"

namespace timesmith {

void Vocabulary::Add(const std::string& hook, Entry entry) {
  std::vector<Entry>& entries = entries_[hook];
  if (!std::ranges::contains(entries, entry.pattern, &Entry::pattern))
    entries.push_back(std::move(entry));
}

void Vocabulary::AddWord(const std::string& hook, const std::string& word,
                         const std::string& value) {
  if (!word.empty()) Add(hook, {MakePattern(word), value, word});
}

const std::vector<Vocabulary::Entry>& Vocabulary::GetEntries(const std::string& hook) const {
  static const std::vector<Entry> kNone;
  const auto it = entries_.find(hook);
  return it == entries_.end() ? kNone : it->second;
}

bool Vocabulary::HasWord(const std::string& hook, const std::string& word) const {
  return std::ranges::contains(GetEntries(hook), MakePattern(word), &Entry::pattern);
}

std::optional<std::string> Vocabulary::FindSample(const std::string& hook,
                                                  std::string_view value) const {
  for (const Entry& entry : GetEntries(hook)) {
    if (entry.sample && (value.empty() || entry.value == value)) return entry.sample;
  }
  return std::nullopt;
}

Vocabulary ExtractVocabulary(const std::string& code) {
  CldrExtractor extractor{LocaleData(code)};
  extractor.is_unspaced = IsUnspaced(extractor.data.GetText(kGregorian + "dayNames/format/wide/1"));
  if (extractor.is_unspaced) {
    extractor.words.Add("Gap", {" ?", "", ""});
    extractor.words.Add(kSettingsKey, {"boundaries", "dictionary"});
  }
  // Each step may use the results of the earlier steps.
  ExtractNumbers(extractor);
  ExtractUnitForms(extractor);
  ExtractDistances(extractor);
  ExtractUnits(extractor);
  ExtractDateFormats(extractor);
  ExtractNames(extractor);
  ExtractCountedWeekdays(extractor);
  ExtractRelatives(extractor);
  ExtractCalendars(extractor);
  ExtractPeriods(extractor);
  ExtractClock(extractor);
  ExtractZones(extractor);
  ExtractJoiners(extractor);
  ExtractAffixes(extractor);
  return std::move(extractor.words);
}

}  // namespace timesmith
