// Lists input files and detects their format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "runtime/base/names.h"

namespace timesmith {

enum class InputFormat : uint8_t { kText, kTimeMl, kJsonLines, kConllu, kCsv, kTsv, kHtml };
inline constexpr Names<7> kInputFormatNames = {"text", "timeml", "jsonl", "conllu",
                                               "csv",  "tsv",    "html"};

std::filesystem::path StripGzipExtension(std::filesystem::path path);

// Ignores the extension ".gz".
InputFormat GetInputFormatByExtension(const std::filesystem::path& path);

inline bool IsHidden(const std::filesystem::path& path) {
  return path.filename().native().starts_with('.');
}

struct InputFile {
  std::filesystem::path path;
  // Relative to the input directory; for a file argument, its name.
  std::filesystem::path relative;
};

// The files below a directory, in name order and without hidden ones. Any other path is returned as
// it is, so that reading it reports the error. Reading a FIFO, socket or device could block, so
// those below a directory go to `special_files` instead.
std::vector<InputFile> ListFiles(const std::filesystem::path& path,
                                 std::vector<std::filesystem::path>* special_files = nullptr);

}  // namespace timesmith
