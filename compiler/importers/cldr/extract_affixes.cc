// The endings, particles and prefixes that running text attaches to the words of CLDR.
//
// CLDR lists few of them. So a word takes any short ending where its stem is long enough, or its
// context strict enough, to make another word unlikely.
#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The longer the stem of a month is, the less context it needs to take any ending.
constexpr size_t kStemAlone = 6;
constexpr size_t kStemBesideDay = 5;
constexpr size_t kStemBesideYear = 3;
// Other words with an ending of their own choice need this many letters.
constexpr size_t kMinStemLength = 4;
// The numbers from 1 to 9 have at least this many forms where ICU spells their cases.
constexpr size_t kMinCaseFormCount = 20;

struct Word {
  std::string text;
  std::string value;
};

// The entries of `hook` that are one word of letters.
std::vector<Word> ListWords(const CldrExtractor& extractor, const std::string& hook) {
  std::vector<Word> words;
  for (const Vocabulary::Entry& entry : extractor.words.GetEntries(hook)) {
    if (entry.sample && !entry.sample->contains('.') && !HasDigit(*entry.sample))
      words.push_back({*entry.sample, entry.value});
  }
  return words;
}

// `word` without its final vowel, if at least `min_length` letters remain.
std::string GetStem(const std::string& word, size_t min_length) {
  const std::string stem = RemoveFinalVowel(word);
  return CountCodePoints(stem) >= min_length ? stem : word;
}

// `word` without the vowel before its last consonant, which many languages drop before an ending.
std::string RemoveFleetingVowel(const std::string& word) {
  const std::string start = GetFirstLetters(word, CountCodePoints(word) - 1);
  return RemoveFinalVowel(word) == word ? RemoveFinalVowel(start) + word.substr(start.size())
                                        : RemoveFinalVowel(word);
}

// A lookahead that rejects the continuations of `stem` into a word with another value.
std::string ExcludeOtherWords(const CldrExtractor& extractor, const Word& stem) {
  std::set<std::string> continuations;
  for (const char* hook : {"UnitName", "WeekdayName", "MonthName", "NamedTime", "DayPartName"}) {
    for (const Word& other : ListWords(extractor, hook)) {
      if (other.value == stem.value || !other.text.starts_with(stem.text)) continue;
      const std::string rest = other.text.substr(stem.text.size());
      if (CountCodePoints(rest) > 1 && !rest.contains(' '))
        continuations.insert(MakePattern(GetFirstLetters(rest, 3)));
    }
  }
  return continuations.empty() ? "" : fmt::format("(?!{})", fmt::join(continuations, "|"));
}

void AddStem(CldrExtractor& extractor, const std::string& hook, const std::string& stem,
             const std::string& ending, const std::string& value) {
  extractor.words.Add(
      hook, {MakePattern(stem) + ExcludeOtherWords(extractor, {stem, value}) + ending, value});
}

// Lets each word of `hook` with at least `min_length` letters take `ending`, unless it is another
// of those words with an ending.
void AddEndings(CldrExtractor& extractor, const std::string& hook, size_t min_length,
                const std::string& ending) {
  std::vector<Word> stems = ListWords(extractor, hook);
  std::erase_if(stems,
                [&](const Word& word) { return CountCodePoints(Trim(word.text)) < min_length; });
  for (Word& word : stems) word.text = GetStem(word.text, std::max(min_length, kMinStemLength));
  for (const Word& stem : stems) {
    const auto is_shorter_stem = [&](const Word& other) {
      return other.value == stem.value && other.text != stem.text &&
             stem.text.starts_with(other.text);
    };
    if (std::ranges::none_of(stems, is_shorter_stem))
      AddStem(extractor, hook, stem.text, ending, stem.value);
  }
}

// The words of all phrases about units and weekdays, in lowercase.
std::set<std::string> ListPhraseWords(const CldrExtractor& extractor) {
  std::set<std::string> words;
  for (const char* path : {"fields", "units/duration"}) {
    for (const auto& [key, phrase] : extractor.data.ListBelow(path))
      words.insert_range(SplitWords(extractor.data.ToLower(phrase)));
  }
  return words;
}

// What `word` has before `noun`, or "" if it does not end with it.
std::string FindPrefix(const std::string& word, const std::string& noun) {
  return word.ends_with(noun) ? word.substr(0, word.size() - noun.size()) : "";
}

// What `word` has after the stem of `noun`, or "" if it does not start with that stem.
std::string FindEnding(const std::string& word, const std::string& noun) {
  const std::string stem = GetStem(noun, 2);
  return word.starts_with(stem) ? word.substr(stem.size()) : "";
}

// The prefixes or the endings that those words add to at least `min_noun_count` nouns.
std::vector<std::string> ListAttestedAffixes(CldrExtractor& extractor, bool is_prefix,
                                             size_t min_noun_count) {
  const size_t max_length = is_prefix ? 2 : 5;
  std::map<std::string, std::set<std::string>> nouns_by_affix;
  const std::set<std::string> words = ListPhraseWords(extractor);
  for (const auto& [key, forms] : extractor.forms) {
    for (const std::string& form : forms) {
      for (const std::string& word : words) {
        const std::string affix = is_prefix ? FindPrefix(word, form) : FindEnding(word, form);
        if (HasLetter(RemoveFinalVowel(affix)) && CountCodePoints(affix) <= max_length &&
            MakePattern(affix) == affix)
          nouns_by_affix[affix].insert(key);
      }
    }
  }
  std::vector<std::string> affixes;
  for (const auto& [affix, nouns] : nouns_by_affix) {
    if (nouns.size() >= min_noun_count) affixes.push_back(affix);
  }
  return affixes;
}

void AddMonthStem(CldrExtractor& extractor, const std::string& stem, const std::string& value) {
  const size_t length = CountCodePoints(stem);
  if (length >= kStemAlone) {
    // With its accent on the ending, the stem starts another word, such as an adjective.
    extractor.words.Add(
        "MonthName",
        {ExcludeUnaccented(extractor.data, stem) + MakePattern(stem) + "%ShortEnding", value});
  } else if (length >= kStemBesideYear) {
    extractor.words.Add(length >= kStemBesideDay ? "MonthInDate" : "MonthBesideYear",
                        {MakePattern(stem) + "%AnyEnding", value});
  }
}

// `in_date` is the form that follows a day, and `alone` the stand-alone form.
void AddMonthStems(CldrExtractor& extractor, const Word& in_date, const std::string& alone) {
  const std::string stem = GuessStem(in_date.text);
  AddMonthStem(extractor, stem, in_date.value);
  // The accent may move with the ending, and the ending may be longer than was guessed.
  const std::string other = GetFirstLetters(alone, CountCodePoints(stem));
  const std::string shared = GetCommonPrefix(stem, alone);
  if (RemoveAccents(other) == RemoveAccents(stem)) {
    AddMonthStem(extractor, other, in_date.value);
  } else if (CountCodePoints(in_date.text) > CountCodePoints(alone) &&
             CountCodePoints(shared) < kStemBesideDay) {
    AddMonthStem(extractor, shared, in_date.value);
  }
  // After a preposition or a day, other cases change only the last letter, or add one.
  for (const std::string& root : {RemoveFinalVowel(in_date.text), RemoveFleetingVowel(alone)}) {
    if (CountCodePoints(root) >= kMinStemLength)
      extractor.words.AddWord("MonthStem", root, in_date.value);
    if (CountCodePoints(root) == kStemBesideYear && in_date.text == alone)
      extractor.words.Add("MonthInDate",
                          {R"((?<=\d\. ))" + MakePattern(root) + "%LastLetter", in_date.value});
  }
  if (extractor.words.Has("MonthStem"))
    extractor.words.Add(
        "MonthName",
        {R"((%AfterShortWord|(?<=\d\.? ))(?!\p{Lu})%MonthStem%LastLetter)", "MonthStem"});
}

// Whether nouns have cases with their own endings. German has few, and capitalizes its nouns.
bool HasCases(const CldrExtractor& extractor) {
  return extractor.inflects && !HasUppercase(extractor.data.GetText("units/duration/day/other"));
}

void AddMonthEndings(CldrExtractor& extractor) {
  const std::vector<Word> names = ListWords(extractor, "MonthName");
  std::vector<std::pair<Word, std::string>> months;
  for (int month = 1; month <= 12; ++month) {
    std::vector<Word> forms = names;
    std::erase_if(forms, [&](const Word& word) { return word.value != std::to_string(month); });
    if (!forms.empty() && !forms[0].text.contains(' '))
      months.emplace_back(forms[0], forms.back().text);
  }
  const auto differs = [&](const auto& month) {
    return extractor.data.ToLower(month.first.text) != extractor.data.ToLower(month.second);
  };
  if (std::ranges::count_if(months, differs) > 6 ||
      (HasCases(extractor) && !(extractor.has_postpositions && extractor.lists_cases))) {
    for (const auto& [in_date, alone] : months) AddMonthStems(extractor, in_date, alone);
  }
  if (!names.empty())
    extractor.words.Add("MonthBesideYear", {"%MonthName%ShortEnding", "MonthName"});
}

// In a language with prepositions, a case changes the last vowel of a word.
void AddFusionalEndings(CldrExtractor& extractor) {
  // CLDR may count days with a synonym, and then has no plural of the usual word.
  const std::string day = extractor.GetFieldLabel("day");
  if (CountCodePoints(day) >= 3 &&
      !extractor.data.GetText("units/duration/day/other").contains(GetFirstLetters(day, 2)) &&
      !extractor.data.GetText("units/duration/day/one").contains(day))
    AddStem(extractor, "UnitName", day, "%LastLetter{0,2}", "day");
  if (!HasCases(extractor)) return;
  if (!extractor.lists_cases) {
    AddEndings(extractor, "UnitName", 3, "%AnyEnding");
    AddEndings(extractor, "WeekdayName", kStemAlone + 1, "%ShortEnding");
  }
  for (const Word& word : ListWords(extractor, "WeekdayName")) {
    if (extractor.IsInflectedForm("week", word.text) ||
        extractor.IsInflectedForm("month", word.text))
      continue;
    for (const std::string& stem : {RemoveFinalVowel(word.text), RemoveFleetingVowel(word.text)}) {
      if (CountCodePoints(stem) > kMinStemLength)
        AddStem(extractor, "WeekdayName", stem, "%LastLetter", word.value);
      if (CountCodePoints(stem) == kMinStemLength)
        extractor.words.Add("WeekdayName",
                            {"%{AfterShortWord}" + MakePattern(stem) + "%LastLetter", word.value});
    }
  }
  // ICU may spell numbers only in the nominative, and the word for "ago" takes another case.
  for (const Word& word : ListWords(extractor, "Ones")) {
    if (word.value != "1" && extractor.words.GetEntries("Ones").size() < kMinCaseFormCount)
      extractor.words.AddWord("NumberStem", RemoveFinalVowel(word.text), word.value);
  }
  if (extractor.words.Has("NumberStem"))
    extractor.words.Add("OtherCount", {"(?<=%FromNowBefore)%NumberStem%ShortEnding", "NumberStem"});
}

// In a language with postpositions, endings are appended, and several may follow each other.
void AddAgglutinatedEndings(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  words.Add("Particle", {fmt::format("'{}{{1,7}}", kEndingLetter)});
  words.Add("Particle", {fmt::format(R"((?<=\d)\.?[-:]{0}{{1,5}}|(?<=[\dA-Z])\p{{Lo}}{0}{{0,5}})",
                                     kEndingLetter)});
  for (const std::string& ending : ListAttestedAffixes(extractor, false, 2))
    words.AddWord("AttestedEnding", ending);
  for (const std::string hook : {"MonthName", "WeekdayName", "NamedTime", "DayPartName"}) {
    for (const Word& word : ListWords(extractor, hook)) {
      if (CountCodePoints(word.text) >= 3 &&
          CountCodePoints(RemoveFinalVowel(word.text)) <= kMinStemLength &&
          words.Has("AttestedEnding"))
        AddStem(extractor, hook, GetStem(word.text, 3), "%AttestedEnding", word.value);
    }
  }
  AddEndings(extractor, "UnitName", kMinStemLength, "%LongEnding");
  for (const Word& word : ListWords(extractor, "UnitName")) {
    if (CountCodePoints(word.text) == 3)
      AddStem(extractor, "UnitName", word.text, "%LastLetter{0,6}", word.value);
  }
  for (const Word& word : ListWords(extractor, "UnitName")) {
    if (CountCodePoints(word.text) == 2)
      AddStem(extractor, "UnitSymbol", word.text, fmt::format("{}{{3,6}}", kEndingLetter),
              word.value);
  }
  AddEndings(extractor, "MonthName", kStemBesideDay, "%AnyEnding");
  AddEndings(extractor, "WeekdayName", kMinStemLength,
             IsCaseless(extractor.GetFieldLabel("day")) ? "%LongEnding" : "%LastLetter{0,4}");
  for (const Word& word : ListWords(extractor, "NamedTime")) {
    if (CountCodePoints(word.text) > kMinStemLength)
      AddStem(extractor, "NamedTime", word.text, "%AnyEnding", word.value);
  }
  for (const Word& word : ListWords(extractor, "OrdinalOnes")) {
    const std::string stem = RemoveFinalVowel(word.text);
    if (IsCaseless(stem) && stem != word.text)
      AddStem(extractor, "OrdinalOnes", stem, R"(\p{M})", word.value);
  }
  AddEndings(extractor, "FromNowAfter", kMinStemLength, "%ShortEnding");
}

// The forms that numbers have before a noun, where ICU spells only the form for counting.
void AddNumberAffixes(CldrExtractor& extractor) {
  // A number that follows its noun agrees with it by a prefix.
  if (extractor.words.Has("Ones") && !extractor.words.Has("CountToUnit") &&
      !IsCaseless(extractor.GetFieldLabel("day")))
    extractor.words.Add("OtherCount", {R"((?<=%UnitName )\p{Ll}{1,2}%Ones)", "Ones"});
  if (!extractor.has_postpositions) return;
  // Where every number ends in the vowel of the nominative, the other cases drop it.
  const std::vector<Word> ones = ListWords(extractor, "Ones");
  const auto get_ending = [](const Word& word) {
    return word.text.substr(RemoveFinalVowel(word.text).size());
  };
  const std::string ending = ones.empty() ? "" : get_ending(ones[0]);
  const auto has_ending = [&](const Word& word) { return get_ending(word) == ending; };
  if (ending.empty() || std::ranges::count_if(ones, has_ending) * 3 < std::ssize(ones) * 2) return;
  for (const char* hook : {"Ones", "Tens", "OtherNumber"}) {
    for (const Word& word : ListWords(extractor, hook)) {
      if (has_ending(word)) extractor.words.AddWord(hook, RemoveFinalVowel(word.text), word.value);
    }
  }
}

// A particle is one to three syllable blocks.
void AddSyllabicParticles(CldrExtractor& extractor) {
  // It must not complete a longer word that starts with a unit.
  std::set<std::string> exclusions = {"%AfterUnit", "%FromNowAfter", "%DayPartName"};
  for (const Word& unit : ListWords(extractor, "UnitName")) {
    for (const std::string& form : extractor.forms | std::views::values | std::views::join) {
      if (form != unit.text && form.starts_with(unit.text))
        exclusions.insert(fmt::format("(?<={}){}", unit.text, form.substr(unit.text.size())));
    }
  }
  extractor.words.Add("Particle",
                      {fmt::format(R"((?!{})\p{{Lo}}{{1,3}})", fmt::join(exclusions, "|"))});
  for (const Word& word : ListWords(extractor, "FromNowAfter"))
    extractor.words.Add("FromNowAfter",
                        {MakeJoinedPattern(word.text) + R"(\p{Lo}{1,2})", word.value});
}

// The letter that a format or a list attaches to its next word, or "".
std::string FindAttachedLetter(const CldrExtractor& extractor, const std::string& path,
                               std::string_view placeholder) {
  const std::string text = extractor.data.GetText(path);
  const std::vector<std::string> words = SplitWords(text.substr(0, text.find(placeholder)) + '_');
  return CountCodePoints(words.back()) == 2 && HasLetter(words.back())
             ? GetFirstLetters(words.back(), 1)
             : "";
}

// Scripts that are written from the right attach their articles, prepositions and "and".
void AddPrefixes(CldrExtractor& extractor) {
  std::vector<std::string> prefixes = ListAttestedAffixes(extractor, true, 3);
  prefixes.push_back(FindAttachedLetter(extractor, "units/compound/per", "{1}"));
  prefixes.push_back(FindAttachedLetter(extractor, kGregorian + "DateTimePatterns/5", "MMM"));
  const std::string conjunction = FindAttachedLetter(extractor, "listPattern/standard/2", "{1}");
  std::erase(prefixes, "");
  if (prefixes.empty()) return;
  if (!conjunction.empty()) extractor.words.Add("Article", {conjunction + "-?"});
  for (const std::string& prefix : prefixes)
    extractor.words.Add(
        "Article", {fmt::format("{}{}{}-?", conjunction, conjunction.empty() ? "" : "?", prefix)});
}

}  // namespace

void ExtractAffixes(CldrExtractor& extractor) {
  const std::string sample = extractor.GetFieldLabel("day");
  if (extractor.is_unspaced) return;
  if (HasHangul(sample)) return AddSyllabicParticles(extractor);
  if (IsRightToLeft(sample)) AddPrefixes(extractor);
  AddMonthEndings(extractor);
  AddNumberAffixes(extractor);
  if (extractor.has_postpositions) {
    AddAgglutinatedEndings(extractor);
  } else {
    AddFusionalEndings(extractor);
  }
  // A part of the day counts only beside a day or a clock time.
  for (const char* hook : {"DayPartName", "DayPartOnClock"}) {
    for (const Word& word : ListWords(extractor, hook)) {
      const std::string stem = GetStem(word.text, kMinStemLength);
      const size_t length = CountCodePoints(stem);
      const bool ends_in_article = length >= kStemAlone && stem != word.text;
      if (length >= kMinStemLength)
        AddStem(
            extractor, hook, GetFirstLetters(stem, length - (ends_in_article ? 1 : 0)),
            extractor.has_postpositions || ends_in_article ? "%ShortEnding" : "%LastLetter{0,2}",
            word.value);
    }
  }
}

}  // namespace timesmith
