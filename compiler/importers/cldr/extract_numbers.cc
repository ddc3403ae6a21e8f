// Numbers in words, ordinals, and how digits are grouped.
#include <fmt/format.h>
#include <unicode/rbnf.h>

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// All the forms of each number.
using Spellings = std::map<int, std::vector<std::string>>;

// Every rule with a number holds a copy of all its forms. ICU lists the common cases first.
size_t GetMaxFormCount(int number, std::string_view rule_set) {
  if (rule_set.contains("ordinal")) return number < 10 ? 8 : 4;
  if (number < 10) return 8;
  return number < 100 ? 3 : 2;
}

// Spells `numbers` with each rule set whose name contains one of `kinds`.
Spellings SpellNumbers(const CldrExtractor& extractor, const icu::RuleBasedNumberFormat& format,
                       std::initializer_list<std::string_view> kinds,
                       const std::vector<int>& numbers) {
  Spellings spellings;
  for (int32_t i = 0; i < format.getNumberOfRuleSetNames(); ++i) {
    const icu::UnicodeString set = format.getRuleSetName(i);
    const std::string name = FromIcu(set) + '-';
    const auto is_in_name = [&](std::string_view part) { return name.contains(part); };
    const std::initializer_list<std::string_view> unusual = {"verbose", "financial", "year", "days",
                                                             "plural"};
    if (std::ranges::none_of(kinds, is_in_name) || std::ranges::any_of(unusual, is_in_name))
      continue;
    for (const int number : numbers) {
      icu::UnicodeString text;
      icu::FieldPosition anywhere;
      UErrorCode status = U_ZERO_ERROR;
      const std::string form =
          extractor.data.ToLower(FromIcu(format.format(number, set, text, anywhere, status)));
      std::vector<std::string>& forms = spellings[number];
      if (!std::ranges::contains(forms, form) && forms.size() < GetMaxFormCount(number, name))
        forms.push_back(form);
    }
  }
  return spellings;
}

std::vector<int> ListNumbers(int first, int last, int step = 1) {
  std::vector<int> numbers;
  for (int number = first; number <= last; number += step) numbers.push_back(number);
  return numbers;
}

// The joiner, if `whole` consists of one of `firsts`, a short joiner and one of `lasts`.
std::optional<std::string> FindJoiner(const std::string& whole,
                                      const std::vector<std::string>& firsts,
                                      const std::vector<std::string>& lasts) {
  constexpr size_t kMaxJoinerLength = 5;
  std::optional<std::string> shortest;
  for (const std::string& first : firsts) {
    for (const std::string& last : lasts) {
      const size_t both = first.size() + last.size();
      if (both > whole.size() || !whole.starts_with(first) || !whole.ends_with(last)) continue;
      const std::string joiner = whole.substr(first.size(), whole.size() - both);
      if (CountCodePoints(joiner) <= kMaxJoinerLength &&
          (!shortest || joiner.size() < shortest->size()))
        shortest = joiner;
    }
  }
  return shortest;
}

class NumberWords {
 public:
  explicit NumberWords(CldrExtractor& extractor) : extractor_(extractor) {}

  void Add(const icu::RuleBasedNumberFormat& format) {
    std::vector<int> numbers = ListNumbers(1, 99);
    for (const int number : ListNumbers(100, 1000, 100))
      numbers.insert(numbers.end(), {number, number + 7});
    numbers.insert(numbers.end(), {2000, 2007});
    cardinals_ = SpellNumbers(extractor_, format, {"cardinal", "numbering"}, numbers);
    for (const int number : numbers) {
      for (const std::string& form : cardinals_[number]) AddCardinal(form, number);
    }
    for (const std::string& form : cardinals_[1]) extractor_.words.AddWord("WordForOne", form);
    AddPrefixOfTwo();
    AddOnesWithoutParticle();
    Spellings ordinals = SpellNumbers(extractor_, format, {"ordinal"}, ListNumbers(1, 31));
    for (const int number : ListNumbers(1, 31)) {
      for (const std::string& form : ordinals[number]) {
        if (number > 20 &&
            TryAddJoiner("TensToOnes", form, cardinals_[number / 10 * 10], ordinals[number % 10]))
          continue;
        AddForm(number < 10 ? "OrdinalOnes" : "OtherOrdinal", form, number);
      }
    }
  }

 private:
  // The form of "two" before a noun may be listed only as a part of "two thousand".
  void AddPrefixOfTwo() {
    for (const std::string& thousand : cardinals_[1000]) {
      for (const std::string& whole : cardinals_[2000]) {
        if (whole.size() > thousand.size() && whole.ends_with(thousand))
          AddForm("Ones", std::string(Trim(whole.substr(0, whole.size() - thousand.size()))), 2);
      }
    }
  }

  // A particle that all numbers have in counting is absent before a noun.
  void AddOnesWithoutParticle() {
    if (cardinals_[2].empty() || cardinals_[3].empty()) return;
    const std::string particle = GetCommonPrefix(cardinals_[2][0], cardinals_[3][0]);
    if (!particle.ends_with(' ')) return;
    for (const int number : ListNumbers(1, 10)) {
      const std::string& form = cardinals_[number][0];
      if (form.starts_with(particle))
        AddForm(number < 10 ? "Ones" : "OtherNumber", form.substr(particle.size()), number);
    }
  }

  void AddCardinal(const std::string& form, int number) {
    const std::vector<std::string>& ones = cardinals_[number % 10];
    const std::vector<std::string>& round = cardinals_[number - number % 10];
    if (number >= 100) {
      const std::string hook = number >= 1000 ? "Thousands" : "Hundreds";
      if (number % 100 == 0) AddForm(hook, form, number);
      TryAddJoiner(hook + "ToRest", form, round, ones);
    } else if (number < 10) {
      AddForm("Ones", form, number);
    } else if (number >= 20 && number % 10 == 0) {
      AddForm("Tens", form, number);
    } else if (number < 20 || !(TryAddJoiner("TensToOnes", form, round, ones) ||
                                TryAddJoiner("OnesToTens", form, ones, round))) {
      AddForm("OtherNumber", form, number);
    }
  }

  void AddForm(const std::string& hook, const std::string& form, int number) {
    if (!HasDigit(form)) extractor_.words.AddWord(hook, form, number);
  }

  bool TryAddJoiner(const std::string& hook, const std::string& whole,
                    const std::vector<std::string>& firsts, const std::vector<std::string>& lasts) {
    const std::optional<std::string> joiner = FindJoiner(whole, firsts, lasts);
    if (joiner) extractor_.AddJoiner(hook, *joiner);
    return joiner.has_value();
  }

  CldrExtractor& extractor_;
  Spellings cardinals_;
};

// "3rd", or the like in "3rd quarter".
void AddOrdinalMarks(CldrExtractor& extractor, std::string_view ordinal) {
  const size_t first = ordinal.find_first_of("0123456789");
  if (first == std::string_view::npos) return;
  const std::string after(ordinal.substr(ordinal.find_last_of("0123456789") + 1));
  extractor.words.AddWord("BeforeOrdinal", std::string(ordinal.substr(0, first)));
  // After a hyphen comes the ending of whatever case is needed.
  if (after.starts_with('-') && HasLetter(after)) {
    extractor.words.Add("AfterOrdinal", {R"(-\p{Ll}{1,3})", "", after});
  } else {
    extractor.words.AddWord("AfterOrdinal", after);
  }
}

void AddOrdinalsInDigits(CldrExtractor& extractor) {
  if (extractor.data.HasNumberRules("OrdinalRules")) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::RuleBasedNumberFormat format(icu::URBNF_ORDINAL, extractor.data.locale(), status);
    for (const auto& [number, forms] :
         SpellNumbers(extractor, format, {"ordinal"}, {3, 1, 2, 4, 8, 20})) {
      for (const std::string& form : forms) AddOrdinalMarks(extractor, form);
    }
  }
  for (const auto& [key, name] : extractor.data.ListBelow(kGregorian + "quarters/format/wide")) {
    if (IsAsciiDigit(name[0]) && name.contains(' '))
      AddOrdinalMarks(extractor, name.substr(0, name.find(' ')));
  }
  // Sentences such as "Take the {0}th right".
  for (const auto& [key, sentence] :
       extractor.data.ListBelow("NumberElements/minimalPairs/ordinal")) {
    for (const std::string& word : SplitWords(sentence)) {
      const auto [before, after] = SplitAtNumber(word);
      const bool is_suffix = before.empty() && (HasLetter(after) || !sentence.ends_with(word));
      if (is_suffix && !extractor.is_unspaced) AddOrdinalMarks(extractor, '3' + after);
    }
  }
}

void AddDigits(CldrExtractor& extractor) {
  if (extractor.data.GetText("NumberElements/latn/symbols/decimal") != ",") return;
  extractor.words.Add("Digits", {R"(\d{1,7})", "number(text)"});
  extractor.words.Add("Digits", {R"(\d{1,3}([. ]\d{3}){1,2})", "number(text)"});
  extractor.words.Add("Digits", {R"(\d{1,4},\d{1,6})", "decimal(text, ',')"});
}

// A year that is spelled with one character for each digit, as in 二〇一九.
void AddDigitWords(CldrExtractor& extractor, const icu::RuleBasedNumberFormat& format) {
  for (const int year : {1230, 1456, 1789}) {
    icu::UnicodeString wide;
    icu::FieldPosition anywhere;
    UErrorCode status = U_ZERO_ERROR;
    const std::string spelling =
        FromIcu(format.format(year, u"%spellout-numbering-year", wide, anywhere, status));
    if (CountCodePoints(spelling) != 4 || HasDigit(spelling)) return;
    const std::string digits = std::to_string(year);
    for (size_t i = 0; i < digits.size(); ++i) {
      const size_t start = GetFirstLetters(spelling, i).size();
      extractor.words.AddWord("DigitWord", GetFirstLetters(spelling.substr(start), 1),
                              digits[i] - '0');
    }
  }
  extractor.words.Add("YearInWords", {"%YearByDigits", "YearByDigits"});
}

// "2000 million" is no year.
void AddLargeNumbers(CldrExtractor& extractor) {
  for (const std::string size : {"1000000", "1000000000"}) {
    const std::string format =
        extractor.data.GetText("NumberElements/latn/patternsLong/decimalFormat/" + size + "/other");
    if (format.starts_with("0 "))
      extractor.words.AddWord("AfterQuantity", extractor.data.ToLower(format.substr(1)));
  }
}

}  // namespace

void ExtractNumbers(CldrExtractor& extractor) {
  AddDigits(extractor);
  AddOrdinalsInDigits(extractor);
  AddLargeNumbers(extractor);
  if (!extractor.data.HasNumberRules("SpelloutRules")) return;
  UErrorCode status = U_ZERO_ERROR;
  const icu::RuleBasedNumberFormat format(icu::URBNF_SPELLOUT, extractor.data.locale(), status);
  if (U_FAILURE(status) != 0) return;
  NumberWords(extractor).Add(format);
  AddDigitWords(extractor, format);
}

}  // namespace timesmith
