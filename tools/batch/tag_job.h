#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runtime/base/error.h"
#include "tools/batch/output_writer.h"
#include "tools/batch/progress.h"
#include "tools/project/tagger_pool.h"

namespace timesmith {

struct TagJob {
  TaggingOptions tagging;
  // Files, directories, or kStandardInput.
  std::vector<std::filesystem::path> paths;
  std::optional<InputFormat> input_format;
  ReadingOptions reading;
  std::optional<OutputFormat> output_format;
  // Empty for standard output.
  std::filesystem::path out;
  // Allows `out` to replace files that this command did not write.
  bool force = false;
  // The annotation and link types to write, as for KeepTypes; empty for all.
  std::vector<std::string> types;
  // See AddBounds; CSV always has them.
  bool adds_bounds = false;
  // For TimeML.
  bool adds_intervals = false;
  // For CSV: adds the schema's columns even if NeedsSchemaColumns is false.
  bool adds_schema_columns = false;
};

// Receives a message about how the input was read.
using NoteHandler = std::function<void(const std::string&)>;

struct JobSummary {
  uint64_t documents = 0;
  // The number of documents in files that had no file-level error.
  uint64_t complete_file_documents = 0;
  // Documents that could not be read or were not tagged in full.
  uint64_t failures = 0;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
};

// The files to read, in order. Throws an Error for a directory that has none. `domains` are those
// that a record may name; the first form loads job.tagging.pack to get them.
std::vector<Input> ListInputs(const Installation& installation, const TagJob& job);
std::vector<Input> ListInputs(const Installation& installation, const TagJob& job,
                              const std::vector<std::string>& domains);

// Whether an annotation can be part of an interval or a timeline: a timex or a temponym.
inline bool HasTimeBounds(const Annotation& annotation) {
  return annotation.is_timex || annotation.type == kTemponymType;
}

// Returns a function that yields the batches of `inputs`, and reports their size to `pool`.
std::function<std::optional<Batch>()> MakeBatchSource(TaggerPool& pool,
                                                      std::span<const Input> inputs);

// Tags every document and writes the results in input order. An invalid document is reported to
// `on_failure` and does not stop the job. Throws an Error if the job cannot run.
JobSummary RunTagJob(const Installation& installation, const TagJob& job,
                     const FailureHandler& on_failure, const ProgressHandler& on_progress = {});

}  // namespace timesmith
