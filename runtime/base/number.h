#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace timesmith {

// An exact number: a fraction of two 128-bit integers, so 8.2 * 1000000000 is 8200000000 and
// 1 / 3 * 3 is 1. It may also be vague, as "several" is, which spreads through arithmetic as NaN
// does.
//
// An operation fails if the magnitude of its result is 1e38 or more. A result whose fraction does
// not fit otherwise is rounded to 18 significant digits.
class Number {
 public:
  using Result = std::optional<Number>;

  constexpr Number() = default;
  constexpr explicit Number(int64_t integer) : numerator_(integer) {}
  static constexpr Number MakeVague() { return {0, 0}; }

  // The shortest decimal that converts to `value`, so 0.1 is exactly one tenth. NaN is vague.
  static Result FromDouble(double value);
  // Reads a number in JSON's syntax, such as "-1.50" or "8.2e9". It may have leading zeros.
  static Result Parse(std::string_view text);

  bool is_vague() const { return denominator_ == 0; }
  bool is_zero() const { return numerator_ == 0 && !is_vague(); }

  double ToDouble() const;
  // Plain decimal notation without trailing zeros, or "X" if it is vague. A fraction without a
  // finite decimal expansion is written with the digits of the nearest double.
  std::string ToString() const;

  Result Add(Number other) const;
  Result Subtract(Number other) const { return Add(other.Negate()); }
  Result Multiply(Number other) const;
  // Also fails if `divisor` is zero.
  Result Divide(Number divisor) const;
  Number Negate() const { return {-numerator_, denominator_}; }
  Number Floor() const;

  // A vague number is unordered, and equal to none.
  friend std::partial_ordering operator<=>(Number a, Number b);
  friend bool operator==(Number a, Number b) {
    return a.numerator_ == b.numerator_ && a.denominator_ == b.denominator_ && !a.is_vague();
  }

 private:
  // Aligned like a pointer, so that it does not enlarge the variants that hold it.
  __extension__ using Integer [[gnu::aligned(8)]] = __int128;

  constexpr Number(Integer numerator, Integer denominator)
      : numerator_(numerator), denominator_(denominator) {}

  static Result MakeReduced(Integer numerator, Integer denominator);
  static Result Approximate(long double value);
  long double ToLongDouble() const;

  // In lowest terms. The denominator is positive, or 0 for a vague number.
  Integer numerator_ = 0;
  Integer denominator_ = 1;
};

}  // namespace timesmith
