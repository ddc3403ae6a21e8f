// Other calendars with their numerals and holidays, and business days.
#include <unicode/numfmt.h>

#include <map>
#include <memory>

#include "runtime/engine/values/builtin_definition.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/calendar/other_calendars.h"
#include "runtime/temporal/values/temporal_values.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Op = Step::Op;

template <OtherCalendar kCalendar>
TimeExpression::Result ConvertToGregorian(double year, double month, double day) {
  for (const double number : {year, month, day}) {
    if (!ToIntegerInRange(number, 1, kLastYear)) return std::nullopt;
  }
  const std::optional<DayNumber> day_number = ConvertToDayNumber(
      kCalendar, {static_cast<int>(year), static_cast<int>(month), static_cast<int>(day)});
  if (!day_number) return std::nullopt;
  const CivilDate date = ToCivil(*day_number);
  if (date.year > kLastYear) return std::nullopt;
  return TimeExpression(Anchor::kNone)
      .With({.op = Op::kYear, .unit = Unit::kYear, .number = date.year})
      ->With({.op = Op::kField, .unit = Unit::kMonth, .number = date.month})
      ->With({.op = Op::kField, .unit = Unit::kDay, .number = date.day});
}

std::optional<Step> MakeCalendarDayStep(const std::string& name, int month, double day) {
  constexpr int kMaxDay = 31;
  const auto calendar = FromName<OtherCalendar>(kOtherCalendarNames, name);
  const std::optional<int32_t> day_of_month = ToIntegerInRange(day, 1, kMaxDay);
  if (!calendar || !day_of_month) return std::nullopt;
  return Step{.op = Op::kCalendarDay,
              .weekday = static_cast<int16_t>(*calendar),
              .number = month * 100 + *day_of_month};
}

TimeExpression::Result MakeCalendarDay(const std::string& calendar, double month, double day) {
  constexpr int kMaxMonth = 13;
  return ToIntegerInRange(month, 1, kMaxMonth)
      .and_then([&](int32_t number) { return MakeCalendarDayStep(calendar, number, day); })
      .transform([](Step step) { return TimeExpression::Recurring(Unit::kYear, step); });
}

TimeExpression::Result AddNextCalendarDay(const TimeExpression& time, const std::string& calendar,
                                          double day) {
  return MakeCalendarDayStep(calendar, kAnyMonth, day).and_then([&](Step step) {
    return time.With(step);
  });
}

TimeExpression::Result AddBusinessDays(const TimeExpression& time, double days) {
  constexpr int kMaxBusinessDays = 1000;
  const std::optional<int32_t> count = ToIntegerInRange(days, -kMaxBusinessDays, kMaxBusinessDays);
  const TimeExpression::Result start = time.PickOccurrence(Pick::kByContext);
  if (!count || !start || start->granularity() < Unit::kDay) return std::nullopt;
  return start->With({.op = Op::kBusinessDays, .number = *count});
}

std::optional<Number> GetAmount(const Duration& duration, Unit unit) {
  return duration.amount(unit) < 0 ? std::nullopt : std::optional(Number(duration.amount(unit)));
}

std::string ExtractLetters(const std::string& text) {
  std::string letters;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    if (IsWordCharacter(c)) AppendUtf8(letters, c);
  }
  return letters;
}

// ICU writes these systems more reliably than it reads them, and people vary their punctuation.
std::optional<Number> ParseNumeral(const std::string& text, const std::string& system) {
  constexpr int32_t kMaxNumeral = 999;
  thread_local std::map<std::string, std::map<std::string, int32_t>> systems;
  if (!systems.contains(system)) {
    UErrorCode status = U_ZERO_ERROR;
    icu::Locale locale = icu::Locale::getRoot();
    locale.setKeywordValue("numbers", system, status);
    const std::unique_ptr<icu::NumberFormat> format(
        icu::NumberFormat::createInstance(locale, status));
    if (!format) return std::nullopt;
    for (int32_t number = 1; number <= kMaxNumeral; ++number) {
      icu::UnicodeString wide;
      std::string written;
      systems[system].emplace(ExtractLetters(format->format(number, wide).toUTF8String(written)),
                              number);
    }
  }
  const std::map<std::string, int32_t>& numbers = systems[system];
  const auto it = numbers.find(ExtractLetters(text));
  return it == numbers.end() ? std::nullopt : std::optional(Number(it->second));
}

}  // namespace

std::vector<Builtin> ListCalendarBuiltins() {
  return {Define<ConvertToGregorian<OtherCalendar::kHijri>>("hijri"),
          Define<ConvertToGregorian<OtherCalendar::kPersian>>("persian"),
          Define<ConvertToGregorian<OtherCalendar::kHebrew>>("hebrew"),
          Define<ParseNumeral>("numeral")};
}

std::vector<Builtin> ListHolidayBuiltins() {
  return {Define<MakeCalendarDay>("calendar_day"), Define<AddNextCalendarDay>("next_calendar_day"),
          Define<AddBusinessDays>("plus_business_days"), Define<GetAmount>("amount")};
}

}  // namespace timesmith
