// ParseCreationTime: ISO 8601, and the variants of it that programs write.
#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/text_cursor.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

class IsoReader {
 public:
  explicit IsoReader(std::string_view text) : text_(text), in_{text} {}

  CalendarPeriod Read() {
    in_.Skip("D:");  // PDF metadata.
    CalendarPeriod period = ReadDate();
    if (period.granularity == Unit::kDay && (in_.SkipAnyOf("Tt ") || in_.CountDigits() > 0))
      ReadClock(period);
    if (period.granularity >= Unit::kDay) {
      // XML Schema allows a zone after a date too.
      const int zone_minutes = ReadZone();
      if (period.granularity > Unit::kDay) period.zone_minutes = zone_minutes;
    }
    // RFC 9557 adds the name of the zone.
    if (period.zone_minutes != kUnknown && in_.rest.starts_with('[') && in_.rest.ends_with(']'))
      in_.rest = {};
    if (!in_.rest.empty()) ThrowMalformed();
    return period;
  }

 private:
  CalendarPeriod ReadDate() {
    constexpr size_t kOrdinalDayDigits = 3;
    const size_t total_digits = in_.CountDigits();
    // Other lengths are Unix times. These are YYYY, YYYYDDD, YYYYMMDD and that with a clock.
    const bool needs_modern_year =
        std::ranges::contains(std::array{7U, 10U, 12U, 14U, 17U, 20U}, total_digits);
    if (needs_modern_year ? !in_.rest.starts_with("19") && !in_.rest.starts_with("20")
                          : total_digits != 4 && total_digits != 8)
      ThrowMalformed();
    CalendarPeriod period{.granularity = Unit::kYear, .year = ReadField("year", 4, 1, kLastYear)};
    if (in_.rest.empty()) return period;
    is_extended_ = in_.Skip("-");
    if (in_.Skip("W")) return ReadWeekDate(period.year);
    if (in_.CountDigits() == kOrdinalDayDigits) {
      const DayNumber first_day = ToDayNumber({period.year, 1, 1});
      const auto day_count = static_cast<int>(ToDayNumber({period.year + 1, 1, 1}) - first_day);
      return MakePeriod(first_day - 1 + ReadField("day of the year", 3, 1, day_count), Unit::kDay);
    }
    period.month = ReadField("month", 2, 1, 12);
    period.granularity = Unit::kMonth;
    if (in_.rest.empty()) return period;
    if (is_extended_ && !in_.Skip("-")) ThrowMalformed();
    period.day = ReadField("day", 2, 1, DaysInMonth(period.year, period.month));
    period.granularity = Unit::kDay;
    if (is_extended_ && in_.CountDigits() > 0) ThrowMalformed();
    return period;
  }

  CalendarPeriod ReadWeekDate(int year) {
    const CalendarPeriod week{.granularity = Unit::kWeek,
                              .year = year,
                              .ordinal = ReadField("week", 2, 1, WeeksInYear(year))};
    if (in_.rest.empty()) return week;
    in_.Skip("-");
    return MakePeriod(GetDayRange(week)->first - 1 + ReadField("weekday", 1, 1, 7), Unit::kDay);
  }

  void ReadClock(CalendarPeriod& period) {
    is_extended_ = in_.rest.substr(in_.CountDigits()).starts_with(':');
    period.granularity = Unit::kHour;
    period.hour = ReadField("hour", 2, 0, 24);
    if (in_.Skip(":") || in_.CountDigits() > 0) {
      period.granularity = Unit::kMinute;
      period.minute = ReadField("minute", 2, 0, 59);
    }
    if (in_.Skip(":") || in_.CountDigits() > 0) {
      period.granularity = Unit::kSecond;
      period.second = std::min(ReadField("second", 2, 0, 60), 59);
    }
    if (in_.SkipAnyOf(".,") || (!is_extended_ && in_.CountDigits() > 0)) ReadFraction(period);
    if (period.hour < 24) return;
    if (period.minute > 0 || period.second > 0)
      throw Error(ErrorCode::kInvalidInput,
                  R"(invalid creation time "{}": the time must not exceed 24:00)", text_);
    period.hour = 0;
    period = MoveToDay(period, GetDayRange(period)->first + 1);
  }

  // A fraction of an hour or minute gives the next finer field.
  void ReadFraction(CalendarPeriod& period) {
    const size_t digit_count = in_.CountDigits();
    // "14.30" is more likely a clock time than 14.3 hours.
    if (digit_count == 0 || (period.granularity == Unit::kHour && digit_count == 2))
      ThrowMalformed();
    double fraction = 0;
    for (size_t i = digit_count; i > 0; --i) fraction = (fraction + (in_.rest[i - 1] - '0')) / 10;
    in_.rest.remove_prefix(digit_count);
    if (period.granularity == Unit::kSecond) return;
    (period.granularity == Unit::kHour ? period.minute : period.second) =
        std::min(static_cast<int>(std::lround(fraction * 60)), 59);
    period.granularity = period.granularity == Unit::kHour ? Unit::kMinute : Unit::kSecond;
  }

  int ReadZone() {
    is_extended_ = false;
    in_.Skip(" ");
    const bool is_utc = in_.SkipAnyOf("Zz") || in_.Skip("UTC") || in_.Skip("GMT");
    const bool is_negative = in_.Skip("-") || in_.Skip("\u2212");
    if (!is_negative && !in_.Skip("+")) return is_utc ? 0 : kUnknown;
    const int hours = ReadField("zone hour", 2, 0, 14);
    const int minutes =
        in_.SkipAnyOf(":'") || in_.CountDigits() > 0 ? ReadField("zone minute", 2, 0, 59) : 0;
    in_.Skip("'");
    return (is_negative ? -1 : 1) * (hours * 60 + minutes);
  }

  // Between separators, a field may omit its leading zero.
  int ReadField(std::string_view name, size_t width, int min, int max) {
    const size_t digit_count = std::min(in_.CountDigits(), width);
    if (digit_count < (is_extended_ ? 1 : width)) ThrowMalformed();
    const int value = *in_.PeekNumber(digit_count);
    in_.rest.remove_prefix(digit_count);
    if (value < min || value > max) {
      throw Error(ErrorCode::kInvalidInput,
                  R"(invalid creation time "{}": its {} must be from {} to {})", text_, name, min,
                  max);
    }
    return value;
  }

  [[noreturn]] void ThrowMalformed() const {
    throw Error(ErrorCode::kInvalidInput,
                "the creation time \"{}\" is not an ISO date or date-time, such as 2021-03-10 or "
                "2021-03-10T14:30",
                text_);
  }

  std::string_view text_;
  TextCursor in_;
  // Whether the date or clock being read has separators between its fields.
  bool is_extended_ = false;
};

}  // namespace

CalendarPeriod ParseCreationTime(std::string_view text) {
  // TIMEX3 values that ISO 8601 does not have: 2021-Q1, 2021-03-10TMO, 2021-03-XX.
  const std::optional<LeadingPeriod> timex =
      text.contains('-') ? ParseLeadingPeriod(text) : std::nullopt;
  if (timex && timex->period.granularity >= Unit::kYear &&
      timex->period.granularity < Unit::kHour &&
      (timex->rest.empty() || (timex->rest.ends_with("XX") &&
                               timex->rest.find_first_not_of("-T:X") == std::string_view::npos)))
    return timex->period;
  return IsoReader(text).Read();
}

}  // namespace timesmith
