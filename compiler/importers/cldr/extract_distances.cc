// The words around the unit in "in 3 days" and "3 days ago".
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/boundaries.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

struct Distance {
  // The unit or weekday, by its name in CLDR.
  std::string field;
  std::string plural_category;
  std::string phrase;
};

// The text before and after the amount of a distance.
struct Affixes {
  std::string before;
  std::string after;

  bool empty() const { return before.empty() && after.empty(); }

  // The amount in `phrase`, or "" if `phrase` has other affixes.
  std::string Strip(const std::string& phrase) const {
    const size_t size = before.size() + after.size();
    if (phrase.size() <= size || !phrase.starts_with(before) || !phrase.ends_with(after)) return "";
    return phrase.substr(before.size(), phrase.size() - size);
  }
};

// `sign` is -1 for the past and 1 for the future.
std::string GetDistancePath(const std::string& field, int sign) {
  return fmt::format("fields/{}/relativeTime/{}", field, sign < 0 ? "past" : "future");
}

std::vector<Distance> ListDistances(const CldrExtractor& extractor,
                                    std::span<const std::string> fields, const std::string& width,
                                    int sign) {
  std::vector<Distance> distances;
  for (const std::string& field : fields) {
    for (const auto& [key, phrase] :
         extractor.data.ListBelow(GetDistancePath(field + width, sign))) {
      // A sign in place of words is no distance in running text.
      if (HasLetter(SplitAtNumber(phrase).first) || phrase.starts_with('{'))
        distances.push_back({field, key, extractor.data.ToLower(phrase)});
    }
  }
  return distances;
}

// The longest word sequence that is a prefix (or suffix) of most phrases, excluding their number.
std::string FindSharedAffix(std::span<const Distance> distances, bool at_start) {
  std::map<std::string, size_t> counts;
  size_t phrase_count = 0;
  for (const Distance& distance : distances) {
    if (!distance.phrase.contains("{0}")) continue;
    ++phrase_count;
    const auto [before, after] = SplitAtNumber(distance.phrase);
    const std::string& side = at_start ? before : after;
    for (uint32_t cut = 0; cut <= side.size(); ++cut) {
      const std::string edge = at_start ? side.substr(0, cut) : side.substr(cut);
      const std::string rest = at_start ? side.substr(cut) + after : before + side.substr(0, cut);
      if (IsTokenBoundary(side, cut) && HasLetter(edge) && HasLetter(rest)) ++counts[edge];
    }
  }
  std::string longest;
  for (const auto& [edge, count] : counts) {
    if (count * 3 > phrase_count * 2 && edge.size() > longest.size()) longest = edge;
  }
  return longest;
}

Affixes FindSharedAffixes(std::span<const Distance> distances) {
  return {FindSharedAffix(distances, true), FindSharedAffix(distances, false)};
}

// Of words on both sides, the trailing ones give the direction. Speakers drop the first of several
// trailing words, and a short last one of several leading words.
void AddAffixes(CldrExtractor& extractor, const Affixes& affixes, int sign) {
  constexpr size_t kMinRemainingLength = 4;
  if (affixes.empty()) return;
  const std::string value = std::to_string(sign);
  const bool is_prefix = affixes.after.empty();
  const std::string hook = is_prefix ? "FromNowBefore" : "FromNowAfter";
  const std::string& text = is_prefix ? affixes.before : affixes.after;
  extractor.AddJoiner(hook, text, value);
  // After an abbreviation, a script without spaces has one.
  if (extractor.is_unspaced && !is_prefix)
    extractor.AddJoiner(hook, ' ' + std::string(Trim(text)), value);
  if (!is_prefix && !affixes.before.empty()) extractor.AddJoiner("BeforeDistance", affixes.before);
  const std::vector<std::string> words = SplitWords(text);
  // They also put a relative pronoun before one trailing word.
  if (!is_prefix && words.size() == 1 && extractor.words.Has("FromNowBefore") &&
      !extractor.is_unspaced && CountCodePoints(words[0]) >= kMinRemainingLength &&
      !IsCaseless(text))
    extractor.words.Add(hook, {R"((?!%RangeJoiner) \p{Ll}{2,4})" + MakePattern(text), value});
  if (words.size() != 2 || CountCodePoints(words[is_prefix ? 0 : 1]) < kMinRemainingLength) return;
  if (!is_prefix) extractor.AddJoiner(hook, ' ' + words[1], value);
  if (is_prefix && CountCodePoints(words[1]) == 1) extractor.AddJoiner(hook, words[0] + ' ', value);
}

// The affixes of one phrase of the form "… {0} unit …", or nothing if it has another form.
std::optional<Affixes> FindOwnAffixes(CldrExtractor& extractor, const Distance& distance) {
  const auto [before, after] = SplitAtNumber(distance.phrase);
  // The unit may precede its count.
  if (std::ranges::contains(extractor.forms[distance.field], std::string(Trim(before))) ||
      (extractor.IsInflectedForm(distance.field, before) && SplitWords(before).size() == 1))
    return Affixes{"", after};
  const std::string_view rest = after.starts_with(' ') ? std::string_view(after).substr(1) : after;
  size_t end = 0;
  for (const std::string& form : extractor.forms[distance.field]) {
    if (!rest.starts_with(form)) continue;
    end = std::max(end, extractor.is_unspaced ? form.size()
                                              : std::min(rest.find(' ', form.size()), rest.size()));
  }
  if (end == 0) return std::nullopt;
  return Affixes{before, std::string(rest.substr(end))};
}

// Whether CLDR has `word` as a plain singular, plural or abbreviation of `unit`.
bool IsPlainForm(CldrExtractor& extractor, const std::string& unit, const std::string& word) {
  return word.ends_with('.') || std::ranges::contains(extractor.abbreviations[unit], word) ||
         std::ranges::any_of(
             extractor.data.ListBelow("units/duration/" + unit), [&](const auto& entry) {
               return !entry.first.contains('/') && entry.first != "per" &&
                      extractor.data.ToLower(RemoveNumberPlaceholder(entry.second)) == word;
             });
}

// A phrase without the shared affixes has a synonym of them, or an ending in their place.
void AddIrregularDistance(CldrExtractor& extractor, const Distance& distance, int sign) {
  const std::optional<Affixes> affixes = FindOwnAffixes(extractor, distance);
  const std::string word = RemoveNumberPlaceholder(distance.phrase);
  if (affixes && !affixes->empty()) {
    AddAffixes(extractor, *affixes, sign);
    AddCountPhrase(extractor, distance.field, "other", affixes->Strip(distance.phrase));
  } else if (distance.phrase.starts_with("{0}") && (affixes || !word.contains(' ')) &&
             !IsPlainForm(extractor, distance.field, word)) {
    extractor.words.AddWord(sign < 0 ? "UnitInPast" : "UnitInFuture", word, distance.field);
  } else if (!distance.phrase.contains("{0}")) {
    const int count = distance.plural_category == "two" ? 2 : 1;
    extractor.words.AddWord(
        "NamedTime", word,
        fmt::format("now {} {} * {}", sign < 0 ? '-' : '+', count, distance.field));
  }
}

void AddAmount(CldrExtractor& extractor, const Distance& distance, const std::string& amount,
               int sign) {
  const auto& [unit, category, phrase] = distance;
  AddCountPhrase(extractor, unit, category, amount);
  // A plural would not mean one, and a phrase without a number is a NamedDuration already.
  const std::string plural = extractor.data.GetText(GetDistancePath(unit, sign) + "/other");
  if (category == "one" && phrase != extractor.data.ToLower(plural) &&
      (amount.contains("{0}") || !amount.contains(' ')))
    extractor.words.AddWord("SingleUnit", RemoveNumberPlaceholder(amount), unit);
}

// CLDR's own phrases, for examples.
void AddSamples(CldrExtractor& extractor, int sign) {
  for (const std::string unit : {"year", "day"}) {
    for (const char* key : {"/many", "/other"}) {
      const auto [start, end] =
          SplitAtNumber(extractor.data.GetText(GetDistancePath(unit, sign) + key));
      if (HasLetter(start + end))
        extractor.words.AddWord("Distance", fmt::format("{}5{}", start, end),
                                fmt::format("{} * {}", sign, unit));
    }
  }
}

void AddUnitDistances(CldrExtractor& extractor, const std::string& width, int sign) {
  const std::vector<Distance> distances = ListDistances(extractor, kUnitKeys, width, sign);
  // A width that restates only a few phrases shares their unit as well.
  const bool has_several_units =
      !distances.empty() && distances.front().field != distances.back().field;
  const Affixes shared = has_several_units ? FindSharedAffixes(distances) : Affixes();
  AddAffixes(extractor, shared, sign);
  if (width.empty() && shared.before.empty() != shared.after.empty()) AddSamples(extractor, sign);
  for (const Distance& distance : distances) {
    const std::string amount = shared.empty() ? "" : shared.Strip(distance.phrase);
    if (amount.empty()) {
      AddIrregularDistance(extractor, distance, sign);
    } else if (width.empty()) {
      AddAmount(extractor, distance, amount, sign);
    } else if (const std::string word = RemoveNumberPlaceholder(amount);
               word != amount && !std::ranges::contains(extractor.forms[distance.field], word)) {
      extractor.abbreviations[distance.field].push_back(RemoveFinalPeriod(word));
    }
  }
}

// Where one prefix is another with a further word, as in a script without spaces, that word
// suffices.
void AddRemainders(CldrExtractor& extractor) {
  const std::vector<Vocabulary::Entry> entries = extractor.words.GetEntries("FromNowBefore");
  for (const Vocabulary::Entry& longer : entries) {
    for (const Vocabulary::Entry& shorter : entries) {
      const std::string whole = longer.sample.value_or("");
      const std::string prefix(Trim(shorter.sample.value_or("")));
      if (longer.value == shorter.value && whole.starts_with(prefix) &&
          HasLetter(whole.substr(prefix.size())))
        extractor.AddJoiner("FromNowBefore", whole.substr(prefix.size()), longer.value);
    }
  }
}

// The library reads a phrase that has the affixes of units from its parts. Others are added whole.
void AddCountedWeekday(CldrExtractor& extractor, const std::string& phrase, const Affixes& of_units,
                       size_t index, int sign) {
  const std::string amount = of_units.empty() ? "" : of_units.Strip(phrase);
  const std::string noun = RemoveFinalPeriod(RemoveNumberPlaceholder(amount));
  const auto has_unit = [&](const std::string& unit) {
    return std::ranges::contains(extractor.forms[unit], noun.substr(0, noun.find(' ')));
  };
  const auto [before, after] = SplitAtNumber(phrase);
  const int day = static_cast<int>(index) + 1;
  if (amount.starts_with("{0}") && !noun.contains(' ') && !extractor.is_unspaced) {
    if (CountCodePoints(noun) > 1 && std::ranges::none_of(kUnitKeys, has_unit) &&
        !std::ranges::contains(extractor.forms[kWeekdayKeys[index]], noun))
      extractor.words.AddWord("CountedWeekday", noun, day);
  } else if (phrase.contains("{0}") &&
             std::ranges::none_of(
                 kUnitKeys,
                 [&](const std::string& unit) { return has_unit(unit) && !noun.contains(' '); }) &&
             !extractor.words.HasWord("UnitInFuture", std::string(Trim(after)))) {
    extractor.words.Add("WeekdayDistance",
                        {MakePattern(before) + R"((?<n>\d\d?))" + MakeJoinedPattern(after),
                         fmt::format("{}(weekday({})) {} (number(n) - 1) * 7 * day",
                                     sign < 0 ? "last" : "next", day, sign < 0 ? '-' : '+'),
                         before + '3' + after});
  }
}

}  // namespace

void ExtractDistances(CldrExtractor& extractor) {
  for (const std::string& width : kFieldWidths) {
    for (const int sign : {1, -1}) AddUnitDistances(extractor, width, sign);
  }
  if (extractor.is_unspaced) AddRemainders(extractor);
  // One letter between "in" and a singular is an indefinite article.
  if (extractor.words.Has("SingleUnit") && extractor.words.Has("FromNowBefore") &&
      !extractor.is_unspaced)
    extractor.words.Add("OtherCount", {R"((?<=%FromNowBefore)\p{Ll}(?= %SingleUnit\b))", "1"});
  extractor.has_postpositions =
      !extractor.is_unspaced && std::ranges::all_of(std::array{-1, 1}, [&](int sign) {
        return extractor.data.GetText(GetDistancePath("year", sign) + "/other").starts_with("{0}");
      });
}

void ExtractCountedWeekdays(CldrExtractor& extractor) {
  for (const int sign : {-1, 1}) {
    const Affixes of_units = FindSharedAffixes(ListDistances(extractor, kUnitKeys, "", sign));
    for (const std::string& width : kFieldWidths) {
      for (size_t index = 0; index < kWeekdayKeys.size(); ++index) {
        for (const auto& [key, phrase] :
             extractor.data.ListBelow(GetDistancePath(kWeekdayKeys[index] + width, sign)))
          AddCountedWeekday(extractor, extractor.data.ToLower(phrase), of_units, index, sign);
      }
    }
  }
}

}  // namespace timesmith
