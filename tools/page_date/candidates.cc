#include "tools/page_date/candidates.h"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/temporal/bounds/bounds.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Role = DateCandidate::Role;

constexpr int kBylinePoints = 5;

// An article's own date may share its shape with those of the teasers below it.
void DiscardLists(std::vector<DateCandidate>& candidates) {
  constexpr size_t kMinListLength = 3;
  std::map<uint64_t, std::set<int64_t>> times;
  std::map<uint64_t, std::set<DayNumber>> by_headline;
  for (const DateCandidate& candidate : candidates) {
    times[candidate.shape].insert(ComputeBounds(candidate.date.period)->earliest.seconds);
    if (candidate.is_by_headline) by_headline[candidate.shape].insert(candidate.day());
  }
  std::erase_if(candidates, [&](const DateCandidate& candidate) {
    const bool is_own = candidate.is_by_headline && by_headline[candidate.shape].size() == 1;
    return candidate.shape != 0 && times[candidate.shape].size() >= kMinListLength && !is_own;
  });
}

void AddSupport(std::vector<DateCandidate>& candidates,
                const std::optional<CalendarPeriod>& month_of_url) {
  constexpr int kMonthPoints = 4;
  std::map<DayNumber, std::set<EvidenceKind>> kinds;
  for (const DateCandidate& candidate : candidates) {
    if (candidate.points >= kMinPoints) kinds[candidate.day()].insert(candidate.kind);
  }
  for (DateCandidate& candidate : candidates) {
    if (candidate.points >= kMinPoints)
      candidate.points += static_cast<int>(kinds[candidate.day()].size()) - 1;
    if (month_of_url && candidate.role != Role::kModified)
      candidate.points += WithGranularity(candidate.date.period, Unit::kMonth) == month_of_url
                              ? kMonthPoints
                              : -kMonthPoints;
  }
}

// Whether `a` is the same time with more to say: finer, or in the page's own zone.
bool Refines(const CalendarPeriod& a, const CalendarPeriod& b) {
  const bool tells_zone =
      a.zone_minutes != kUnknown &&
      (b.zone_minutes == kUnknown || (b.zone_minutes == 0 && a.zone_minutes != 0));
  return (tells_zone || (a.granularity > b.granularity && a.zone_minutes == b.zone_minutes)) &&
         Covers(*ComputeBounds(b), *ComputeBounds(a));
}

Evidence MakeEvidence(const DateCandidate& candidate) {
  return {candidate.date.period, candidate.kind,
          CollapseWhitespace(ReplaceInvalidUtf8(candidate.quote))};
}

// The candidates are in order of their points.
Evidence FindMostPreciseEvidence(std::span<const DateCandidate> candidates) {
  const DateCandidate* best = candidates.data();
  for (const DateCandidate& candidate : candidates) {
    if (Refines(candidate.date.period, best->date.period)) best = &candidate;
  }
  Evidence evidence = MakeEvidence(*best);
  if (candidates[0].is_declared()) evidence.strength = Evidence::Strength::kDeclared;
  return evidence;
}

// What is published in the evening in Boston has the next day's date in UTC. The byline or the
// URL tells the publisher's own day, and a byline's clock its zone too. Without those, the
// other timestamps of the page may show the zone.
void UseLocalDay(std::span<const DateCandidate> candidates,
                 const std::function<std::optional<int>()>& find_site_zone, Evidence& published) {
  constexpr int kMaxOffsetMinutes = 14 * 60;
  const std::optional<DayNumber> other_day = FindAdjacentLocalDay(published.date);
  const auto local = std::ranges::find_if(candidates, [](const DateCandidate& candidate) {
    return candidate.points >= kBylinePoints &&
           (candidate.kind == EvidenceKind::kUrl ||
            (candidate.kind == EvidenceKind::kText && candidate.is_by_headline));
  });
  if (!other_day) return;
  const int64_t utc = ComputeBounds(published.date)->earliest.seconds;
  if (local == candidates.end()) {
    // Midnight in UTC stands for a date without a time.
    if (utc % kSecondsInDay == 0) return;
    const std::optional<int> zone = find_site_zone();
    if (!zone) return;
    const CalendarPeriod local_time =
        GetEnclosingPeriod({utc + *zone * 60, *zone}, published.date.granularity);
    if (GetDayRange(local_time)->first != other_day) return;
    published.date = local_time;
    published.quote += ", in the zone of the page's other timestamps";
    return;
  }
  if (local->day() != other_day) return;
  const auto offset =
      static_cast<int>(ComputeBounds(local->date.period)->earliest.seconds / 60 - utc / 60);
  if (local->date.period.granularity >= Unit::kMinute && offset % 15 == 0 &&
      std::abs(offset) <= kMaxOffsetMinutes) {
    published.date = GetEnclosingPeriod({utc + offset * 60, offset}, published.date.granularity);
    published.quote += ", in the zone of: " + MakeEvidence(*local).quote;
  } else {
    published = {local->date.period, local->kind, MakeEvidence(*local).quote, published.strength};
  }
}

// A byline keeps the first date where an update has overwritten the metadata.
void UseEarlierByline(std::span<const DateCandidate> candidates, Evidence& published) {
  const auto byline = std::ranges::find_if(candidates, [](const DateCandidate& candidate) {
    return candidate.points > kBylinePoints && candidate.kind == EvidenceKind::kText &&
           candidate.is_by_headline;
  });
  if (byline != candidates.end() && byline->day() < GetDayRange(published.date)->first)
    published = MakeEvidence(*byline);
}

}  // namespace

void ResolveDigitOrder(std::vector<DateCandidate>& candidates,
                       const std::function<DateOrder()>& get_default_order) {
  int day_first = 0;
  std::set<DayNumber> certain_days;
  for (const DateCandidate& candidate : candidates) {
    if (candidate.date.is_ambiguous) continue;
    if (candidate.date.order) day_first += candidate.date.order == DateOrder::kDayFirst ? 1 : -1;
    if (candidate.points >= kMinPoints) certain_days.insert(candidate.day());
  }
  // The same day in words or in ISO form shows it too.
  for (const DateCandidate& candidate : candidates) {
    const auto count = [&](DateOrder order) {
      return static_cast<int>(
          certain_days.count(GetDayRange(candidate.date.ApplyOrderIfAmbiguous(order))->first));
    };
    day_first += count(DateOrder::kDayFirst) - count(DateOrder::kMonthFirst);
  }
  const DateOrder observed_order = day_first > 0 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  for (DateCandidate& candidate : candidates) {
    if (candidate.date.is_ambiguous)
      candidate.date.period = candidate.date.ApplyOrderIfAmbiguous(
          day_first != 0 ? observed_order : get_default_order());
  }
}

std::optional<DayNumber> FindAdjacentLocalDay(const CalendarPeriod& time) {
  // From California to Japan.
  constexpr int kHoursBehind = 8;
  constexpr int kHoursAhead = 9;
  if (time.zone_minutes != 0 || (time.hour >= kHoursBehind && time.hour < 24 - kHoursAhead))
    return std::nullopt;
  return GetDayRange(time)->first + (time.hour < kHoursBehind ? -1 : 1);
}

bool MayBeRepublished(std::span<const DateCandidate> candidates) {
  const auto published = std::ranges::find_if(candidates, &DateCandidate::is_declared);
  return published != candidates.end() &&
         std::ranges::any_of(candidates, [&](const DateCandidate& candidate) {
           return candidate.role == Role::kModified &&
                  candidate.date.period == published->date.period;
         });
}

PageDates ChoosePageDates(std::vector<DateCandidate> candidates,
                          const std::optional<CalendarPeriod>& month_of_url,
                          const std::function<std::optional<int>()>& find_site_zone) {
  constexpr int kWeakPoints = 3;
  DiscardLists(candidates);
  AddSupport(candidates, month_of_url);
  std::erase_if(candidates,
                [](const DateCandidate& candidate) { return candidate.points < kMinPoints; });
  std::ranges::stable_sort(candidates, std::greater(), &DateCandidate::points);
  const std::span<const DateCandidate> changes = std::ranges::stable_partition(
      candidates, [](const DateCandidate& candidate) { return candidate.role != Role::kModified; });
  std::span<const DateCandidate> others(candidates.data(), candidates.size() - changes.size());
  // A date in an arbitrary short line is weaker evidence than a labelled one.
  if (!others.empty() && !changes.empty() && others[0].points <= kWeakPoints &&
      changes[0].points > others[0].points)
    others = {};

  PageDates dates;
  if (!changes.empty()) dates.published = dates.modified = FindMostPreciseEvidence(changes);
  if (others.empty()) return dates;
  dates.published = FindMostPreciseEvidence(others);
  if (dates.modified && Compare(*ComputeBounds(dates.modified->date),
                                *ComputeBounds(dates.published->date)) == Relation::kBefore)
    dates.modified.reset();
  UseLocalDay(others, find_site_zone, *dates.published);
  if (MayBeRepublished(candidates)) UseEarlierByline(others, *dates.published);
  return dates;
}

}  // namespace timesmith
