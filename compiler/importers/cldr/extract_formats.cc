// The order of the fields in a date, and the text between them.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/importers/cldr/extractor.h"
#include "compiler/importers/cldr/locales.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The hook for the text between two fields.
std::string GetJoinerHook(char left, char right) {
  if (left == 'E') return "WeekdayToDate";
  if (right == 'E') return "DateToWeekday";
  if (left == 'y' && right == 'G') return "YearToEra";
  if (left == 'G' && right == 'y') return "EraToYear";
  if (left == 'y' || left == 'G') return "YearToDate";
  if (right == 'y' || right == 'G') return "DateToYear";
  return left == 'd' ? "DayToMonth" : "MonthToDay";
}

std::string GetFieldName(char letter) {
  if (letter == 'd') return "Day";
  if (letter == 'M') return "Month";
  return letter == 'y' ? "Year" : "";
}

// Removes and returns the prefix of `field.after` that belongs to the field and not to the joiner,
// such as the period in "3. Mai".
std::string TakeSuffix(FormatField& field, char next) {
  const bool is_number = field.letter == 'd' || field.letter == 'y' || field.width <= 2;
  size_t size = is_number ? field.after.find_first_of(" ,") : 0;
  if (next == 0 || (field.letter == 'y' && next == 'G'))
    size = field.after.find_last_not_of(" ,") + 1;
  std::string suffix = field.after.substr(0, size);
  // After a year, a period more often ends the sentence.
  if (!HasLetter(suffix) && (field.letter != 'd' || suffix != ".")) return "";
  field.after.erase(0, suffix.size());
  return suffix;
}

void AddSuffix(CldrExtractor& extractor, const FormatField& field, const std::string& suffix) {
  const std::string hook = "After" + GetFieldName(field.letter);
  if (field.letter == 'y') extractor.words.AddWord("YearSuffix", suffix);
  if (field.letter == 'M' && field.width <= 2) {
    extractor.words.Add("MonthName", {"(?<n>0?[1-9]|1[0-2]) ?" + MakePattern(suffix), "number(n)"});
    if (extractor.is_unspaced && extractor.words.Has("Ones"))
      extractor.words.Add("MonthName", {"%BelowHundred" + MakePattern(suffix),
                                        "BelowHundred.require(BelowHundred <= 12)"});
  } else if (suffix[0] != ' ' && HasLetter(suffix) && !extractor.is_unspaced &&
             field.letter != 'M') {
    // A number that takes one ending takes others.
    extractor.words.Add(hook, {MakePattern(suffix), "", suffix});
    if (!HasHangul(suffix)) extractor.words.Add(hook, {R"([\p{Ll}\p{Lo}]{1,5})"});
  } else if (HasLetter(suffix)) {
    const std::string word(Trim(suffix));
    extractor.words.Add(hook, {(suffix[0] == '.' ? "" : " ?") + MakePattern(word), "", suffix});
  } else {
    extractor.words.AddWord(hook, suffix);
  }
}

void AddDateJoiner(CldrExtractor& extractor, const std::string& hook, const std::string& text) {
  const bool is_plain = text.find_first_not_of(", ") == std::string::npos;
  if (!is_plain) extractor.AddJoiner(hook, text);
  const bool takes_comma = hook.contains("Date");
  const bool is_tight = extractor.is_unspaced || text.empty() || !takes_comma;
  const bool has_comma = takes_comma || text.contains(',');
  const std::string comma = IsRightToLeft(extractor.GetFieldLabel("day")) ? "[,\u060C]?" : ",?";
  // An empty joiner must not split a number.
  const std::string space = !is_tight ? " " : takes_comma ? R"( ?(?!(?<=\d)\d))" : " ?";
  if (text == ",") extractor.words.Add(hook, {","});
  extractor.words.Add(hook,
                      {(has_comma ? comma : "") + space, "", is_plain ? text : extractor.gap()});
}

// The named pattern for a field, and the field's text on 17 March 2019.
std::pair<std::string, std::string> DescribeField(const CldrExtractor& extractor,
                                                  const FormatField& field) {
  const auto find_sample = [&](const std::string& hook, std::string_view value) {
    return extractor.words.FindSample(hook, value).value_or("");
  };
  switch (field.letter) {
    case 'y':
      return field.width == 2 ? std::pair("ShortYearDigits", "19")
                              : std::pair("YearDigits", "2019");
    case 'M':
      if (field.width <= 2) return {"MonthDigits", "3"};
      return {"FinalMonth", find_sample("MonthName", "3")};
    case 'd':
      return {"DayDigits", "17"};
    case 'Q':
      return {"QuarterInDate", find_sample("QuarterInDate", "quarter(1)")};
    case 'w':
      return {"WeekDigits", "11"};
    case 'G':
      return {"Era", find_sample("Era", "0")};
    default:
      return {"WeekdayWithPeriod", find_sample("WeekdayName", "7")};
  }
}

bool HasField(const std::vector<FormatField>& fields, char letter) {
  return std::ranges::contains(fields, letter, &FormatField::letter);
}

// stdlib/numeric already matches the formats with a single separator between their numbers, unless
// a year of two digits comes first.
void LearnNumericFormat(CldrExtractor& extractor, std::vector<FormatField> fields) {
  if (fields.back().letter == 'E') {
    fields.pop_back();
    const std::string& after = fields.back().after;
    const size_t end = std::min(after.find_first_of(", ("), after.size());
    if (!after.contains('(')) AddDateJoiner(extractor, "DateToWeekday", after.substr(end));
    fields.back().after.resize(end);
  }
  if (fields[1].letter == 'E') {
    fields.erase(fields.begin());
    fields[0] = {};
  }
  if (!HasField(fields, 'd') || !HasField(fields, 'M') || HasField(fields, 'E')) return;
  if (!HasField(fields, 'y')) return AddWholeFormat(extractor, "YearlessDigits", fields);
  // A final period more often ends the sentence, unless it shows that two digits are a year.
  if (fields.back().after == ".") extractor.words.Add("DateToWeekday", {R"(\.,? )"});
  const bool has_marked_year =
      fields.back().letter == 'y' && fields.back().width == 2 && fields.back().after == ".";
  if (!HasLetter(fields.back().after) && !has_marked_year) fields.back().after.clear();
  const bool is_standard_format = std::ranges::all_of(fields, [](const FormatField& field) {
    return field.after.empty() || field.after == "." || field.after == "/" || field.after == "-";
  });
  if (HasField(fields, 'G') || (fields[1].letter == 'y' && fields[1].width == 2)) {
    AddWholeFormat(extractor, "FormattedTime", fields);
  } else if (!is_standard_format || has_marked_year) {
    AddWholeFormat(extractor, "NumericDate", fields);
  }
}

// Whether the format has an era that does not stand beside its year.
bool HasDetachedEra(const std::vector<FormatField>& fields) {
  const auto are_era_and_year = [](const FormatField& left, const FormatField& right) {
    return std::minmax(left.letter, right.letter) == std::minmax('G', 'y');
  };
  return HasField(fields, 'G') &&
         std::ranges::adjacent_find(fields, are_era_and_year) == fields.end();
}

// The format of a day with its weekday, which has no month.
void LearnWeekdayWithDay(CldrExtractor& extractor) {
  const std::vector<FormatField> fields =
      ParseFormat(extractor.data.GetTextOrDefault(kGregorian + "availableFormats/Ed"));
  if (fields.size() != 3) return;
  if (fields[1].letter == 'E') {
    // A bare number after a weekday may count the next word.
    const bool is_marked = HasLetter(fields[1].after) || HasLetter(fields[2].after);
    extractor.words.Add(
        "WeekdayToDay",
        {MakePattern(fields[1].after) + (is_marked ? "" : R"((?=\d\d?(\.(?!\d)|%EndOfPhrase)))"),
         "", fields[1].after});
    // The word before the day is an article or a noun.
    const std::vector<std::string> words = SplitWords(fields[1].after);
    if (!words.empty() && HasLetter(words.back()) && fields[1].after.ends_with(' '))
      extractor.AddJoiner("BeforeDay", words.back() + ' ');
  } else {
    extractor.words.Add("DayToWeekday", {extractor.is_unspaced ? ",? ?" : ",? ", "", " "});
    if (HasLetter(fields[1].after) && !extractor.words.Has("AfterDay"))
      AddSuffix(extractor, fields[1], ' ' + std::string(SplitWords(fields[1].after).front()));
  }
}

void AddDayInWords(CldrExtractor& extractor) {
  Vocabulary& words = extractor.words;
  if (!words.Has("Ones")) return;
  if ((extractor.is_unspaced || HasHangul(extractor.GetFieldLabel("day"))) &&
      words.Has("AfterDay")) {
    words.Add("DayInWords", {"%BelowHundred%AfterDay", "BelowHundred"});
    // Alone, a small number of days is a length.
    return words.Add("DayInWords", {"%BelowHundred(?=%AfterMarkedDay)",
                                    "BelowHundred.require(BelowHundred > 10)"});
  }
  if (words.Has("OrdinalOnes")) words.Add("DayInWords", {"%OrdinalWords", "OrdinalWords"});
  // A language that marks its days as ordinals has no cardinal ones, and "one" is often an article.
  if (!words.HasWord("AfterDay", "."))
    words.Add("DayInWords", {"%BelowHundred", "BelowHundred.require(BelowHundred > 1)"});
}

}  // namespace

void AddWholeFormat(CldrExtractor& extractor, const std::string& hook,
                    const std::vector<FormatField>& fields) {
  // The fields may be the end of a longer date with the same separators.
  std::string pattern = !HasField(fields, 'y') && fields[1].after == ". " ? R"((?<!\d\. ))" : "";
  std::string sample;
  std::vector<std::string> values;
  for (const FormatField& field : fields) {
    const std::string after = extractor.data.ToLower(field.after);
    if (field.letter != 0) {
      const auto [name, text] = DescribeField(extractor, field);
      const bool needs_braces = !after.empty() && IsAsciiWord(after[0]);
      pattern += needs_braces ? "%{" + name + '}' : '%' + name;
      if (name == "FinalMonth" && &field != &fields.back()) pattern += R"(\.?)";
      if (field.letter != 'G' && field.letter != 'E') values.push_back(name);
      sample += text;
    }
    pattern += after == ". " ? R"(\. ?)" : MakePattern(after);
    sample += field.after;
  }
  // `&` cannot skip a unit, so the month must meet the year or the day first.
  std::ranges::stable_partition(values,
                                [](const std::string& name) { return name.contains("Month"); });
  extractor.words.Add(hook, {pattern, fmt::format("{}", fmt::join(values, " & ")), sample});
}

std::vector<FormatField> ParseFormat(std::string_view format) {
  std::vector<FormatField> fields(1);
  bool is_quoted = false;
  for (size_t i = 0; i < format.size(); ++i) {
    const char c = format[i];
    if (format.substr(i).starts_with("''")) {
      fields.back().after += format[i++];
    } else if (c == '\'') {
      is_quoted = !is_quoted;
    } else if (is_quoted || !IsAsciiWord(c) || IsAsciiDigit(c) || c == '_') {
      fields.back().after += c;
    } else if (i > 0 && format[i - 1] == c) {
      ++fields.back().width;
    } else {
      // These pairs differ only in how the same field is written.
      constexpr std::string_view kVariants = "LcYhK";
      const size_t variant = kVariants.find(c);
      fields.push_back({variant == std::string_view::npos ? c : "MEyHH"[variant], 1, ""});
    }
  }
  return fields;
}

void LearnDateFormat(CldrExtractor& extractor, const std::string& format) {
  std::vector<FormatField> fields = ParseFormat(format);
  const auto is_unknown = [](const FormatField& field) {
    return field.letter != 0 && !std::string_view("yMdEG").contains(field.letter);
  };
  const auto is_bare_month = [](const FormatField& field) {
    return field.letter == 'M' && field.width <= 2 && !HasLetter(GetFirstLetters(field.after, 1));
  };
  if (fields.size() < 2 || std::ranges::any_of(fields, is_unknown)) return;
  if (std::ranges::any_of(fields, is_bare_month)) return LearnNumericFormat(extractor, fields);
  if (HasDetachedEra(fields)) return AddWholeFormat(extractor, "FormattedTime", fields);

  if (HasLetter(fields[0].after) && !GetFieldName(fields[1].letter).empty())
    extractor.AddJoiner("Before" + GetFieldName(fields[1].letter), fields[0].after);
  for (size_t i = 1; i < fields.size(); ++i) {
    FormatField& field = fields[i];
    const char next = i + 1 < fields.size() ? fields[i + 1].letter : '\0';
    const std::string suffix = GetFieldName(field.letter).empty() ? "" : TakeSuffix(field, next);
    if (!suffix.empty()) AddSuffix(extractor, field, extractor.data.ToLower(suffix));
    if (next != 0) AddDateJoiner(extractor, GetJoinerHook(field.letter, next), field.after);
  }
}

void ExtractDateFormats(CldrExtractor& extractor) {
  const std::string long_format = kGregorian + "DateTimePatterns/5";
  for (const char* length : {"5", "4", "6", "7"})
    LearnDateFormat(extractor,
                    extractor.data.GetTextOrDefault(kGregorian + "DateTimePatterns/" + length));
  // ICU has no format of the locale's own, so the commonest order is as likely as its default.
  if (extractor.data.GetText(long_format).empty()) LearnDateFormat(extractor, "EEEE, d MMMM y");
  const std::string skeletons = kGregorian + "availableFormats";
  for (const char* skeleton : {"/yMMMMd", "/MMMMd", "/yMMMM", "/yMd", "/y", "/Gy"})
    LearnDateFormat(extractor, extractor.data.GetText(skeletons + skeleton));
  for (const auto& [skeleton, format] : extractor.data.ListBelow(skeletons)) {
    if (skeleton.contains('M') && skeleton.find_first_of("dy") != std::string::npos)
      LearnDateFormat(extractor, format);
  }
  // LocaleData omits the formats that equal ICU's defaults.
  for (const char* skeleton : {"/MEd", "/MMMd", "/MMMMd", "/MMMEd", "/GyMMM", "/GyMMMEd"}) {
    if (!extractor.data.GetText(long_format).empty() &&
        extractor.data.GetText(skeletons + skeleton).empty())
      LearnDateFormat(extractor, extractor.data.GetTextOrDefault(skeletons + skeleton));
  }
  LearnWeekdayWithDay(extractor);
  if (!extractor.words.Has("YearToEra") && !extractor.words.Has("EraToYear")) {
    LearnDateFormat(extractor, "y G");
    LearnDateFormat(extractor, "G y");
  }

  Vocabulary& words = extractor.words;
  UErrorCode status = U_ZERO_ERROR;
  // A locale without formats of its own gets ICU's year-first default, which implies no order.
  if (!extractor.data.GetText(long_format).empty() &&
      IsMonthBeforeDay(extractor.data.locale().toLanguageTag<std::string>(status))) {
    for (const char* pattern : {"%MonthDigits[/.-]%DayDigits", "%DayDigits[/.-]%MonthDigits"})
      words.Add("DayAndMonthDigits", {pattern, "MonthDigits & DayDigits"});
  }
  if (words.HasWord("AfterDay", ".")) words.AddWord("AfterOrdinal", ".");
  if (std::ranges::any_of(words.GetEntries("AfterOrdinal"),
                          [](const auto& entry) { return entry.sample != "."; }))
    words.Add("AfterDay", {"%AfterOrdinal"});
  AddDayInWords(extractor);
  // Digits with a period after each number are no fraction, score or clock time.
  words.Add("BeforeDayAndMonthInChat", {R"((?=\d\d?/|\d\d?\. ?\d\d?\.|\d\d\.\d\d))"});
  if (words.FindSample("YearlessDigits").value_or("").contains(". "))
    words.Add("BeforeDayAndMonth", {R"((?<!\d\. )(?=\d\d?\. \d\d?\.(?! ?\d{4})))"});
}

}  // namespace timesmith
