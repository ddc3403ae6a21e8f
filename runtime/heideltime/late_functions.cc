#include "runtime/heideltime/late_functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "runtime/base/text_cursor.h"
#include "runtime/heideltime/notation.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kHoliday = "funcDateCalc(";
constexpr std::string_view kDecade = "decadeCalc(";

// With the placeholders filled in from `date`.
std::vector<std::string> ParseArguments(std::string_view list, std::string_view date) {
  constexpr Names<4> kPlaceholders = {"DATE", "YEAR", "MONTH", "DAY"};
  const size_t year_end = date.size() - std::string_view("-mm-dd").size();
  const Names<4> fields = {date, date.substr(0, year_end), date.substr(year_end + 1, 2),
                           date.substr(year_end + 4)};
  std::vector<std::string> arguments(1);
  for (TextCursor reader{list}; !reader.rest.empty();) {
    if (reader.Skip(",")) {
      arguments.emplace_back();
    } else if (const std::optional<int> field = reader.ReadName(kPlaceholders)) {
      arguments.back() += fields[*field];
    } else if (!reader.Skip(" ")) {
      arguments.back() += reader.rest[0];
      reader.rest.remove_prefix(1);
    }
  }
  return arguments;
}

std::optional<int> ParseIntegerArgument(const std::vector<std::string>& arguments, size_t i) {
  if (i >= arguments.size()) return std::nullopt;
  TextCursor reader{arguments[i]};
  const std::optional<int> number = reader.ReadInteger();
  return reader.rest.empty() ? number : std::nullopt;
}

std::optional<CalendarPeriod> FindRelativeWeekday(const CalendarPeriod& date,
                                                  const std::vector<std::string>& arguments) {
  const std::optional<int> from_sunday = ParseIntegerArgument(arguments, 1);
  const std::optional<int> count = ParseIntegerArgument(arguments, 2);
  if (date.granularity != Unit::kDay) return CalendarPeriod{};
  if (!from_sunday || !count || arguments.size() != 4 || *from_sunday < 1 || *from_sunday > 7)
    return std::nullopt;
  if (*count == 0) return date;
  const int sign = *count < 0 ? -1 : 1;
  int to_first = FloorMod(sign * (*from_sunday - 1 - GetWeekday(GetDayRange(date)->first)), 7);
  if (to_first == 0 && arguments[3] != "true") to_first = 7;
  return Shift(date, Unit::kDay, sign * (to_first + 7 * (std::abs(int64_t{*count}) - 1)));
}

std::optional<std::string> EvaluateHoliday(std::string_view name,
                                           const std::vector<std::string>& arguments) {
  constexpr int kShrovetideToEaster = 49;
  const std::optional<LeadingPeriod> start = ParseLeadingPeriod(arguments[0]);
  if (!start || start->period.granularity < Unit::kYear) return std::string(kUnknownDay);
  const int year = start->period.year;
  std::optional<CalendarPeriod> day;
  if (name == "EasterSunday" || name == "EasterSundayOrthodox") {
    const DayNumber easter =
        name == "EasterSunday" ? ComputeWesternEaster(year) : ComputeOrthodoxEaster(year);
    const std::optional<int> days = arguments.size() == 1 ? 0 : ParseIntegerArgument(arguments, 1);
    if (days) day = Shift(MakePeriod(easter, Unit::kDay), Unit::kDay, *days);
  } else if (name == "ShroveTideOrthodox") {
    day = MakePeriod(ComputeOrthodoxEaster(year) - kShrovetideToEaster, Unit::kWeek);
  } else if (name == "WeekdayRelativeTo") {
    day = FindRelativeWeekday(start->period, arguments);
  } else {
    return std::string(kUnknownDay);
  }
  return day ? std::optional(ToTimex(*day)) : std::nullopt;
}

}  // namespace

size_t FindLateCall(std::string_view value) {
  if (!value.contains('(')) return std::string_view::npos;
  return std::min(value.find(kHoliday), value.find(kDecade));
}

std::optional<std::string> EvaluateLateCall(std::string_view date, std::string_view call) {
  date = Trim(date);
  if (date.size() < kUnknownDay.size() || SkipAscii(date, 0) < date.size())
    return std::string(kUnknownDay);
  TextCursor reader{call};
  if (reader.Skip(kDecade)) {
    return reader.CountDigits() == 0
               ? std::nullopt
               : std::optional(fmt::format("{}{}", date.substr(0, 2), reader.rest[0]));
  }
  reader.Skip(kHoliday);
  const size_t open = reader.rest.find('(');
  const size_t close = reader.rest.find(')');
  if (close == std::string_view::npos || open > close) return std::nullopt;
  std::optional<std::string> value =
      EvaluateHoliday(reader.rest.substr(0, open),
                      ParseArguments(reader.rest.substr(open + 1, close - open - 1), date));
  reader.rest.remove_prefix(close + 1);
  reader.Skip(")");
  if (value) *value += Trim(reader.rest);
  return value;
}

}  // namespace timesmith
