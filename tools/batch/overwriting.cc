#include "tools/batch/overwriting.h"

#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"
#include "tools/batch/tag_job.h"

namespace timesmith {

namespace fs = std::filesystem;

std::vector<fs::path> ListSupportingFiles(const Installation& installation, const TagJob& job) {
  std::vector<fs::path> files;
  if (job.reading.has_manifest()) files.emplace_back(job.reading.time_source);
  const TaggerPool pool(installation, job.tagging);
  const std::string name = pool.ListPacks().front().first;
  // The pack's source names are not the paths of these files.
  if (fs::is_regular_file(name) || IsHeidelTimeDirectory(name)) {
    for (const InputFile& file : ListFiles(name)) {
      if (file.path == name || file.path.extension() == ".txt") files.push_back(file.path);
    }
    return files;
  }
  const std::unique_ptr<SourceProvider> sources = installation.OpenSources(name);
  const PackTables& tables = pool.default_pack().tables();
  for (const SourceRecord& source : tables.sources)
    files.emplace_back(sources->DisplayName(std::string(tables.String(source.name))));
  return files;
}

void RejectOverwrite(std::span<const fs::path> inputs, const fs::path& output,
                     std::string_view option) {
  for (const fs::path& input : inputs) {
    if (std::error_code missing; fs::equivalent(input, output, missing))
      throw Error(ErrorCode::kConflict, "{} would overwrite the input '{}'", option,
                  output.native())
          .WithHint("choose another file");
  }
}

void RejectOverwrite(const Installation& installation, const TagJob& job, const fs::path& output,
                     std::string_view option) {
  if (!fs::is_regular_file(output)) return;
  std::vector<fs::path> inputs = ListSupportingFiles(installation, job);
  for (const fs::path& path : job.paths) {
    for (const InputFile& input : ListFiles(path == kStandardInput ? "/dev/stdin" : path))
      inputs.push_back(input.path);
  }
  RejectOverwrite(inputs, output, option);
}

void RequireReplaceable(const fs::path& file, std::string_view start, std::string_view option) {
  if (file.empty() || !is_regular_file(file) || is_empty(file) ||
      StripByteOrderMark(DecodeIfMarked(ReadFile(file), file.native())).starts_with(start))
    return;
  throw Error(ErrorCode::kConflict, "{} would overwrite '{}', which is another kind of file",
              option, file.native())
      .WithHint("choose another file");
}

void RequireEmptyDirectory(const fs::path& directory) {
  if (directory.empty()) throw Error(ErrorCode::kInvalidArgument, "the output path is empty");
  if (exists(directory) && !(is_directory(directory) && is_empty(directory)))
    throw Error(ErrorCode::kConflict, "output path '{}' exists and is not an empty directory",
                directory.native());
}

void WriteNewFiles(const fs::path& directory, const std::map<std::string, std::string>& files) {
  for (const auto& [name, bytes] : files) {
    if (exists(directory / name))
      throw Error(ErrorCode::kConflict, "output file '{}' already exists",
                  (directory / name).native())
          .WithHint("choose another directory");
  }
  try {
    for (const auto& [name, bytes] : files) WriteFile(directory / name, bytes);
  } catch (const Error&) {
    std::error_code ignored;
    for (const auto& [name, bytes] : files) {
      // Also removes the directories that become empty.
      for (fs::path part = name; !part.empty(); part = part.parent_path())
        fs::remove(directory / part, ignored);
    }
    throw;
  }
}

}  // namespace timesmith
