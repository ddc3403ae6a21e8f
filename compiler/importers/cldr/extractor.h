// Converts a locale's data into a Vocabulary. CLDR is designed for formatting, and has whole
// phrases such as "last Friday" or "{0} days ago". These functions split the phrases, so that the
// rules of the standard library can combine the parts in other ways too.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "compiler/importers/cldr/locale_data.h"
#include "compiler/importers/cldr/spelling.h"
#include "compiler/importers/cldr/vocabulary.h"

namespace timesmith {

inline const std::string kGregorian = "calendar/gregorian/";

// CLDR and the value language agree in these names. Of two units with one word, the first has it.
inline const std::array<std::string, 10> kUnitKeys = {
    "day", "year", "month", "week", "hour", "minute", "second", "quarter", "decade", "century"};
// CLDR's names, from Monday.
inline const std::array<std::string, 7> kWeekdayKeys = {"mon", "tue", "wed", "thu",
                                                        "fri", "sat", "sun"};
// The suffixes of a field's name in CLDR, from the longest form to the shortest.
inline const std::array<std::string, 3> kFieldWidths = {"", "-short", "-narrow"};

struct CldrExtractor {
  LocaleData data;
  Vocabulary words;
  bool is_unspaced = false;
  // Whether the language's nouns have many endings, and whether CLDR lists the cases of its units.
  bool inflects = false;
  bool lists_cases = false;
  // Whether the words for both "in" and "ago" follow the unit. Nearly all such languages attach
  // case endings or particles to their nouns.
  bool has_postpositions = false;
  // The forms of each unit and weekday, in lowercase, by its name in CLDR.
  std::map<std::string, std::vector<std::string>> forms;
  // Likewise their abbreviations, without a final period.
  std::map<std::string, std::vector<std::string>> abbreviations;

  // The separator between two words.
  std::string gap() const { return is_unspaced ? "" : " "; }
  // Adds `text`, which includes the spaces around it. An empty joiner matches an optional space.
  void AddJoiner(const std::string& hook, const std::string& text, const std::string& value = "");
  void AddGap(const std::string& hook) { AddJoiner(hook, gap()); }
  // Adds a word that may be written without its spaces.
  void AddPhrase(const std::string& hook, const std::string& phrase, const std::string& value);

  // The name of a field of a date, such as the word for "month", in lowercase.
  std::string GetFieldLabel(const std::string& key) const;
  // Whether `word` is one of `forms[key]`, or differs from one only in its ending.
  bool IsInflectedForm(const std::string& key, std::string_view word) const;
};

void ExtractNumbers(CldrExtractor& extractor);
void ExtractUnitForms(CldrExtractor& extractor);
void ExtractDistances(CldrExtractor& extractor);
void ExtractUnits(CldrExtractor& extractor);
void ExtractDateFormats(CldrExtractor& extractor);
void ExtractNames(CldrExtractor& extractor);
void ExtractCountedWeekdays(CldrExtractor& extractor);
void ExtractRelatives(CldrExtractor& extractor);
void ExtractCalendars(CldrExtractor& extractor);
void ExtractPeriods(CldrExtractor& extractor);
void ExtractClock(CldrExtractor& extractor);
void ExtractZones(CldrExtractor& extractor);
void ExtractJoiners(CldrExtractor& extractor);
void ExtractAffixes(CldrExtractor& extractor);

// A field of a date or time format, such as MMMM, with the text that follows it.
struct FormatField {
  // 0 for the text with which the format begins.
  char letter = 0;
  int width = 0;
  std::string after;
};

std::vector<FormatField> ParseFormat(std::string_view format);

// Learns the order of the fields in a date format, and the text around them.
void LearnDateFormat(CldrExtractor& extractor, const std::string& format);

// Adds a pattern for the whole date format to `hook`, with the value of its fields.
void AddWholeFormat(CldrExtractor& extractor, const std::string& hook,
                    const std::vector<FormatField>& fields);

// Adds the unit of "{0} days", or a word that holds its own count, as a dual does. `key` ends with
// the plural category of `phrase`.
void AddCountPhrase(CldrExtractor& extractor, const std::string& unit, const std::string& key,
                    const std::string& phrase);

// A lookahead that rejects `word` where it is written without its accents, except in uppercase.
std::string ExcludeUnaccented(const LocaleData& data, const std::string& word);

// The text of `phrase` before and after its "{0}". Without "{0}", the second part is empty.
std::pair<std::string, std::string> SplitAtNumber(const std::string& phrase);
std::string RemoveNumberPlaceholder(const std::string& phrase);

}  // namespace timesmith
