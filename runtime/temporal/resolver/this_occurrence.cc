#include "runtime/temporal/resolver/this_occurrence.h"

#include <algorithm>
#include <cstdlib>

namespace timesmith {
namespace {

// The index of the kPick of this(open), or 0 for any other expression.
size_t FindPickOfThis(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  if (steps.empty() || steps[0].op != Step::Op::kOpen || steps[0].unit < Unit::kYear ||
      steps[0].unit > Unit::kWeek) {
    return 0;
  }
  const auto pick = std::ranges::find(steps, Step::Op::kPick, &Step::op);
  const bool is_this = pick != steps.end() && static_cast<Pick>(pick->number) == Pick::kSameCycle;
  return is_this ? pick - steps.begin() : 0;
}

// The days from `today` to the occurrence that `pick` chooses. Negative for a past occurrence, and
// 0 for one that contains `today`.
std::optional<int> CountDaysUntil(const TimeExpression& expression, Pick pick, DayNumber today) {
  const std::span<const Step> steps = expression.steps().first(FindPickOfThis(expression));
  const std::optional<DayRange> days =
      ChooseOccurrence(MakePeriod(today, Unit::kDay), steps[0].unit, steps.subspan(1), pick, {})
          .and_then(GetDayRange);
  if (!days) return std::nullopt;
  return std::clamp(today, days->first, days->last) - today;
}

}  // namespace

bool IsThisOccurrence(const TimeExpression& expression) {
  return expression.anchor() == Anchor::kNow && FindPickOfThis(expression) != 0;
}

TimeExpression ApplyDirectionToThis(TimeExpression expression, DayNumber today,
                                    DirectionBias direction_bias) {
  const bool is_past = direction_bias.direction == Direction::kPast && direction_bias.from_tense;
  if (!is_past && direction_bias.direction != Direction::kFuture) return expression;
  const std::optional<int> current = CountDaysUntil(expression, Pick::kSameCycle, today);
  if (!current || (is_past ? *current <= 0 : *current >= 0)) return expression;
  const Pick pick = is_past ? Pick::kBefore : Pick::kAfter;
  const std::optional<int> other = CountDaysUntil(expression, pick, today);
  // Only a future weekday follows its tense at any distance: a past verb often reports a plan, as
  // in "we moved it to this Friday".
  const bool is_week = expression.steps()[0].unit == Unit::kWeek;
  const bool follows_strictly = !is_past && is_week;
  // Another year needs more evidence than another week.
  const int other_weight = is_week ? 1 : 2;
  if (other && (follows_strictly || other_weight * std::abs(*other) < std::abs(*current)))
    expression.Renumber(FindPickOfThis(expression), static_cast<int32_t>(pick));
  return expression;
}

}  // namespace timesmith
