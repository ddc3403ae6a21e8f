// The algebra of TIMEX3 values:
//
//   const TimexValue week("2013-W37");
//   ToTimex(week.bounds()->earliest)                 // 2013-09-09T00:00:00
//   week.parent()->ToString()                        // 2013-09
//   Compare(week, TimexValue("2013", Mod::kEnd))     // Relation::kContained
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "runtime/temporal/bounds/bounds.h"
#include "runtime/temporal/calendar/duration.h"

namespace timesmith {

enum class Mod : uint8_t {
  kNone,
  kStart,
  kMid,
  kEnd,
  kApprox,
  kBefore,
  kAfter,
  kOnOrBefore,
  kOnOrAfter,
  kLessThan,
  kMoreThan,
  kEqualOrLess,
  kEqualOrMore,
};
inline constexpr Names<13> kModNames = {
    "",          "START",         "MID",          "END",         "APPROX",
    "BEFORE",    "AFTER",         "ON_OR_BEFORE", "ON_OR_AFTER", "LESS_THAN",
    "MORE_THAN", "EQUAL_OR_LESS", "EQUAL_OR_MORE"};

// Why a value has no bounds.
enum class UnboundedReason : uint8_t {
  kUnspecified,  // XXXX-05-03
  kVague,        // PAST_REF
  kOffset,       // TPZ+0000-00-02
  kLength,       // P3Y
  kRecurring,    // A SET.
  kUnreadable,   // PT1DT, 2013-02-30
};
inline constexpr Names<6> kUnboundedReasonNames = {"unspecified", "vague",     "offset",
                                                   "length",      "recurring", "unreadable"};

// The levels that a value can be lifted through, from fine to coarse. Above them is the root.
using UnitHierarchy = std::span<const Unit>;
inline constexpr std::array kDateHierarchy = {Unit::kDay, Unit::kMonth, Unit::kYear};
inline constexpr std::array kFullHierarchy = {Unit::kMinute,  Unit::kHour,      Unit::kDay,
                                              Unit::kMonth,   Unit::kYear,      Unit::kDecade,
                                              Unit::kCentury, Unit::kMillennium};

class TimexValue {
 public:
  // Takes any string. One that means nothing is kept, and is UnboundedReason::kUnreadable.
  explicit TimexValue(std::string_view value, Mod mod = Mod::kNone);
  explicit TimexValue(const CalendarPeriod& period, Mod mod = Mod::kNone)
      : meaning_(period), mod_(mod) {}

  // As it was given.
  std::string ToString() const;

  // Null for a value of another kind.
  const CalendarPeriod* period() const { return std::get_if<CalendarPeriod>(&meaning_); }
  const Duration* duration() const { return std::get_if<Duration>(&meaning_); }
  Mod mod() const { return mod_; }

  // The finest unit that is written. None for a vague or unreadable value.
  std::optional<Unit> granularity() const;

  // Exactly one of these two has a value. START, MID and END take a third of the period, APPROX
  // adds one like it on each side, and BEFORE and the similar mods leave an end open.
  std::optional<Bounds> bounds() const;
  std::optional<UnboundedReason> unplaced() const;

  // The finest period in `hierarchy`, other than the value itself, that covers its bounds. So a
  // week that straddles two months has a year for its parent, and "early 2013" has 2013. None for
  // the root, and for a value without bounds.
  std::optional<TimexValue> parent(UnitHierarchy hierarchy = kFullHierarchy) const;

 private:
  std::variant<std::monostate, CalendarPeriod, Duration> meaning_;
  Mod mod_;
  // Empty if it was made from a CalendarPeriod.
  std::string spelling_;
};

// These three give nothing unless both values have bounds.
std::optional<Relation> Compare(const TimexValue& a, const TimexValue& b);
std::optional<AllenRelation> Allen(const TimexValue& a, const TimexValue& b);

struct Meeting {
  int steps_of_a = 0;
  int steps_of_b = 0;
  // None for the root.
  std::optional<Unit> level;

  friend bool operator==(const Meeting&, const Meeting&) = default;
};

// Lifts each value from parent to parent until the two are equal.
std::optional<Meeting> Meet(const TimexValue& a, const TimexValue& b,
                            UnitHierarchy hierarchy = kDateHierarchy);

// The interval of a duration that ends (-1) or starts (1) at `anchor`. None if the length is vague.
std::optional<Bounds> ComputeAnchoredBounds(const TimexValue& length, const CalendarPeriod& anchor,
                                            int direction);

}  // namespace timesmith
