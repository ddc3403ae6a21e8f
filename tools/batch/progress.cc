#include "tools/batch/progress.h"

#include <algorithm>
#include <cmath>

#include "tools/project/count_format.h"

namespace timesmith {

std::string DescribeProgress(const Progress& progress, double seconds) {
  const auto bytes = static_cast<double>(progress.bytes);
  std::string text =
      fmt::format("{}, {:.0f} MB at {:.1f} MB/s", FormatCount(progress.documents, "document"),
                  bytes / 1e6, bytes / 1e6 / seconds);
  if (!progress.total_bytes || progress.bytes == 0) return text;
  // A file can grow while it is read.
  const double total = std::max(bytes, static_cast<double>(*progress.total_bytes));
  const int64_t remaining_seconds = std::llround(seconds * (total - bytes) / bytes);
  return fmt::format("{:.0f}%, {}, {}:{:02} left", std::floor(100 * bytes / total), text,
                     remaining_seconds / 60, remaining_seconds % 60);
}

}  // namespace timesmith
