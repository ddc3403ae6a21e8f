#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "runtime/temporal/calendar/unit.h"

namespace timesmith {

// A length of time in the units in which it was written: 90 minutes is not an hour and a half.
class Duration {
 public:
  static constexpr int32_t kAbsent = -1;
  // An unspecified amount, as in "several days".
  static constexpr int32_t kVague = -2;
  static constexpr int32_t kMicrosecondsInSecond = 1'000'000;

  // A fraction goes to the next unit down, and NaN is a vague amount. Fails for a negative or
  // huge amount, and for a unit that TIMEX3 cannot count.
  static std::optional<Duration> Of(double amount, Unit unit);

  // Fails on overflow.
  std::optional<Duration> Plus(const Duration& other) const;

  // TimeML allows weeks, quarters and units above the year only on their own. Where one stands
  // beside another unit, this converts it to days, months or years: P3W2D becomes P23D.
  Duration ToTimeMlUnits() const;

  // Seconds are rounded, since the calendar has nothing finer.
  int32_t amount(Unit unit) const { return amounts_[Index(unit)]; }
  // The amount of seconds, exactly. It must be neither absent nor vague.
  int64_t microseconds() const {
    return int64_t{amount(Unit::kSecond)} * kMicrosecondsInSecond + rounded_off_;
  }
  Unit finest_unit() const;
  Unit coarsest_unit() const;
  bool is_vague() const;

  friend bool operator==(const Duration&, const Duration&) = default;

 private:
  Duration() { amounts_.fill(kAbsent); }

  std::array<int32_t, kUnitCount> amounts_{};
  // In microseconds.
  int32_t rounded_off_ = 0;
};

}  // namespace timesmith
