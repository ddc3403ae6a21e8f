#include "runtime/temporal/bounds/value_parser.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

template <size_t N>
bool MatchGroups(std::string_view text, const RE2& form, std::array<std::string_view, N>& groups) {
  std::array<re2::StringPiece, N> pieces;
  if (!form.Match({text.data(), text.size()}, 0, text.size(), RE2::ANCHOR_BOTH, pieces.data(), N))
    return false;
  for (size_t i = 0; i < N; ++i) groups[i] = {pieces[i].data(), pieces[i].size()};
  return true;
}

// X and absent fields are unknown.
int ParseField(std::string_view digits) {
  int number = kUnknown;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

// Fills in a period field by field, and notes any that is out of range.
class CalendarPeriodBuilder {
 public:
  std::optional<CalendarPeriod> Read(std::string_view value) {
    static const RE2 kForm(
        R"((FY)?(BC)?(\d{1,4}X{0,3}|X{1,4}|))"
        R"((?:-([HQ])([\dX])|-(SP|SU|FA|WI)|-W(\d\d?|XX)(?:-(WE|[1-7X]))?|-(\d\d|XX)(?:-(\d\d|XX))?)?)"
        R"((?:T(?:([A-W]{2})|(\d\d|XX)(?::(\d\d|XX)(?::(\d\d|XX)(?:\.\d+)?)?)?)"
        R"((?:(Z)|([+-])(\d\d)(?::?(\d\d))?)?))?)");
    std::array<std::string_view, 19> groups;
    if (value.empty() || !MatchGroups(value, kForm, groups)) return std::nullopt;
    const auto [all, fiscal, era, year, part, ordinal, season, week, weekday, month, day, day_part,
                hour, minute, second, utc, sign, zone_hours, zone_minutes] = groups;
    if (year.empty()) {
      is_valid_ = value.starts_with('T');
    } else {
      ReadYear(year, !era.empty());
    }
    period_.fiscal = !fiscal.empty();
    const bool is_long_period = period_.granularity < Unit::kYear;
    const bool has_year = period_.year != kUnknown;
    Set(period_.ordinal, ordinal, 1, part == "H" ? 2 : 4,
        part == "H" ? Unit::kHalf : Unit::kQuarter);
    SetCode(period_.ordinal, season, kSeasonCodes, 1, Unit::kSeason);
    Set(period_.ordinal, week, 1, has_year ? WeeksInYear(period_.year) : 53, Unit::kWeek);
    ReadPartOfWeek(weekday);
    Set(period_.month, month, 1, 12, Unit::kMonth);
    Set(period_.day, day, 1, GetLastDay(), Unit::kDay);
    if (period_.granularity != Unit::kDay && !(day_part.empty() && hour.empty()))
      return std::nullopt;
    SetCode(period_.day_part, day_part, kDayPartCodes, 0, Unit::kDayPart);
    Set(period_.hour, hour, 0, 24, Unit::kHour);
    Set(period_.minute, minute, 0, 59, Unit::kMinute);
    Set(period_.second, second, 0, 59, Unit::kSecond);
    if (!utc.empty()) period_.zone_minutes = 0;
    if (!sign.empty()) {
      period_.zone_minutes = (sign == "-" ? -1 : 1) *
                             (ParseField(zone_hours) * 60 + std::max(ParseField(zone_minutes), 0));
    }
    // Nothing is known of a month or day in 199X but its decade.
    if (is_long_period && period_.granularity > Unit::kYear) period_.year = kUnknown;
    return is_valid_ ? std::optional(period_) : std::nullopt;
  }

 private:
  void ReadYear(std::string_view year, bool before_christ) {
    const size_t digits = std::min(year.find('X'), year.size());
    is_valid_ = year.size() <= 4 && year != "0000";
    if (!is_valid_) return;
    period_.granularity = static_cast<Unit>((digits == 0 ? year.size() : digits) - 1);
    if (digits == 0) return;
    period_ = MakePeriodFromYearDigits(ParseField(year), period_.granularity, before_christ);
  }

  void ReadPartOfWeek(std::string_view part) {
    if (part == "WE") period_.granularity = Unit::kWeekend;
    if (part.empty() || part == "WE") return;
    const int weekday = ParseField(part);
    if (is_valid_ && period_.year != kUnknown && period_.ordinal != kUnknown &&
        weekday != kUnknown) {
      period_ = MakePeriod(GetMonday({period_.year, period_.ordinal}) + weekday - 1, Unit::kDay);
    } else {
      period_ = {.year = period_.year, .weekday = weekday};
    }
  }

  int GetLastDay() const {
    constexpr int kLeapYear = 2000;
    if (!is_valid_ || period_.month == kUnknown) return 31;
    return DaysInMonth(period_.year == kUnknown ? kLeapYear : period_.year, period_.month);
  }

  void Set(int& field, std::string_view text, int min_value, int max_value, Unit granularity) {
    if (text.empty()) return;
    field = ParseField(text);
    period_.granularity = granularity;
    is_valid_ = is_valid_ && (field == kUnknown || (min_value <= field && field <= max_value));
  }

  template <size_t N>
  void SetCode(int& field, std::string_view text, const Names<N>& codes, int first,
               Unit granularity) {
    if (text.empty()) return;
    const std::optional<int> code = FromName<int>(codes, text);
    field = first + code.value_or(0);
    period_.granularity = granularity;
    is_valid_ = is_valid_ && code;
  }

  CalendarPeriod period_;
  bool is_valid_ = true;
};

std::optional<CalendarPeriod> ParseOffset(std::string_view value) {
  static const RE2 kForm(R"(TPZ([2-9]|[1-9]\d{1,7})?([+-])(\d{4,8})(?:-W(\d{2,8})|-(\d\d))"
                         R"((?:-(\d{2,8})(?:T(\d\d)(?::(\d\d)(?::(\d\d))?)?)?)?)?)");
  constexpr std::array kUnits = {Unit::kYear, Unit::kWeek,   Unit::kMonth, Unit::kDay,
                                 Unit::kHour, Unit::kMinute, Unit::kSecond};
  std::array<std::string_view, 3 + kUnits.size()> groups;
  if (!MatchGroups(value, kForm, groups)) return std::nullopt;
  CalendarPeriod period{.kind = CalendarPeriod::Kind::kOffset};
  if (!groups[1].empty()) period.zero = ParseField(groups[1]) - 1;
  for (size_t i = 0; i < kUnits.size(); ++i) {
    if (groups[3 + i].empty()) continue;
    const int64_t count = (groups[2] == "-" ? -1 : 1) * int64_t{ParseField(groups[3 + i])};
    period.granularity = kUnits[i];
    period.offset_months += count * GetMonthCount(kUnits[i]);
    period.offset_seconds += count * GetSecondCount(kUnits[i]);
  }
  return period;
}

std::optional<Unit> ParseUnitCode(std::string_view code, bool in_time) {
  if (code == "M") return in_time ? Unit::kMinute : Unit::kMonth;
  if (const auto unit = FromName<Unit>(Names<3>{"L", "C", "E"}, code)) return unit;
  const std::optional<Unit> unit = FromName<Unit>(kDurationCodes, code);
  return unit && (*unit >= Unit::kHour) == in_time ? unit : std::nullopt;
}

}  // namespace

std::optional<CalendarPeriod> ParsePeriod(std::string_view value) {
  // Most values are plain, and this is much quicker than the full form.
  if (const auto plain = ParseLeadingPeriod(value); plain && plain->rest.empty())
    return plain->period;
  for (const CalendarPeriod::Kind kind :
       {CalendarPeriod::Kind::kPast, CalendarPeriod::Kind::kPresent,
        CalendarPeriod::Kind::kFuture}) {
    if (value.ends_with("_REF") && value == ToTimex(CalendarPeriod{.kind = kind}))
      return CalendarPeriod{.kind = kind};
  }
  if (value.starts_with('P')) return std::nullopt;
  return value.starts_with("TPZ") ? ParseOffset(value) : CalendarPeriodBuilder().Read(value);
}

std::optional<Duration> ParseDuration(std::string_view value) {
  if (!value.starts_with('P')) return std::nullopt;
  value.remove_prefix(1);
  std::optional<Duration> sum;
  for (bool in_time = false; !value.empty();) {
    if (!in_time && value.starts_with('T')) {
      in_time = true;
      value.remove_prefix(1);
    }
    double amount = std::nan("");
    size_t size = std::min(value.find_first_not_of('X'), value.size());
    if (size == 0) {
      size = std::min(value.find_first_not_of("0123456789."), value.size());
      const std::string_view digits = value.substr(0, size);
      const auto [end, error] =
          std::from_chars(digits.data(), digits.data() + digits.size(), amount);
      if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
    }
    value.remove_prefix(size);
    const std::string_view code = value.substr(0, value.find_first_of("0123456789.XT"));
    value.remove_prefix(code.size());
    const std::optional<Unit> unit = code.empty() ? std::nullopt : ParseUnitCode(code, in_time);
    const std::optional<Duration> part = unit ? Duration::Of(amount, *unit) : std::nullopt;
    sum = sum && part ? sum->Plus(*part) : part;
    if (!sum) return std::nullopt;
  }
  return sum;
}

}  // namespace timesmith
