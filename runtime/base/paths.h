// Comparing paths, and keeping reads and writes within a directory.
#pragma once

#include <filesystem>

namespace timesmith {

// Absolute and without links. An empty path stays empty.
std::filesystem::path Canonical(const std::filesystem::path& path);

// Whether `path`, with all links followed, lies at or below `directory`, which must exist.
bool IsInside(const std::filesystem::path& directory, const std::filesystem::path& path);

// Whether this names a file below the directory that it is read from, links aside.
bool IsDescendingPath(const std::filesystem::path& name);

// Throws the Error for a file of a pack that fails IsInside.
[[noreturn]] void RejectLink(const std::filesystem::path& file);

}  // namespace timesmith
