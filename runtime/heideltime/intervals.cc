#include "runtime/heideltime/intervals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "runtime/heideltime/temponyms.h"
#include "runtime/temporal/bounds/bounds.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/temponym_intervals.h"

namespace timesmith {
namespace {

struct DatedAnnotation {
  size_t annotation;
  CalendarPeriod period;
  CalendarPeriod first;
  CalendarPeriod last;
};

// HeidelTime's intervals take the astronomical seasons.
DayRange GetSeasonDays(const CalendarPeriod& season) {
  constexpr std::array kFirstDays = {21, 21, 23, 22, 21};
  const auto start = [&](int n) {
    return ToDayNumber({season.year + n / 4, n % 4 * 3 + 3, kFirstDays[n]});
  };
  return {start(season.ordinal - 1), start(season.ordinal) - 1};
}

CalendarPeriod MakeEndpoint(const CalendarPeriod& period, DayNumber day, bool last) {
  CalendarPeriod instant = MakePeriod(day, Unit::kSecond);
  const auto field = [last](int value, int max_value) {
    return value != kUnknown ? value : max_value * static_cast<int>(last);
  };
  instant.hour = field(period.hour, 23);
  instant.minute = field(period.minute, 59);
  instant.second = field(period.second, 59);
  return instant;
}

std::optional<DatedAnnotation> FindDatedAnnotation(std::span<const Annotation> annotations,
                                                   size_t i) {
  if (annotations[i].layer != kTimexLayer) return std::nullopt;
  const std::optional<LeadingPeriod> whole = ParseLeadingPeriod(annotations[i].value);
  if (!whole || !whole->rest.empty() || annotations[i].type == kTemponymType) return std::nullopt;
  const CalendarPeriod& period = whole->period;
  const DayRange days =
      period.granularity == Unit::kSeason ? GetSeasonDays(period) : *GetDayRange(period);
  return DatedAnnotation{i, period, MakeEndpoint(period, days.first, false),
                         MakeEndpoint(period, days.last, true)};
}

int64_t ToSeconds(const CalendarPeriod& instant) {
  return ComputeBounds(instant)->earliest.seconds;
}

// From the start of one period to the start of another of the same granularity; otherwise empty.
std::string FormatDifference(const DatedAnnotation& from, const DatedAnnotation& to) {
  const Unit granularity = from.period.granularity;
  const bool is_counted = granularity <= Unit::kYear || granularity == Unit::kMonth ||
                          granularity == Unit::kDay || granularity >= Unit::kHour;
  if (granularity != to.period.granularity || !is_counted ||
      ToSeconds(to.first) < ToSeconds(from.first))
    return {};
  int64_t months = (to.first.year - from.first.year) * 12 + to.first.month - from.first.month;
  if (granularity < Unit::kYear)
    return ToTimex(*Duration::Of(
        std::round(static_cast<double>(months) / GetMonthCount(granularity)), granularity));
  if (ToSeconds(Shift(from.first, Unit::kMonth, months)) > ToSeconds(to.first)) --months;
  int64_t seconds = ToSeconds(to.first) - ToSeconds(Shift(from.first, Unit::kMonth, months));

  std::optional<Duration> length;
  for (const Unit unit :
       {Unit::kYear, Unit::kMonth, Unit::kDay, Unit::kHour, Unit::kMinute, Unit::kSecond}) {
    int64_t& left = unit <= Unit::kMonth ? months : seconds;
    const int size = GetMonthCount(unit) + GetSecondCount(unit);
    const int64_t count = std::exchange(left, left % size) / size;
    if (count == 0) continue;
    const Duration part = *Duration::Of(static_cast<double>(count), unit);
    length = length ? length->Plus(part) : part;
  }
  return ToTimex(length ? *length : *Duration::Of(0, granularity));
}

Interval MakeInterval(std::span<const Annotation> annotations, const DatedAnnotation& from,
                      const DatedAnnotation& to) {
  const Span a = annotations[from.annotation].span;
  const Span b = annotations[to.annotation].span;
  return {{std::min(a.begin, b.begin), std::max(a.end, b.end)},
          ToTimex(from.first),
          ToTimex(from.last),
          ToTimex(to.first),
          ToTimex(to.last),
          from.annotation,
          to.annotation};
}

class SentenceJoiner {
 public:
  SentenceJoiner(Matcher& matcher, std::span<const Annotation> annotations,
                 std::vector<Interval>& intervals)
      : matcher_(matcher),
        tables_(matcher.engine().pack().tables()),
        searcher_(matcher),
        annotations_(annotations),
        intervals_(intervals) {
    for (uint32_t rule = 0; rule < tables_.rules.size(); ++rule) {
      if (tables_.rules[rule].kind == RuleKind::kInterval) rules_.push_back(rule);
    }
    std::ranges::stable_sort(rules_, {},
                             [this](uint32_t rule) { return tables_.rules[rule].priority; });
  }

  void Join(std::string_view text, Span sentence, std::span<const DatedAnnotation> dated) {
    numbered_.Start(sentence.In(text));
    for (size_t i = 0; i < dated.size(); ++i) {
      const Span span = annotations_[dated[i].annotation].span;
      numbered_.Replace({span.begin - sentence.begin, span.end - sentence.begin},
                        fmt::format("<TX3_{}>", i));
    }
    numbered_.Finish();
    const Tokenization none;
    const MatchInput input(numbered_, none, Matching::kFirst);
    for (const uint32_t rule : rules_) {
      const Span all{0, input.size()};
      for (Span starts = all;
           const std::optional<Span> match = searcher_.Search(input, rule, starts, all);) {
        starts.begin = std::max(match->end, match->begin + 1);
        const DatedAnnotation* from =
            FindCapturedDate(input, tables_.rules[rule].first_slot, dated);
        const DatedAnnotation* to = FindCapturedDate(input, tables_.rules[rule].last_slot, dated);
        if (from != nullptr && to != nullptr && from != to) Add(rule, *from, *to);
      }
    }
  }

  bool IsJoined(const DatedAnnotation& dated) const { return joined_.contains(dated.annotation); }

 private:
  const DatedAnnotation* FindCapturedDate(const MatchInput& input, uint32_t slot,
                                          std::span<const DatedAnnotation> dated) {
    const std::optional<Span> capture = matcher_.FindSlot(input, slot);
    const size_t index = capture ? numbered_.FindReplacementAfter(capture->begin) : dated.size();
    return index < dated.size() && numbered_.replacement(index).Contains(*capture) ? &dated[index]
                                                                                   : nullptr;
  }

  void Add(uint32_t rule, const DatedAnnotation& from, const DatedAnnotation& to) {
    Interval interval = MakeInterval(annotations_, from, to);
    if (!spans_.insert(interval.span).second) return;
    interval.rule = matcher_.engine().pack().RuleName(rule);
    interval.duration = FormatDifference(from, to);
    intervals_.push_back(std::move(interval));
    joined_.insert({from.annotation, to.annotation});
  }

  Matcher& matcher_;
  const PackTables& tables_;
  SentenceMatcher searcher_;
  std::span<const Annotation> annotations_;
  std::vector<Interval>& intervals_;
  std::vector<uint32_t> rules_;
  RewrittenText numbered_;
  std::set<Span> spans_;
  std::set<size_t> joined_;
};

}  // namespace

std::vector<Interval> FindIntervals(Matcher& matcher, std::string_view text,
                                    std::span<const Span> sentences,
                                    std::span<const Annotation> annotations) {
  std::vector<Interval> intervals = ListTemponymIntervals(annotations);
  std::vector<DatedAnnotation> dated;
  for (size_t i = 0; i < annotations.size(); ++i) {
    if (const std::optional<DatedAnnotation> date = FindDatedAnnotation(annotations, i))
      dated.push_back(*date);
  }
  SentenceJoiner joiner(matcher, annotations, intervals);
  const auto span_of = [&](const DatedAnnotation& date) {
    return annotations[date.annotation].span;
  };
  for (const Span sentence : sentences) {
    const auto first = std::ranges::partition_point(
        dated, [&](const DatedAnnotation& d) { return span_of(d).begin < sentence.begin; });
    const auto last = std::ranges::partition_point(
        dated, [&](const DatedAnnotation& d) { return span_of(d).end <= sentence.end; });
    if (last - first >= 2) joiner.Join(text, sentence, {first, last});
  }
  for (const DatedAnnotation& date : dated) {
    if (joiner.IsJoined(date)) continue;
    intervals.push_back(MakeInterval(annotations, date, date));
  }
  std::ranges::stable_sort(intervals, InDocumentOrder, &Interval::span);
  return intervals;
}

}  // namespace timesmith
