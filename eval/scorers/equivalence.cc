#include "eval/scorers/equivalence.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <map>
#include <optional>

#include "runtime/temporal/calendar/unit.h"

namespace timesmith {
namespace {

// As months and seconds, which do not convert into each other.
std::optional<std::string> CanonicalizeDuration(re2::StringPiece rest) {
  static const RE2 kPart(R"((T?)(\d*\.?\d+)(ML|CE|DE|[LCEYQMWDHS]))");
  static const std::map<std::string, Unit> kUnits = {
      {"ML", Unit::kMillennium}, {"L", Unit::kMillennium}, {"CE", Unit::kCentury},
      {"C", Unit::kCentury},     {"DE", Unit::kDecade},    {"E", Unit::kDecade},
      {"Y", Unit::kYear},        {"Q", Unit::kQuarter},    {"M", Unit::kMonth},
      {"W", Unit::kWeek},        {"D", Unit::kDay},        {"TH", Unit::kHour},
      {"TM", Unit::kMinute},     {"TS", Unit::kSecond}};
  double months = 0;
  double seconds = 0;
  std::string in_time;
  std::string opens_time;
  std::string code;
  for (double amount = 0; RE2::Consume(&rest, kPart, &opens_time, &amount, &code);) {
    if (in_time.empty()) in_time = opens_time;
    const auto unit = kUnits.find(in_time + code);
    if (unit == kUnits.end()) return std::nullopt;
    months += amount * GetMonthCount(unit->second);
    seconds += amount * GetSecondCount(unit->second);
  }
  return rest.empty() ? std::optional(fmt::format("P{:.3f}M{:.3f}S", months, seconds))
                      : std::nullopt;
}

}  // namespace

std::string CanonicalizeTimexValue(std::string_view value) {
  static const RE2 kOpenYear(R"(^((?:BC)?\d{1,3})X+$)");
  static const RE2 kShortWeek(R"(-W(\d)\b)");
  static const RE2 kZeroFields(R"((T\d\d(?::\d\d)??)(?::00)+($|[Z+-]))");
  if (value.starts_with('P'))
    return CanonicalizeDuration({value.data() + 1, value.size() - 1}).value_or(std::string(value));
  std::string canonical(value);
  RE2::Replace(&canonical, kOpenYear, R"(\1)");
  RE2::Replace(&canonical, kShortWeek, R"(-W0\1)");
  RE2::Replace(&canonical, kZeroFields, R"(\1\2)");
  return canonical;
}

}  // namespace timesmith
