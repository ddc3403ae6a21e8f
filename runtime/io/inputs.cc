#include "runtime/io/inputs.h"

#include <algorithm>
#include <set>

#include "runtime/text/unicode.h"

namespace timesmith {

namespace fs = std::filesystem;

namespace {

// Each directory is visited once, however many links lead to it.
void AddFiles(const fs::path& directory, const fs::path& relative, std::set<fs::path>& visited,
              std::vector<InputFile>& files, std::vector<fs::path>* special_files) {
  std::error_code error;
  if (!visited.insert(fs::canonical(directory, error)).second) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(directory, error), {});
  if (error) files.push_back({directory, relative});
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    if (IsHidden(entry.path())) continue;
    if (entry.is_directory(error)) {
      AddFiles(entry.path(), relative / entry.path().filename(), visited, files, special_files);
    } else if (!entry.is_other(error)) {
      files.push_back({entry.path(), relative / entry.path().filename()});
    } else if (special_files != nullptr) {
      special_files->push_back(entry.path());
    }
  }
}

}  // namespace

fs::path StripGzipExtension(fs::path path) {
  return ToLowercase(path.extension().native()) == ".gz" ? path.replace_extension() : path;
}

InputFormat GetInputFormatByExtension(const fs::path& path) {
  const std::string extension = ToLowercase(StripGzipExtension(path).extension().native());
  if (extension == ".tml" || extension == ".timeml" || extension == ".xml")
    return InputFormat::kTimeMl;
  if (extension == ".html" || extension == ".htm" || extension == ".xhtml")
    return InputFormat::kHtml;
  if (extension == ".csv") return InputFormat::kCsv;
  if (extension == ".tsv") return InputFormat::kTsv;
  if (extension == ".conllu") return InputFormat::kConllu;
  return extension == ".jsonl" || extension == ".ndjson" ? InputFormat::kJsonLines
                                                         : InputFormat::kText;
}

std::vector<InputFile> ListFiles(const fs::path& path, std::vector<fs::path>* special_files) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {{path, path.filename()}};
  std::vector<InputFile> files;
  std::set<fs::path> visited;
  AddFiles(path, {}, visited, files, special_files);
  return files;
}

}  // namespace timesmith
