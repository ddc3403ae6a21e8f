// "Yesterday" and "now", and the words for "last", "this" and "next".
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compiler/importers/cldr/extractor.h"
#include "compiler/importers/cldr/relative_phrases.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string FormatRelativeValue(int count, const std::string& period) {
  if (count < -1 || count > 1) return fmt::format("relative({}, {})", count, period);
  return fmt::format("{}({})", std::array{"last", "this", "next"}[count + 1], period);
}

class Relatives {
 public:
  explicit Relatives(CldrExtractor& extractor) : extractor_(extractor), words_(extractor.words) {}

  void Add() {
    phrases_ = ListRelativePhrases(extractor_);
    std::erase_if(phrases_,
                  [this](const RelativePhrase& phrase) { return TryAddWeekdayOfWeek(phrase); });
    TakeArticles(extractor_, phrases_);
    is_last_also_ago_ = std::ranges::any_of(phrases_, [this](const RelativePhrase& phrase) {
      return phrase.count < 0 && !phrase.after.empty() &&
             std::ranges::contains(words_.GetEntries("FromNowAfter"), phrase.after,
                                   &Vocabulary::Entry::sample);
    });
    for (const RelativePhrase& phrase : phrases_) AddPhrase(phrase);
    // Where "last" may follow its noun and "next" precede it, each may do both.
    if (extractor_.is_unspaced || !has_side_[0] || !has_side_[1]) return;
    for (const RelativePhrase& phrase : phrases_) {
      const std::string word(Trim(phrase.before + phrase.after));
      if (phrase.count == 0 || !phrase.is_wide || !IsDecomposed(phrase) ||
          !IsWordCharacter(CodePointAt(word, 0)))
        continue;
      AddDirection(word + ' ', "", phrase.count);
      AddDirection("", ' ' + word, phrase.count);
    }
  }

 private:
  // Some languages say "Friday of last week" for "last Friday". Returns whether `phrase` does.
  bool TryAddWeekdayOfWeek(const RelativePhrase& phrase) {
    const std::string week = extractor_.data.ToLower(
        extractor_.data.GetText(fmt::format("fields/week/relative/{}", phrase.count)));
    const size_t start = phrase.whole().find(week);
    if (!phrase.is_weekday() || week.empty() || phrase.noun.empty() || start == std::string::npos)
      return false;
    const std::string offset = std::to_string(phrase.count);
    if (phrase.after.empty() && extractor_.is_unspaced) {
      extractor_.AddJoiner("WeekBeforeWeekday", phrase.before, offset);
    } else if (!phrase.after.contains(week) && !phrase.before.contains(week)) {
      return false;
    }
    if (phrase.before.starts_with(week))
      extractor_.AddJoiner("WeekToWeekday", phrase.before.substr(week.size()));
    if (phrase.after.ends_with(week))
      extractor_.AddJoiner("WeekAfterWeekday", phrase.after, offset);
    AddNoun(phrase);
    return true;
  }

  void AddNoun(const RelativePhrase& phrase) {
    const std::string& key = kRelativeFields[phrase.field];
    const std::string word = RemoveFinalPeriod(phrase.noun);
    const std::vector<std::string>& forms = extractor_.forms[key];
    const bool is_listed = std::ranges::contains(forms, phrase.noun);
    const bool is_shortened =
        std::ranges::contains(extractor_.abbreviations[key], word) ||
        std::ranges::any_of(forms, [&](const std::string& form) { return form.starts_with(word); });
    const bool is_abbreviation =
        !is_listed && (word != phrase.noun || (is_shortened && !phrase.is_wide));
    if (!phrase.is_weekday()) {
      if (is_abbreviation && CountCodePoints(word) > 1)
        words_.AddWord("UnitSymbol", phrase.noun.ends_with('.') ? word : phrase.noun, key);
      if (!is_abbreviation && !is_listed) words_.AddWord("UnitName", phrase.noun, key);
      return;
    }
    // CLDR capitalises some names in its lists that running text does not.
    const size_t start = extractor_.data.ToLower(phrase.original).find(word);
    const bool is_aligned =
        start != std::string::npos &&
        extractor_.data.ToLower(phrase.original).size() == phrase.original.size();
    const std::string spelling = is_aligned ? phrase.original.substr(start, word.size()) : word;
    const bool is_unit = std::ranges::contains(extractor_.abbreviations["week"], word) ||
                         (!is_listed && std::ranges::contains(extractor_.forms["week"], word));
    if (CountCodePoints(word) < 2 || is_unit ||
        (is_listed && words_.HasWord("WeekdayInDate", word)))
      return;
    words_.AddWord(is_abbreviation ? "WeekdayInDate" : "WeekdayName", spelling,
                   static_cast<int>(phrase.field) + 1);
  }

  bool IsDecomposed(const RelativePhrase& phrase) const {
    if (phrase.noun.empty() || phrase.before.empty() == phrase.after.empty()) return false;
    const auto has_same_word = [&](const RelativePhrase& other) {
      return other.before == phrase.before && other.after == phrase.after;
    };
    const auto disagrees = [&](const RelativePhrase& other) {
      return has_same_word(other) && other.count != phrase.count &&
             (other.is_wide || !phrase.is_wide);
    };
    // Without spaces, what is found only once is more likely half of a word.
    return std::abs(phrase.count) <= 1 && std::ranges::none_of(phrases_, disagrees) &&
           (!extractor_.is_unspaced || std::ranges::count_if(phrases_, has_same_word) > 1);
  }

  // After a number, a phrase that starts with its noun is a distance.
  void AddWholePhrase(const RelativePhrase& phrase, const std::string& period) {
    const std::string guard = phrase.before.empty() ? R"((?<!\d ?))" : "";
    words_.Add("NamedTime", {guard + MakeJoinedPattern(phrase.whole()),
                             FormatRelativeValue(phrase.count, period), phrase.whole()});
  }

  void AddPhrase(const RelativePhrase& phrase) {
    const std::string& key = kRelativeFields[phrase.field];
    const std::string weekday = std::to_string(phrase.field + 1);
    const std::string period = phrase.is_weekday() ? "weekday(" + weekday + ')' : key;
    if (!IsDecomposed(phrase)) {
      // One abbreviated word is too often another word.
      const bool is_safe =
          phrase.is_wide || phrase.whole().contains(' ') || !phrase.whole().ends_with('.');
      if (is_safe && !std::ranges::contains(extractor_.forms[key], phrase.whole()) &&
          !std::ranges::contains(extractor_.abbreviations[key], phrase.whole()))
        AddWholePhrase(phrase, period);
      return;
    }
    // The library needs a period after an abbreviation that precedes its adjective.
    if (!phrase.is_wide && !phrase.is_weekday() && phrase.before.empty() &&
        !phrase.noun.ends_with('.'))
      AddWholePhrase(phrase, period);
    // Without its accent, the short word for "this" may be an article.
    const auto has_word_in_wide_form = [&](const RelativePhrase& other) {
      return other.is_wide && other.before == phrase.before;
    };
    if (std::ranges::none_of(phrases_, has_word_in_wide_form) && phrase.count == 0 &&
        RemoveAccents(phrase.before) != phrase.before && !IsCaseless(phrase.before)) {
      words_.Add(
          "BeforeRelative",
          {ExcludeUnaccented(extractor_.data, phrase.before) + MakePattern(phrase.before), "0"});
      return AddNoun(phrase);
    }
    AddNoun(phrase);
    if (!phrase.is_weekday() || !std::ranges::contains(extractor_.forms["week"], phrase.noun)) {
      if (phrase.is_wide)
        words_.AddWord("RelativePhrase", phrase.original,
                       FormatRelativeValue(phrase.count, period));
    } else if (std::ranges::count(phrases_, phrase.original, &RelativePhrase::original) == 1) {
      // The word for Sunday often means "week" too, so only the whole phrase is unambiguous.
      words_.AddWord("NamedTime", phrase.original, FormatRelativeValue(phrase.count, period));
    }
    if (phrase.count != 0 && phrase.is_wide) has_side_[phrase.before.empty() ? 1 : 0] = true;
    AddDirection(phrase.before, phrase.after, phrase.count);
  }

  // Before a day and its month, the word for "last" counts from the end of that month.
  void AddLastOfMonth(const std::string& pattern) {
    const std::string day = MakePattern(extractor_.GetFieldLabel("day"));
    words_.Add("LastPlace", {pattern.substr(0, pattern.rfind(' '))});
    words_.Add(
        "AfterDependent",
        {fmt::format(R"((?<=%WeekdayName|{})(?!,)%InnerToOuter%MonthName(?! \d\d?\b))", day)});
  }

  // Beside its noun, an adjective is safe with any ending.
  void AddDirection(const std::string& before, const std::string& after, int count) {
    const std::string text = before + after;
    const std::string word(Trim(text));
    const size_t length = CountCodePoints(word);
    const bool takes_endings = length >= 6 && word.find_first_of(" .'") == std::string::npos &&
                               (extractor_.inflects || (after.empty() && HasAgreement(phrases_)));
    std::string pattern = MakeJoinedPattern(text);
    if (takes_endings) {
      pattern = (text.starts_with(' ') ? " " : "") +
                MakePattern(GetFirstLetters(word, length - (length >= 8 ? 3 : 2))) + "%AnyEnding" +
                (text.ends_with(' ') ? " (?!%UncountedUnits\\b)" : "");
    }
    // Where "last" also means "ago", a count before the unit makes a distance of each such word.
    if (before.empty() && count != 0 && is_last_also_ago_) {
      extractor_.AddJoiner("FromNowAfter", text, std::to_string(count));
      pattern.insert(0, "%{NoCountBeforeUnit}");
    }
    const std::string hook = before.empty() ? "AfterRelative" : "BeforeRelative";
    words_.Add(hook, {pattern, std::to_string(count), text});
    if (count < 0 && after.empty() && !extractor_.has_postpositions && !extractor_.is_unspaced &&
        !word.contains('.') && text.ends_with(' ') && !extractor_.forms["day"].empty())
      AddLastOfMonth(pattern);
    // In an abugida, agreement changes the last vowel sign.
    const std::string stem = RemoveFinalVowel(word);
    if (!takes_endings && extractor_.has_postpositions && after.empty() && IsCaseless(word) &&
        stem != word && length > 3)
      words_.Add(hook, {MakePattern(stem) + "%LastLetter ", std::to_string(count)});
  }

  CldrExtractor& extractor_;
  Vocabulary& words_;
  std::vector<RelativePhrase> phrases_;
  std::array<bool, 2> has_side_{};
  bool is_last_also_ago_ = false;
};

// A word that means both "yesterday" and "tomorrow" is in the past, except in chat.
void AddNamedDays(CldrExtractor& extractor) {
  for (const std::string& width : kFieldWidths) {
    const auto get_word = [&](int count) {
      return extractor.data.ToLower(
          extractor.data.GetText(fmt::format("fields/day{}/relative/{}", width, count)));
    };
    for (const int count : {0, -1, 1, -2, 2}) {
      const std::string word = get_word(count);
      if (word.ends_with('.') && CountCodePoints(word) < 5) continue;
      // After a number, "day before" is a distance.
      if (count != 0 && extractor.is_unspaced && extractor.IsInflectedForm("day", word)) {
        extractor.words.Add("NamedTime", {R"((?<!\d ?))" + MakeJoinedPattern(word),
                                          FormatRelativeValue(count, "day"), word});
        continue;
      }
      const bool is_two_way = count > 0 && word == get_word(-count);
      extractor.AddPhrase(is_two_way ? "DayAheadInChat" : "NamedTime", word,
                          FormatRelativeValue(count, "day"));
    }
  }
}

}  // namespace

void ExtractRelatives(CldrExtractor& extractor) {
  const LocaleData& data = extractor.data;
  AddNamedDays(extractor);
  Relatives(extractor).Add();
  // After a count, a word for both a unit and a weekday is the unit.
  extractor.words.Add("CountToWeekday", {R"(%CountToUnit(?!%UnitName\b))"});
  const std::string now = data.ToLower(data.GetText("fields/second/relative/0"));
  // The same word may mean "ago" before a number.
  const bool counts = extractor.words.HasWord("FromNowBefore", now + ' ');
  const std::string no_count = counts ? R"((?! (\d|%BelowHundred\b|(\p{Ll} )?%SingleUnit\b)))" : "";
  if (!now.empty())
    extractor.words.Add("VagueTime", {MakeJoinedPattern(now) + no_count, "PRESENT_REF", now});
}

}  // namespace timesmith
