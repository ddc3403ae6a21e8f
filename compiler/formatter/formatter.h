// The canonical layout of rule files. It keeps comments, line ends and a byte-order mark, and never
// changes what a file means.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/diagnostic.h"

namespace timesmith {

struct FormatResult {
  // Set unless the file has syntax errors.
  std::optional<std::string> text;
  std::vector<Diagnostic> diagnostics;
};

// `name` is for the diagnostics.
FormatResult FormatRules(const std::string& name, std::string_view bytes);

// A file of a HeidelTime directory. Spaces are significant in a pattern file, so they are kept.
std::string FormatResource(std::string_view bytes, bool has_patterns);

// Whether it is named like a file of a HeidelTime directory.
bool IsResourceFile(const std::filesystem::path& file);
// Calls FormatResource or FormatRules, depending on the name.
FormatResult FormatFile(const std::filesystem::path& file, std::string_view bytes);

}  // namespace timesmith
