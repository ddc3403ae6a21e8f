// Clock times and parts of the day.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::vector<FormatField> ParseSkeleton(const CldrExtractor& extractor,
                                       const std::string& skeleton) {
  return ParseFormat(extractor.data.GetTextOrDefault(kGregorian + "availableFormats/" + skeleton));
}

// Adds `text` before or after a clock time, with an optional space in between.
void AddBesideClock(CldrExtractor& extractor, const std::string& hook, const std::string& text,
                    bool is_prefix, const std::string& value = "") {
  // In lowercase, "AM" is a common word.
  const std::string word(Trim(text));
  if (!HasLetter(word)) return;
  extractor.words.Add(hook, {is_prefix ? MakePattern(word) + " ?" : " ?" + MakePattern(word), value,
                             is_prefix ? word + extractor.gap() : extractor.gap() + word});
}

// An abbreviation of "hour" counts hours in a distance.
void AddAfterClock(CldrExtractor& extractor, const std::string& word) {
  if (!std::ranges::contains(extractor.abbreviations["hour"], RemoveFinalPeriod(word)))
    return AddBesideClock(extractor, "AfterClock", word, false);
  extractor.words.Add(
      "AfterClock", {R"((?<!%FromNowBefore\d\d?) ?)" + MakePattern(word) + "(?!%FromNowAfter)", "",
                     extractor.gap() + word});
}

// Learns the text after the hours, the minutes and the seconds of a time format.
void LearnTimeFormat(CldrExtractor& extractor, const std::vector<FormatField>& fields) {
  Vocabulary& words = extractor.words;
  for (size_t i = 1; i < fields.size(); ++i) {
    const char letter = fields[i].letter;
    const char next = i + 1 < fields.size() ? fields[i + 1].letter : '\0';
    const std::string word = extractor.data.ToLower(Trim(fields[i].after));
    if (letter == 'H' && next == 'm' && word == ".") {
      words.AddWord("ClockSeparator", ".");
      words.Add("SecondsAfterMinutes", {R"(\.%Sixtieths(?!\.\d))", "Sixtieths", ".45"});
    }
    if (!HasLetter(word) || word.find_first_of(" (,") != std::string::npos) continue;
    const bool follows_word = HasLetter(fields[i - 1].after) && fields[i - 1].letter != 0;
    // A word that also counts hours makes a clock time only with minutes.
    const bool is_unit = std::ranges::contains(extractor.forms["hour"], word);
    if (letter == 'H') {
      words.Add("HourToMinute",
                {" ?" + MakePattern(word) + " ?", "", extractor.gap() + word + extractor.gap()});
      if (!is_unit) AddAfterClock(extractor, word);
    } else if (letter == 'm' && follows_word) {
      AddBesideClock(extractor, "AfterMinute", word, false);
    } else if (letter == 's' && follows_word) {
      words.Add("SecondsAfterMinutes",
                {R"( ?(?<n>[0-5]?\d) ?)" + MakePattern(word), "number(text(n))",
                 extractor.gap() + "45" + extractor.gap() + word});
    } else if ((letter == 'm' || letter == 's') && !is_unit) {
      AddAfterClock(extractor, word);
    }
  }
}

void LearnTimeFormats(CldrExtractor& extractor) {
  for (const char* skeleton : {"H", "Hm", "hm", "Hms", "Hmv", "hmv", "EHm"})
    LearnTimeFormat(extractor, ParseSkeleton(extractor, skeleton));
  for (const char* length : {"0", "3"})
    LearnTimeFormat(extractor,
                    ParseFormat(extractor.data.GetText(kGregorian + "DateTimePatterns/" + length)));
}

bool StartsWithField(const std::vector<FormatField>& fields, char letter) {
  return fields.size() > 1 && fields[1].letter == letter;
}

void AddHalves(CldrExtractor& extractor) {
  const bool is_prefix = StartsWithField(ParseSkeleton(extractor, "hm"), 'a');
  for (const std::string markers : {"AmPmMarkersAbbr", "AmPmMarkers"}) {
    for (const char* half : {"0", "1"}) {
      // ICU writes the root's markers for a locale that has none.
      const std::string text =
          extractor.data.GetTextOrDefault(fmt::format("{}{}/{}", kGregorian, markers, half));
      const std::string value = half[0] == '0' ? "0" : "12";
      AddBesideClock(extractor, is_prefix ? "BeforeTwelveHours" : "AfterTwelveHours", text,
                     is_prefix, value);
      if (!is_prefix || !HasLetter(text)) continue;
      AddBesideClock(extractor, "HalfBeforeHour", text, true, value);
      extractor.words.Add("AfterTwelveHours",
                          {R"((?<=:\d\d) )" + MakePattern(text) + R"((?! ?\d))", value});
    }
  }
}

// CLDR numbers the parts of the day, and gives their hours.
std::string GetDayPartConstant(const std::string& key, std::pair<int, int> hours) {
  if (key.starts_with("morning")) return "MORNING";
  if (key.starts_with("afternoon"))
    return hours.second > 0 && hours.second <= 14 ? "MIDDAY" : "AFTERNOON";
  if (key.starts_with("evening")) return "EVENING";
  return key.starts_with("night") ? "NIGHT" : "";
}

// With a clock time, the hours after midnight belong to the same day, and midday extends past
// 12:00.
std::string GetDayPartOnClock(const std::string& part, std::pair<int, int> hours) {
  const auto [from, before] = hours;
  if (part == "EVENING" && from <= 12 && before > 12) return "AFTERNOON";
  if (part == "MIDDAY") return from < 12 ? part : "AFTERNOON";
  return from < before && before <= 12 ? "MORNING" : part;
}

// `is_format` is true for the form that accompanies a clock time, false for the stand-alone form.
void AddDayPart(CldrExtractor& extractor, const std::string& key, const std::string& word,
                bool is_format) {
  const bool is_safe_alone = extractor.is_unspaced || HasHangul(word) || CountCodePoints(word) > 2;
  if (is_format && is_safe_alone && (key == "noon" || key == "midnight")) {
    extractor.AddPhrase("NamedTimeOfDay", word, key == "noon" ? "clock(12, 0)" : "clock(24, 0)");
    extractor.AddPhrase("DayPartOnClock", word, key == "noon" ? "AFTERNOON" : "NIGHT");
  }
  const std::pair<int, int> hours = extractor.data.GetHourRange(key);
  const std::string part = GetDayPartConstant(key, hours);
  if (part.empty()) return;
  const std::string on_clock = GetDayPartOnClock(part, hours);
  const std::string pattern = MakeJoinedPattern(word);
  if (std::ranges::contains(extractor.forms["day"], word) ||
      (word.ends_with('.') && CountCodePoints(word) == 2)) {
    // "3 days" is more likely, so the word needs minutes.
    return extractor.words.Add(
        "DayPartOnClock", {fmt::format(R"((?<=:\d\d ){0}|{0}(?= \d\d?:))", pattern), on_clock});
  }
  if (!word.ends_with('.')) extractor.AddPhrase("DayPartName", word, part);
  extractor.AddPhrase("DayPartOnClock", word, on_clock);
  if (!is_format) return;
  const bool is_prefix = StartsWithField(ParseSkeleton(extractor, "Bhm"), 'B');
  // In a part that starts at midnight, twelve is hour 0.
  if (hours.first == 0 && on_clock == "MORNING") {
    AddBesideClock(extractor, is_prefix ? "BeforeTwelveHours" : "AfterTwelveHours", word, is_prefix,
                   "0");
  } else if (!is_prefix) {
    AddBesideClock(extractor, "DayPartAfterClock", word, false, on_clock);
  }
}

// Only the form and the order of the format accept a bare hour, and the order of a language whose
// modifiers precede their noun.
void AddDayParts(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  const std::string path = kGregorian + "dayPeriod/";
  for (const std::string context : {"format/wide", "stand-alone/wide", "format/abbreviated"}) {
    for (const auto& [key, text] : extractor.data.ListBelow(path + context))
      AddDayPart(extractor, key, extractor.data.ToLower(text), context.starts_with("format"));
  }
  if (!words.Has("DayPartOnClock")) return;
  words.Add("DayPart", {"%NoClockInDayPart%DayPartName", "DayPartName"});
  const bool is_prefix = StartsWithField(ParseSkeleton(extractor, "Bhm"), 'B');
  // The word for "morning" may end the word for "tomorrow".
  const std::string part =
      extractor.is_unspaced ? "%DayPartOnClock" : "%DayPartOnClock(?<!%NamedTime)";
  std::string joiner = extractor.is_unspaced || is_prefix ? " ?" : " ";
  if (words.Has("OuterToInner")) joiner += "|%OuterToInner";
  if (words.Has("BeforeClock"))
    words.Add("DayPartBeforeHour", {part + "%Gap%BeforeClock", "DayPartOnClock"});
  words.Add(is_prefix || extractor.has_postpositions ? "DayPartBeforeHour" : "DayPartBeforeClock",
            {fmt::format("{}({})", part, joiner), "DayPartOnClock"});
  words.Add("DayPartAfterClock",
            {R"(%AfterMarkedHour ?%DayPartOnClock(?! ?\d))", "DayPartOnClock"});
}

// Whether another phrase has `word` too, as it has a preposition.
bool IsCommonWord(const CldrExtractor& extractor, const std::string& word) {
  const std::string hour = extractor.GetFieldLabel("hour");
  return !word.contains(hour) &&
         std::ranges::any_of(extractor.data.ListBelow("fields"), [&](const auto& entry) {
           return std::ranges::contains(SplitWords(entry.second), word);
         });
}

// A pattern for the word that `cue` abbreviates, or "" if `cue` does not start with two consonants.
std::string MakeExpansionPattern(const std::string& cue) {
  const std::string start = GetFirstLetters(cue, 2);
  if (IsCaseless(cue) || CountCodePoints(cue) != 3 || RemoveFinalVowel(start) != start ||
      cue.contains(' '))
    return "";
  if (cue.ends_with('.')) return start + R"(\p{Ll}{3,5} )";
  const std::string first = GetFirstLetters(cue, 1);
  return fmt::format(R"({}\p{{Ll}}{{1,2}}{} )", first, cue.substr(first.size()));
}

// A word that introduces only clock times is part of them, and makes one of any hour. A short
// preposition has other uses, so it needs a day before it or the end of the phrase after the hour.
void AddClockCue(CldrExtractor& extractor, const std::string& cue) {
  Vocabulary& words = extractor.words;
  const std::string gap = extractor.is_unspaced ? " ?" : " ";
  const std::string pattern = MakeJoinedPattern(cue);
  if (CountCodePoints(cue) > 2 && !IsCommonWord(extractor, cue)) {
    words.Add("BeforeHour", {pattern + (cue.ends_with('.') ? " ?" : gap), "", cue + ' '});
    if (const std::string expansion = MakeExpansionPattern(cue); !expansion.empty())
      words.Add("BeforeHour", {expansion});
    return;
  }
  // The same word may mean "in" before a count of hours. One letter may gain a vowel.
  const bool is_distance = words.HasWord("FromNowBefore", cue + ' ');
  const bool may_grow =
      CountCodePoints(cue) == 1 && RemoveFinalVowel(cue) == cue && !IsCaseless(cue);
  words.Add("BeforeClock",
            {R"((?<!\b\d\d? ))" + pattern + (may_grow ? R"(\p{Ll}?)" : "") + gap +
                 R"((?=\d|%Article|%HourAboveOne))" + (is_distance ? "(?!%CountedUnits)" : ""),
             "", cue + ' '});
  words.Add("AfterBareHour", {"%EndOfPhrase"});
  // The hour may be an ordinal before its noun.
  if (const std::string noun = extractor.GetFieldLabel("hour");
      !noun.empty() && words.HasWord("AfterOrdinal", "."))
    words.Add("AfterBareHour", {R"(\. )" + MakePattern(RemoveFinalVowel(noun))});
  words.Add("DayToHour", {"%Gap%BeforeClock"});
  if (may_grow) words.Add("DayToTime", {fmt::format(R"( {}\p{{Ll}} )", pattern)});
}

// The words of "{1} 'at' {0}", in which {1} is the date.
void LearnDateTimeFormat(CldrExtractor& extractor, const std::string& path) {
  const std::string format =
      extractor.data.ToLower(ParseFormat(extractor.data.GetText(kGregorian + path))[0].after);
  const auto [before, after] = SplitAtNumber(format);
  if (!before.starts_with("{1}")) {
    if (HasLetter(before) && !before.contains('{'))
      AddClockCue(extractor, std::string(Trim(before)));
    const std::string joiner = after.substr(0, after.find("{1}"));
    if (!Trim(joiner).empty()) extractor.AddJoiner("TimeToDay", joiner);
    return;
  }
  const std::string joiner = before.substr(3);
  if (!Trim(joiner).empty() && joiner != ", ") extractor.AddJoiner("DayToTime", joiner);
  AddBesideClock(extractor, "AfterClock", after, false);
  if (HasLetter(after))
    extractor.words.Add("NotATime", {R"(%UtcName ?[-+]\d\d?(:\d\d)?%AfterClock)"});
  // A postposition belongs to the date.
  const std::string cue(Trim(joiner.substr(joiner.starts_with(',') ? 1 : 0)));
  const bool is_postposition =
      extractor.has_postpositions && IsCaseless(cue) && !IsRightToLeft(cue);
  if (HasLetter(cue) && joiner.ends_with(' ') && !is_postposition) AddClockCue(extractor, cue);
}

// Where a count precedes its unit, the word for an hour before a number makes a clock time.
void AddHourNoun(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  const std::string noun = extractor.GetFieldLabel("hour");
  if (noun.empty() || words.Has("UnitToCount") || words.Has("AfterUnit")) return;
  const std::string stem = RemoveFinalVowel(noun);
  const auto is_other_form = [&](const std::string& form) {
    return form != noun && form.starts_with(stem);
  };
  const bool declines = stem != noun && !IsCaseless(noun) &&
                        std::ranges::any_of(extractor.forms["hour"], is_other_form);
  // "One" is often an article.
  words.Add("BeforeHour",
            {fmt::format(R"((?<!\d ?|%Ones ){}{}%Gap(?=\d|%HourAboveOne))",
                         MakePattern(declines ? stem : noun), declines ? "%LastLetter" : "")});

  // An ending that CLDR does not list for a length marks a point in time. That is false for the
  // Turkic languages, which have a cased script and no cases in CLDR.
  if (!extractor.has_postpositions || words.Has("AfterClock") ||
      words.GetEntries("BeforeHour").size() > 1 || !(extractor.lists_cases || IsCaseless(noun)))
    return;
  std::vector<std::string> listed;
  for (const std::string& form : extractor.forms["hour"]) {
    if (form.starts_with(stem) && form != stem)
      listed.push_back(MakePattern(form.substr(stem.size())));
  }
  words.Add("AfterClock", {fmt::format(R"( ?{}(?!({})\b){}{{2,5}})", MakePattern(stem),
                                       fmt::join(listed, "|"), kEndingLetter)});
}

}  // namespace

void ExtractClock(CldrExtractor& extractor) {
  LearnTimeFormats(extractor);
  for (const char* path :
       {"DateTimePatterns%atTime/1", "DateTimePatterns%atTime/2", "DateTimePatterns/9",
        "DateTimePatterns/10", "DateTimePatterns/11", "DateTimePatterns/12"})
    LearnDateTimeFormat(extractor, path);
  AddHourNoun(extractor);
  AddHalves(extractor);
  extractor.words.Add("BeforeAfternoonHour", {""});
  AddDayParts(extractor);
}

}  // namespace timesmith
