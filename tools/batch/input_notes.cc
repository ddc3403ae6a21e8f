#include "tools/batch/input_notes.h"

#include "runtime/base/name_list.h"
#include "tools/project/count_format.h"

namespace timesmith {

void InputNotes::AddEncodingError(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  encoding_errors_.insert(message);
}

void InputNotes::AddSkippedFile(const std::string& reason, const std::filesystem::path& path) {
  const std::scoped_lock lock(mutex_);
  skipped_files_[reason].push_back(path);
}

void InputNotes::AddAmbiguity(TableAmbiguity ambiguity, const std::string& file, uint64_t line) {
  const std::scoped_lock lock(mutex_);
  const std::pair location(file, line);
  Occurrences& occurrences = ambiguities_[ambiguity];
  if (++occurrences.count == 1 || location < occurrences.first) occurrences.first = location;
}

std::vector<std::string> InputNotes::Format() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> notes;
  if (!encoding_errors_.empty()) {
    notes.push_back(fmt::format("replaced bytes that are invalid in the encoding of {}: {}",
                                FormatCount(encoding_errors_.size(), "page"),
                                *encoding_errors_.begin()));
  }
  for (const auto& [reason, paths] : skipped_files_) {
    notes.push_back(fmt::format("skipped {} ({}): {}", FormatCount(paths.size(), "file"), reason,
                                FormatNameList(paths)));
  }
  for (const auto& [ambiguity, occurrences] : ambiguities_) {
    const auto& [file, line] = occurrences.first;
    notes.push_back(
        ambiguity == TableAmbiguity::kTitle
            ? fmt::format("skipped the lines above the header as a title in {}, first at {}:{}; if "
                          "they are rows, set --text-field or --skip-rows",
                          FormatCount(occurrences.count, "file"), file, line)
            : fmt::format("read several lines between quotes as one cell in {}, first at {}:{}; if "
                          "each line is a row, pass --no-quoting",
                          FormatCount(occurrences.count, "row"), file, line));
  }
  return notes;
}

}  // namespace timesmith
