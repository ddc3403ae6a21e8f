// Tags English phrases from a grid of modifier, count, unit and anchor. The expected values come
// from std::chrono, and not from the tagger's calendar.
#include <gtest/gtest.h>

#include <array>
#include <chrono>
#include <format>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support.h"

namespace timesmith::duration_grid {
namespace {

namespace chrono = std::chrono;

enum class GridUnit { kSecond, kMinute, kHour, kDay, kWeek, kMonth, kQuarter, kYear, kDecade };

struct Modifier {
  std::string_view text;
  std::string_view mod;
};

struct Count {
  std::string_view text;
  int whole;
  bool has_half = false;
};

struct UnitWord {
  std::string_view singular;
  GridUnit unit;
  // False where "a" and the word mean something else, as "a second" and "a quarter" do.
  bool takes_article = true;
};

struct DurationPart {
  int amount;
  GridUnit unit;
};

// A sentence in which the phrase stands between `before` and `after`.
struct AnchorFrame {
  std::string_view before;
  std::string_view after;
  // The description of the annotations that precede the phrase.
  std::string_view preceding_annotations = {};
  // -1 for the past, 1 for the future, 0 for a duration.
  int sign = 0;
  chrono::sys_seconds origin = {};
  // Whether the origin is a day that the phrase names. The result is then a day too.
  bool names_day = false;
};

constexpr auto kModifiers = std::to_array<Modifier>({
    {"", ""},
    {"about ", "APPROX"},
    {"roughly ", "APPROX"},
    {"nearly ", "LESS_THAN"},
    {"less than ", "LESS_THAN"},
    {"more than ", "MORE_THAN"},
    {"just over ", "MORE_THAN"},
    {"at least ", "EQUAL_OR_MORE"},
    {"up to ", "EQUAL_OR_LESS"},
});

constexpr auto kCounts = std::to_array<Count>({
    {"1", 1},
    {"2", 2},
    {"18", 18},
    {"45", 45},
    {"one", 1},
    {"three", 3},
    {"twelve", 12},
    {"twenty-five", 25},
    {"forty two", 42},
    {"six (6)", 6},
    {"five-and-twenty", 25},
    {"a", 1},
    {"a couple of", 2},
    {"a dozen", 12},
    {"half a dozen", 6},
    {"1.5", 1, true},
    {"2 1/2", 2, true},
    {"3½", 3, true},
    {"two and a half", 2, true},
    {"half a", 0, true},
});

constexpr auto kUnitWords = std::to_array<UnitWord>({
    {"second", GridUnit::kSecond, false},
    {"sec", GridUnit::kSecond},
    {"minute", GridUnit::kMinute},
    {"min", GridUnit::kMinute},
    {"hour", GridUnit::kHour},
    {"hr", GridUnit::kHour},
    {"day", GridUnit::kDay},
    {"week", GridUnit::kWeek},
    {"wk", GridUnit::kWeek},
    {"month", GridUnit::kMonth},
    {"mth", GridUnit::kMonth},
    {"mo", GridUnit::kMonth, false},
    {"quarter", GridUnit::kQuarter, false},
    {"qtr", GridUnit::kQuarter, false},
    {"year", GridUnit::kYear},
    {"yr", GridUnit::kYear},
    {"decade", GridUnit::kDecade},
});

constexpr std::string_view kCreationTimeText = "2022-05-18T10:30:00";
constexpr chrono::sys_days kCreationDay = chrono::year(2022) / 5 / 18;
constexpr chrono::sys_seconds kCreationTime =
    kCreationDay + chrono::hours(10) + chrono::minutes(30);
constexpr chrono::sys_days kMentionedDay = chrono::year(2020) / 5 / 3;

constexpr auto kAnchorFrames = std::to_array<AnchorFrame>({
    {.before = "It lasted ", .after = ""},
    {.before = "It began ", .after = " ago", .sign = -1, .origin = kCreationTime},
    {.before = "It will begin ", .after = " from now", .sign = 1, .origin = kCreationTime},
    {.before = "It will begin in ", .after = "", .sign = 1, .origin = kCreationTime},
    {.before = "It began on 3 May 2020 at 09:00:00 and ended ",
     .after = " later",
     .preceding_annotations = "[3 May 2020 at 09:00:00] TIME 2020-05-03T09:00:00; ",
     .sign = 1,
     .origin = kMentionedDay + chrono::hours(9)},
    {.before = "It was due ",
     .after = " before tomorrow",
     .sign = -1,
     .origin = kCreationDay + chrono::days(1),
     .names_day = true},
    {.before = "It began ",
     .after = " after 3 May 2020",
     .sign = 1,
     .origin = kMentionedDay,
     .names_day = true},
});

// Nothing for the units whose half is rounded or has no smaller unit.
std::optional<DurationPart> GetHalfOfUnit(GridUnit unit) {
  switch (unit) {
    case GridUnit::kMinute:
      return DurationPart{30, GridUnit::kSecond};
    case GridUnit::kHour:
      return DurationPart{30, GridUnit::kMinute};
    case GridUnit::kDay:
      return DurationPart{12, GridUnit::kHour};
    case GridUnit::kYear:
      return DurationPart{6, GridUnit::kMonth};
    default:
      return std::nullopt;
  }
}

// The coarsest part comes first. Empty if the grid does not combine `count` with `word`.
std::vector<DurationPart> ListDurationParts(const Count& count, const UnitWord& word) {
  if (count.text.ends_with('a') && !word.takes_article) return {};
  std::vector<DurationPart> parts;
  if (count.whole > 0) parts.push_back({count.whole, word.unit});
  if (count.has_half) {
    const std::optional<DurationPart> half = GetHalfOfUnit(word.unit);
    if (!half) return {};
    parts.push_back(*half);
  }
  return parts;
}

std::string FormatPhrase(const Modifier& modifier, const Count& count, const UnitWord& word) {
  const bool needs_an = count.text.ends_with('a') && word.unit == GridUnit::kHour;
  const bool is_plural = count.whole + (count.has_half ? 1 : 0) > 1;
  return std::format("{}{}{} {}{}", modifier.text, count.text, needs_an ? "n" : "", word.singular,
                     is_plural ? "s" : "");
}

std::string FormatDuration(const std::vector<DurationPart>& parts) {
  constexpr std::array kDesignators = {"S", "M", "H", "D", "W", "M", "Q", "Y", "DE"};
  std::string value = "P";
  for (const DurationPart& part : parts) {
    if (part.unit < GridUnit::kDay && !value.contains('T')) value += 'T';
    value += std::format("{}{}", part.amount, kDesignators[static_cast<size_t>(part.unit)]);
  }
  return value;
}

// The day of the month of each origin exists in every month.
chrono::sys_seconds AddMonths(chrono::sys_seconds time, int month_count) {
  const chrono::sys_days day = chrono::floor<chrono::days>(time);
  return chrono::sys_days(chrono::year_month_day(day) + chrono::months(month_count)) + (time - day);
}

chrono::sys_seconds AddUnits(chrono::sys_seconds time, int amount, GridUnit unit) {
  switch (unit) {
    case GridUnit::kSecond:
      return time + chrono::seconds(amount);
    case GridUnit::kMinute:
      return time + chrono::minutes(amount);
    case GridUnit::kHour:
      return time + chrono::hours(amount);
    case GridUnit::kDay:
      return time + chrono::days(amount);
    case GridUnit::kWeek:
      return time + chrono::weeks(amount);
    case GridUnit::kMonth:
      return AddMonths(time, amount);
    case GridUnit::kQuarter:
      return AddMonths(time, 3 * amount);
    case GridUnit::kYear:
      return AddMonths(time, 12 * amount);
    case GridUnit::kDecade:
      return AddMonths(time, 120 * amount);
  }
  return time;
}

std::string FormatTypeAndValue(chrono::sys_seconds time, GridUnit granularity) {
  switch (granularity) {
    case GridUnit::kSecond:
      return std::format("TIME {:%FT%T}", time);
    case GridUnit::kMinute:
      return std::format("TIME {:%FT%R}", time);
    case GridUnit::kHour:
      return std::format("TIME {:%FT%H}", time);
    case GridUnit::kDay:
      return std::format("DATE {:%F}", time);
    case GridUnit::kWeek:
      return std::format("DATE {:%G-W%V}", time);
    case GridUnit::kMonth:
      return std::format("DATE {:%Y-%m}", time);
    case GridUnit::kQuarter: {
      const chrono::year_month_day date(chrono::floor<chrono::days>(time));
      return std::format("DATE {:%Y}-Q{}", time, (static_cast<unsigned>(date.month()) + 2) / 3);
    }
    case GridUnit::kYear:
    case GridUnit::kDecade:
      break;
  }
  return std::format("DATE {:%Y}", time);
}

std::string FormatExpectedValue(const AnchorFrame& frame, const Modifier& modifier,
                                const std::vector<DurationPart>& parts) {
  if (frame.sign == 0) {
    return std::format("DURATION {}{}{}", FormatDuration(parts),
                       modifier.mod.empty() ? "" : " mod=", modifier.mod);
  }
  chrono::sys_seconds time = frame.origin;
  for (const DurationPart& part : parts) time = AddUnits(time, frame.sign * part.amount, part.unit);
  return FormatTypeAndValue(time, frame.names_day ? GridUnit::kDay : parts.back().unit) +
         (modifier.mod.empty() ? "" : " mod=APPROX");
}

// Every count, unit and anchor is combined; each combination draws one modifier.
TEST(DurationGrid, EachPhraseIsOneAnnotationWithTheComputedValue) {
  constexpr int kMaxReportedFailures = 20;
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en")));
  std::mt19937 generator(1);
  int case_count = 0;
  int failure_count = 0;
  for (const Count& count : kCounts) {
    for (const UnitWord& word : kUnitWords) {
      const std::vector<DurationPart> parts = ListDurationParts(count, word);
      if (parts.empty()) continue;
      for (const AnchorFrame& frame : kAnchorFrames) {
        // A day does not determine a clock time.
        if (frame.names_day && parts.back().unit < GridUnit::kDay) continue;
        const Modifier& modifier = kModifiers[generator() % kModifiers.size()];
        const std::string phrase = FormatPhrase(modifier, count, word) + std::string(frame.after);
        const std::string text = std::format("{}{}.", frame.before, phrase);
        const Document document = MakeNewsDocument(text, kCreationTimeText);
        const std::string actual = Describe(document, tagger.Tag(document));
        const std::string expected = std::format("{}[{}] {}", frame.preceding_annotations, phrase,
                                                 FormatExpectedValue(frame, modifier, parts));
        ++case_count;
        if (actual != expected && ++failure_count <= kMaxReportedFailures) {
          ADD_FAILURE() << text << "\n  expected: " << expected << "\n  actual:   " << actual;
        }
      }
    }
  }
  EXPECT_EQ(failure_count, 0) << "of " << case_count << " phrases";
  EXPECT_GT(case_count, 1500);
}

}  // namespace
}  // namespace timesmith::duration_grid
