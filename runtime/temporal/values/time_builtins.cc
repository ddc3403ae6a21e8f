// The calendar functions of the value language. docs/values.md describes each for rule authors.
#include <charconv>
#include <cmath>
#include <ranges>

#include "runtime/engine/values/builtin_definition.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/resolver/steps.h"
#include "runtime/temporal/values/temporal_values.h"

namespace timesmith {
namespace {

using Time = TimeExpression;
using Op = Step::Op;

template <Anchor kAnchor>
Time AnchorOnly() {
  return Time(kAnchor);
}

template <Unit kUnit, int kMin, int kMax>
Time::Result Absolute(double number) {
  const auto whole = ToIntegerInRange(number, kMin, kMax);
  if (!whole) return std::nullopt;
  const int year = std::max(*whole * GetMonthCount(kUnit) / 12, 1);
  return Time(Anchor::kNone).With({.op = Op::kYear, .unit = kUnit, .number = year});
}

Time::Result BeforeChrist(const Time& time) {
  if (time.steps().size() != 1) return std::nullopt;
  Step step = time.steps()[0];
  if (step.op != Op::kYear && step.op != Op::kYearOfEra) return std::nullopt;
  step.op = Op::kYear;
  step.number = 1 - step.number;
  return Time(Anchor::kNone).With(step);
}

Time::Result YearOfEra(double number) {
  const auto year = ToIntegerInRange(number, 1, kLastYear);
  if (!year) return std::nullopt;
  return Time(Anchor::kThen).With({.op = Op::kYearOfEra, .unit = Unit::kYear, .number = *year});
}

template <Unit kCycle, Unit kUnit, int kMin, int kMax, Op kOp = Op::kField>
Time::Result Field(double number) {
  const auto whole = ToIntegerInRange(number, kMin, kMax);
  if (!whole) return std::nullopt;
  return Time::Recurring(kCycle, {.op = kOp, .unit = kUnit, .number = *whole});
}

template <Unit kCycle, Unit kUnit, int kNumber, Op kOp = Op::kField>
Time Fixed() {
  return Time::Recurring(kCycle, {.op = kOp, .unit = kUnit, .number = kNumber});
}

template <DayPart kPart>
Time PartOfDay() {
  return Fixed<Unit::kDay, Unit::kDayPart, static_cast<int>(kPart)>();
}

Time::Result WithField(const Time::Result& time, Unit unit, double number) {
  const auto whole = ToIntegerInRange(number, 0, 59);
  if (!time || !whole) return std::nullopt;
  return time->With({.op = Op::kField, .unit = unit, .number = *whole});
}

Time::Result Clock(double hour, double minute) {
  if (hour == 24 && minute != 0) return std::nullopt;
  return WithField(Field<Unit::kDay, Unit::kHour, 0, 24>(hour), Unit::kMinute, minute);
}

Time::Result ClockWithSeconds(double hour, double minute, double second) {
  return WithField(Clock(hour, minute), Unit::kSecond, second);
}

Time::Result Zone(const Time& time, double hours) {
  const auto minutes = ToIntegerInRange(std::round(hours * 60), -14 * 60, 14 * 60);
  if (!minutes || time.granularity() < Unit::kHour) return std::nullopt;
  return time.With({.op = Op::kZone, .number = *minutes});
}

Time::Result Fiscal(const Time& time) { return time.With({.op = Op::kFiscal}); }

// `written` starts with the number that came first.
Time InDigits(const Time& time, const std::string& written) {
  const std::span<const Step> steps = time.steps();
  const auto sets = [&](size_t from_end, Unit unit) {
    return steps.size() >= from_end && steps.end()[-from_end].op == Op::kField &&
           steps.end()[-from_end].unit == unit;
  };
  if (!sets(2, Unit::kMonth) || !sets(1, Unit::kDay)) return time;
  int first = 0;
  if (std::from_chars(written.data(), written.data() + written.size(), first).ec != std::errc())
    return time;
  return time.With({.op = Op::kDigitOrder, .number = first == steps.back().number ? 1 : 0})
      .value_or(time);
}

Time::Result Unknown(Unit unit) {
  return Time(Anchor::kNone).With({.op = Op::kGranularity, .unit = unit});
}

Time::Result Nth(const Time& period, double ordinal, Unit unit) {
  const auto number = ToIntegerInRange(ordinal, -1000, 1000);
  if (!number || *number == 0 || unit <= period.granularity() || unit > Unit::kDay)
    return std::nullopt;
  return period.With({.op = Op::kNth, .unit = unit, .number = *number});
}

Time::Result NthWeekday(const Time& period, double ordinal, const Time& day) {
  const auto number = ToIntegerInRange(ordinal, -53, 53);
  const bool is_weekday = day.steps().size() == 2 && day.steps()[1].op == Op::kWeekday;
  if (!number || *number == 0 || !is_weekday || period.granularity() >= Unit::kWeek)
    return std::nullopt;
  const auto weekday = static_cast<int16_t>(day.steps()[1].number);
  return period.With({.op = Op::kNthWeekday, .weekday = weekday, .number = *number});
}

Time::Result PlusDays(const Time& time, double days) {
  const auto number = ToIntegerInRange(days, -366, 366);
  return number ? time.With({.op = Op::kShift, .number = *number}) : std::nullopt;
}

Time::Result As(const Time& time, Unit unit) {
  const Time::Result closed = time.PickOccurrence(Pick::kByContext);
  return closed ? closed->With({.op = Op::kGranularity, .unit = unit}) : closed;
}

Time::Result Relative(double count, Unit unit) {
  const auto number = ToIntegerInRange(count, -10000, 10000);
  const Time::Result period = As(Time(Anchor::kNow), unit);
  if (!number || !period) return std::nullopt;
  return *number == 0 ? period : period->With({.op = Op::kShift, .unit = unit, .number = *number});
}

Time::Result RelativeOccurrence(double direction, const Time& time) {
  if (direction == 0) return time.PickOccurrence(Pick::kSameCycle);
  return time.PickOccurrence(direction < 0 ? Pick::kBefore : Pick::kAfter);
}

template <int kCount>
Time::Result MakeRelativePeriod(Unit unit) {
  return Relative(kCount, unit);
}

template <Pick kPick>
Time::Result Occurrence(const Time& time) {
  return time.PickOccurrence(kPick);
}

template <Pick kPick>
Time::Result SeenFrom(const Time& time, const Time& reference) {
  return time.SeenFrom(reference, kPick);
}

Time Anaphoric(const Time& time) { return time.AnchoredAt(Anchor::kThen); }

// An absent operand is ignored, so that optional captures need no special case.
Value Intersect(const Value& a, const Value& b) {
  if (IsAbsent(a)) return b;
  if (IsAbsent(b)) return a;
  const Time* left = GetIf<Time>(a);
  const Time* right = GetIf<Time>(b);
  if (left == nullptr || right == nullptr) return Invalid{};
  Time::Result result = left->Refine(*right);
  if (!result) result = right->Refine(*left);
  return result ? MakeValue(*result) : Invalid{};
}

template <int kSign>
Time::Result Move(const Time& time, const Duration& distance) {
  return time.ShiftBy(distance, kSign);
}

std::optional<Duration> Times(double amount, Unit unit) { return Duration::Of(amount, unit); }
std::optional<Duration> AddDurations(const Duration& a, const Duration& b) { return a.Plus(b); }
Recurrence EveryInterval(const Duration& interval) { return {interval}; }

std::optional<Recurrence> EveryOccurrence(const Time& time) {
  return time.is_open() ? std::optional(Recurrence{time}) : std::nullopt;
}

Unit GetGranularity(const Time& time) { return time.granularity(); }
Unit GetFinestUnit(const Duration& duration) { return duration.finest_unit(); }
Unit GetCoarsestUnit(const Duration& duration) { return duration.coarsest_unit(); }
bool IsOpen(const Time& time) { return time.is_open(); }
bool IsVagueTime(const Time& time) { return time.is_vague(); }
bool IsVagueDuration(const Duration& duration) { return duration.is_vague(); }

std::optional<Unit> GetCycle(const Time& time) {
  return time.is_open() ? std::optional(time.steps()[0].unit) : std::nullopt;
}

template <class T>
std::optional<T> GetRecurringPart(const Recurrence& recurrence) {
  const T* part = std::get_if<T>(&recurrence.every);
  return part == nullptr ? std::nullopt : std::optional(*part);
}

// Missing unless the expression ends with a stated hour, with or without finer fields.
std::optional<Number> GetMinuteOfDay(const Time& time) {
  const std::span<const Step> steps = time.steps();
  const auto is_in_day = [](const Step& step) {
    return step.op == Op::kZone || (step.op == Op::kField && step.unit >= Unit::kDayPart);
  };
  const size_t count =
      std::ranges::distance(steps | std::views::reverse | std::views::take_while(is_in_day));
  const std::optional<CalendarPeriod> period =
      ApplySteps({.granularity = Unit::kDay}, steps.last(count));
  if (!period || period->hour == kUnknown) return std::nullopt;
  return Number((60 * period->hour) + (period->minute == kUnknown ? 0 : period->minute));
}

Time::Result MakeClockFromMinutes(double minutes) {
  constexpr int kMinutesInDay = 24 * 60;
  const auto whole = ToIntegerInRange(minutes, -kMinutesInDay, 2 * kMinutesInDay);
  if (!whole) return std::nullopt;
  const int minute_of_day =
      *whole == kMinutesInDay ? *whole : (*whole + kMinutesInDay) % kMinutesInDay;
  const std::div_t fields = std::div(minute_of_day, 60);
  return Clock(fields.quot, fields.rem);
}

}  // namespace

std::vector<Builtin> ListSetAndClockBuiltins() {
  return {Define<GetRecurringPart<Time>>("occurrence"),
          Define<GetRecurringPart<Duration>>("interval"), Define<GetMinuteOfDay>("minute_of_day"),
          Define<MakeClockFromMinutes>("clock_from_minutes")};
}

std::vector<Builtin> ListTimeBuiltins() {
  using enum Unit;
  return {
      Define<AnchorOnly<Anchor::kNow>>("now"),
      Define<AnchorOnly<Anchor::kThen>>("then"),
      Define<AnchorOnly<Anchor::kCreation>>("creation"),
      Define<AnchorOnly<Anchor::kLatest>>("latest"),
      Define<AnchorOnly<Anchor::kReported>>("reported"),
      Define<AnchorOnly<Anchor::kZero>>("time_zero"),
      Define<Unknown>("unknown"),
      Define<AnchorOnly<Anchor::kPast>>("PAST_REF"),
      Define<AnchorOnly<Anchor::kPresent>>("PRESENT_REF"),
      Define<AnchorOnly<Anchor::kFuture>>("FUTURE_REF"),

      Define<Absolute<kYear, 1, 9999>>("year"),
      Define<Absolute<kDecade, 0, 999>>("decade"),
      Define<Absolute<kCentury, 0, 99>>("century"),
      Define<Absolute<kMillennium, 0, 9>>("millennium"),
      Define<BeforeChrist>("bc"),
      Define<YearOfEra>("year_of_era"),
      Define<Field<kCentury, kYear, 0, 99>>("short_year"),
      Define<Field<kCentury, kDecade, 0, 9>>("short_decade"),
      Define<Field<kYear, kHalf, 1, 2>>("half"),
      Define<Field<kYear, kQuarter, 1, 4>>("quarter"),
      Define<Field<kYear, kMonth, 1, 12>>("month"),
      Define<Field<kYear, kWeek, 1, 53>>("week"),
      Define<Field<kMonth, kDay, 1, 31>>("day"),
      Define<Field<kWeek, kDay, 1, 7, Op::kWeekday>>("weekday"),
      Define<Field<kDay, kHour, 0, 24>>("hour"),
      Define<Clock>("clock"),
      Define<ClockWithSeconds>("clock"),
      Define<Zone>("zone"),
      Define<Fiscal>("fiscal"),
      Define<InDigits>("in_digits"),
      Define<Fixed<kYear, kSeason, 1>>("SPRING"),
      Define<Fixed<kYear, kSeason, 2>>("SUMMER"),
      Define<Fixed<kYear, kSeason, 3>>("AUTUMN"),
      Define<Fixed<kYear, kSeason, 4>>("WINTER"),
      Define<Fixed<kWeek, kWeekend, 0>>("WEEKEND"),
      Define<Fixed<kYear, kDay, 0, Op::kEaster>>("EASTER"),
      Define<Fixed<kYear, kDay, 1, Op::kEaster>>("ORTHODOX_EASTER"),
      Define<PartOfDay<DayPart::kMorning>>("MORNING"),
      Define<PartOfDay<DayPart::kMidday>>("MIDDAY"),
      Define<PartOfDay<DayPart::kAfternoon>>("AFTERNOON"),
      Define<PartOfDay<DayPart::kEvening>>("EVENING"),
      Define<PartOfDay<DayPart::kNight>>("NIGHT"),
      Define<PartOfDay<DayPart::kDaytime>>("DAYTIME"),

      WithAnyAs(ValueType::kTime, Define<Intersect>("&")),
      Define<Nth>("nth"),
      Define<NthWeekday>("nth"),
      Define<PlusDays>("plus_days"),
      Define<As>("as"),
      Define<Relative>("relative"),
      Define<RelativeOccurrence>("relative"),
      Define<MakeRelativePeriod<-1>>("last"),
      Define<MakeRelativePeriod<0>>("this"),
      Define<MakeRelativePeriod<1>>("next"),
      Define<Occurrence<Pick::kBefore>>("last"),
      Define<Occurrence<Pick::kSameCycle>>("this"),
      Define<Occurrence<Pick::kAfter>>("next"),
      Define<SeenFrom<Pick::kBefore>>("before"),
      Define<SeenFrom<Pick::kAfter>>("after"),
      Define<SeenFrom<Pick::kOnOrBefore>>("on_or_before"),
      Define<SeenFrom<Pick::kOnOrAfter>>("on_or_after"),
      Define<Anaphoric>("from_then"),
      Define<Move<1>>("+"),
      Define<Move<-1>>("-"),

      Define<Times>("*"),
      Define<AddDurations>("+"),
      Define<EveryInterval>("every"),
      Define<EveryOccurrence>("every"),

      Define<GetGranularity>("grain"),
      Define<GetFinestUnit>("grain"),
      Define<GetCoarsestUnit>("largest_unit"),
      Define<GetCycle>("cycle"),
      Define<IsOpen>("is_open"),
      Define<IsVagueTime>("is_vague"),
      Define<IsVagueDuration>("is_vague"),
  };
}

}  // namespace timesmith
