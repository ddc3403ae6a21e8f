#include "runtime/temporal/calendar/timex_string.h"

#include <array>
#include <cstdlib>
#include <utility>

namespace timesmith {
namespace {

// Appends `prefix` and at least `width` digits, or that many X for an unknown field.
void AppendField(std::string& out, std::string_view prefix, int64_t value, int width) {
  for (const char c : prefix) out.push_back(c);
  std::array<char, 20> digits{};
  int count = 0;
  if (value != kUnknown) {
    for (; value > 0; value /= 10) digits[count++] = static_cast<char>('0' + value % 10);
  }
  for (int i = count; i < width; ++i) out.push_back(value == kUnknown ? 'X' : '0');
  while (count > 0) out.push_back(digits[--count]);
}

void AppendSeconds(std::string& out, int64_t microseconds) {
  AppendField(out, "", microseconds / Duration::kMicrosecondsInSecond, 1);
  const int64_t fraction = microseconds % Duration::kMicrosecondsInSecond;
  if (fraction == 0) return;
  AppendField(out, ".", fraction, 6);
  out.resize(out.find_last_not_of('0') + 1);
}

void AppendYear(std::string& out, const CalendarPeriod& period) {
  const bool before_christ = period.year != kUnknown && period.year <= 0;
  AppendField(out, before_christ ? "BC" : "", before_christ ? 1 - period.year : period.year, 4);
  if (period.granularity < Unit::kYear)
    out.resize(out.size() - (Index(Unit::kYear) - Index(period.granularity)));
}

void AppendTimeOfDay(std::string& out, const CalendarPeriod& period) {
  if (period.granularity == Unit::kDayPart) {
    out += 'T';
    out += period.day_part == kUnknown ? "XX" : kDayPartCodes[period.day_part];
    return;
  }
  AppendField(out, "T", period.hour, 2);
  if (period.granularity >= Unit::kMinute) AppendField(out, ":", period.minute, 2);
  if (period.granularity >= Unit::kSecond) AppendField(out, ":", period.second, 2);
  if (period.zone_minutes == 0) {
    out += 'Z';
  } else if (period.zone_minutes != kUnknown) {
    AppendField(out, period.zone_minutes < 0 ? "-" : "+", std::abs(period.zone_minutes) / 60, 2);
    AppendField(out, ":", std::abs(period.zone_minutes) % 60, 2);
  }
}

std::string FormatCalendarPeriod(const CalendarPeriod& period) {
  std::string out = period.fiscal && period.granularity == Unit::kYear ? "FY" : "";
  AppendYear(out, period);
  if (period.granularity <= Unit::kYear) return out;
  switch (period.granularity) {
    case Unit::kHalf:
    case Unit::kQuarter:
      AppendField(out, period.granularity == Unit::kHalf ? "-H" : "-Q", period.ordinal, 1);
      break;
    case Unit::kSeason:
      out += '-';
      out += period.ordinal == kUnknown ? "XX" : kSeasonCodes[period.ordinal - 1];
      break;
    case Unit::kWeek:
    case Unit::kWeekend:
      AppendField(out, "-W", period.ordinal, 2);
      if (period.granularity == Unit::kWeekend) out += "-WE";
      break;
    case Unit::kMonth:
      AppendField(out, "-", period.month, 2);
      break;
    default:
      if (period.weekday != kUnknown) {
        AppendField(out, "-WXX-", period.weekday, 1);
      } else {
        AppendField(out, "-", period.month, 2);
        AppendField(out, "-", period.day, 2);
      }
      if (period.granularity > Unit::kDay) AppendTimeOfDay(out, period);
  }
  return out;
}

std::string FormatOffset(const CalendarPeriod& period) {
  const int64_t months = std::abs(period.offset_months);
  const int64_t seconds = std::abs(period.offset_seconds);
  std::string out = "TPZ";
  if (period.zero > 0) AppendField(out, "", int64_t{period.zero} + 1, 1);
  out += period.offset_months < 0 || period.offset_seconds < 0 ? '-' : '+';
  AppendField(out, "", months / 12, 4);
  if (period.granularity <= Unit::kYear) return out;
  if (period.granularity == Unit::kWeek && months == 0) {
    AppendField(out, "-W", seconds / GetSecondCount(Unit::kWeek), 2);
    return out;
  }
  AppendField(out, "-", months % 12, 2);
  if (period.granularity <= Unit::kMonth) return out;
  AppendField(out, "-", seconds / kSecondsInDay, 2);
  if (period.granularity >= Unit::kHour) AppendField(out, "T", seconds / 3600 % 24, 2);
  if (period.granularity >= Unit::kMinute) AppendField(out, ":", seconds / 60 % 60, 2);
  if (period.granularity >= Unit::kSecond) AppendField(out, ":", seconds % 60, 2);
  return out;
}

}  // namespace

std::string ToTimex(const CalendarPeriod& period) {
  switch (period.kind) {
    case CalendarPeriod::Kind::kPast:
      return "PAST_REF";
    case CalendarPeriod::Kind::kPresent:
      return "PRESENT_REF";
    case CalendarPeriod::Kind::kFuture:
      return "FUTURE_REF";
    case CalendarPeriod::Kind::kOffset:
      return FormatOffset(period);
    default:
      return FormatCalendarPeriod(period);
  }
}

std::string ToTimex(const Duration& duration) {
  std::string out = "P";
  bool in_time = false;
  for (size_t i = 0; i < kUnitCount; ++i) {
    const auto unit = static_cast<Unit>(i);
    const int32_t amount = duration.amount(unit);
    if (amount == Duration::kAbsent) continue;
    if (unit >= Unit::kHour && !std::exchange(in_time, true)) out += 'T';
    if (unit == Unit::kSecond && amount != Duration::kVague) {
      AppendSeconds(out, duration.microseconds());
    } else {
      AppendField(out, "", amount == Duration::kVague ? kUnknown : amount, 1);
    }
    out += kDurationCodes[i];
  }
  return out;
}

}  // namespace timesmith
