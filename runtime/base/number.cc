#include "runtime/base/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace timesmith {
namespace {

__extension__ using Int128 = __int128;

constexpr int kMaxDigits = 38;

constexpr Int128 GetPowerOfTen(int exponent) {
  Int128 power = 1;
  for (; exponent > 0; --exponent) power *= 10;
  return power;
}

constexpr Int128 kMagnitudeLimit = GetPowerOfTen(kMaxDigits);

Int128 GetMagnitude(Int128 n) { return n < 0 ? -n : n; }

bool FitsInt64(Int128 n) { return n == static_cast<int64_t>(n); }

Int128 ComputeGcd(Int128 a, Int128 b) {
  for (a = GetMagnitude(a); b != 0;) a = std::exchange(b, a % b);
  return a;
}

// Both fail if the magnitude of the result reaches kMagnitudeLimit.
bool TryMultiply(Int128 a, Int128 b, Int128& product) {
  return !__builtin_mul_overflow(a, b, &product) && product > -kMagnitudeLimit &&
         product < kMagnitudeLimit;
}
bool TryAdd(Int128 a, Int128 b, Int128& sum) {
  return !__builtin_add_overflow(a, b, &sum) && sum > -kMagnitudeLimit && sum < kMagnitudeLimit;
}

bool IsDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

// Removes an exponent such as "e-3" from the end of `text`, and returns it.
std::optional<int> TakeExponent(std::string_view& text) {
  const size_t marker = text.find_first_of("eE");
  if (marker == std::string_view::npos) return 0;
  std::string_view digits = text.substr(marker + 1);
  text = text.substr(0, marker);
  const bool is_negative = digits.starts_with('-');
  if (is_negative || digits.starts_with('+')) digits.remove_prefix(1);
  int16_t exponent = 0;
  if (!IsDigits(digits) ||
      std::from_chars(digits.begin(), digits.end(), exponent).ec != std::errc())
    return std::nullopt;
  return is_negative ? -exponent : exponent;
}

}  // namespace

Number::Result Number::MakeReduced(Integer numerator, Integer denominator) {
  if (denominator == 1) return Number(numerator, 1);
  const Int128 divisor = ComputeGcd(numerator, denominator);
  return Number(numerator / divisor, denominator / divisor);
}

Number::Result Number::Approximate(long double value) {
  return Parse(fmt::format("{:.17e}", value));
}

Number::Result Number::FromDouble(double value) {
  constexpr double kMaxExactInteger = 1LL << std::numeric_limits<double>::digits;
  if (std::abs(value) <= kMaxExactInteger) {
    const auto integer = static_cast<int64_t>(value);
    if (static_cast<double>(integer) == value) return Number(integer);
  }
  return std::isnan(value) ? MakeVague() : Parse(fmt::format("{}", value));
}

Number::Result Number::Parse(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const std::optional<int> exponent = TakeExponent(text);
  const std::string_view integer_part = text.substr(0, text.find('.'));
  const bool has_fraction = integer_part.size() < text.size();
  if (!exponent || !IsDigits(integer_part) ||
      (has_fraction && !IsDigits(text.substr(integer_part.size() + 1))))
    return std::nullopt;

  // The value is `digits` times ten to the power `scale`. Digits past the precision are dropped.
  Int128 digits = 0;
  int64_t scale = *exponent + std::ssize(integer_part);
  for (const char c : text) {
    if (c == '.') continue;
    if (digits >= kMagnitudeLimit / 10 || scale <= 1 - kMaxDigits) break;
    digits = digits * 10 + (c - '0');
    --scale;
  }
  if (digits == 0) return Number();
  if (is_negative) digits = -digits;
  if (scale < 0) return MakeReduced(digits, GetPowerOfTen(static_cast<int>(-scale)));
  if (scale >= kMaxDigits || !TryMultiply(digits, GetPowerOfTen(static_cast<int>(scale)), digits))
    return std::nullopt;
  return Number(digits, 1);
}

long double Number::ToLongDouble() const {
  return static_cast<long double>(numerator_) / static_cast<long double>(denominator_);
}

double Number::ToDouble() const {
  if (denominator_ == 1 && FitsInt64(numerator_))
    return static_cast<double>(static_cast<int64_t>(numerator_));
  if (is_vague()) return std::numeric_limits<double>::quiet_NaN();
  return static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

std::string Number::ToString() const {
  if (is_vague()) return "X";
  if (denominator_ == 1) return fmt::format("{}", Int128{numerator_});
  int fraction_digits = 1;
  while (fraction_digits < kMaxDigits && GetPowerOfTen(fraction_digits) % denominator_ != 0)
    ++fraction_digits;
  const Int128 power = GetPowerOfTen(fraction_digits);
  if (power % denominator_ != 0) {
    std::array<char, 128> buffer{};
    return {buffer.data(),
            std::to_chars(buffer.begin(), buffer.end(), ToDouble(), std::chars_format::fixed).ptr};
  }
  const Int128 magnitude = GetMagnitude(numerator_);
  return fmt::format("{}{}.{:0{}}", numerator_ < 0 ? "-" : "", magnitude / denominator_,
                     magnitude % denominator_ * (power / denominator_), fraction_digits);
}

Number::Result Number::Add(Number other) const {
  if (is_vague() || other.is_vague()) return MakeVague();
  const bool is_same = denominator_ == other.denominator_;
  const Int128 divisor = is_same ? denominator_ : ComputeGcd(denominator_, other.denominator_);
  const Int128 factor = is_same ? 1 : other.denominator_ / divisor;
  Int128 left = 0;
  Int128 right = 0;
  Int128 denominator = 0;
  if (TryMultiply(numerator_, factor, left) &&
      TryMultiply(other.numerator_, is_same ? 1 : denominator_ / divisor, right) &&
      TryMultiply(denominator_, factor, denominator) && TryAdd(left, right, left))
    return MakeReduced(left, denominator);
  return Approximate(ToLongDouble() + other.ToLongDouble());
}

Number::Result Number::Multiply(Number other) const {
  if (is_vague() || other.is_vague()) return MakeVague();
  // Cancelling across the two fractions first leaves the product in lowest terms.
  const Number left = *MakeReduced(numerator_, other.denominator_);
  const Number right = *MakeReduced(other.numerator_, denominator_);
  Int128 numerator = 0;
  Int128 denominator = 0;
  if (TryMultiply(left.numerator_, right.numerator_, numerator) &&
      TryMultiply(left.denominator_, right.denominator_, denominator))
    return Number(numerator, denominator);
  return Approximate(ToLongDouble() * other.ToLongDouble());
}

Number::Result Number::Divide(Number divisor) const {
  if (divisor.is_zero()) return std::nullopt;
  if (divisor.is_vague()) return divisor;
  return Multiply({divisor.numerator_ < 0 ? -divisor.denominator_ : divisor.denominator_,
                   GetMagnitude(divisor.numerator_)});
}

Number Number::Floor() const {
  if (denominator_ <= 1) return *this;
  return {numerator_ / denominator_ - (numerator_ < 0 ? 1 : 0), 1};
}

std::partial_ordering operator<=>(Number a, Number b) {
  if (a.is_vague() || b.is_vague()) return std::partial_ordering::unordered;
  if (a.denominator_ == b.denominator_) return a.numerator_ <=> b.numerator_;
  const Number::Result difference = a.Subtract(b);
  if (!difference) return a.numerator_ <=> b.numerator_;
  return difference->numerator_ <=> 0;
}

}  // namespace timesmith
