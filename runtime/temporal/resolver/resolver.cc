#include "runtime/temporal/resolver/resolver.h"

#include <algorithm>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/resolver/digit_order.h"
#include "runtime/temporal/resolver/stated_weekday.h"
#include "runtime/temporal/resolver/steps.h"
#include "runtime/temporal/resolver/this_occurrence.h"

namespace timesmith {
namespace {

using Op = Step::Op;

size_t FindStep(std::span<const Step> steps, Op op) {
  return std::ranges::find(steps, op, &Step::op) - steps.begin();
}

// The pick that closes the kOpen at the start of `steps`.
Pick GetClosingPick(std::span<const Step> steps) {
  const size_t close = FindStep(steps, Op::kPick);
  return close < steps.size() ? static_cast<Pick>(steps[close].number) : Pick::kByContext;
}

void ReportSteps(const CalendarPeriod& start, std::span<const Step> steps,
                 TemporalObserver& observer) {
  for (size_t i = 0; i < steps.size(); ++i) {
    if (const std::optional<CalendarPeriod> period = ApplySteps(start, steps.first(i + 1)))
      observer.Stepped(steps.subspan(i, 1), *period);
  }
}

std::optional<CalendarPeriod> Evaluate(const CalendarPeriod& start, std::span<const Step> steps,
                                       DirectionBias direction_bias, TemporalObserver* observer) {
  const size_t open = FindStep(steps, Op::kOpen);
  if (observer != nullptr) ReportSteps(start, steps.first(open), *observer);
  const std::optional<CalendarPeriod> reference = ApplySteps(start, steps.first(open));
  if (!reference || open == steps.size()) return reference;

  steps = steps.subspan(open);
  const size_t close = FindStep(steps, Op::kPick);
  const Pick pick = GetClosingPick(steps);
  std::optional<CalendarPeriod> chosen;
  if (pick == Pick::kByContext)
    chosen = ChooseOccurrenceByWeekday(*reference, steps.first(close), direction_bias);
  if (!chosen) {
    chosen = ChooseOccurrence(*reference, steps[0].unit, steps.subspan(1, close - 1), pick,
                              direction_bias);
  }
  if (chosen && observer != nullptr)
    observer->Stepped(steps.first(std::min(close + 1, steps.size())), *chosen);
  if (!chosen || close == steps.size()) return chosen;
  return Evaluate(*chosen, steps.subspan(close + 1), direction_bias, observer);
}

// Whether the tense or the domain has to choose among its occurrences.
bool NeedsDirection(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  return expression.anchor() == Anchor::kNow && !steps.empty() && steps[0].op == Op::kOpen &&
         steps[0].unit > Unit::kCentury && steps[0].unit < Unit::kDay &&
         GetClosingPick(steps) == Pick::kByContext;
}

bool IsPureOffset(const TimeExpression& expression) {
  return std::ranges::all_of(expression.steps(), [](const Step& step) {
    return step.op == Op::kGranularity || step.op == Op::kShift;
  });
}

// The sign of its first shift, or 0.
int GetShiftDirection(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  const size_t shift = FindStep(steps, Op::kShift);
  return shift < FindStep(steps, Op::kOpen) ? std::clamp(steps[shift].number, -1, 1) : 0;
}

// As "two years later" does.
bool CountsForwardFromMention(const TimeExpression& expression) {
  return expression.anchor() == Anchor::kThen && GetShiftDirection(expression) > 0;
}

// Whether it moves a narrative to a year that Preview cannot know, as "the next year" does.
bool LeadsToUnstatedYear(const TimeExpression& expression) {
  return std::ranges::any_of(expression.steps(), [](const Step& step) {
    return step.op == Op::kYearOfEra || (step.op == Op::kOpen && step.unit < Unit::kYear) ||
           (step.op == Op::kShift && step.unit <= Unit::kYear && step.number > 0) ||
           (step.op == Op::kPick && static_cast<Pick>(step.number) == Pick::kAfter);
  });
}

Unit GetRequiredUnit(const TimeExpression& expression) {
  return expression.steps().empty() ? Unit::kDay : expression.steps()[0].unit;
}

// A narrative may advance by decades, so a two-digit year is the nearest one that is not in the
// future.
std::optional<CalendarPeriod> FindNearestShortYear(
    const CalendarPeriod& start, const TimeExpression& expression,
    const std::optional<CalendarPeriod>& creation_time) {
  constexpr int kHalfCentury = 50;
  const int present = creation_time ? creation_time->year : kDefaultPresentYear;
  const std::span<const Step> steps = expression.steps();
  if (!expression.is_open() || steps[0].unit != Unit::kCentury || start.year == kUnknown)
    return std::nullopt;
  const std::optional<CalendarPeriod> later =
      ChooseOccurrence(start, Unit::kCentury, steps.subspan(1), Pick::kOnOrAfter, {});
  const bool fits = later && later->year - start.year < kHalfCentury && later->year <= present;
  return fits ? later : std::nullopt;
}

}  // namespace

bool Resolver::IsMovableByTense(const TimeExpression& expression) const {
  return refines_creation_day() && IsThisOccurrence(expression);
}

bool Resolver::NeedsTense(const TimeExpression& expression) const {
  return (from_creation_ ? creation_time_.has_value() : latest_.has_value()) &&
         (NeedsDirection(expression) || IsMovableByTense(expression) ||
          (from_creation_ && CountsForwardFromMention(expression)));
}

void Resolver::Preview(const TimeExpression& expression, uint32_t position, bool is_aside) {
  day_first_ += CountDayFirstEvidence(expression);
  if (!is_narrative_order() || is_aside) return;
  const std::span<const Step> steps = expression.steps();
  if (expression.anchor() == Anchor::kNone) {
    const std::optional<CalendarPeriod> period = Evaluate({}, steps, {}, nullptr);
    if (period && Determines(*period, Unit::kYear)) outline_.AddStatedDate(*period, position);
  } else if (NeedsDirection(expression) && GetRequiredUnit(expression) == Unit::kYear) {
    outline_.AddOpenDate(steps.first(FindStep(steps, Op::kPick)).subspan(1), position);
  } else if (LeadsToUnstatedYear(expression)) {
    outline_.EndRun();
  }
}

void Resolver::StartNewZero() {
  offset_ = {.kind = CalendarPeriod::Kind::kOffset,
             .zero = offset_.zero + (has_used_zero_ ? 1 : 0)};
  is_off_calendar_ = true;
  has_used_zero_ = false;
}

CalendarPeriod Resolver::UseMention(const MentionRecord& record) {
  reference_time_ = {ReferenceTime::Kind::kMention, record.position};
  return record.period;
}

CalendarPeriod Resolver::UseMentionOfUnit(Unit unit) {
  return UseMention(*mentioned_[Index(unit)]);
}

CalendarPeriod Resolver::UseCreationTime() {
  if (creation_time_) reference_time_ = {ReferenceTime::Kind::kCreationTime};
  if (!creation_time_) needs_creation_time_ = true;
  CalendarPeriod period = creation_time_.value_or(CalendarPeriod{});
  // A clock time in the text need not be in the zone of the creation time.
  period.zone_minutes = kUnknown;
  return period;
}

CalendarPeriod Resolver::UseOffset(bool from_zero) {
  reference_time_ = {ReferenceTime::Kind::kZero};
  return from_zero ? CalendarPeriod{.kind = CalendarPeriod::Kind::kOffset, .zero = offset_.zero}
                   : offset_;
}

CalendarPeriod Resolver::UseReportedPeriod(const TimeExpression& expression) {
  if (reported_) return UseMention(*reported_);
  const CalendarPeriod present = ResolveAnchor(TimeExpression(Anchor::kNow));
  const std::span<const Step> steps = expression.steps();
  if (steps.empty() || steps[0].op != Op::kGranularity)
    return WithGranularity(present, Unit::kYear);
  // Figures are reported once their period has ended.
  return Shift(WithGranularity(present, steps[0].unit), steps[0].unit, -1);
}

CalendarPeriod Resolver::UseLastMention(const TimeExpression& expression) {
  const Anchor anchor = expression.anchor();
  const Unit needed = GetRequiredUnit(expression);
  // "Ago" does not add to earlier offsets, as "earlier" does.
  const bool from_zero = anchor == Anchor::kNow && GetShiftDirection(expression) < 0;
  if (is_off_calendar_ && IsPureOffset(expression)) return UseOffset(from_zero);
  // "That year" is the one just named, even in an aside.
  if (anchor == Anchor::kThen && latest_ && GetShiftDirection(expression) == 0 &&
      !expression.steps().empty() && expression.steps()[0].op == Op::kGranularity &&
      Determines(latest_->period, needed)) {
    return UseMention(*latest_);
  }
  if (mentioned_[Index(needed)]) return UseMentionOfUnit(needed);
  if (needed > Unit::kDay && mentioned_[Index(Unit::kDay)] && !from_creation_)
    return UseMentionOfUnit(Unit::kDay);
  if (anchor == Anchor::kNow && policy_.reference == Reference::kCreationOrMention)
    return UseCreationTime();
  if (policy_.mentions == Mentions::kStrict) return {};
  // With no mention, "the eighties" are those before the creation time.
  const bool lacks_only_century =
      expression.is_open() && needed == Unit::kCentury && creation_time_;
  if (from_creation_ || lacks_only_century) return UseCreationTime();
  // A coarser mention still determines the year or the month.
  for (const Unit unit : {Unit::kDay, Unit::kMonth, Unit::kYear}) {
    if (mentioned_[Index(unit)] && unit < needed) return UseMentionOfUnit(unit);
  }
  const bool has_zero = policy_.reference == Reference::kMentionOrZero && IsPureOffset(expression);
  return has_zero ? UseOffset(from_zero) : CalendarPeriod{};
}

CalendarPeriod Resolver::ResolveAnchor(const TimeExpression& expression) {
  switch (expression.anchor()) {
    case Anchor::kNone:
      return {};
    case Anchor::kCreation:
      return UseCreationTime();
    case Anchor::kNow:
      return from_creation_ ? UseCreationTime() : UseLastMention(expression);
    case Anchor::kLatest:
      return latest_ ? UseMention(*latest_) : UseLastMention(expression);
    case Anchor::kReported:
      return UseReportedPeriod(expression);
    case Anchor::kZero:
      return UseOffset(true);
    case Anchor::kFixed:
      return fixed_periods_[expression.fixed_period_index()];
    default:
      return UseLastMention(expression);
  }
}

void Resolver::Remember(const CalendarPeriod& period) {
  if (period.kind == CalendarPeriod::Kind::kOffset) {
    offset_ = period;
    is_off_calendar_ = policy_.reference == Reference::kMentionOrZero;
  }
  if (!GetKnownGranularity(period)) return;
  is_off_calendar_ = false;
  if (GetKnownGranularity(period) > Unit::kYear) {
    range_start_ = ends_range_ && precise_ ? std::optional(precise_->period) : std::nullopt;
    precise_ = {period, position_};
  }
  // A time of day is of no use once the text has moved on to another day.
  if (const std::optional<MentionRecord>& day = mentioned_[Index(Unit::kDay)];
      day && Determines(period, Unit::kDay) &&
      GetDayRange(day->period)->first != GetDayRange(period)->first) {
    std::fill(mentioned_.begin() + Index(Unit::kDayPart), mentioned_.end(), std::nullopt);
  }
  const bool is_week = period.granularity == Unit::kWeek || period.granularity == Unit::kWeekend;
  const bool is_strict = policy_.mentions == Mentions::kStrict;
  for (size_t i = 0; i <= std::min(Index(period.granularity) + 1, kUnitCount - 1); ++i) {
    const auto unit = static_cast<Unit>(i);
    if (is_strict && is_week && unit > Unit::kYear && unit < Unit::kWeek) continue;
    if (is_strict && period.year <= 0 && unit > Unit::kYear && unit != Unit::kMonth) continue;
    if (Determines(period, unit)) mentioned_[i] = {period, position_};
  }
}

bool Resolver::IsReportedPeriod(const CalendarPeriod& period) const {
  if (period.granularity != Unit::kQuarter && period.granularity != Unit::kHalf) return false;
  if (!reported_ || !from_creation_) return true;
  // A period of an earlier year is named for comparison, and one that has not ended in a forecast.
  const std::optional<DayRange> today =
      creation_time_ ? GetDayRange(*creation_time_) : std::nullopt;
  return period.year >= reported_->period.year &&
         (!today || GetDayRange(period)->last < today->first);
}

void Resolver::RecordResult(const TimeExpression& expression, const CalendarPeriod& period,
                            bool is_aside) {
  if (period.kind == CalendarPeriod::Kind::kOffset) has_used_zero_ = true;
  // A backward offset does not move the reference time, so "a year earlier" means the same each
  // time.
  const bool looks_back = GetShiftDirection(expression) < 0 &&
                          expression.anchor() != Anchor::kNone &&
                          (expression.anchor() != Anchor::kNow || !from_creation_);
  const bool is_dated = GetKnownGranularity(period).has_value();
  // If there is no other mention, even an aside sets the reference time.
  if (!(is_aside || looks_back) || (is_dated && !from_creation_ && !latest_)) {
    Remember(period);
    if (is_dated && IsReportedPeriod(period)) reported_ = {period, position_};
  }
  if (is_dated) latest_ = {period, position_};
  if (refines_creation_day() && Determines(period, Unit::kDay)) {
    recent_days_.Add({.day = GetDayRange(period)->first,
                      .position = position_,
                      .states_day = std::ranges::any_of(expression.steps(), SetsDayOfMonth),
                      .states_year = expression.anchor() == Anchor::kNone});
  }
}

CalendarPeriod Resolver::ApplyWinterYear(const TimeExpression& expression,
                                         CalendarPeriod period) const {
  constexpr int kWinter = 4;
  if (policy_.winter_year == WinterYear::kLast && period.granularity == Unit::kSeason &&
      period.ordinal == kWinter && GetKnownGranularity(period) && period.year < kLastYear &&
      expression.anchor() != Anchor::kNone && GetRequiredUnit(expression) == Unit::kYear &&
      expression.steps()[0].op == Op::kOpen) {
    ++period.year;
  }
  return period;
}

std::optional<CalendarPeriod> Resolver::FindOtherOccurrence(const TimeExpression& expression,
                                                            const CalendarPeriod& chosen) {
  const ReferenceTime reference_time = reference_time_;
  const CalendarPeriod start = ResolveAnchor(expression);
  reference_time_ = reference_time;
  // A narrative that stays within its year or month has made no guess.
  const Unit cycle = GetRequiredUnit(expression);
  if (!GetKnownGranularity(chosen) ||
      (!from_creation_ && WithGranularity(start, cycle) == WithGranularity(chosen, cycle))) {
    return std::nullopt;
  }
  constexpr int kDecisiveBias = 1000 * kNoBias;
  for (const Direction direction : {Direction::kPast, Direction::kFuture}) {
    const std::optional<CalendarPeriod> other =
        Evaluate(start, expression.steps(), {direction, false, kDecisiveBias}, nullptr);
    if (other && other != chosen) return other;
  }
  return std::nullopt;
}

std::optional<Resolver::Reading> Resolver::Resolve(const TimeExpression& expression, Tense tense,
                                                   bool is_aside) {
  const std::optional<bool> day_first = FindAmbiguousOrder(expression);
  const std::optional<CalendarPeriod> period =
      day_first && day_first_ != 0
          ? ComputePeriod(ApplyDigitOrder(expression, day_first_ > 0), tense)
          : ComputePeriod(expression, tense);
  if (!period) return std::nullopt;
  std::optional<CalendarPeriod> other;
  const DirectionBias direction_bias = ComputeDirectionBias(tense);
  if (day_first && day_first_ == 0) {
    other = Evaluate(ResolveAnchor(expression), ApplyDigitOrder(expression, !*day_first).steps(),
                     direction_bias, nullptr);
  } else if (!day_first && !direction_bias.from_tense && NeedsDirection(expression)) {
    other = FindOtherOccurrence(expression, *period);
  }
  RecordResult(expression, *period, is_aside);
  if (other) other = ApplyWinterYear(expression, *other);
  return Reading{ApplyWinterYear(expression, *period), other};
}

DirectionBias Resolver::ComputeDirectionBias(Tense tense) const {
  const DirectionBias domain_default{.direction = policy_.direction, .bias = policy_.bias};
  if (tense == Tense::kPluperfect)
    return {Direction::kPast, true, from_creation_ ? policy_.tense_bias : policy_.bias};
  // A narrative uses the past tense in either direction.
  if (!from_creation_ || tense == Tense::kPresent) return domain_default;
  if (tense == Tense::kPresentOrFuture) return {Direction::kFuture, false, policy_.bias};
  return {tense == Tense::kPast ? Direction::kPast : Direction::kFuture, true, policy_.tense_bias};
}

std::optional<CalendarPeriod> Resolver::FindOccurrenceInNarrative(const TimeExpression& expression,
                                                                  DirectionBias direction_bias) {
  const std::optional<MentionRecord>& last = mentioned_[Index(Unit::kYear)];
  if (!is_narrative_order() || !last || !NeedsDirection(expression) ||
      GetRequiredUnit(expression) != Unit::kYear) {
    return std::nullopt;
  }
  NarrativeContext context{.position = position_,
                           .last_position = last->position,
                           .last = last->period,
                           .range_start = range_start_,
                           .direction_bias = direction_bias};
  if (precise_) context.last_precise = precise_->period;
  const std::span<const Step> steps = expression.steps();
  const std::vector<RankedYear> ranking =
      outline_.RankYears(steps.first(FindStep(steps, Op::kPick)), context);
  if (ranking.empty()) return std::nullopt;

  const CalendarPeriod& occurrence = ranking[0].occurrence;
  const bool follows_precise = precise_ && std::abs(precise_->period.year - occurrence.year) <
                                               std::abs(last->period.year - occurrence.year);
  const CalendarPeriod start = UseMention(follows_precise ? *precise_ : *last);
  if (observer_ != nullptr) {
    observer_->CountsFrom(start, reference_time_, direction_bias);
    observer_->RankedYears(ranking);
  }
  return occurrence;
}

std::optional<CalendarPeriod> Resolver::FindRepeatedDay(const TimeExpression& expression,
                                                        Tense tense) {
  if (!refines_creation_day() || !NeedsDirection(expression)) return std::nullopt;
  return recent_days_.FindRepeated(expression, position_, *creation_day_, tense)
      .transform([this](RecentDays::Mention mention) {
        return UseMention({MakePeriod(mention.day, Unit::kDay), mention.position});
      });
}

CalendarPeriod Resolver::FindStartPeriod(const TimeExpression& expression, Tense tense) {
  const DirectionBias direction_bias = ComputeDirectionBias(tense);
  // Seen from itself, an occurrence is the nearest.
  if (const std::optional<CalendarPeriod> chosen =
          FindOccurrenceInNarrative(expression, direction_bias))
    return *chosen;
  const std::optional<CalendarPeriod> repeated = FindRepeatedDay(expression, tense);
  CalendarPeriod start = repeated ? *repeated : ResolveAnchor(expression);
  // What has happened is not after the creation time, so its antecedent is an unknown time.
  if (CountsForwardFromMention(expression) && policy_.direction != Direction::kFuture &&
      (tense == Tense::kPast || tense == Tense::kPluperfect) &&
      reference_time_.kind == ReferenceTime::Kind::kCreationTime) {
    start = {};
    reference_time_ = {};
  }
  const bool has_own_granularity =
      expression.anchor() == Anchor::kLatest || expression.anchor() == Anchor::kReported;
  if (expression.steps().empty() && !has_own_granularity)
    start = WithGranularity(start, Unit::kDay);
  if (observer_ != nullptr) observer_->CountsFrom(start, reference_time_, direction_bias);
  return is_narrative_order()
             ? FindNearestShortYear(start, expression, creation_time_).value_or(start)
             : start;
}

std::optional<CalendarPeriod> Resolver::ComputePeriod(const TimeExpression& expression,
                                                      Tense tense) {
  switch (expression.anchor()) {
    case Anchor::kPast:
      return CalendarPeriod{.kind = CalendarPeriod::Kind::kPast};
    case Anchor::kPresent:
      return CalendarPeriod{.kind = CalendarPeriod::Kind::kPresent};
    case Anchor::kFuture:
      return CalendarPeriod{.kind = CalendarPeriod::Kind::kFuture};
    case Anchor::kFixed:
      if (expression.steps().empty()) return ResolveAnchor(expression);
      break;
    default:
      break;
  }
  const DirectionBias direction_bias = ComputeDirectionBias(tense);
  const CalendarPeriod start = FindStartPeriod(expression, tense);
  std::optional<CalendarPeriod> period =
      IsMovableByTense(expression)
          ? Evaluate(start,
                     ApplyDirectionToThis(expression, *creation_day_, direction_bias).steps(),
                     direction_bias, observer_)
          : Evaluate(start, expression.steps(), direction_bias, observer_);
  if (!period) return std::nullopt;
  // One Friday that cannot be resolved is an unknown day; XXXX-WXX-5 would be every Friday.
  period->weekday = kUnknown;
  return period;
}

Explicitness GetExplicitness(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  if (steps.empty()) return Explicitness::kRelative;
  if (expression.anchor() == Anchor::kNone || steps[0].op == Op::kYearOfEra)
    return Explicitness::kExplicit;
  const bool is_open = steps[0].op == Op::kOpen && GetClosingPick(steps) == Pick::kByContext;
  return is_open ? Explicitness::kUnderspecified : Explicitness::kRelative;
}

std::optional<CalendarPeriod> ComputeRecurringPattern(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  return ApplySteps({.granularity = steps[0].unit}, steps.subspan(1));
}

}  // namespace timesmith
