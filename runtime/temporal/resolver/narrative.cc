#include "runtime/temporal/resolver/narrative.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <ranges>

#include "runtime/temporal/resolver/stated_weekday.h"
#include "runtime/temporal/resolver/steps.h"
#include "runtime/temporal/resolver/text_layout.h"
#include "runtime/temporal/resolver/year_weights.h"

namespace timesmith {
namespace {

using year_weights::StepWeights;

constexpr int kDaysInYear = 365;
// How many stated dates on each side count as evidence.
constexpr size_t kNeighbourCount = 5;
// How many dates of a run are searched ahead.
constexpr size_t kMaxLookahead = 16;
constexpr size_t kMaxCandidateCount = 12;
// The bytes after a heading at which its weight is halved.
constexpr float kHeadingHalfDistance = 10000;

// ln(1 + days / 30). Beyond about four years, a step leads to another episode at any distance.
float ScaleDays(int days) {
  static constexpr int kMaxDays = 1500;
  static const auto kScaled = [] {
    std::array<float, kMaxDays + 1> scaled{};
    for (int i = 0; i <= kMaxDays; ++i) scaled[i] = std::log1p(static_cast<float>(i) / 30);
    return scaled;
  }();
  return kScaled[std::clamp(days, 0, kMaxDays)];
}

StepWeights AddWeights(StepWeights a, StepWeights b) {
  return {a.same_year + b.same_year, a.forward + b.forward, a.backward + b.backward};
}

// `bias` scales the weight of a step against the direction; the fitted weights have the default.
StepWeights ApplyDirectionBias(StepWeights weights, DirectionBias direction_bias) {
  weights.backward *= static_cast<float>(direction_bias.bias) / DomainPolicy().bias;
  if (direction_bias.direction == Direction::kPast) std::swap(weights.forward, weights.backward);
  return weights;
}

}  // namespace

// Scores the candidate years of one expression.
class NarrativeOutline::Scorer {
 public:
  Scorer(const NarrativeOutline& outline, const NarrativeContext& context, DaysOfYear days)
      : outline_(outline), context_(context), date_{context.position, days} {
    const std::span<const StatedDate> stated = outline.stated_dates_;
    const auto split = static_cast<size_t>(
        std::ranges::upper_bound(stated, context.position, {}, &StatedDate::position) -
        stated.begin());
    preceding_ = stated.first(split).last(std::min(split, kNeighbourCount));
    following_ = stated.subspan(split, std::min(stated.size() - split, kNeighbourCount));
    if (split > 0 && preceding_.back().heading_index)
      heading_ = &stated[*preceding_.back().heading_index];
    FindRestOfRun();
    ListCandidates();
    ScoreContinuations();
  }

  std::span<const int> years() const { return std::span(years_).first(year_count_); }

  // Sets all terms but the weekday's for years()[index].
  void ScoreCandidate(size_t index, RankedYear& ranked) const {
    const int year = years_[index];
    ranked.terms[Index(YearEvidence::kLastMention)] = ScoreLastMention(year);
    ranked.terms[Index(YearEvidence::kStatedDates)] = ScoreStatedDates(date_, year);
    ranked.terms[Index(YearEvidence::kHeading)] = ScoreHeading(date_, year);
    ranked.terms[Index(YearEvidence::kSameDay)] = ScoreSameDay(date_, year);
    ranked.terms[Index(YearEvidence::kFollowingDates)] = continuations_[index];
  }

 private:
  using Scores = std::array<float, kMaxCandidateCount>;

  static bool IsBareYear(DaysOfYear days) { return days.last - days.first >= kDaysInYear - 1; }

  // Positive only if all of `to` is later than all of `from`.
  static int CountDaysBetween(DaysOfYear from, DaysOfYear to, int year_difference) {
    return to.first + year_difference * kDaysInYear - from.last;
  }

  static float ScoreStep(StepWeights weights, DaysOfYear from, DaysOfYear to, int year_difference) {
    return (year_difference == 0 ? weights.same_year : 0) +
           weights.forward * ScaleDays(CountDaysBetween(from, to, year_difference)) +
           weights.backward * ScaleDays(CountDaysBetween(to, from, -year_difference));
  }

  void FindRestOfRun() {
    const std::span<const OpenDate> open = outline_.open_dates_;
    auto next = std::ranges::lower_bound(open, date_.position, {}, &OpenDate::position);
    // An aside is not in the outline. It is scored with the run or the stated date that follows.
    if (!following_.empty() && (next == open.end() || next->position > following_[0].position)) {
      reaches_stated_date_ = true;
      return;
    }
    if (next == open.end()) return;
    const uint32_t run_index = next->run_index;
    const auto is_in_run = [&](auto it) { return it != open.end() && it->run_index == run_index; };
    if (next->position == date_.position) ++next;
    const auto first = next;
    while (is_in_run(next) && std::cmp_less(next - first, kMaxLookahead)) ++next;
    rest_of_run_ = {first, next};
    run_length_ = static_cast<float>(outline_.runs_[run_index].length);
    reaches_stated_date_ = !is_in_run(next) && outline_.runs_[run_index].ends_at_stated_date;
  }

  void AddCandidate(int year) {
    if (!std::ranges::contains(years(), year)) years_.at(year_count_++) = year;
  }

  // Of equal scores, the first candidate wins.
  void ListCandidates() {
    for (const int shift : {0, 1, -1}) {
      AddCandidate(context_.last.year + shift);
      if (context_.last_precise) AddCandidate(context_.last_precise->year + shift);
    }
    for (const StatedDate& stated : preceding_ | std::views::reverse | std::views::take(3))
      AddCandidate(stated.year);
    if (!following_.empty()) {
      AddCandidate(following_[0].year);
      AddCandidate(following_[0].year - 1);
    }
    if (heading_ != nullptr) AddCandidate(heading_->year);
  }

  StepWeights AddIfParagraphEnds(StepWeights weights, StepWeights addend, Span between) const {
    return HasParagraphBreak(outline_.text_, between) ? AddWeights(weights, addend) : weights;
  }

  float ScoreLastMention(int year) const {
    const auto score_from = [&](const CalendarPeriod& mention, StepWeights weights) {
      DaysOfYear days = GetDaysOfYear(mention);
      // A range often introduces the dates inside it, so all of it counts as the mention.
      if (const std::optional<CalendarPeriod>& start = context_.range_start;
          start && !IsBareYear(days)) {
        days.first = std::min(
            days.first, GetDaysOfYear(*start).first + (start->year - mention.year) * kDaysInYear);
      }
      return ScoreStep(ApplyDirectionBias(weights, context_.direction_bias), days, date_.days,
                       year - mention.year);
    };
    const bool is_bare = GetKnownGranularity(context_.last) == Unit::kYear;
    const float score = score_from(
        context_.last,
        AddIfParagraphEnds(is_bare ? year_weights::kFromBareYear : year_weights::kFromDate,
                           year_weights::kFromOtherParagraph,
                           {context_.last_position, date_.position}));
    if (!is_bare || !context_.last_precise) return score;
    return score + score_from(*context_.last_precise, year_weights::kFromDateBeforeBareYear);
  }

  float ScoreStatedDates(const OpenDate& date, int year) const {
    float score = 0;
    for (const StatedDate& stated : preceding_) {
      if (CountDaysBetween(date.days, stated.days, stated.year - year) > 0)
        score += year_weights::kPrecedingDateIsLater;
    }
    for (const StatedDate& stated : following_) {
      if (CountDaysBetween(stated.days, date.days, year - stated.year) > 0)
        score += year_weights::kFollowingDateIsEarlier;
    }
    if (!preceding_.empty() && preceding_.back().year == year)
      score += year_weights::kLastStatedYear;
    return score / run_length_;
  }

  float ScoreHeading(const OpenDate& date, int year) const {
    if (heading_ == nullptr || heading_->year != year) return 0;
    const auto distance = static_cast<float>(date.position - heading_->position);
    return year_weights::kYearOfHeading / (1 + distance / kHeadingHalfDistance) / run_length_;
  }

  float ScoreSameDay(const OpenDate& date, int year) const {
    const bool is_stated =
        date.days.first == date.days.last &&
        std::ranges::binary_search(outline_.stated_days_, std::pair(date.days.first, year));
    return is_stated ? year_weights::kSameDayStated : 0;
  }

  // For each year of `date`, the best score from `next` on. continuations_ is that of `next`.
  Scores ScoreStepToOpenDate(const OpenDate& date, const OpenDate& next) const {
    const StepWeights weights = ApplyDirectionBias(
        AddIfParagraphEnds(year_weights::kFromDate, year_weights::kFromOtherParagraph,
                           {date.position, next.position}),
        {.direction = Direction::kOnward, .bias = context_.direction_bias.bias});
    Scores scores;
    scores.fill(std::numeric_limits<float>::lowest());
    for (size_t to = 0; to < year_count_; ++to) {
      const int year = years_[to];
      const float rest = continuations_[to] + ScoreStatedDates(next, year) +
                         ScoreHeading(next, year) + ScoreSameDay(next, year);
      for (size_t from = 0; from < year_count_; ++from) {
        scores[from] = std::max(
            scores[from], rest + ScoreStep(weights, date.days, next.days, year - years_[from]));
      }
    }
    return scores;
  }

  void ScoreContinuations() {
    if (reaches_stated_date_) {
      const OpenDate& last = rest_of_run_.empty() ? date_ : rest_of_run_.back();
      const StatedDate& next = following_[0];
      const StepWeights weights = AddIfParagraphEnds(
          IsBareYear(next.days) ? year_weights::kToBareYear : year_weights::kToDate,
          year_weights::kToOtherParagraph, {last.position, next.position});
      for (size_t i = 0; i < year_count_; ++i)
        continuations_[i] = ScoreStep(weights, last.days, next.days, next.year - years_[i]);
    }
    for (size_t i = rest_of_run_.size(); i-- > 0;)
      continuations_ = ScoreStepToOpenDate(i == 0 ? date_ : rest_of_run_[i - 1], rest_of_run_[i]);
  }

  const NarrativeOutline& outline_;
  const NarrativeContext& context_;
  OpenDate date_;
  // All dates of a run have the same stated dates around them.
  std::span<const StatedDate> preceding_;
  std::span<const StatedDate> following_;
  const StatedDate* heading_ = nullptr;
  std::span<const OpenDate> rest_of_run_;
  float run_length_ = 1;
  bool reaches_stated_date_ = false;
  std::array<int, kMaxCandidateCount> years_{};
  size_t year_count_ = 0;
  // For each candidate, the best score of the dates that follow.
  Scores continuations_{};
};

NarrativeOutline::DaysOfYear NarrativeOutline::GetDaysOfYear(const CalendarPeriod& period) {
  constexpr int kFebruary28 = 58;
  const DayRange days = *GetDayRange(period);
  const DayNumber new_year = ToDayNumber({period.year, 1, 1});
  const int leap_days = DaysInMonth(period.year, 2) - 28;
  const auto to_day_of_year = [&](DayNumber day) {
    return day - new_year - (day - new_year > kFebruary28 ? leap_days : 0);
  };
  return {to_day_of_year(days.first), to_day_of_year(days.last)};
}

std::optional<NarrativeOutline::DaysOfYear> NarrativeOutline::FindDaysOfYear(
    std::span<const Step> path) {
  // It has both 29 February and week 53.
  constexpr int kSampleYear = 2004;
  const std::optional<CalendarPeriod> occurrence =
      ApplySteps({.granularity = Unit::kYear, .year = kSampleYear}, path);
  if (!occurrence || !GetKnownGranularity(*occurrence)) return std::nullopt;
  return GetDaysOfYear(*occurrence);
}

void NarrativeOutline::AddStatedDate(const CalendarPeriod& period, uint32_t position) {
  StatedDate date{position, period.year, GetDaysOfYear(period)};
  if (IsInHeading(text_, position)) {
    date.heading_index = static_cast<uint32_t>(stated_dates_.size());
  } else if (!stated_dates_.empty()) {
    date.heading_index = stated_dates_.back().heading_index;
  }
  stated_dates_.push_back(date);
  if (date.days.first == date.days.last) {
    stated_days_.emplace_back(date.days.first, date.year);
    are_days_sorted_ = false;
  }
  if (std::exchange(is_in_run_, false))
    runs_.back().ends_at_stated_date = position > open_dates_.back().position;
}

void NarrativeOutline::AddOpenDate(std::span<const Step> path, uint32_t position) {
  const std::optional<DaysOfYear> days = FindDaysOfYear(path);
  if (!days) return;
  if (!std::exchange(is_in_run_, true)) runs_.emplace_back();
  ++runs_.back().length;
  open_dates_.push_back({position, *days, static_cast<uint32_t>(runs_.size() - 1)});
}

void NarrativeOutline::EndRun() { is_in_run_ = false; }

std::vector<RankedYear> NarrativeOutline::RankYears(std::span<const Step> steps,
                                                    const NarrativeContext& context) {
  const std::span<const Step> path = steps.subspan(1);
  const std::optional<DaysOfYear> days = FindDaysOfYear(path);
  if (!days) return {};
  if (!std::exchange(are_days_sorted_, true)) std::ranges::sort(stated_days_);
  const Scorer scorer(*this, context, *days);
  std::vector<RankedYear> ranking;
  ranking.reserve(3);
  for (size_t i = 0; i < scorer.years().size(); ++i) {
    if (scorer.years()[i] < kFirstYear || scorer.years()[i] > kLastYear) continue;
    const CalendarPeriod year{.granularity = Unit::kYear, .year = scorer.years()[i]};
    const std::optional<CalendarPeriod> occurrence = ApplySteps(year, path);
    if (!occurrence || !GetKnownGranularity(*occurrence)) continue;
    RankedYear ranked{*occurrence};
    scorer.ScoreCandidate(i, ranked);
    if (FindDayOnStatedWeekday(year, steps))
      ranked.terms[Index(YearEvidence::kWeekday)] = year_weights::kWeekdayAgrees;
    ranked.score = std::ranges::fold_left(ranked.terms, 0.0F, std::plus());
    ranking.insert(
        std::ranges::upper_bound(ranking, ranked.score, std::greater(), &RankedYear::score),
        ranked);
    if (ranking.size() > 2) ranking.pop_back();
  }
  return ranking;
}

}  // namespace timesmith
