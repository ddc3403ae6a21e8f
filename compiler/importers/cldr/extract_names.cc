// The names of months, weekdays, quarters and eras.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The form used in dates, then the stand-alone form.
std::vector<std::string> ListForms(const CldrExtractor& extractor, const std::string& names,
                                   const std::string& width, int index) {
  std::vector<std::string> forms;
  for (const char* context : {"/format/", "/stand-alone/"}) {
    const std::string form = extractor.data.GetText(
        fmt::format("{}{}{}{}/{}", kGregorian, names, context, width, index));
    // A lowercase letter in a pattern also matches the uppercase letter.
    const auto covers = [&](const std::string& other) {
      return other == form || other == extractor.data.ToLower(form);
    };
    if (HasLetter(form) && std::ranges::none_of(forms, covers)) forms.push_back(form);
  }
  return forms;
}

// A short name whose only accent is on a consonant is often another word without it: "março".
bool IsAmbiguousWithoutAccents(const std::string& name) {
  constexpr size_t kMaxNameLength = 5;
  const std::string plain = RemoveAccents(name);
  const std::string prefix = GetCommonPrefix(name, plain);
  const std::string accented = GetFirstLetters(name, CountCodePoints(prefix) + 1);
  return plain != name && !IsCaseless(name) && CountCodePoints(name) <= kMaxNameLength &&
         RemoveFinalVowel(accented) == accented && plain.ends_with(name.substr(accented.size()));
}

// Adds unambiguous names to the hook `kind`Name, and the other forms to `kind`InDate.
std::vector<std::string> AddName(CldrExtractor& extractor, const std::string& names, int index,
                                 const std::string& kind, int value) {
  const std::vector<std::string> forms = ListForms(extractor, names, "wide", index);
  for (const std::string& form : forms) {
    const bool is_safe = CountCodePoints(form) >= (IsCaseless(form) ? 2 : 3) ||
                         extractor.is_unspaced || HasDigit(form);
    if (is_safe && IsAmbiguousWithoutAccents(form)) {
      extractor.words.Add(kind + "Name",
                          {ExcludeUnaccented(extractor.data, form) + MakePattern(form),
                           std::to_string(value), form});
    }
    extractor.words.AddWord(
        kind + (is_safe && !IsAmbiguousWithoutAccents(form) ? "Name" : "InDate"), form, value);
  }
  for (const std::string& form : ListForms(extractor, names, "abbreviated", index)) {
    const std::string word = RemoveFinalPeriod(form);
    const bool is_numbered = IsAsciiDigit(word[0]) &&
                             !extractor.words.GetEntries("MonthName").empty() &&
                             !extractor.words.GetEntries("MonthName")[0].sample;
    // Without spaces, one letter is as likely to be the end of the word before.
    const bool is_letter = extractor.is_unspaced && CountCodePoints(word) == 1;
    if (is_numbered || std::ranges::contains(forms, word)) continue;
    if (is_letter) {
      extractor.words.Add(kind + "InDate",
                          {R"((?<![\p{L}\p{M}\d]))" + MakePattern(word) + R"((?![\p{L}\p{M}]))",
                           std::to_string(value)});
      continue;
    }
    // Without spaces, the short names of weekdays are the usual ones.
    const bool is_safe = extractor.is_unspaced && word == form &&
                         !std::ranges::contains(extractor.forms["week"], word);
    extractor.words.AddWord(kind + (is_safe ? "Name" : "InDate"), word, value);
    if (form.ends_with(kAbbreviationSign)) extractor.words.AddWord(kind + "InDate", form, value);
  }
  return forms;
}

void AddMonths(CldrExtractor& extractor) {
  for (int i = 0; i < 12; ++i) AddName(extractor, "monthNames", i, "Month", i + 1);
  if (extractor.is_unspaced || !extractor.words.Has("MonthName")) return;
  // Where months are lowercase, "Julio Ramos" is a person.
  const std::string sample = extractor.words.FindSample("MonthName", "7").value_or("");
  const std::string name = extractor.data.ToTitle(sample);
  if (!HasUppercase(sample) && HasUppercase(name) && !HasDigit(name) && !name.contains(' ')) {
    extractor.words.Add(
        "NotATime",
        {R"((?=\p{Lu}\p{Ll})(%MonthName|%WeekdayName)(?= \p{Lu}\p{Ll})(?<!\d\.? \w{3,12}))", "",
         name + " Xy"});
  }
}

void AddWeekdays(CldrExtractor& extractor) {
  for (int day = 1; day <= 7; ++day) {
    const std::string& key = kWeekdayKeys[day - 1];
    for (const std::string& form : AddName(extractor, "dayNames", day % 7, "Weekday", day))
      extractor.forms[key].push_back(extractor.data.ToLower(form));
    for (const char* width : {"abbreviated", "short"}) {
      for (const std::string& form : ListForms(extractor, "dayNames", width, day % 7))
        extractor.abbreviations[key].push_back(RemoveFinalPeriod(extractor.data.ToLower(form)));
    }
  }
}

// The library reads "II quarter" from its parts.
bool IsRomanQuarter(CldrExtractor& extractor, const std::string& name) {
  const size_t end =
      name.find_first_not_of(extractor.words.HasWord("AfterOrdinal", ".") ? "IV." : "IV");
  return end != std::string::npos && name[end] == ' ' &&
         std::ranges::contains(extractor.forms["quarter"],
                               extractor.data.ToLower(name.substr(end + 1)));
}

// Without its period, the ordinal is a count of quarters.
void AddQuarter(CldrExtractor& extractor, const std::string& name, const std::string& value) {
  const bool is_ordinal = IsAsciiDigit(name[0]) && name.substr(1).starts_with(". ");
  extractor.words.Add(
      "PartOfYear",
      {is_ordinal ? name[0] + (R"(\. ?)" + MakePattern(name.substr(3))) : MakePattern(name), value,
       name});
}

void AddQuarters(CldrExtractor& extractor) {
  for (int i = 0; i < 4; ++i) {
    const std::string value = fmt::format("quarter({})", i + 1);
    for (const std::string& form : ListForms(extractor, "quarters", "wide", i)) {
      if (CountCodePoints(form) > 3 && !IsRomanQuarter(extractor, form))
        AddQuarter(extractor, form, value);
    }
    // "K3" and the like are too often other names without a year.
    for (const std::string& form : ListForms(extractor, "quarters", "abbreviated", i)) {
      const bool is_safe =
          form.contains(' ') || (extractor.is_unspaced && CountCodePoints(form) > 2);
      if (is_safe || HasHangul(form)) AddQuarter(extractor, form, value);
      extractor.words.AddWord("QuarterInDate", form, value);
    }
    extractor.words.Add("QuarterInDate", {fmt::format("Q{}", i + 1), value});
  }
}

void AddEras(CldrExtractor& extractor) {
  for (const auto& [key, name] : extractor.data.ListBelow(kGregorian + "eras")) {
    if (!HasLetter(name) || (key.starts_with("narrow") && CountCodePoints(name) < 3)) continue;
    if (key.ends_with("/0")) extractor.words.AddWord("BeforeChrist", name);
    if (key.ends_with("/1")) extractor.words.AddWord("Era", name, 0);
  }
}

}  // namespace

void ExtractNames(CldrExtractor& extractor) {
  AddMonths(extractor);
  AddWeekdays(extractor);
  AddQuarters(extractor);
  AddEras(extractor);
}

}  // namespace timesmith
