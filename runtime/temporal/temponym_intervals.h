#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/temporal/timex_details.h"

namespace timesmith {

// The intervals of the temponyms, in text order.
inline std::vector<Interval> ListTemponymIntervals(std::span<const Annotation> annotations) {
  std::vector<Interval> intervals;
  for (size_t i = 0; i < annotations.size(); ++i) {
    const std::vector<Attribute>& attributes = annotations[i].attributes;
    const auto bounds = std::ranges::find(attributes, kBoundNames[0], &Attribute::name);
    if (annotations[i].type != kTemponymType || attributes.end() - bounds < std::ssize(kBoundNames))
      continue;
    intervals.push_back({annotations[i].span, bounds[0].value, bounds[1].value, bounds[2].value,
                         bounds[3].value, i, i});
  }
  return intervals;
}

}  // namespace timesmith
