// What a TIMEX3 annotation has beyond its schema.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/base/names.h"
#include "runtime/document/annotation.h"

namespace timesmith {

// How the text gives a date or time: "3 May 2020", "last Friday", "Friday", "Easter".
// Template values distinguish only the first two.
enum class Explicitness : uint8_t { kUnstated, kExplicit, kRelative, kUnderspecified, kImplicit };
inline constexpr Names<5> kExplicitnessNames = {"other", "explicit", "relative", "underspecified",
                                                "implicit"};

// What a value was computed from.
struct ReferenceTime {
  enum class Kind : uint8_t { kNothing, kCreationTime, kMention, kZero };

  Kind kind = Kind::kNothing;
  // For a mention: a position inside its TIMEX3 annotation.
  uint32_t position = 0;

  friend bool operator==(const ReferenceTime&, const ReferenceTime&) = default;
};

struct TimexDetails {
  Explicitness explicitness = Explicitness::kUnstated;
  // For a duration that ends (-1) or starts (1) at its reference time, like "the past three years".
  int8_t direction = 0;
  // The number in its `tid` under HeidelTime's matching, and otherwise 0.
  uint32_t tid = 0;
  ReferenceTime reference_time;
  // For the end of a range: where the TIMEX3 annotation of its start begins.
  std::optional<uint32_t> range_start;

  friend bool operator==(const TimexDetails&, const TimexDetails&) = default;
};

// The default details if the annotation has none.
inline const TimexDetails& GetTimexDetails(const Annotation& annotation) {
  static constexpr TimexDetails kDefault;
  const auto* details = annotation.details.GetIf<TimexDetails>();
  return details == nullptr ? kDefault : *details;
}

inline TimexDetails& GetMutableTimexDetails(Annotation& annotation) {
  auto* details = annotation.details.GetIf<TimexDetails>();
  return details == nullptr ? annotation.details.Emplace(TimexDetails()) : *details;
}

// The TIMEX3 annotation that covers `position`, or null. `annotations` are in document order, and
// may include those of other layers.
inline const Annotation* FindTimexAt(std::span<const Annotation> annotations, uint32_t position) {
  const auto get_begin = [](const Annotation& annotation) { return annotation.span.begin; };
  const auto last = std::ranges::find_last_if(
      annotations.begin(), std::ranges::upper_bound(annotations, position, {}, get_begin),
      &Annotation::is_timex);
  return !last.empty() && position < last.front().span.end ? &last.front() : nullptr;
}

inline bool IsDateOrTime(std::string_view type) { return type == "DATE" || type == "TIME"; }

// The attribute of HeidelTime's packs for a value that an expression implies.
inline constexpr std::string_view kEmptyValueName = "empty_value";

// A temponym is the name of an event. These attributes bound its begin and its end.
inline constexpr std::string_view kTemponymType = "TEMPONYM";
inline constexpr Names<4> kBoundNames = {"earliest_begin", "latest_begin", "earliest_end",
                                         "latest_end"};

// A period whose ends are each known to lie between two instants.
struct Interval {
  Span span;
  std::string earliest_begin;
  std::string latest_begin;
  std::string earliest_end;
  std::string latest_end;
  // The indices of the annotations that it runs from and to; equal if it has only one.
  size_t first = 0;
  size_t last = 0;
  // For one that a rule made: that rule, and its length if both ends have the same granularity.
  std::string_view rule;
  std::string duration;

  friend bool operator==(const Interval&, const Interval&) = default;
};

}  // namespace timesmith
