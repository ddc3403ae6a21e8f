#include "runtime/temporal/bounds/time_bounds.h"

#include <algorithm>

#include "runtime/temporal/bounds/value_parser.h"

namespace timesmith {
namespace {

bool IsSet(const Annotation& annotation) { return annotation.type == "SET"; }

std::optional<CalendarPeriod> FindAnchor(const std::optional<CalendarPeriod>& creation_time,
                                         std::span<const Annotation> annotations,
                                         ReferenceTime reference_time) {
  if (reference_time.kind == ReferenceTime::Kind::kCreationTime) return creation_time;
  if (reference_time.kind != ReferenceTime::Kind::kMention) return std::nullopt;
  const Annotation* mention = FindTimexAt(annotations, reference_time.position);
  return mention != nullptr ? ParsePeriod(mention->value) : std::nullopt;
}

std::optional<TimeBounds> ComputeAnchoredDurationBounds(
    const std::optional<CalendarPeriod>& creation_time, std::span<const Annotation> annotations,
    size_t i) {
  const TimexValue length = GetTimexValue(annotations[i]);
  const std::optional<CalendarPeriod> anchor =
      FindAnchor(creation_time, annotations, GetTimexDetails(annotations[i]).reference_time);
  const std::optional<Bounds> bounds =
      anchor ? ComputeAnchoredBounds(length, *anchor, GetTimexDetails(annotations[i]).direction)
             : std::nullopt;
  if (!bounds) return std::nullopt;
  const Unit granularity = *length.granularity();
  const Unit precision = std::min(*GetKnownGranularity(*anchor),
                                  granularity >= Unit::kHour ? Unit::kSecond : Unit::kDay);
  // Each end is known as well as the anchor is.
  const auto around = [&](Instant end) {
    return end.is_open() ? *bounds : *ComputeBounds(GetEnclosingPeriod(end, precision));
  };
  return TimeBounds{i,
                    i,
                    {bounds->earliest, around(bounds->earliest).latest},
                    {around(bounds->latest).earliest, bounds->latest},
                    granularity};
}

std::optional<TimeBounds> ComputeTemponymBounds(const Annotation& event, size_t i) {
  std::array<Bounds, kBoundNames.size()> ends;
  for (size_t n = 0; n < ends.size(); ++n) {
    const std::optional<Bounds> bounds = TimexValue(event.attribute(kBoundNames[n])).bounds();
    if (!bounds) return std::nullopt;
    ends[n] = *bounds;
  }
  return TimeBounds{i, i, {ends[0].earliest, ends[1].latest}, {ends[2].earliest, ends[3].latest}};
}

void AddEnds(Annotation& annotation, const std::string& prefix, const Bounds& bounds) {
  if (!bounds.earliest.is_open())
    annotation.attributes.push_back({prefix + "earliest", ToTimex(bounds.earliest)});
  if (!bounds.latest.is_open())
    annotation.attributes.push_back({prefix + "latest", ToTimex(bounds.latest)});
}

}  // namespace

TimexValue GetTimexValue(const Annotation& annotation) {
  return TimexValue(annotation.value,
                    FromName<Mod>(kModNames, annotation.attribute("mod")).value_or(Mod::kNone));
}

std::optional<TimeBounds> ComputeOwnBounds(const std::optional<CalendarPeriod>& creation_time,
                                           std::span<const Annotation> annotations, size_t i) {
  const Annotation& annotation = annotations[i];
  if (annotation.type == kTemponymType) return ComputeTemponymBounds(annotation, i);
  if (!annotation.is_timex || IsSet(annotation)) return std::nullopt;
  if (GetTimexDetails(annotation).direction != 0)
    return ComputeAnchoredDurationBounds(creation_time, annotations, i);
  if (annotation.value.starts_with('P')) return std::nullopt;
  const TimexValue value = GetTimexValue(annotation);
  const std::optional<Bounds> bounds = value.bounds();
  if (!bounds) return std::nullopt;
  return TimeBounds{i, i, *bounds, *bounds, *GetKnownGranularity(*value.period())};
}

std::vector<TimeBounds> ComputeTimeBounds(const std::optional<CalendarPeriod>& creation_time,
                                          std::span<const Annotation> annotations) {
  std::vector<TimeBounds> all_bounds;
  for (size_t i = 0; i < annotations.size(); ++i) {
    const std::optional<TimeBounds> own = ComputeOwnBounds(creation_time, annotations, i);
    if (!own) continue;
    TimeBounds* start = all_bounds.empty() ? nullptr : &all_bounds.back();
    // A range that runs backwards is two dates.
    if (start != nullptr &&
        GetTimexDetails(annotations[i]).range_start == annotations[start->first].span.begin &&
        Compare(start->begin, own->end) != Relation::kAfter) {
      *start = {start->first, i, start->begin, own->end,
                std::max(start->granularity, own->granularity)};
    } else {
      all_bounds.push_back(*own);
    }
  }
  return all_bounds;
}

void AddBounds(const std::optional<CalendarPeriod>& creation_time,
               std::span<Annotation> annotations) {
  for (size_t i = 0; i < annotations.size(); ++i) {
    Annotation& annotation = annotations[i];
    if (!annotation.is_timex) continue;
    const TimexValue value = GetTimexValue(annotation);
    if (const std::optional<Unit> unit = value.granularity())
      annotation.attributes.push_back({"granularity", std::string(kUnitNames[Index(*unit)])});
    if (const std::optional<TimeBounds> time_bounds =
            ComputeOwnBounds(creation_time, annotations, i)) {
      AddEnds(annotation, "", time_bounds->bounds());
    } else {
      const UnboundedReason reason = IsSet(annotation)
                                         ? UnboundedReason::kRecurring
                                         : value.unplaced().value_or(UnboundedReason::kUnreadable);
      annotation.attributes.push_back(
          {"unplaced", std::string(kUnboundedReasonNames[Index(reason)])});
    }
  }
  for (const TimeBounds& range : ComputeTimeBounds(creation_time, annotations)) {
    if (range.first == range.last) continue;
    AddEnds(annotations[range.first], "range_", range.bounds());
    AddEnds(annotations[range.last], "range_", range.bounds());
  }
}

std::vector<Interval> ListIntervals(const std::optional<CalendarPeriod>& creation_time,
                                    std::span<const Annotation> annotations) {
  std::vector<Interval> intervals;
  for (const TimeBounds& time_bounds : ComputeTimeBounds(creation_time, annotations)) {
    if (time_bounds.begin == time_bounds.end) continue;
    intervals.push_back(
        {{annotations[time_bounds.first].span.begin, annotations[time_bounds.last].span.end},
         ToTimex(time_bounds.begin.earliest),
         ToTimex(time_bounds.begin.latest),
         ToTimex(time_bounds.end.earliest),
         ToTimex(time_bounds.end.latest),
         time_bounds.first,
         time_bounds.last});
  }
  return intervals;
}

}  // namespace timesmith
