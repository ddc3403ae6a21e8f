#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace timesmith {

// Byte counts are before decompression.
struct Progress {
  uint64_t documents = 0;
  uint64_t bytes = 0;
  // Not known for a pipe.
  std::optional<uint64_t> total_bytes;
};

using ProgressHandler = std::function<void(const Progress&)>;

// Such as "25%, 1200 documents, 50 MB at 100.0 MB/s, 0:02 left".
std::string DescribeProgress(const Progress& progress, double seconds);

}  // namespace timesmith
