// Chooses the year of "March" or "the summer" in a narrative.
//
// The last mention alone is unreliable: it may be an incidental bare year, and a new section may
// start in another year without stating it. One wrong year would also carry over to all the dates
// that follow. So each candidate year is scored together with the best years for the rest of its
// run: the consecutive dates without a year, up to the next date that states one. The scores are
// in year_weights.h, and the best continuation is found by the Viterbi algorithm.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/base/names.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/resolver/occurrence.h"

namespace timesmith {

// The terms of a year's score.
enum class YearEvidence : uint8_t {
  kLastMention,
  kStatedDates,
  kHeading,
  kSameDay,
  kWeekday,
  kFollowingDates,
};
inline constexpr Names<6> kYearEvidenceNames = {"last mention", "stated dates nearby",
                                                "heading",      "same day elsewhere",
                                                "weekday",      "following dates"};

struct RankedYear {
  CalendarPeriod occurrence;
  float score = 0;
  std::array<float, kYearEvidenceNames.size()> terms{};
};

struct NarrativeContext {
  // Source offsets of the expression and of `last`.
  uint32_t position = 0;
  uint32_t last_position = 0;
  // The last mention that determines a year.
  CalendarPeriod last;
  // The last mention that is finer than a year.
  std::optional<CalendarPeriod> last_precise;
  // The start of the range that `last_precise` ends, if any.
  std::optional<CalendarPeriod> range_start;
  DirectionBias direction_bias;
};

// The dates of one document, in text order. Asides are not added.
class NarrativeOutline {
 public:
  // `text` gives paragraphs and headings, and must outlive this object. It may be empty.
  explicit NarrativeOutline(std::string_view text = {}) : text_(text) {}

  // `period` determines a year.
  void AddStatedDate(const CalendarPeriod& period, uint32_t position);
  // `path` leads from a year to the occurrence in it.
  void AddOpenDate(std::span<const Step> path, uint32_t position);
  // An expression such as "the next year", after which a new run starts.
  void EndRun();

  // The two best occurrences of an open expression whose cycle is a year, the best first. `steps`
  // starts with the kOpen, and excludes the kPick. Empty if no candidate year has an occurrence.
  std::vector<RankedYear> RankYears(std::span<const Step> steps, const NarrativeContext& context);

 private:
  class Scorer;

  // Days from 1 January, both ends included. Every year counts as 365 days.
  struct DaysOfYear {
    int first = 0;
    int last = 0;
  };
  struct StatedDate {
    uint32_t position = 0;
    int year = 0;
    DaysOfYear days;
    // The index of the last stated date in a heading, up to this one.
    std::optional<uint32_t> heading_index;
  };
  struct OpenDate {
    uint32_t position = 0;
    DaysOfYear days;
    uint32_t run_index = 0;
  };
  struct Run {
    int length = 0;
    bool ends_at_stated_date = false;
  };

  static DaysOfYear GetDaysOfYear(const CalendarPeriod& period);
  static std::optional<DaysOfYear> FindDaysOfYear(std::span<const Step> path);

  std::string_view text_;
  std::vector<StatedDate> stated_dates_;
  std::vector<OpenDate> open_dates_;
  std::vector<Run> runs_;
  bool is_in_run_ = false;
  // The day of the year and the year of each stated day. RankYears sorts them.
  std::vector<std::pair<int, int>> stated_days_;
  bool are_days_sorted_ = true;
};

}  // namespace timesmith
