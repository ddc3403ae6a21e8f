// The output formats of a timeline.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "tools/batch/timeline/timeline.h"

namespace timesmith {

struct TimelineRow {
  // Empty if the job has no buckets.
  std::string bucket;
  Bounds bounds;
  // A range is two values around a slash.
  std::string value;
  std::string_view mod;
  Unit granularity = Unit::kDay;
  std::string id;
  // The offsets of the expression in its document, in code points.
  std::pair<size_t, size_t> offsets;
  // The sentence on one line, and the span of the expression in it.
  std::string sentence;
  Span expression;

  void SetSentence(std::string_view text, Span whole, Span part);
};

// The output before, between and after the rows or counts.
struct Frame {
  std::string start;
  std::string_view separator;
  std::string end;
};

Frame MakeFrame(const TimelineJob& job);
void AppendRow(std::string& out, const TimelineRow& row, const TimelineJob& job);
// A bucket's count, or its heading in a table; otherwise nothing.
void AppendBucket(std::string& out, std::string_view label, size_t count, const TimelineJob& job);

}  // namespace timesmith
