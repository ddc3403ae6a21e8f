// The reading half of timex_string.h.
#include <algorithm>
#include <ctime>

#include "runtime/base/text_cursor.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

// Each step takes a field only if all of it is there and possible.
class LeadingReader {
 public:
  explicit LeadingReader(std::string_view text) : in_{text} {}

  std::optional<LeadingPeriod> Read() {
    const bool before_christ = in_.Skip("BC");
    const size_t digit_count = std::min<size_t>(in_.CountDigits(), 4);
    int year = 0;
    if (digit_count < 2 || !ReadField("", digit_count, digit_count == 4 ? 1 : 0, kLastYear, year))
      return std::nullopt;
    const auto granularity = static_cast<Unit>(digit_count - 1);
    period_ = MakePeriodFromYearDigits(year, granularity, before_christ);
    if (granularity == Unit::kYear && !ReadPartOfYear() &&
        ReadUnit("-", 12, period_.month, Unit::kMonth) &&
        ReadUnit("-", DaysInMonth(period_.year, period_.month), period_.day, Unit::kDay)) {
      ReadTimeOfDay();
    }
    return LeadingPeriod{period_, in_.rest};
  }

 private:
  bool ReadField(std::string_view prefix, size_t width, int min_value, int max_value, int& field) {
    TextCursor next = in_;
    const std::optional<int32_t> value = next.Skip(prefix) ? next.PeekNumber(width) : std::nullopt;
    if (!value || *value < min_value || *value > max_value) return false;
    field = *value;
    in_.rest = next.rest.substr(width);
    return true;
  }

  bool ReadUnit(std::string_view prefix, int max_value, int& field, Unit granularity) {
    if (!ReadField(prefix, max_value < 10 ? 1 : 2, granularity >= Unit::kHour ? 0 : 1, max_value,
                   field))
      return false;
    period_.granularity = granularity;
    return true;
  }

  template <size_t N>
  bool ReadCode(char prefix, const Names<N>& codes, int first, int& field, Unit granularity) {
    const auto code =
        in_.rest.starts_with(prefix) ? FromName<int>(codes, in_.rest.substr(1, 2)) : std::nullopt;
    if (!code) return false;
    field = first + *code;
    period_.granularity = granularity;
    in_.rest.remove_prefix(3);
    return true;
  }

  bool ReadPartOfYear() {
    if (in_.rest.starts_with("-W") &&
        ReadUnit("-W", WeeksInYear(period_.year), period_.ordinal, Unit::kWeek)) {
      int unused = 0;
      ReadCode('-', Names<1>{"WE"}, 0, unused, Unit::kWeekend);
      return true;
    }
    return ReadUnit("-Q", 4, period_.ordinal, Unit::kQuarter) ||
           ReadUnit("-H", 2, period_.ordinal, Unit::kHalf) ||
           ReadCode('-', kSeasonCodes, 1, period_.ordinal, Unit::kSeason);
  }

  void ReadTimeOfDay() {
    if (ReadCode('T', kDayPartCodes, 0, period_.day_part, Unit::kDayPart)) return;
    if (ReadUnit("T", 24, period_.hour, Unit::kHour) &&
        ReadUnit(":", 59, period_.minute, Unit::kMinute)) {
      ReadUnit(":", 59, period_.second, Unit::kSecond);
    }
  }

  TextCursor in_;
  CalendarPeriod period_;
};

}  // namespace

CalendarPeriod MakePeriodFromYearDigits(int digits, Unit granularity, bool before_christ) {
  const int year = std::max(digits * GetMonthCount(granularity) / 12, 1);
  return MakePeriod(ToDayNumber({before_christ ? 1 - year : year, 1, 1}), granularity);
}

std::optional<LeadingPeriod> ParseLeadingPeriod(std::string_view value) {
  return LeadingReader(value).Read();
}

CalendarPeriod Today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return {.year = local.tm_year + 1900, .month = local.tm_mon + 1, .day = local.tm_mday};
}

}  // namespace timesmith
