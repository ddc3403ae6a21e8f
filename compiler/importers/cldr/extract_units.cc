// The names and abbreviations of units.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool IsUnitWord(std::string_view text) {
  return text.size() > 1 && HasLetter(text) && text.find_first_of("/{(") == std::string_view::npos;
}

void AddForm(CldrExtractor& extractor, const std::string& unit, std::string_view text) {
  const std::string form = extractor.data.ToLower(Trim(text));
  std::vector<std::string>& forms = extractor.forms[unit];
  if (IsUnitWord(form) && !std::ranges::contains(forms, form)) forms.push_back(form);
}

void AddUnit(CldrExtractor& extractor, const std::string& unit) {
  const std::string path = "units/duration/" + unit;
  // The plural comes first, since examples use it.
  AddCountPhrase(extractor, unit, "other", extractor.data.GetText(path + "/many"));
  AddCountPhrase(extractor, unit, "other", extractor.data.GetText(path + "/other"));
  for (const char* key : {"/one", "/other"}) {
    const std::string singular = RemoveNumberPlaceholder(extractor.data.GetText(path + key));
    if (IsUnitWord(singular)) extractor.words.AddWord("Singular", singular, unit);
  }
  for (const auto& [key, phrase] : extractor.data.ListBelow(path)) {
    extractor.lists_cases = extractor.lists_cases || key.starts_with("case/");
    if (key != "gender" && key != "per") AddCountPhrase(extractor, unit, key, phrase);
  }
  AddForm(extractor, unit, extractor.data.GetText("fields/" + unit + "/dn"));
}

void AddAbbreviations(CldrExtractor& extractor, const std::string& unit) {
  for (const std::string width : {"unitsShort", "unitsNarrow"}) {
    const std::string path = fmt::format("{}/duration/{}", width, unit);
    std::map<std::string, std::string> phrases = extractor.data.ListBelow(path);
    // A locale that has units of its own may abbreviate these two as the root does.
    if (!extractor.forms[unit].empty() && (unit == "minute" || unit == "hour"))
      phrases.emplace("other",
                      extractor.data.GetTextOrDefault("unitsShort/duration/" + unit + "/other"));
    for (const auto& [key, phrase] : phrases) {
      if (key == "two" && !phrase.contains("{0}")) AddCountPhrase(extractor, unit, key, phrase);
      if (key == "per" || !phrase.contains("{0}")) continue;
      extractor.abbreviations[unit].push_back(
          RemoveFinalPeriod(extractor.data.ToLower(RemoveNumberPlaceholder(phrase))));
    }
  }
}

// A single letter is too often another word, so it needs a second unit beside it.
void AddSymbols(CldrExtractor& extractor, const std::string& unit) {
  for (const std::string& symbol : extractor.abbreviations[unit]) {
    if (!HasLetter(symbol) || symbol.find_first_of("/{(") != std::string::npos ||
        extractor.words.HasWord("UnitName", symbol))
      continue;
    const bool is_letter = CountCodePoints(symbol) == 1;
    const auto has_symbol = [&](const std::string& other) {
      return other != unit && std::ranges::contains(extractor.abbreviations[other], symbol);
    };
    // The library has the international symbols.
    const bool is_reserved = std::string_view("dhs").contains(symbol);
    if (is_letter && (is_reserved || std::ranges::any_of(kUnitKeys, has_symbol))) continue;
    // Between two numbers, a vowel may be a word.
    if (is_letter && RemoveFinalVowel(symbol).empty()) {
      extractor.words.Add("UnitLetter", {symbol + R"((?! \d))", unit});
      continue;
    }
    // The library matches a final period, but not the abbreviation sign of Devanagari.
    const bool has_sign = extractor.data.GetText("unitsShort/duration/" + unit + "/other")
                              .ends_with(symbol + std::string(kAbbreviationSign));
    extractor.words.AddWord(is_letter ? "UnitLetter" : "UnitSymbol",
                            symbol + std::string(has_sign ? kAbbreviationSign : ""), unit);
    if (!is_letter && extractor.words.Has("UnitToCount") && !extractor.words.Has("CountToUnit"))
      extractor.words.Add("NamedDuration",
                          {MakePattern(symbol) + R"(\.? %Digits)", "Digits * " + unit});
  }
}

// "Per day" in each form that CLDR has, and the general "{0} per {1}" with each unit.
void AddRates(CldrExtractor& extractor, const std::string& unit) {
  const LocaleData& data = extractor.data;
  const std::string path = "units/duration/" + unit;
  const std::string rate = data.ToLower(RemoveNumberPlaceholder(data.GetText(path + "/per")));
  const bool is_phrase = rate.contains(' ') || (extractor.is_unspaced && HasLetter(rate));
  const bool has_every = extractor.words.Has("BeforeRecurring") && !extractor.is_unspaced;
  if (has_every && rate.starts_with(extractor.words.FindSample("BeforeRecurring").value_or("")))
    return;
  if (is_phrase && !rate.contains('/')) extractor.AddPhrase("Periodic", rate, "1 * " + unit);

  std::string general = data.ToLower(RemoveNumberPlaceholder(data.GetText("units/compound/per")));
  const size_t noun = general.find("{1}");
  if (noun == std::string::npos || general.contains('/') || extractor.forms[unit].empty()) return;
  const std::string word(Trim(general.substr(0, noun)));
  // A word of one or two letters has too many other meanings, unless its letters are ideographs.
  if (!extractor.is_unspaced && CountCodePoints(word) <= 2) return;
  if (extractor.is_unspaced && CountCodePoints(word) == 1) {
    extractor.words.AddWord("BeforeRecurring", word, "EVERY");
  } else if (!has_every) {
    extractor.AddPhrase("Periodic", general.replace(noun, 3, extractor.GetFieldLabel(unit)),
                        "1 * " + unit);
  }
}

// The word for "every", which follows the preposition in a rate of two words, or replaces it.
void AddEvery(CldrExtractor& extractor) {
  const std::vector<std::string> general =
      SplitWords(RemoveNumberPlaceholder(extractor.data.GetText("units/compound/per")));
  const std::vector<std::string> daily =
      SplitWords(RemoveNumberPlaceholder(extractor.data.GetText("units/duration/day/per")));
  constexpr size_t kMinWordLength = 4;
  for (const std::vector<std::string>& rate : {general, daily}) {
    if (extractor.is_unspaced || rate.size() < 2 || extractor.IsInflectedForm("day", rate[0]) ||
        rate[0].contains('{'))
      continue;
    const std::string& word = rate[rate.size() - 2];
    if (CountCodePoints(word) >= kMinWordLength)
      extractor.AddJoiner("BeforeRecurring", word + ' ', "EVERY");
  }
}

// The suffix that makes a length of a field's name, as 間 does of 週.
void AddLengthSuffix(CldrExtractor& extractor) {
  for (const std::string unit : {"hour", "week"}) {
    const std::string label = extractor.GetFieldLabel(unit);
    const std::string form = extractor.forms[unit].empty() ? "" : extractor.forms[unit][0];
    if (!label.empty() && form != label && form.starts_with(label) &&
        (extractor.is_unspaced || HasHangul(form)) && CountCodePoints(form) == 2)
      extractor.words.AddWord("AfterUnit", form.substr(label.size()));
  }
}

// Where a unit has just a singular and a plural, the plural means "several" even without a count.
void AddPlurals(CldrExtractor& extractor) {
  if (extractor.inflects || extractor.lists_cases) return;
  // Those of the second and the quarter mostly mean other things.
  for (const std::string unit :
       {"century", "decade", "year", "month", "week", "day", "hour", "minute"}) {
    const std::string path = "units/duration/" + unit;
    const std::string phrase = extractor.data.GetText(path + "/other");
    const std::string plural = extractor.data.ToLower(RemoveNumberPlaceholder(phrase));
    const std::string singular =
        extractor.data.ToLower(RemoveNumberPlaceholder(extractor.data.GetText(path + "/one")));
    if (!phrase.starts_with("{0} ") || singular.empty() || plural == singular) continue;
    extractor.words.AddWord("UncountedUnits", plural, unit);
    // The count would stand in front, so "years 90" is a decade.
    if (unit == "year") extractor.words.AddWord("BeforeDecade", plural + ' ');
  }
}

}  // namespace

std::pair<std::string, std::string> SplitAtNumber(const std::string& phrase) {
  const size_t number = phrase.find("{0}");
  if (number == std::string::npos) return {phrase, ""};
  return {phrase.substr(0, number), phrase.substr(number + 3)};
}

std::string RemoveNumberPlaceholder(const std::string& phrase) {
  const auto [before, after] = SplitAtNumber(phrase);
  return std::string(Trim(before + after));
}

void AddCountPhrase(CldrExtractor& extractor, const std::string& unit, const std::string& key,
                    const std::string& phrase) {
  const auto [before, after] = SplitAtNumber(phrase);
  if (before == phrase) {
    const std::string word = extractor.data.ToLower(Trim(phrase));
    if (key.ends_with("two")) {
      extractor.words.AddWord("NamedDuration", word, "2 * " + unit);
    } else if (key.ends_with("one") && word.contains(' ')) {
      extractor.words.AddWord("NamedDuration", word, "1 * " + unit);
    } else {
      AddForm(extractor, unit, word);
    }
  } else if (HasLetter(before) != HasLetter(after)) {
    AddForm(extractor, unit, before + after);
    const bool is_attached = !before.ends_with(' ') && !after.starts_with(' ');
    const bool is_tight =
        extractor.is_unspaced || is_attached || (IsCaseless(after) && HasLetter(after));
    extractor.words.Add(HasLetter(after) ? "CountToUnit" : "UnitToCount",
                        {is_tight ? " ?" : "[ -]", "", is_attached ? "" : " "});
  }
}

void ExtractUnitForms(CldrExtractor& extractor) {
  for (const std::string& unit : kUnitKeys) {
    AddUnit(extractor, unit);
    AddAbbreviations(extractor, unit);
  }
}

void ExtractUnits(CldrExtractor& extractor) {
  const auto has_many_forms = [&](const std::string& unit) {
    return extractor.forms[unit].size() >= 3;
  };
  extractor.inflects =
      !extractor.is_unspaced && std::ranges::count_if(kUnitKeys, has_many_forms) >= 4;
  AddLengthSuffix(extractor);
  // The field's name follows the hour of a clock time, if a length has a longer word.
  if (extractor.words.Has("AfterUnit"))
    std::erase(extractor.forms["hour"], extractor.GetFieldLabel("hour"));
  for (const std::string& unit : kUnitKeys) {
    for (const std::string& form : extractor.forms[unit])
      extractor.words.AddWord("UnitName", form, unit);
  }
  for (const std::string& unit : kUnitKeys) AddSymbols(extractor, unit);
  AddEvery(extractor);
  for (const std::string unit : {"day", "week", "month", "year"}) AddRates(extractor, unit);
  if (!extractor.words.Has("UnitName")) return;
  AddPlurals(extractor);
  if (!extractor.words.Has("UnitToCount") && !extractor.words.Has("CountToUnit")) {
    // Only the names are known, and either order is likely.
    extractor.AddGap("CountToUnit");
    extractor.AddGap("UnitToCount");
  }
  // Where nouns are lowercase, "24 Hours" is a name.
  const std::string hours = extractor.words.FindSample("UnitName", "hour").value_or("");
  const std::string title = extractor.data.ToTitle(hours);
  if (!HasUppercase(extractor.data.GetText("units/duration/hour/other")) && HasUppercase(title) &&
      extractor.words.Has("CountToUnit"))
    extractor.words.Add("NotATime", {R"(\d\d? (?=\p{Lu}[^\p{Lu}])%UnitName)", "", "24 " + title});
  extractor.AddGap("OrdinalToUnit");
  if (!extractor.is_unspaced) extractor.AddGap("UnitToOrdinal");
}

}  // namespace timesmith
