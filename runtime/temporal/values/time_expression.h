// A date or time as the text states it, before it is resolved to a calendar period.
//
// An expression is an anchor and a list of steps, which the resolver applies from left to right.
// "Tuesday of last week" is: now, as a week, one week back, its second day.
//
// Note: open expressions. "March 3" recurs every year, and "Tuesday" every week. Such an
// expression begins with kOpen, which names its cycle; the steps that follow lead from any period
// of that cycle to one occurrence. kPick closes it by choosing an occurrence near the period that
// the steps before kOpen give. An expression that is still open can be put inside another ("March
// 3" in "1998"), and if it stays open, tense and domain pick the occurrence.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "runtime/temporal/calendar/duration.h"
#include "runtime/temporal/calendar/unit.h"

namespace timesmith {

enum class Anchor : uint8_t {
  kNone,      // The steps give the whole value.
  kNow,       // What the domain counts from.
  kThen,      // What was last mentioned.
  kCreation,  // The creation time, in every domain.
  kLatest,    // The last mention, whatever its granularity.
  kReported,  // The quarter or half that the text is about.
  kZero,      // The current time point zero.
  kFixed,     // The resolved value of another annotation.
  kPast,      // PAST_REF and the next two have no steps.
  kPresent,
  kFuture,
};

enum class Pick : uint8_t { kByContext, kSameCycle, kBefore, kAfter, kOnOrBefore, kOnOrAfter };

struct Step {
  enum class Op : uint8_t {
    kOpen,         // `unit` is the cycle. `weekday` is the one written beside the day, or 0.
    kPick,         // `number` is a Pick.
    kGranularity,  // The period of `unit` around the period.
    kShift,        // By `number` of `unit`.
    kYear,         // The period of `unit` that holds the astronomical year `number`.
    kYearOfEra,    // The year `number`, in the era of the period.
    kField,        // Sets the field of `unit` to `number`.
    kWeekday,      // Day `number` of the week.
    kNth,          // The `number`-th period of `unit` inside the period; negative from its end.
    kNthWeekday,   // Likewise, of the days that are `weekday`.
    kEaster,       // Western for `number` 0, otherwise Orthodox.
    kZone,         // `number` minutes ahead of UTC.
    kFiscal,
    kDigitOrder,  // The month and day before it were digits, with the day first if `number` is 1.
    // The first day from the start of the period that has the month and day `number`, as MMDD, in
    // the OtherCalendar `weekday`.
    kCalendarDay,
    kBusinessDays,  // A shift by `number` days that skips Saturdays and Sundays.
  };

  Op op = Op::kGranularity;
  Unit unit = Unit::kDay;
  int16_t weekday = 0;
  int32_t number = 0;

  friend bool operator==(const Step&, const Step&) = default;
};

// Every operation returns a new expression, or nothing where the parts do not fit together.
class TimeExpression {
 public:
  static constexpr size_t kMaxSteps = 16;
  using Result = std::optional<TimeExpression>;

  explicit TimeExpression(Anchor anchor) : anchor_(anchor) {}

  // Recurs in every period of `cycle`, at the position that `step` selects.
  static TimeExpression Recurring(Unit cycle, Step step);

  // Starts from TemporalValues::fixed_periods()[index].
  static TimeExpression MakeFixed(uint32_t index, Unit granularity);

  // Adds a step. An open expression stays open.
  Result With(Step step) const;
  Result PickOccurrence(Pick pick) const;
  TimeExpression AnchoredAt(Anchor anchor) const;
  void Renumber(size_t step, int32_t number) { steps_[step].number = number; }
  Result ShiftBy(const Duration& distance, int sign) const;

  // The part of this period that the open expression `inner` names.
  Result Refine(const TimeExpression& inner) const;

  // The occurrence of this open expression that `pick` chooses, seen from `reference`.
  Result SeenFrom(const TimeExpression& reference, Pick pick) const;

  // Whether this says all that `other` says, and perhaps more.
  bool Extends(const TimeExpression& other) const;

  Anchor anchor() const { return anchor_; }
  std::span<const Step> steps() const { return {steps_.data(), size_}; }
  Unit granularity() const { return granularity_; }
  uint32_t fixed_period_index() const { return fixed_period_index_; }
  bool is_open() const { return open_; }
  bool is_vague() const { return anchor_ >= Anchor::kPast; }

  friend bool operator==(const TimeExpression&, const TimeExpression&) = default;

 private:
  Result WithAll(std::span<const Step> steps) const;

  Anchor anchor_;
  Unit granularity_ = Unit::kDay;
  bool open_ = false;
  uint8_t size_ = 0;
  uint32_t fixed_period_index_ = 0;
  std::array<Step, kMaxSteps> steps_{};
};

}  // namespace timesmith
