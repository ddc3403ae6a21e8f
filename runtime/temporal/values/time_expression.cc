#include "runtime/temporal/values/time_expression.h"

#include <algorithm>

#include "runtime/engine/values/value_limits.h"

namespace timesmith {

namespace {

using Op = Step::Op;

Unit ApplyStepGranularity(Unit granularity, Step step) {
  switch (step.op) {
    case Op::kShift:
      return std::max(granularity, step.unit);
    case Op::kPick:
    case Op::kZone:
    case Op::kFiscal:
    case Op::kDigitOrder:
      return granularity;
    default:
      return step.unit;
  }
}

}  // namespace

TimeExpression TimeExpression::Recurring(Unit cycle, Step step) {
  TimeExpression result(Anchor::kNow);
  result.steps_ = {Step{.op = Op::kOpen, .unit = cycle}, step};
  result.size_ = 2;
  result.granularity_ = step.unit;
  result.open_ = true;
  return result;
}

TimeExpression TimeExpression::MakeFixed(uint32_t index, Unit granularity) {
  TimeExpression result(Anchor::kFixed);
  result.fixed_period_index_ = index;
  result.granularity_ = granularity;
  return result;
}

TimeExpression::Result TimeExpression::WithAll(std::span<const Step> steps) const {
  if (is_vague()) return std::nullopt;
  if (size_ + steps.size() > kMaxSteps) return FailOnValueLimit();
  Result result = *this;
  for (const Step& step : steps) {
    result->steps_[result->size_++] = step;
    result->granularity_ = ApplyStepGranularity(result->granularity_, step);
    if (step.op == Op::kPick) result->open_ = false;
  }
  return result;
}

TimeExpression::Result TimeExpression::With(Step step) const { return WithAll({&step, 1}); }

TimeExpression::Result TimeExpression::PickOccurrence(Pick pick) const {
  if (!open_) return pick == Pick::kByContext ? Result(*this) : std::nullopt;
  return With({.op = Op::kPick, .number = static_cast<int32_t>(pick)});
}

TimeExpression TimeExpression::AnchoredAt(Anchor anchor) const {
  TimeExpression result = *this;
  if (anchor_ == Anchor::kNow) result.anchor_ = anchor;
  return result;
}

TimeExpression::Result TimeExpression::ShiftBy(const Duration& distance, int sign) const {
  if (is_vague()) return std::nullopt;
  if (distance.is_vague()) return TimeExpression(sign < 0 ? Anchor::kPast : Anchor::kFuture);
  // A bare anchor is known only as precisely as the distance: "two years ago" is a year. So is "a
  // decade ago", which seldom means the whole of the decade before this one.
  const Unit precision = std::max(distance.finest_unit(), Unit::kYear);
  Result result = size_ == 0 && anchor_ != Anchor::kReported && anchor_ != Anchor::kFixed
                      ? With({.op = Op::kGranularity, .unit = precision})
                      : PickOccurrence(Pick::kByContext);
  for (size_t i = 0; i < kUnitCount && result; ++i) {
    const auto unit = static_cast<Unit>(i);
    if (distance.amount(unit) <= 0) continue;
    result = result->With({.op = Op::kShift, .unit = unit, .number = sign * distance.amount(unit)});
  }
  return result;
}

TimeExpression::Result TimeExpression::Refine(const TimeExpression& inner) const {
  if (!inner.open_) return std::nullopt;
  const Unit cycle = inner.steps_[0].unit;
  const std::span<const Step> path = inner.steps().subspan(1);
  const bool names_weekday = path[0].op == Op::kWeekday;

  // "Monday, March 3": the weekday is only evidence for the year.
  if (names_weekday && granularity_ == Unit::kDay && size_ > 0 &&
      steps_[size_ - 1].op != Op::kWeekday) {
    Result result = WithAll(path.subspan(1));
    const bool ends_in_day =
        steps_[size_ - 1].op == Op::kField || steps_[size_ - 1].op == Op::kDigitOrder;
    if (result && open_ && ends_in_day)
      result->steps_[0].weekday = static_cast<int16_t>(path[0].number);
    return result;
  }
  const bool fits =
      granularity_ == cycle || (granularity_ == Unit::kWeekend && names_weekday) ||
      (granularity_ == Unit::kDayPart && cycle == Unit::kDay && inner.granularity_ > granularity_);
  Result result = fits ? WithAll(path) : std::nullopt;
  if (result && open_ && inner.steps_[0].weekday != 0)
    result->steps_[0].weekday = inner.steps_[0].weekday;
  return result;
}

TimeExpression::Result TimeExpression::SeenFrom(const TimeExpression& reference, Pick pick) const {
  if (!open_ || reference.granularity_ < steps_[0].unit) return std::nullopt;
  Result result = reference.PickOccurrence(Pick::kByContext);
  if (result) result = result->WithAll(steps());
  return result ? result->With({.op = Op::kPick, .number = static_cast<int32_t>(pick)}) : result;
}

bool TimeExpression::Extends(const TimeExpression& other) const {
  // The weekday beside a day does not make it another day.
  const auto is_same_step = [](Step a, Step b) {
    return a.op == Op::kOpen ? b.op == Op::kOpen && a.unit == b.unit : a == b;
  };
  return anchor_ == other.anchor_ && fixed_period_index_ == other.fixed_period_index_ &&
         size_ >= other.size_ &&
         std::ranges::equal(other.steps(), steps().first(other.size_), is_same_step);
}

}  // namespace timesmith
