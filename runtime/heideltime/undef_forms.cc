#include "runtime/heideltime/undef_forms.h"

#include <fmt/core.h>

#include "runtime/base/text_cursor.h"
#include "runtime/heideltime/notation.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

using Op = Step::Op;
using Time = TimeExpression;
using Result = std::optional<std::string>;

// Keywords of the notation, the same in every language.
constexpr Names<12> kMonths = {"january",   "february", "march",    "april",
                               "may",       "june",     "july",     "august",
                               "september", "october",  "november", "december"};
constexpr Names<7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                "friday", "saturday", "sunday"};
constexpr Names<3> kDirections = {"last-", "this-", "next-"};
constexpr int kWinter = 4;

bool IsFuture(Tense tense) { return tense == Tense::kFuture || tense == Tense::kPresentOrFuture; }

// The reference that is known to `unit` or better, as precise as it is.
Time MakeReference(Unit unit, Anchor anchor = Anchor::kNow) {
  return *Time(anchor).With({.op = Op::kShift, .unit = unit});
}

Time MakeRelativePeriod(Unit unit, int32_t count, Anchor anchor = Anchor::kNow) {
  return *Time(anchor)
              .With({.op = Op::kGranularity, .unit = unit})
              ->With({.op = Op::kShift, .unit = unit, .number = count});
}

Time MakeYearlyTime(Unit unit, int number) {
  return Time::Recurring(Unit::kYear, {.op = Op::kField, .unit = unit, .number = number});
}

// An offset from time point zero. Its count never carries into a larger unit.
std::string FormatOffsetFromZero(Unit unit, int64_t count, bool backwards) {
  const char sign = backwards ? '-' : '+';
  if (unit <= Unit::kYear) return fmt::format("TPZ{}{:04}", sign, count * GetMonthCount(unit) / 12);
  if (unit <= Unit::kMonth)
    return fmt::format("TPZ{}0000-{:02}", sign, count * GetMonthCount(unit));
  constexpr Names<7> kBefore = {"W", "W", "00-", "00-", "00-00T", "00-00T00:", "00-00T00:00:"};
  return fmt::format("TPZ{}0000-{}{:02}", sign, kBefore[Index(unit) - Index(Unit::kWeek)], count);
}

class UndefReader {
 public:
  UndefReader(std::string_view value, const UndefContext& context)
      : in_{value}, context_(context), from_creation_(context.resolver.counts_from_creation()) {}

  Result Read() {
    if (in_.rest == "UNDEF-REFDATE")
      return std::string(context_.previous.empty() ? kUnknownDay : context_.previous);
    if (in_.Skip("UNDEF-year")) return ResolveMissingYear();
    if (in_.Skip("UNDEF-century")) return ResolveMissingCentury();
    if (in_.Skip("UNDEF-day-")) return ResolveBareWeekday();
    if (in_.Skip("UNDEF-REFUNIT-")) return ResolveFromMention(true);
    if (in_.Skip("UNDEF-REF-")) return ResolveFromMention(false);
    const std::optional<int> direction =
        in_.Skip("UNDEF-") ? in_.ReadName(kDirections) : std::nullopt;
    return direction ? ResolveRelative(*direction - 1) : FormatUnknownDay();
  }

 private:
  CalendarPeriod ComputePeriod(const Time::Result& time) const {
    const std::optional<CalendarPeriod> period =
        time ? context_.resolver.ComputePeriod(*time) : std::nullopt;
    return period.value_or(CalendarPeriod{});
  }

  std::string Finish(const CalendarPeriod& period) const {
    return period.kind == CalendarPeriod::Kind::kCalendar ? ToTimex(period).append(in_.rest)
                                                          : ToTimex(period);
  }

  // Keeps the time of day, if the value has one.
  std::string FormatUnknownDay() const {
    const size_t time = in_.rest.rfind('T');
    const bool has_time =
        time != std::string_view::npos && TextCursor{in_.rest.substr(time + 1)}.CountDigits() == 2;
    return std::string(kUnknownDay).append(has_time ? in_.rest.substr(time) : "");
  }

  std::optional<Time> PeekPartOfYear() const {
    TextCursor part = in_;
    if (!part.Skip("-")) return std::nullopt;
    Unit unit = Unit::kMonth;
    if (part.Skip("Q")) unit = Unit::kQuarter;
    if (part.Skip("H")) unit = Unit::kHalf;
    const int number = part.PeekNumber(unit == Unit::kMonth ? 2 : 1).value_or(0);
    return number >= 1 && number <= 12 / GetMonthCount(unit)
               ? std::optional(MakeYearlyTime(unit, number))
               : std::nullopt;
  }

  std::string ResolveMissingYear() const {
    const std::optional<Time> part = from_creation_ ? PeekPartOfYear() : std::nullopt;
    if (!part) return Finish(ComputePeriod(MakeRelativePeriod(Unit::kYear, 0)));
    const Tense tense = context_.tense();
    Pick pick = context_.domain == "colloquial" ? Pick::kOnOrAfter : Pick::kOnOrBefore;
    if (part->granularity() == Unit::kMonth) pick = Pick::kSameCycle;
    if (tense != Tense::kPresent) pick = IsFuture(tense) ? Pick::kOnOrAfter : Pick::kOnOrBefore;
    // Reports speak of the quarter that has just ended in the present tense.
    if (tense == Tense::kPresentOrFuture && part->granularity() != Unit::kMonth)
      pick = Pick::kSameCycle;
    return Finish(WithGranularity(ComputePeriod(part->PickOccurrence(pick)), Unit::kYear));
  }

  Result ResolveMissingCentury() const {
    if (!in_.rest.empty() && in_.CountDigits() == 0) return std::nullopt;
    const bool is_narrative = context_.domain == "narrative";
    const bool by_creation = from_creation_ && !in_.rest.empty();
    const CalendarPeriod reference =
        ComputePeriod(MakeReference(Unit::kCentury, by_creation ? Anchor::kNow : Anchor::kThen));
    int century = is_narrative ? 0 : 19;
    if (reference.year != kUnknown)
      century = reference.year < 1000 && !by_creation ? 0 : reference.year / 100;
    if (by_creation) {
      const int ahead = *in_.PeekNumber(1) - reference.year / 10 % 10;
      if (ahead < 0 && IsFuture(context_.tense())) ++century;
      if (ahead > 0 && context_.tense() == Tense::kPast) --century;
    }
    return fmt::format("{:02}{}", in_.rest.size() == 1 && !is_narrative ? 19 : century, in_.rest);
  }

  std::string ResolveWeekday(int index, Pick pick) const {
    const Time weekday = Time::Recurring(Unit::kWeek, {.op = Op::kWeekday, .number = index + 1});
    return Finish(ComputePeriod(weekday.SeenFrom(MakeReference(Unit::kDay), pick)));
  }

  std::string ResolveBareWeekday() {
    const std::optional<int> weekday = in_.ReadName(kWeekdays);
    if (!weekday) return FormatUnknownDay();
    return ResolveWeekday(*weekday, from_creation_ && context_.tense() == Tense::kFuture
                                        ? Pick::kOnOrAfter
                                        : Pick::kOnOrBefore);
  }

  std::string ResolveNamedMonth(int month, Pick pick) const {
    const Time reference = MakeReference(Unit::kMonth);
    if (ComputePeriod(reference).year == kUnknown) return Finish({.granularity = Unit::kMonth});
    const Time named = MakeYearlyTime(Unit::kMonth, month);
    CalendarPeriod period;
    if (TextCursor day = in_; day.Skip("-") && day.PeekNumber(2) > 0) {
      period = ComputePeriod(
          named.With({.op = Op::kField, .number = *day.PeekNumber(2)})->SeenFrom(reference, pick));
    }
    if (period.year == kUnknown) period = ComputePeriod(named.SeenFrom(reference, pick));
    return Finish(WithGranularity(period, Unit::kMonth));
  }

  // A winter is counted as the last season of the year that its reference lies in.
  std::string ResolveNamedSeason(int season, int direction, Pick pick) const {
    const CalendarPeriod reference = ComputePeriod(MakeReference(Unit::kSeason));
    if (reference.year == kUnknown) return Finish({.granularity = Unit::kSeason});
    CalendarPeriod period{.granularity = Unit::kSeason, .year = reference.year, .ordinal = season};
    if (season != kWinter && direction != 0) {
      period = ComputePeriod(
          MakeYearlyTime(Unit::kSeason, season).SeenFrom(MakeReference(Unit::kSeason), pick));
    } else if (direction < 0 || WithGranularity(reference, Unit::kSeason).ordinal == kWinter) {
      period = Shift(period, Unit::kYear, direction);
    }
    return Finish(period);
  }

  std::string ResolveRelative(int direction) {
    constexpr std::array kPicks = {Pick::kBefore, Pick::kSameCycle, Pick::kAfter};
    const Pick pick = kPicks[direction + 1];
    if (const std::optional<int> month = in_.ReadName(kMonths))
      return ResolveNamedMonth(*month + 1, pick);
    if (const std::optional<int> season = in_.ReadName(kSeasonCodes))
      return ResolveNamedSeason(*season + 1, direction, pick);
    if (const std::optional<int> weekday = in_.ReadName(kWeekdays))
      return ResolveWeekday(*weekday, direction == 0 ? Pick::kOnOrBefore : pick);
    const std::optional<Unit> unit = ReadUnit();
    if (!unit) return FormatUnknownDay();
    if (direction == 0 && HasOffset()) return ResolveOffset(*unit, Anchor::kNow, false);
    if (direction == 0 && unit == Unit::kDay && in_.rest.empty() && !from_creation_)
      return "PRESENT_REF";
    CalendarPeriod period = ComputePeriod(MakeRelativePeriod(*unit, direction));
    period.fiscal = unit == Unit::kYear && in_.rest == "-FY" && in_.Skip("-FY");
    return Finish(period);
  }

  std::optional<Unit> ReadUnit() {
    const std::optional<int> unit = in_.ReadName(kUnitNames);
    return unit ? std::optional(static_cast<Unit>(*unit)) : std::nullopt;
  }

  bool HasOffset() const {
    return in_.rest.starts_with("-PLUS-") || in_.rest.starts_with("-MINUS-");
  }

  std::string ResolveFromMention(bool keeps_rest) {
    const std::optional<Unit> unit = ReadUnit();
    if (!unit) return FormatUnknownDay();
    if (HasOffset()) return ResolveOffset(*unit, Anchor::kThen, keeps_rest);
    return Finish(ComputePeriod(MakeRelativePeriod(*unit, 0, Anchor::kThen)));
  }

  std::string ResolveOffset(Unit unit, Anchor anchor, bool keeps_rest) {
    const bool backwards = in_.ReadName(Names<2>{"-PLUS-", "-MINUS-"}) == 1;
    if (in_.CountDigits() == 0) return ToTimex(CalendarPeriod{.granularity = unit});
    const std::optional<int32_t> distance = in_.ReadInteger();
    if (!distance) return backwards ? "PAST_REF" : "FUTURE_REF";
    if (context_.domain == "scientific") return FormatOffsetFromZero(unit, *distance, backwards);

    const int32_t count = backwards ? -*distance : *distance;
    const std::optional<LeadingPeriod> whole = ParseLeadingPeriod(context_.previous_with_year);
    if (keeps_rest && unit == Unit::kYear && whole)
      return ToTimex(Shift(whole->period, unit, count)).append(whole->rest).append(in_.rest);
    const bool from_day = unit == Unit::kWeek && (anchor == Anchor::kThen || !from_creation_);
    if (from_day)
      return Finish(ComputePeriod(MakeRelativePeriod(Unit::kDay, 0, anchor)
                                      .With({.op = Op::kShift, .unit = unit, .number = count})));
    return Finish(ComputePeriod(MakeRelativePeriod(unit, count, anchor)));
  }

  TextCursor in_;
  const UndefContext& context_;
  bool from_creation_;
};

}  // namespace

std::optional<std::string> ResolveUndef(std::string_view value, const UndefContext& context) {
  return UndefReader(value, context).Read();
}

}  // namespace timesmith
