#include "tools/batch/manifest.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/text/fold.h"
#include "runtime/text/unicode.h"
#include "tools/batch/document_reader.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void ThrowManifestError(Error error, const std::string& location) {
  // --encoding does not apply to a manifest.
  if (error.hint().starts_with(kEncodingHint)) error = error.WithHint("save it as UTF-8");
  throw(location.empty() ? error : error.At(location)).At("manifest");
}

// macOS decomposes accented letters in file names, and Windows has its own separator.
fs::path NormalizeManifestPath(const fs::path& file) {
  std::string name = ComposeAccents(file.native());
  std::ranges::replace(name, '\\', '/');
  return fs::path(name).lexically_normal();
}

}  // namespace

std::vector<ManifestEntry> ReadManifest(const Installation& installation, const fs::path& path,
                                        std::optional<DateOrder> date_order) {
  Input input{{path, path.filename()}, GetInputFormatByExtension(path)};
  if (!input.has_records()) input.format = InputFormat::kCsv;
  ReadingOptions options{.are_fields_optional = true, .date_order = date_order};
  options.fields.text = "file";
  options.fields.creation_time = "date";
  if (input.format == InputFormat::kJsonLines) options.fields.id = "url";
  input.time_resolver = std::make_shared<CreationTimeResolver>(installation, options, "en");
  std::vector<ManifestEntry> entries;
  BatchReader batches({&input, 1});
  DocumentReader reader;
  while (const std::optional<Batch> batch = batches.Next()) {
    reader.Read(*batch,
                [&](Document& row, const DocumentLocator& locate, const ReadStatus& status) {
                  if (!status) ThrowManifestError(status.error(), locate());
                  entries.push_back({fs::path(Trim(row.text)).lexically_normal(), row.creation_time,
                                     row.id == locate() ? "" : row.id});
                });
  }
  return entries;
}

ManifestIndex::ManifestIndex(const fs::path& path, const std::vector<ManifestEntry>& entries) {
  for (const ManifestEntry& entry : entries) {
    if (!entry.date) continue;
    if (dates_.emplace(NormalizeManifestPath(entry.file), *entry.date).first->second != *entry.date)
      throw Error(ErrorCode::kInvalidInput, "manifest '{}' has two dates for '{}'", path.native(),
                  entry.file.native());
    dates_.emplace(NormalizeManifestPath(fs::absolute(path.parent_path() / entry.file)),
                   *entry.date);
  }
}

std::optional<CalendarPeriod> ManifestIndex::FindDate(const InputFile& file) const {
  for (const fs::path& key :
       {fs::absolute(file.path), file.path, file.relative, file.path.filename()}) {
    if (const auto entry = dates_.find(NormalizeManifestPath(key)); entry != dates_.end())
      return entry->second;
  }
  return std::nullopt;
}

}  // namespace timesmith
