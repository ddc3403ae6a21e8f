#include "runtime/temporal/calendar/duration.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace timesmith {
namespace {

struct Subdivision {
  Unit unit;
  int count;
};

std::optional<Subdivision> GetSubdivision(Unit unit) {
  if (unit < Unit::kYear) return Subdivision{Unit::kYear, GetMonthCount(unit) / 12};
  if (unit < Unit::kMonth) return Subdivision{Unit::kMonth, GetMonthCount(unit)};
  switch (unit) {
    case Unit::kMonth:
      return Subdivision{Unit::kDay, 30};
    case Unit::kWeek:
      return Subdivision{Unit::kDay, 7};
    case Unit::kDay:
      return Subdivision{Unit::kHour, 24};
    case Unit::kHour:
      return Subdivision{Unit::kMinute, 60};
    case Unit::kMinute:
      return Subdivision{Unit::kSecond, 60};
    default:
      return std::nullopt;
  }
}

constexpr double kMaxAmount = std::numeric_limits<int32_t>::max();

}  // namespace

std::optional<Duration> Duration::Of(double amount, Unit unit) {
  if (unit == Unit::kHalf) return Of(amount * 6, Unit::kMonth);
  if (unit == Unit::kSeason || unit == Unit::kDayPart) return std::nullopt;
  Duration duration;
  if (std::isnan(amount)) {
    duration.amounts_[Index(unit)] = kVague;
    return duration;
  }
  if (amount < 0 || amount > kMaxAmount) return std::nullopt;

  double whole = std::round(amount);
  if (const auto smaller = GetSubdivision(unit)) {
    const double parts = std::round(amount * smaller->count);
    whole = std::floor(parts / smaller->count);
    const auto rest = static_cast<int32_t>(parts - whole * smaller->count);
    if (rest > 0) duration.amounts_[Index(smaller->unit)] = rest;
    if (rest > 0 && whole == 0) return duration;
  }
  duration.amounts_[Index(unit)] = static_cast<int32_t>(whole);
  if (unit == Unit::kSecond)
    duration.rounded_off_ =
        static_cast<int32_t>(std::round((amount - whole) * kMicrosecondsInSecond));
  return duration;
}

std::optional<Duration> Duration::Plus(const Duration& other) const {
  Duration sum = *this;
  for (size_t i = 0; i < kUnitCount; ++i) {
    int32_t& amount = sum.amounts_[i];
    const int32_t added = other.amounts_[i];
    if (added == kAbsent || amount == kVague) continue;
    if (amount == kAbsent || added == kVague) {
      amount = added;
    } else if (__builtin_add_overflow(amount, added, &amount)) {
      return std::nullopt;
    }
  }
  if (rounded_off_ == 0 && other.rounded_off_ == 0) return sum;
  sum.rounded_off_ = 0;
  int32_t& seconds = sum.amounts_[Index(Unit::kSecond)];
  if (seconds == kVague) return sum;
  const double carried =
      static_cast<double>(rounded_off_ + other.rounded_off_) / kMicrosecondsInSecond;
  const std::optional<Duration> exact = Of(seconds + carried, Unit::kSecond);
  if (!exact) return std::nullopt;
  seconds = exact->amount(Unit::kSecond);
  sum.rounded_off_ = exact->rounded_off_;
  return sum;
}

Duration Duration::ToTimeMlUnits() const {
  if (finest_unit() == coarsest_unit()) return *this;
  Duration result = *this;
  for (const Unit unit :
       {Unit::kMillennium, Unit::kCentury, Unit::kDecade, Unit::kQuarter, Unit::kWeek}) {
    if (amount(unit) == kAbsent) continue;
    const auto [smaller_unit, count] = GetSubdivision(unit).value();
    const double converted_amount = amount(unit) == kVague
                                        ? std::numeric_limits<double>::quiet_NaN()
                                        : static_cast<double>(amount(unit)) * count;
    Duration others = result;
    others.amounts_[Index(unit)] = kAbsent;
    const std::optional<Duration> converted = Of(converted_amount, smaller_unit);
    if (converted) result = others.Plus(*converted).value_or(result);
  }
  return result;
}

Unit Duration::finest_unit() const {
  size_t i = kUnitCount - 1;
  while (amounts_[i] == kAbsent) --i;
  return static_cast<Unit>(i);
}

Unit Duration::coarsest_unit() const {
  size_t i = 0;
  while (amounts_[i] == kAbsent) ++i;
  return static_cast<Unit>(i);
}

bool Duration::is_vague() const { return std::ranges::contains(amounts_, kVague); }

}  // namespace timesmith
