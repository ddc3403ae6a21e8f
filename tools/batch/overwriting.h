// Checks that keep a command from overwriting the user's files. Each throws Error(kConflict).
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

class Installation;
struct TagJob;

// The files that a job reads besides its documents: the manifest and the files of the pack.
std::vector<std::filesystem::path> ListSupportingFiles(const Installation& installation,
                                                       const TagJob& job);

// These throw if `output` is, by any name or link, an input or another file that the job reads.
void RejectOverwrite(std::span<const std::filesystem::path> inputs,
                     const std::filesystem::path& output, std::string_view option);
void RejectOverwrite(const Installation& installation, const TagJob& job,
                     const std::filesystem::path& output, std::string_view option);

// Throws if `file` is not empty and does not begin with `start`.
void RequireReplaceable(const std::filesystem::path& file, std::string_view start,
                        std::string_view option);

// Throws unless `directory` is missing or empty.
void RequireEmptyDirectory(const std::filesystem::path& directory);

// Writes all of `files` below `directory`, or none. Throws if one exists.
void WriteNewFiles(const std::filesystem::path& directory,
                   const std::map<std::string, std::string>& files);

}  // namespace timesmith
