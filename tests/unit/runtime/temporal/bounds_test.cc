#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "runtime/temporal/bounds/time_bounds.h"
#include "runtime/temporal/bounds/value_parser.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "tests/support.h"

namespace timesmith {
namespace {

constexpr int kIterationCount = 5000;

std::string FormatBounds(const std::optional<Bounds>& bounds) {
  return bounds ? ToTimex(bounds->earliest) + " " + ToTimex(bounds->latest) : "none";
}

class Values {
 public:
  // Within `days` of the turn of 2013, where values often touch, or else anywhere.
  explicit Values(std::optional<int> days = {}) : days_(days) {}

  int Between(int min_value, int max_value) {
    return std::uniform_int_distribution(min_value, max_value)(random_);
  }

  CalendarPeriod NextPoint(bool with_zones = true) {
    const DayNumber turn = ToDayNumber({2013, 1, 1});
    const DayNumber day = days_ ? Between(turn - *days_, turn + *days_)
                                : Between(ToDayNumber({-8000, 1, 1}), ToDayNumber({8000, 1, 1}));
    const auto granularity = static_cast<Unit>(Between(0, kUnitCount - 1));
    const int zone = with_zones && Between(0, 1) == 0 ? 30 * Between(-24, 28) : kUnknown;
    CalendarPeriod period = GetEnclosingPeriod(
        {int64_t{day} * kSecondsInDay + Between(0, kSecondsInDay - 1), zone}, granularity);
    if (granularity == Unit::kDayPart) period.day_part = Between(0, kDayPartCodes.size() - 1);
    return period;
  }

  TimexValue Next(bool with_zones = true) {
    const auto mod = static_cast<Mod>(Between(0, 2) == 0 ? Between(0, Index(Mod::kOnOrAfter)) : 0);
    return TimexValue(NextPoint(with_zones), mod);
  }

 private:
  std::optional<int> days_;
  std::mt19937 random_{11};  // NOLINT(bugprone-random-generator-seed): to repeat.
};

TEST(Algebra, PeriodsPrintAndParseBack) {
  Values values;
  for (int i = 0; i < kIterationCount; ++i) {
    CalendarPeriod period = values.NextPoint();
    if (values.Between(0, 3) == 0) period.year = kUnknown;
    if (values.Between(0, 5) == 0) period.day = kUnknown;
    if (values.Between(0, 5) == 0) period.month = kUnknown;
    if (values.Between(0, 5) == 0) period.minute = kUnknown;
    ASSERT_EQ(ParsePeriod(ToTimex(period)), period) << ToTimex(period);
  }
}

TEST(Algebra, DurationsAndOffsetsPrintAndParseBack) {
  Values values;
  for (int i = 0; i < kIterationCount; ++i) {
    std::optional<Duration> sum;
    for (int parts = values.Between(1, 3); parts > 0; --parts) {
      const double amount = values.Between(0, 5) == 0 ? std::nan("") : values.Between(0, 500);
      const auto part = Duration::Of(amount, static_cast<Unit>(values.Between(0, kUnitCount - 1)));
      if (part) sum = sum ? sum->Plus(*part) : part;
    }
    if (sum) {
      ASSERT_EQ(ParseDuration(ToTimex(*sum)), sum) << ToTimex(*sum);
    }
    constexpr std::array kUnits = {Unit::kYear, Unit::kMonth, Unit::kWeek, Unit::kDay,
                                   Unit::kMinute};
    const CalendarPeriod zero{.kind = CalendarPeriod::Kind::kOffset,
                              .granularity = Unit::kYear,
                              .zero = static_cast<uint32_t>(i % 3)};
    const CalendarPeriod offset = Shift(zero, kUnits[i % kUnits.size()], values.Between(-900, 900));
    ASSERT_EQ(ParsePeriod(ToTimex(offset)), offset) << ToTimex(offset);
  }
}

TEST(Algebra, ReadsOtherSpellingsAndKeepsThem) {
  for (const auto& [input, canonical] : std::vector<std::pair<std::string, std::string>>{
           {"199X", "199"},
           {"2013-W37-3", "2013-09-11"},
           {"2013-W7", "2013-W07"},
           {"T14:30", "XXXX-XX-XXT14:30"},
           {"2013-09-11T14:30:05.25-05", "2013-09-11T14:30:05-05:00"},
           {"XXXX-WXX-1TEV", "XXXX-WXX-1TEV"},
           {"FY1998", "FY1998"},
           {"P1.5Y", "P1Y6M"},
           {"P2C", "P2CE"}}) {
    const TimexValue value(input);
    ASSERT_NE(value.unplaced(), UnboundedReason::kUnreadable) << input;
    EXPECT_EQ(value.period() != nullptr ? ToTimex(*value.period()) : ToTimex(*value.duration()),
              canonical);
    EXPECT_EQ(value.ToString(), input);
  }
}

TEST(Algebra, ReportsWhyAValueHasNoBounds) {
  using enum UnboundedReason;
  for (const auto& [text, reason] :
       std::vector<std::pair<std::string, UnboundedReason>>{{"XXXX-05-03", kUnspecified},
                                                            {"PAST_REF", kVague},
                                                            {"TPZ+0000-00-02", kOffset},
                                                            {"P3Y", kLength},
                                                            {"PT1DT", kUnreadable},
                                                            {"2013-02-30", kUnreadable},
                                                            {"2014-W53", kUnreadable},
                                                            {"2013-13-01", kUnreadable},
                                                            {"P", kUnreadable},
                                                            {"", kUnreadable}}) {
    const TimexValue value(text);
    EXPECT_EQ(value.unplaced(), reason) << text;
    EXPECT_EQ(value.ToString(), text);
    EXPECT_FALSE(value.bounds() || value.parent() || Compare(value, TimexValue("2013")) ||
                 Meet(value, value));
  }
}

TEST(Algebra, CorruptValuesHaveBoundsOrAReason) {
  constexpr std::string_view kLetters = "0123456789X-:TWPBCQZ+.";
  Values values;
  for (int i = 0; i < kIterationCount; ++i) {
    std::string text = ToTimex(values.NextPoint());
    for (int n = values.Between(1, 3); n > 0; --n)
      text[values.Between(0, text.size() - 1)] = kLetters[values.Between(0, kLetters.size() - 1)];
    const TimexValue value(text, static_cast<Mod>(i % kModNames.size()));
    ASSERT_NE(value.bounds().has_value(), value.unplaced().has_value()) << text;
    if (value.bounds()) {
      ASSERT_LE(value.bounds()->earliest.seconds, value.bounds()->latest.seconds) << text;
    }
  }
}

TEST(Algebra, BoundsHonourMod) {
  using enum Mod;
  for (const auto& [text, mod, bounds] : std::vector<std::tuple<std::string, Mod, std::string>>{
           {"2013-W37", kNone, "2013-09-09T00:00:00 2013-09-15T23:59:59"},
           {"2015-WI", kNone, "2015-12-01T00:00:00 2016-02-29T23:59:59"},
           {"1998-05-XX", kNone, "1998-05-01T00:00:00 1998-05-31T23:59:59"},
           {"BC04", kNone, "BC0499-01-01T00:00:00 BC0400-12-31T23:59:59"},
           {"2013-09-11TAF", kNone, "2013-09-11T12:00:00 2013-09-11T17:59:59"},
           {"2013-09-11T14:30+02:00", kNone, "2013-09-11T14:30:00+02:00 2013-09-11T14:30:59+02:00"},
           {"2013", kStart, "2013-01-01T00:00:00 2013-04-30T23:59:59"},
           {"198", kMid, "1983-01-01T00:00:00 1986-12-31T23:59:59"},
           {"2013-09", kEnd, "2013-09-21T00:00:00 2013-09-30T23:59:59"},
           {"1850", kApprox, "1849-01-01T00:00:00 1851-12-31T23:59:59"},
           {"2013", kBefore, " 2012-12-31T23:59:59"},
           {"2013", kOnOrAfter, "2013-01-01T00:00:00 "}}) {
    EXPECT_EQ(FormatBounds(TimexValue(text, mod).bounds()), bounds) << text;
  }
}

TEST(Algebra, ThirdsTileTheirPeriod) {
  Values values;
  for (int i = 0; i < kIterationCount; ++i) {
    const CalendarPeriod period = values.NextPoint();
    if (period.granularity == Unit::kSecond) continue;
    const TimexValue whole(period);
    const TimexValue start(period, Mod::kStart);
    const TimexValue middle(period, Mod::kMid);
    const TimexValue end(period, Mod::kEnd);
    SCOPED_TRACE(whole.ToString());
    ASSERT_EQ(Allen(start, whole), AllenRelation::kStarts);
    ASSERT_EQ(Allen(start, middle), AllenRelation::kMeets);
    ASSERT_EQ(Allen(middle, end), AllenRelation::kMeets);
    ASSERT_EQ(Allen(end, whole), AllenRelation::kFinishes);
    ASSERT_EQ(Allen(whole, TimexValue(period, Mod::kApprox)), AllenRelation::kDuring);
  }
}

TEST(Algebra, BoundsNestUpToTheMillennium) {
  Values values;
  for (int i = 0; i < kIterationCount; ++i) {
    const CalendarPeriod period = values.NextPoint();
    TimexValue value(period);
    for (; value.parent(); value = *value.parent()) {
      const Bounds inner = *value.bounds();
      const Bounds outer = *value.parent()->bounds();
      ASSERT_TRUE(outer.earliest.seconds <= inner.earliest.seconds &&
                  inner.latest.seconds <= outer.latest.seconds)
          << value.ToString();
      ASSERT_LT(value.parent()->granularity(), value.granularity()) << value.ToString();
    }
    const bool may_straddle = period.granularity == Unit::kSeason ||
                              period.granularity == Unit::kWeek ||
                              period.granularity == Unit::kWeekend;
    ASSERT_TRUE(may_straddle || value.granularity() == Unit::kMillennium) << ToTimex(period);
  }
}

TEST(Algebra, AParentCoversWhatStraddles) {
  EXPECT_EQ(TimexValue("2013-W37").parent()->ToString(), "2013-09");
  EXPECT_EQ(TimexValue("2013-W40").parent()->ToString(), "2013");
  EXPECT_EQ(TimexValue("2013-W01").parent()->ToString(), "201");
  EXPECT_EQ(TimexValue("1998-05-XX").parent()->ToString(), "1998-05");
  EXPECT_FALSE(TimexValue("2013-WI").parent(kDateHierarchy));
  EXPECT_EQ(Compare(TimexValue("2013-WI"), TimexValue("2014")), Relation::kOverlapping);
}

// The definitions, over ends that are excluded.
AllenRelation SlowAllen(const Bounds& x, const Bounds& y) {
  using enum AllenRelation;
  const auto [a, b] = std::pair(x.earliest.seconds, x.latest.seconds + 1);
  const auto [c, d] = std::pair(y.earliest.seconds, y.latest.seconds + 1);
  if (b <= c) return b == c ? kMeets : kBefore;
  if (a == c && b <= d) return b == d ? kEquals : kStarts;
  if (a > c && b <= d) return b == d ? kFinishes : kDuring;
  return a < c && b < d ? kOverlaps : Converse(SlowAllen(y, x));
}

TEST(Algebra, RelationsFollowTheirDefinitionsAndAreConverse) {
  constexpr std::array kConverses = {Relation::kAfter,    Relation::kBefore,
                                     Relation::kEqual,    Relation::kContained,
                                     Relation::kContains, Relation::kOverlapping};
  Values values(40);
  std::set<AllenRelation> seen;
  for (int i = 0; i < kIterationCount; ++i) {
    const TimexValue a = values.Next();
    const TimexValue b = values.Next();
    SCOPED_TRACE(a.ToString() + " " + b.ToString());
    ASSERT_EQ(*Allen(a, b), Converse(*Allen(b, a)));
    ASSERT_EQ(*Compare(a, b), kConverses[Index(*Compare(b, a))]);
    const Meeting meeting = *Meet(b, a, kFullHierarchy);
    ASSERT_EQ(Meet(a, b, kFullHierarchy),
              (Meeting{meeting.steps_of_b, meeting.steps_of_a, meeting.level}));
    const TimexValue local = values.Next(false);
    ASSERT_EQ(*Allen(a, local), SlowAllen(*a.bounds(), *local.bounds()));
    seen.insert(*Allen(a, local));
  }
  EXPECT_EQ(seen.size(), 13);
}

TEST(Algebra, ZonesCountOnlyWhereBothHaveOne) {
  const TimexValue late("2013-09-11T23:00-05:00");
  EXPECT_EQ(Compare(late, TimexValue("2013-09-12T04:00Z")), Relation::kEqual);
  EXPECT_EQ(Compare(late, TimexValue("2013-09-11")), Relation::kContained);
}

TEST(Algebra, MeetCountsTheStepsOfEach) {
  const TimexValue year("2013");
  const TimexValue month("2013-09");
  const TimexValue day("2013-03-11");
  EXPECT_EQ(Compare(month, year), Relation::kContained);
  EXPECT_EQ(Meet(year, month), (Meeting{0, 1, Unit::kYear}));
  EXPECT_EQ(Compare(month, day), Relation::kAfter);
  EXPECT_EQ(Meet(month, day), (Meeting{1, 2, Unit::kYear}));
  EXPECT_EQ(Meet(TimexValue("2014"), day), (Meeting{1, 3, std::nullopt}));
  EXPECT_EQ(Meet(TimexValue("2014"), day, kFullHierarchy), (Meeting{1, 3, Unit::kDecade}));
  EXPECT_EQ(Meet(day, day), (Meeting{0, 0, Unit::kDay}));
}

std::string FormatTimeBounds(const Document& document) {
  static Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en")));
  std::vector<std::string> formatted;
  for (const TimeBounds& time_bounds :
       ComputeTimeBounds(document.creation_time, tagger.Tag(document).annotations))
    formatted.push_back(FormatBounds(time_bounds.bounds()));
  return fmt::format("{}", fmt::join(formatted, "; "));
}

TEST(TimeBounds, AnchoredDurationsAndRangesHaveBounds) {
  EXPECT_EQ(FormatTimeBounds(MakeNewsDocument("Rents rose in the past three years.")),
            "2019-05-18T00:00:00 2022-05-18T23:59:59");
  EXPECT_EQ(
      FormatTimeBounds(MakeNewsDocument("It is shut for the next two hours.", "2022-05-18T23:30")),
      "2022-05-18T23:30:00 2022-05-19T01:30:59");
  EXPECT_EQ(FormatTimeBounds(MakeNewsDocument("It ran from 1965 to 1974.")),
            "1965-01-01T00:00:00 1974-12-31T23:59:59");
  Document narrative = MakeNewsDocument("She left on 2 May 1890. For the next ten days it rained.");
  narrative.domain = "narrative";
  EXPECT_EQ(FormatTimeBounds(narrative),
            "1890-05-02T00:00:00 1890-05-02T23:59:59; 1890-05-02T00:00:00 1890-05-12T23:59:59");
}

TEST(TimeBounds, OtherDurationsAndSetsHaveNone) {
  EXPECT_EQ(FormatTimeBounds(MakeNewsDocument(
                "It took three years, and the past few days were hard. Geese come each October.")),
            "");
  EXPECT_EQ(FormatTimeBounds(MakeNewsDocument("Rents rose in the past three years.", "")), "");
}

}  // namespace
}  // namespace timesmith
