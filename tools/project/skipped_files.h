// The files in the directory of a pack that its compilation has not read.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pack/tables.h"

namespace timesmith {

// Sorted paths relative to `directory`: of its own files, and of those in its subdirectories that
// resemble rule files. Hidden files are excluded. Empty if `directory` is not a directory.
std::vector<std::string> ListSkippedFiles(const std::filesystem::path& directory,
                                          std::span<const std::string_view> source_names);

// The message for those of a loaded pack that resemble rule files, if there are any.
std::optional<std::string> DescribeSkippedRuleFiles(const std::filesystem::path& directory,
                                                    const PackTables& tables);

// Throws an Error that names them if `directory` has files that resemble rule files, and no others.
void RequireRuleFiles(const std::filesystem::path& directory);

// A message that counts and names them.
std::string DescribeSkippedFiles(const std::filesystem::path& directory,
                                 std::span<const std::string> names);

}  // namespace timesmith
