#include "tools/page_date/numeric_time.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

#include "runtime/base/error.h"
#include "runtime/temporal/bounds/bounds.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr size_t kSpreadsheetDayDigits = 5;
constexpr size_t kUnixSecondDigits = 10;

bool StartsWithModernYear(std::string_view digits) {
  return digits.starts_with("19") || digits.starts_with("20");
}

// Days since 1899-12-30, with the time of day as a fraction. Five digits cover 1927 to 2173.
CalendarPeriod ConvertSpreadsheetDay(const std::string& number) {
  double days = 0;
  std::from_chars(number.data(), number.data() + number.size(), days);
  const Instant instant{std::llround((days + ToDayNumber({1899, 12, 30})) * kSecondsInDay)};
  return GetEnclosingPeriod(instant, days == std::floor(days) ? Unit::kDay : Unit::kSecond);
}

// As Unix times, the numbers 19YYMMDDHH and 20YYMMDDHH lie between 2030 and 2036. A document is not
// created in the future, so until then they are dates.
CalendarPeriod ParseHourOrUnixTime(const std::string& digits) {
  const int64_t seconds = std::stoll(digits);
  if (seconds > std::time(nullptr)) return ParseCreationTime(digits);
  try {
    ParseCreationTime(digits);
  } catch (const Error&) {
    return GetEnclosingPeriod({seconds, 0}, Unit::kSecond);
  }
  throw Error(ErrorCode::kInvalidInput,
              "the creation time '{}' is ambiguous: it may be YYYYMMDDHH or seconds since 1970",
              digits)
      .WithHint("write it as ISO");
}

}  // namespace

std::optional<CalendarPeriod> ParseEpoch(std::string_view digits) {
  if (const size_t dot = digits.find('.');
      dot != std::string_view::npos && std::ranges::all_of(digits.substr(dot + 1), IsAsciiDigit))
    digits = digits.substr(0, dot);
  // Nine or ten digits of seconds, and three more for each finer unit.
  const size_t length = digits.size();
  const bool is_compact_date = (length == 10 || length == 12) && StartsWithModernYear(digits);
  if (length < 9 || length > 19 || length % 3 == 2 || is_compact_date || digits[0] == '0' ||
      !std::ranges::all_of(digits, IsAsciiDigit))
    return std::nullopt;
  return GetEnclosingPeriod({std::stoll(std::string(digits.substr(0, 9 + length % 3))), 0},
                            Unit::kSecond);
}

std::optional<CalendarPeriod> ParseNumericTime(std::string_view value) {
  // Intervals of 100 ns since 1601 or the year 1, for dates from about 1950 to 2070.
  constexpr size_t kTickDigits = 18;
  if (value.size() == kTickDigits && std::ranges::all_of(value, IsAsciiDigit) &&
      ((value > "11" && value < "15") || (value > "61" && value < "66"))) {
    throw Error(ErrorCode::kInvalidInput,
                "the creation time '{}' is ambiguous: it may be nanoseconds since 1970, or Windows "
                "or .NET ticks",
                value)
        .WithHint("write it as ISO");
  }
  if (const std::optional<CalendarPeriod> period = ParseEpoch(value)) return period;
  if (value.contains('-')) return std::nullopt;
  static const RE2 kNumber(R"(([1-9]\d*)(?:[.,](\d*))?([eE]\+?\d+)?)");
  std::string digits;
  std::string fraction;
  std::string exponent;
  if (!RE2::FullMatch({value.data(), value.size()}, kNumber, &digits, &fraction, &exponent))
    return std::nullopt;
  if (!exponent.empty()) {
    throw Error(ErrorCode::kInvalidInput,
                "the creation time '{}' may have lost digits in scientific notation", value)
        .WithHint("export the column as text");
  }
  if (digits.size() == kSpreadsheetDayDigits) return ConvertSpreadsheetDay(digits + '.' + fraction);
  if (const std::optional<CalendarPeriod> period = ParseEpoch(digits)) return period;
  if (digits.size() == kUnixSecondDigits) return ParseHourOrUnixTime(digits);
  // "2021.03" is a month, and "10032021" has its year last.
  const bool has_fraction = fraction.find_first_not_of('0') != std::string::npos;
  if (digits.size() < kUnixSecondDigits &&
      (has_fraction || digits.size() < 4 || (digits.size() > 4 && !StartsWithModernYear(digits))))
    return std::nullopt;
  return ParseCreationTime(digits);
}

}  // namespace timesmith
