// A kDigitOrder step always follows the steps that set a month and a day.
#include "runtime/temporal/resolver/digit_order.h"

namespace timesmith {
namespace {

constexpr int kMonths = 12;

bool IsAmbiguous(std::span<const Step> steps, size_t i) {
  return steps[i].op == Step::Op::kDigitOrder && steps[i - 1].number <= kMonths &&
         steps[i - 1].number != steps[i - 2].number;
}

}  // namespace

int CountDayFirstEvidence(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  int evidence = 0;
  for (size_t i = 2; i < steps.size(); ++i) {
    if (steps[i].op == Step::Op::kDigitOrder && steps[i - 1].number > kMonths)
      evidence += steps[i].number != 0 ? 1 : -1;
  }
  return evidence;
}

std::optional<bool> FindAmbiguousOrder(const TimeExpression& expression) {
  const std::span<const Step> steps = expression.steps();
  for (size_t i = steps.size(); i-- > 2;) {
    if (IsAmbiguous(steps, i)) return steps[i].number != 0;
  }
  return std::nullopt;
}

TimeExpression ApplyDigitOrder(const TimeExpression& expression, bool day_first) {
  TimeExpression result = expression;
  const std::span<const Step> steps = expression.steps();
  for (size_t i = 2; i < steps.size(); ++i) {
    if (!IsAmbiguous(steps, i) || (steps[i].number != 0) == day_first) continue;
    result.Renumber(i - 2, steps[i - 1].number);
    result.Renumber(i - 1, steps[i - 2].number);
    result.Renumber(i, day_first ? 1 : 0);
  }
  return result;
}

}  // namespace timesmith
