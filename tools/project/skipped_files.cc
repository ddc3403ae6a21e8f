#include "tools/project/skipped_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "compiler/importers/heideltime/resources.h"
#include "compiler/source/source_provider.h"
#include "runtime/base/error.h"
#include "runtime/base/name_list.h"
#include "runtime/base/names.h"
#include "runtime/text/unicode.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// Relative to `root`. Directories have a trailing separator.
std::vector<fs::path> ListVisibleEntries(const fs::path& root, const fs::path& subdirectory) {
  std::vector<fs::path> entries;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(root / subdirectory, ignored)) {
    const fs::path name = entry.path().filename();
    if (name.native().starts_with('.')) continue;
    entries.push_back(entry.is_directory(ignored) ? subdirectory / name / "" : subdirectory / name);
  }
  return entries;
}

// Like "dates.rules.txt", and unlike "README.md" or "dates.rules.bak".
bool ResemblesRuleFile(std::string_view name) {
  constexpr Names<4> kBackupSuffixes = {"~", ".bak", ".orig", ".old"};
  const std::string lowercase = ToLowercase(name);
  const auto is_suffix = [&](std::string_view suffix) { return lowercase.ends_with(suffix); };
  return (lowercase.contains(".rule") || lowercase.starts_with("rules/") ||
          lowercase.starts_with("repattern/") || lowercase.starts_with("normalization/")) &&
         std::ranges::none_of(kBackupSuffixes, is_suffix);
}

bool IsHeidelTimeResource(const fs::path& name) {
  const std::string prefix = fmt::format("resources_{}_", name.parent_path().native());
  return name.filename().native().starts_with(prefix) && name.extension() == ".txt";
}

}  // namespace

std::vector<std::string> ListSkippedFiles(const fs::path& directory,
                                          std::span<const std::string_view> source_names) {
  if (std::error_code ignored; !fs::is_directory(directory, ignored)) return {};
  std::set<fs::path> sources;
  for (const std::string_view name : source_names)
    sources.insert(fs::path(name).lexically_normal());
  const bool is_heideltime = IsHeidelTimeDirectory(directory);
  std::vector<std::string> skipped;
  const auto add_if_skipped = [&](const fs::path& name) {
    const bool is_read =
        is_heideltime ? IsHeidelTimeResource(name) : sources.contains(kRootDirectory / name);
    if (!is_read && name.has_filename()) skipped.push_back(ReplaceInvalidUtf8(name.native()));
  };
  for (const fs::path& entry : ListVisibleEntries(directory, "")) {
    add_if_skipped(entry);
    if (entry.has_filename()) continue;
    // A subdirectory may hold a whole corpus, whose documents should not be listed.
    for (const fs::path& name : ListVisibleEntries(directory, entry)) {
      if (ResemblesRuleFile(name.native())) add_if_skipped(name);
    }
  }
  std::ranges::sort(skipped);
  return skipped;
}

std::optional<std::string> DescribeSkippedRuleFiles(const fs::path& directory,
                                                    const PackTables& tables) {
  std::vector<std::string_view> source_names;
  for (const SourceRecord& source : tables.sources)
    source_names.push_back(tables.String(source.name));
  std::vector<std::string> skipped = ListSkippedFiles(directory, source_names);
  std::erase_if(skipped, std::not_fn(ResemblesRuleFile));
  return skipped.empty() ? std::nullopt : std::optional(DescribeSkippedFiles(directory, skipped));
}

void RequireRuleFiles(const fs::path& directory) {
  if (IsHeidelTimeDirectory(directory) ||
      DiskSources(directory, {}).Read(std::string(kRootDirectory)))
    return;
  if (const std::optional<std::string> message = DescribeSkippedRuleFiles(directory, {}))
    throw Error(ErrorCode::kNotFound, "{} has no {} files: {}", directory.native(),
                kRuleFileExtension, *message);
}

std::string DescribeSkippedFiles(const fs::path& directory, std::span<const std::string> names) {
  return fmt::format(
      "skipped {} in '{}': {}; {}", FormatCount(names.size(), "file"), directory.native(),
      FormatNameList(names),
      IsHeidelTimeDirectory(directory)
          ? "a resource file must be named PART/resources_PART_NAME.txt"
          : "a rule file must end in .rules, and one in a subdirectory needs an IMPORT");
}

}  // namespace timesmith
