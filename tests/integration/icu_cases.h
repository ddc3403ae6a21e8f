// Generates texts with ICU's formatters, each with the values of the time that was formatted.
// It depends only on ICU, so no expected value can come from the tagger.
//
// A text that is ambiguous without a sentence around it need not be annotated, but must not get a
// wrong value. The functions named Is…Ambiguous define those texts, from the format alone.
#pragma once

#include <unicode/dtitvfmt.h>
#include <unicode/dtptngen.h>
#include <unicode/measfmt.h>
#include <unicode/measure.h>
#include <unicode/reldatefmt.h>
#include <unicode/smpdtfmt.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <format>
#include <memory>
#include <random>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

namespace timesmith::icu_cases {

namespace chrono = std::chrono;

using Instant = chrono::sys_seconds;
// TIMEX3 values, any one of which is correct.
using Alternatives = std::set<std::string>;

struct Case {
  // The style, skeleton or unit that produced `text`.
  std::string format;
  std::string text;
  std::string creation_time;
  // Each element needs an annotation, unless `is_ambiguous`.
  std::vector<Alternatives> expected;
  // The values that further annotations may have, such as the day of a date with a time.
  Alternatives allowed;
  bool is_ambiguous = false;
  std::string domain = "news";
};

inline void ThrowIfFailed(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
}

inline std::string ToUtf8(const icu::UnicodeString& text) {
  std::string utf8;
  return text.toUTF8String(utf8);
}

inline UDate ToUDate(Instant instant) { return 1000.0 * instant.time_since_epoch().count(); }

inline chrono::sys_days GetDay(Instant instant) { return chrono::floor<chrono::days>(instant); }

// The runs of letters in `text`.
inline std::multiset<icu::UnicodeString> ListWords(const icu::UnicodeString& text) {
  std::multiset<icu::UnicodeString> words;
  for (int32_t begin = 0, end = 0; begin < text.length(); begin = ++end) {
    while (end < text.length() && u_isalpha(text[end])) ++end;
    if (end > begin) words.emplace(text, begin, end - begin);
  }
  return words;
}

inline bool HasDigit(const icu::UnicodeString& text) {
  return std::any_of(text.getBuffer(), text.getBuffer() + text.length(), u_isdigit);
}

// The fields of a date pattern or skeleton.
class Fields {
 public:
  explicit Fields(const icu::UnicodeString& pattern) {
    UErrorCode status = U_ZERO_ERROR;
    skeleton_ = ToUtf8(icu::DateTimePatternGenerator::staticGetSkeleton(pattern, status));
    ThrowIfFailed(status);
  }

  // The length of the field that has one of `letters`, or 0.
  int GetWidth(std::string_view letters) const {
    return std::ranges::count_if(skeleton_, [&](char c) { return letters.contains(c); });
  }
  bool Has(std::string_view letters) const { return GetWidth(letters) > 0; }

  bool has_year() const { return Has("yY"); }
  bool has_month() const { return Has("ML"); }
  bool has_day() const { return Has("d"); }
  bool has_weekday() const { return Has("Ec"); }
  bool has_hour() const { return Has("hHKk"); }

 private:
  std::string skeleton_;
};

// Minutes without an hour name no time. A narrow name has several values: "J" is three months.
// TIMEX3 has no week of a month.
inline bool IsResolvable(const Fields& fields) {
  return (fields.has_hour() || !fields.Has("ms")) && fields.GetWidth("ML") < 5 &&
         fields.GetWidth("Ec") < 5 && !fields.Has("W");
}

// These are also numbers, fractions, scores or other words:
// - a day without its month: "17", "17 Tue"
// - a numeric month without both a day and a year: "3/5", "5.2019"; but not "Tue 3/5"
// - an hour without minutes, unless it has "AM" or "PM": "14"; Russian "3 ночи" is also 3 nights
// - an abbreviated name without a number: "Mar", "Sat"
inline bool IsDateAmbiguous(const Fields& fields) {
  if (fields.has_hour()) return !fields.Has("m") && (!fields.Has("hK") || fields.Has("B"));
  if (fields.has_day() && !fields.has_month()) return true;
  if (fields.has_month() && fields.GetWidth("ML") < 3)
    return !fields.has_day() || !(fields.has_year() || fields.has_weekday());
  return !fields.has_year() && !fields.has_day() && fields.GetWidth("MLEc") < 4;
}

// An abbreviation of one letter has other meanings: "3m", "3 g", "last M". So has a prime, and a
// sign in place of words: "3′", "-3 d". `wide_text` is the same value without abbreviations.
inline bool IsAbbreviationAmbiguous(const icu::UnicodeString& text,
                                    const icu::UnicodeString& wide_text) {
  const std::multiset<icu::UnicodeString> words = ListWords(text);
  const std::multiset<icu::UnicodeString> wide_words = ListWords(wide_text);
  if (words.empty() || text[0] == u'+' || text[0] == u'-') return true;
  return std::ranges::any_of(words, [&](const icu::UnicodeString& word) {
    return word.length() == 1 && !u_hasBinaryProperty(word[0], UCHAR_IDEOGRAPHIC) &&
           words.count(word) > wide_words.count(word);
  });
}

struct Zone {
  int offset_minutes;
  std::string_view id;
  std::string_view timex_suffix;
};

inline constexpr std::array<Zone, 3> kZones = {
    {{0, "Etc/UTC", "Z"}, {120, "GMT+02:00", "+02:00"}, {-210, "GMT-03:30", "-03:30"}}};

struct Unit {
  std::string_view name;
  URelativeDateTimeUnit relative_unit;
  // The TIMEX3 duration is `prefix`, the count and `symbol`.
  std::string_view prefix;
  std::string_view symbol;
};

inline constexpr std::array<Unit, 8> kUnits = {{{"year", UDAT_REL_UNIT_YEAR, "P", "Y"},
                                                {"quarter", UDAT_REL_UNIT_QUARTER, "P", "Q"},
                                                {"month", UDAT_REL_UNIT_MONTH, "P", "M"},
                                                {"week", UDAT_REL_UNIT_WEEK, "P", "W"},
                                                {"day", UDAT_REL_UNIT_DAY, "P", "D"},
                                                {"hour", UDAT_REL_UNIT_HOUR, "PT", "H"},
                                                {"minute", UDAT_REL_UNIT_MINUTE, "PT", "M"},
                                                {"second", UDAT_REL_UNIT_SECOND, "PT", "S"}}};

// They cover the plural categories of every written language.
inline constexpr std::array kCounts = {1, 2, 3, 5, 11, 21, 45};

class CaseGenerator {
 public:
  CaseGenerator(const std::string& language, uint32_t seed)
      : locale_(icu::Locale::createCanonical(language.c_str())), random_(seed) {
    locale_.setKeywordValue("calendar", "gregorian", status_);
    patterns_.reset(icu::DateTimePatternGenerator::createInstance(locale_, status_));
    long_relative_format_ = std::make_unique<icu::RelativeDateTimeFormatter>(locale_, status_);
    ThrowIfFailed(status_);
  }

  // The four date styles, the four time styles, and their combinations.
  std::vector<Case> GenerateStyles() {
    using Format = icu::DateFormat;
    constexpr std::array<std::pair<Format::EStyle, std::string_view>, 5> kStyles = {
        {{Format::kNone, "none"},
         {Format::kShort, "short"},
         {Format::kMedium, "medium"},
         {Format::kLong, "long"},
         {Format::kFull, "full"}}};
    std::vector<Case> cases;
    for (const auto& [date_style, date_name] : kStyles) {
      for (const auto& [time_style, time_name] : kStyles) {
        if (date_style == Format::kNone && time_style == Format::kNone) continue;
        const std::unique_ptr<Format> format(
            Format::createDateTimeInstance(date_style, time_style, locale_));
        icu::UnicodeString pattern;
        dynamic_cast<icu::SimpleDateFormat&>(*format).toPattern(pattern);
        AddPatternCases(std::format("date {}, time {}", date_name, time_name), pattern, cases);
      }
    }
    return cases;
  }

  // The skeletons for which the locale has a pattern.
  std::vector<Case> GenerateSkeletons() {
    std::set<std::string> skeletons;
    const std::unique_ptr<icu::StringEnumeration> names(patterns_->getSkeletons(status_));
    while (const icu::UnicodeString* name = names->snext(status_)) skeletons.insert(ToUtf8(*name));
    std::vector<Case> cases;
    for (const std::string& skeleton : skeletons) {
      const icu::UnicodeString pattern = patterns_->getBestPattern(skeleton.c_str(), status_);
      if (IsResolvable(Fields(pattern))) AddPatternCases(skeleton, pattern, cases);
    }
    ThrowIfFailed(status_);
    return cases;
  }

  // The zone is written once, so the end that is not beside it may have no offset.
  void AddReadingWithoutZone(const char* skeleton, Instant start, Instant end, Case& added) {
    const bool is_zone_first = patterns_->getBestPattern(skeleton, status_)[0] == u'v';
    added.expected[is_zone_first ? 1 : 0].insert(
        std::format("{:%FT%R}", is_zone_first ? end : start));
  }

  // Each skeleton with each field as the largest one in which the ends differ.
  std::vector<Case> GenerateIntervals() {
    std::vector<Case> cases;
    for (const char* skeleton :
         {"y",      "yM",         "yMMM",  "yMMMM",   "yMd",    "yMEd", "yMMMd", "yMMMEd",
          "yMMMMd", "yMMMMEEEEd", "MMM",   "MMMM",    "Md",     "MEd",  "MMMd",  "MMMEd",
          "MMMMd",  "d",          "H",     "Hm",      "Hmv",    "h",    "hm",    "hmv",
          "Bh",     "Bhm",        "yMdHm", "yMMMdHm", "yMMMdhm"}) {
      const std::unique_ptr<icu::DateIntervalFormat> format(
          icu::DateIntervalFormat::createInstance(skeleton, locale_, status_));
      ThrowIfFailed(status_);
      const Fields fields(skeleton);
      const Zone& zone = kZones[fields.Has("v") ? 1 : 0];
      format->adoptTimeZone(icu::TimeZone::createTimeZone(std::string(zone.id).c_str()));
      for (int round = 0; round < 3; ++round) {
        const Instant start = DrawIntervalStart();
        for (const Instant end : ListIntervalEnds(start, fields)) {
          const chrono::minutes offset(zone.offset_minutes);
          const icu::DateInterval interval(ToUDate(start - offset), ToUDate(end - offset));
          Case& added = cases.emplace_back(
              skeleton, ToUtf8(format->formatToValue(interval, status_).toString(status_)),
              ChooseCreationTime(end, fields));
          added.is_ambiguous = IsDateAmbiguous(fields);
          AddExpectedValue(start, fields, zone, added);
          AddExpectedValue(end, fields, zone, added);
          if (!fields.has_month() && fields.has_day()) AddDayAndMonthReadings(start, end, added);
          if (fields.Has("v")) AddReadingWithoutZone(skeleton, start, end, added);
        }
      }
    }
    ThrowIfFailed(status_);
    return cases;
  }

  // One unit and several units, in each width.
  std::vector<Case> GenerateDurations() {
    std::vector<Case> cases;
    for (const auto& [width, width_name] :
         {std::pair(UMEASFMT_WIDTH_WIDE, "wide"), std::pair(UMEASFMT_WIDTH_SHORT, "short"),
          std::pair(UMEASFMT_WIDTH_NARROW, "narrow")}) {
      const icu::MeasureFormat format(locale_, width, status_);
      for (const Unit& unit : kUnits) {
        for (const int count : kCounts)
          cases.push_back(MakeDuration(format, width_name, {{&unit, count}}));
      }
      const auto& [year, quarter, month, week, day, hour, minute, second] = kUnits;
      for (const std::vector<const Unit*>& units :
           std::vector<std::vector<const Unit*>>{{&year, &month},
                                                 {&month, &day},
                                                 {&day, &hour},
                                                 {&hour, &minute},
                                                 {&minute, &second},
                                                 {&year, &month, &day},
                                                 {&hour, &minute, &second},
                                                 {&day, &hour, &minute, &second}}) {
        for (int round = 0; round < 2; ++round) {
          std::vector<Quantity> quantities;
          quantities.reserve(units.size());
          for (const Unit* unit : units) quantities.emplace_back(unit, Draw(2, 11));
          cases.push_back(MakeDuration(format, width_name, quantities));
        }
      }
    }
    ThrowIfFailed(status_);
    return cases;
  }

  // "in 3 days", "yesterday" and "last Friday", in each width.
  std::vector<Case> GenerateRelativeTimes() {
    std::vector<Case> cases;
    for (const auto& [style, style_name] :
         {std::pair(UDAT_STYLE_LONG, "long"), std::pair(UDAT_STYLE_SHORT, "short"),
          std::pair(UDAT_STYLE_NARROW, "narrow")}) {
      const icu::RelativeDateTimeFormatter format(locale_, nullptr, style,
                                                  UDISPCTX_CAPITALIZATION_NONE, status_);
      for (const Unit& unit : kUnits) AddRelativeUnitCases(format, style_name, unit, cases);
      for (unsigned weekday = 0; weekday < 7; ++weekday)
        AddRelativeWeekdayCases(format, style_name, chrono::weekday(weekday), cases);
    }
    ThrowIfFailed(status_);
    return cases;
  }

 private:
  using Quantity = std::pair<const Unit*, int>;

  // Not std::uniform_int_distribution, whose results differ between standard libraries.
  int Draw(int min, int max) { return min + static_cast<int>(random_() % (max - min + 1)); }

  Instant DrawInstant(int month, int day, int hour) {
    const chrono::sys_days date = chrono::year(Draw(1995, 2019)) / month / day;
    const chrono::minutes minutes(Draw(1, 40));
    return date + chrono::hours(hour) + minutes + chrono::seconds(Draw(1, 59));
  }

  Instant DrawIntervalStart() {
    const int month = Draw(1, 9);
    const int day = Draw(1, 20);
    return DrawInstant(month, day, Draw(7, 9));
  }

  std::vector<Instant> ListIntervalEnds(Instant start, const Fields& fields) {
    const chrono::year_month_day date(GetDay(start));
    const auto time_of_day = start - GetDay(start);
    const chrono::days day_count(Draw(2, 6));
    const auto add_months = [&](int month_count) {
      return chrono::sys_days(date + chrono::months(month_count)) + day_count + time_of_day;
    };
    std::vector<Instant> ends;
    if (fields.has_year()) ends.push_back(add_months(13));
    if (fields.has_month()) ends.push_back(add_months(2));
    if (fields.has_day()) ends.push_back(start + day_count);
    if (fields.has_hour())
      ends.append_range(std::array{start + chrono::hours(2), start + chrono::hours(7)});
    if (fields.Has("m")) ends.push_back(start + chrono::minutes(15));
    return ends;
  }

  // It differs from `instant` in each field that the text states, so a fragment of the text gets
  // another value. It is close enough to supply the other fields.
  static std::string ChooseCreationTime(Instant instant, const Fields& fields) {
    if (fields.has_year()) return "2022-05-18";
    const int day_count = fields.has_month() && !fields.has_day() ? 35
                          : fields.has_month()                    ? 40
                          : fields.has_day()                      ? 9
                          : fields.has_weekday()                  ? 2
                                                                  : 0;
    return std::format("{:%F}", instant + chrono::days(day_count));
  }

  static std::string FormatQuarter(Instant instant) {
    const unsigned month(chrono::year_month_day(GetDay(instant)).month());
    return std::format("{:%Y}-Q{}", instant, (month + 2) / 3);
  }

  static Alternatives FormatClockValues(Instant instant, const Fields& fields, const Zone& zone) {
    const std::string_view suffix = fields.Has("zvO") ? zone.timex_suffix : "";
    Alternatives values;
    const auto add_value = [&](Instant time) {
      if (fields.Has("s")) {
        values.insert(std::format("{:%FT%T}{}", time, suffix));
      } else if (fields.Has("m")) {
        values.insert(std::format("{:%FT%R}{}", time, suffix));
      } else {
        values.insert(std::format("{:%FT%H}{}", time, suffix));
        values.insert(std::format("{:%FT%H}:00{}", time, suffix));
      }
    };
    add_value(instant);
    // "2 at night" may belong to the night that starts on the day.
    if (fields.Has("B") && instant - GetDay(instant) < chrono::hours(6)) {
      add_value(instant + chrono::days(1));
      if (!fields.Has("m") && instant - GetDay(instant) < chrono::hours(1))
        values.insert(std::format("{:%F}T24:00", instant));
    }
    return values;
  }

  static void AddExpectedValue(Instant instant, const Fields& fields, const Zone& zone,
                               Case& target) {
    const std::string year = std::format("{:%Y}", instant);
    const std::string month = std::format("{:%Y-%m}", instant);
    const std::string day = std::format("{:%F}", instant);
    if (fields.has_hour()) {
      target.expected.push_back(FormatClockValues(instant, fields, zone));
      if (fields.has_day() || fields.has_weekday()) target.allowed.insert(day);
    } else if (fields.has_day() || fields.has_weekday()) {
      target.expected.push_back({day});
    } else if (fields.has_month()) {
      target.expected.push_back({month});
    } else if (fields.Has("Q")) {
      target.expected.push_back({FormatQuarter(instant)});
    } else if (fields.Has("w")) {
      target.expected.push_back({std::format("{:%G-W%V}", instant)});
    } else {
      target.expected.push_back({year});
    }
    if (target.is_ambiguous && fields.has_year()) target.allowed.insert(year);
  }

  // The days "3-9" are also 3 September of the nearest years.
  static void AddDayAndMonthReadings(Instant start, Instant end, Case& target) {
    const chrono::year year = chrono::year_month_day(GetDay(end)).year();
    for (const int offset : {-1, 0, 1})
      target.allowed.insert(
          std::format("{}-{:%d}-{:%d}", year + chrono::years(offset), end, start));
  }

  // The other meanings of an hour with a day period and no minutes.
  static void AddReadingsOfBareHour(Instant instant, const Fields& fields,
                                    const icu::UnicodeString& text, Case& target) {
    const auto hour = chrono::floor<chrono::hours>(instant - GetDay(instant)).count();
    // Usage is divided on whether "12 AM" is midnight or noon.
    if (hour == 0 && !fields.Has("B"))
      target.expected[0].insert(std::format("{:%F}T12:00", instant));
    // A word for the daytime may be the word for a day: Russian "2 дня".
    if (fields.Has("B")) target.allowed.insert(std::format("P{}D", (hour + 11) % 12 + 1));
    // Arabic "3 م" is also 3 metres.
    target.is_ambiguous |= IsAbbreviationAmbiguous(text, {});
  }

  // Twelve instants cover every month, both halves of the day, and the hours 0 and 12.
  void AddPatternCases(const std::string& name, const icu::UnicodeString& pattern,
                       std::vector<Case>& cases) {
    const Fields fields(pattern);
    icu::SimpleDateFormat format(pattern, locale_, status_);
    std::unique_ptr<icu::Calendar> calendar(format.getCalendar()->clone());
    calendar->setFirstDayOfWeek(UCAL_MONDAY);
    calendar->setMinimalDaysInFirstWeek(4);
    format.adoptCalendar(calendar.release());
    ThrowIfFailed(status_);
    for (int month = 1; month <= 12; ++month) {
      const Zone& zone = kZones[fields.Has("v") ? 1 + month % 2 : month % 3];
      format.adoptTimeZone(icu::TimeZone::createTimeZone(std::string(zone.id).c_str()));
      const int day = Draw(1, 28);
      const int hour = 2 * (month - 1) + (month % 6 == 1 ? 0 : Draw(0, 1));
      const Instant instant = DrawInstant(month, day, hour);
      icu::UnicodeString text;
      format.format(ToUDate(instant - chrono::minutes(zone.offset_minutes)), text);
      Case& added = cases.emplace_back(name, ToUtf8(text), ChooseCreationTime(instant, fields));
      added.is_ambiguous = IsDateAmbiguous(fields);
      AddExpectedValue(instant, fields, zone, added);
      if (fields.Has("hK") && !fields.Has("m")) AddReadingsOfBareHour(instant, fields, text, added);
    }
  }

  icu::UnicodeString FormatQuantities(const icu::MeasureFormat& format,
                                      const std::vector<Quantity>& quantities) {
    std::vector<icu::Measure> measures;
    measures.reserve(quantities.size());
    for (const auto& [unit, count] : quantities) {
      measures.emplace_back(
          count, icu::MeasureUnit::forIdentifier(std::string(unit->name), status_).clone(),
          status_);
    }
    icu::UnicodeString text;
    icu::FieldPosition position;
    return format.formatMeasures(measures.data(), measures.size(), text, position, status_);
  }

  static std::string FormatDuration(const std::vector<Quantity>& quantities) {
    std::string value = "P";
    for (const auto& [unit, count] : quantities) {
      if (unit->prefix == "PT" && !value.contains('T')) value += 'T';
      value += std::format("{}{}", count, unit->symbol);
    }
    return value;
  }

  Case MakeDuration(const icu::MeasureFormat& format, std::string name,
                    const std::vector<Quantity>& quantities) {
    Case result{.format = std::move(name),
                .text = ToUtf8(FormatQuantities(format, quantities)),
                .creation_time = "2022-05-18",
                .expected = {{FormatDuration(quantities)}}};
    for (const auto& [unit, count] : quantities) result.format += std::format(" {}", unit->name);
    const icu::UnicodeString text = FormatQuantities(format, quantities);
    const icu::MeasureFormat wide_format(locale_, UMEASFMT_WIDTH_WIDE, status_);
    const auto& [unit, count] = quantities.front();
    // A quarter is also a fraction, a coin or 15 minutes. One unit without a number is a bare noun.
    result.is_ambiguous =
        IsAbbreviationAmbiguous(text, FormatQuantities(wide_format, quantities)) ||
        unit->name == "quarter" || (count == 1 && !HasDigit(text));
    if (result.is_ambiguous && unit->name == "hour" && quantities.size() == 1) {
      // French "3 h" is also a clock time.
      result.allowed.insert(std::format("{}T{:02}:00", result.creation_time, count));
    }
    return result;
  }

  static Alternatives FormatShiftedValues(Instant now, const Unit& unit, int offset) {
    const chrono::year_month_day date(GetDay(now));
    const auto add_months = [&](int count) -> Instant {
      return chrono::sys_days(date + chrono::months(count));
    };
    switch (unit.relative_unit) {
      case UDAT_REL_UNIT_YEAR:
        return {std::format("{:%Y}", add_months(12 * offset))};
      case UDAT_REL_UNIT_QUARTER:
        return {FormatQuarter(add_months(3 * offset))};
      case UDAT_REL_UNIT_MONTH:
        return {std::format("{:%Y-%m}", add_months(offset))};
      case UDAT_REL_UNIT_WEEK:
        return {std::format("{:%G-W%V}", now + chrono::weeks(offset))};
      case UDAT_REL_UNIT_DAY:
        return {std::format("{:%F}", now + chrono::days(offset))};
      case UDAT_REL_UNIT_HOUR:
        return {std::format("{:%FT%H}", now + chrono::hours(offset)),
                std::format("{:%FT%R}", now + chrono::hours(offset))};
      case UDAT_REL_UNIT_MINUTE:
        return {std::format("{:%FT%R}", now + chrono::minutes(offset))};
      default:
        return {std::format("{:%FT%T}", now + chrono::seconds(offset))};
    }
  }

  icu::UnicodeString FormatRelative(const icu::RelativeDateTimeFormatter& format, int offset,
                                    URelativeDateTimeUnit unit, bool is_numeric) {
    icu::UnicodeString text;
    return is_numeric ? format.formatNumeric(offset, unit, text, status_)
                      : format.format(offset, unit, text, status_);
  }

  // Such phrases come from messages and user interfaces, so the domain is colloquial.
  Case MakeRelativeCase(const icu::RelativeDateTimeFormatter& format, std::string name, int offset,
                        URelativeDateTimeUnit unit, bool is_numeric, Instant now) {
    const icu::UnicodeString text = FormatRelative(format, offset, unit, is_numeric);
    Case result{.format = std::move(name),
                .text = ToUtf8(text),
                .creation_time = std::format("{:%FT%T}", now),
                .expected = {{}},
                .is_ambiguous = IsAbbreviationAmbiguous(
                    text, FormatRelative(*long_relative_format_, offset, unit, is_numeric)),
                .domain = "colloquial"};
    // Each offset that has this text is a correct reading. Portuguese "há 3 seg." counts seconds or
    // Mondays.
    for (const Unit& other_unit : kUnits) {
      for (const int other_offset : {offset, -offset}) {
        const icu::UnicodeString other_text =
            FormatRelative(format, other_offset, other_unit.relative_unit, is_numeric);
        if (text.caseCompare(other_text, U_FOLD_CASE_DEFAULT) != 0) continue;
        result.expected[0].merge(FormatShiftedValues(now, other_unit, other_offset));
        // Without a verb, "in 3 days" is also the time that something takes.
        if (other_offset > 0 || text[0] == u'-')
          result.expected[0].insert(FormatDuration({{&other_unit, std::abs(other_offset)}}));
      }
    }
    return result;
  }

  void AddRelativeUnitCases(const icu::RelativeDateTimeFormatter& format, std::string_view style,
                            const Unit& unit, std::vector<Case>& cases) {
    const Instant now = DrawIntervalStart();
    const std::string name = std::format("{} {}", style, unit.name);
    for (const int count : kCounts) {
      for (const int offset : {-count, count}) {
        Case& added = cases.emplace_back(
            MakeRelativeCase(format, name, offset, unit.relative_unit, true, now));
        // French "-3 h" is also the end of a range of clock times.
        if (unit.name == "hour" && (added.text[0] == '+' || added.text[0] == '-'))
          added.allowed.insert(std::format("{:%F}T{:02}:00", now, count));
      }
    }
    for (int offset = -2; offset <= 2; ++offset) {
      if (FormatRelative(format, offset, unit.relative_unit, false) ==
          FormatRelative(format, offset, unit.relative_unit, true))
        continue;
      Case& added = cases.emplace_back(
          MakeRelativeCase(format, name, offset, unit.relative_unit, false, now));
      if (unit.prefix == "PT") {
        // "Now". "This minute" and "this hour" are more often idioms than times.
        added.expected[0].insert("PRESENT_REF");
        added.is_ambiguous = unit.relative_unit != UDAT_REL_UNIT_SECOND;
        // Dutch names them "within an hour" and "within a minute".
        if (added.is_ambiguous) added.allowed.insert(FormatDuration({{&unit, 1}}));
      }
    }
  }

  void AddRelativeWeekdayCases(const icu::RelativeDateTimeFormatter& format, std::string_view style,
                               chrono::weekday weekday, std::vector<Case>& cases) {
    const auto unit =
        static_cast<URelativeDateTimeUnit>(UDAT_REL_UNIT_SUNDAY + weekday.c_encoding());
    // On the same weekday, "next Friday" is both the nearest Friday and that of next week.
    Instant now = DrawIntervalStart();
    now += weekday - chrono::weekday(GetDay(now));
    for (const int offset : {-5, -3, -1, 0, 1, 3, 5}) {
      const std::string name =
          std::format("{} {}", style, std::abs(offset) > 1 ? "counted weekday" : "weekday");
      Case& added = cases.emplace_back(MakeRelativeCase(format, name, offset, unit, false, now));
      added.expected[0].insert(std::format("{:%F}", now + chrono::weeks(offset)));
      if (added.text == ToUtf8(FormatRelative(format, -offset, unit, false)))
        added.expected[0].insert(std::format("{:%F}", now - chrono::weeks(offset)));
      // As in IsDateAmbiguous, an abbreviated weekday without a date may be another word: Spanish
      // "este mar.". The week that the rest of the text names is then correct.
      if (added.text != ToUtf8(FormatRelative(*long_relative_format_, offset, unit, false))) {
        added.is_ambiguous = true;
        added.allowed.insert(std::format("{:%G-W%V}", now + chrono::weeks(offset)));
      }
    }
  }

  UErrorCode status_ = U_ZERO_ERROR;
  icu::Locale locale_;
  std::mt19937 random_;
  std::unique_ptr<icu::DateTimePatternGenerator> patterns_;
  std::unique_ptr<icu::RelativeDateTimeFormatter> long_relative_format_;
};

}  // namespace timesmith::icu_cases
