// Orders the dated sentences of a collection.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/temporal/bounds/bounds.h"
#include "tools/batch/tag_job.h"

namespace timesmith {

enum class TimelineFormat : uint8_t { kTable, kJson, kJsonLines, kCsv, kHtml };
inline constexpr Names<5> kTimelineFormatNames = {"table", "json", "jsonl", "csv", "html"};

struct TimelineJob {
  // Only its input and tagging options are used.
  TagJob text;
  Bounds period;
  // Also keep the dates that overlap `period`.
  bool keeps_overlaps = false;
  std::vector<std::string> words;
  std::optional<Unit> bucket;
  // Write only the size of each bucket.
  bool counts = false;
  TimelineFormat format = TimelineFormat::kTable;
  // For a table: use ANSI colours.
  bool highlights = false;
};

using Sink = std::function<void(std::string_view bytes)>;

// Writes a row for each date, range or anchored duration, with its sentence: by bucket, then by
// start, the longer first, then in input order. Failures are as in RunTagJob.
JobSummary RunTimelineJob(const Installation& installation, const TimelineJob& job,
                          const Sink& write, const FailureHandler& on_failure);

}  // namespace timesmith
