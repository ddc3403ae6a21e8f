#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "eval/corpus/gold.h"
#include "eval/scorers/report_entry.h"
#include "tools/batch/tag_job.h"

namespace timesmith {

// One side of a difference: the job's pack as it is now, unless one of these is set.
struct DiffSide {
  std::string pack;
  std::string revision;
  // Saved output, as Harness::RunSaved takes it.
  std::filesystem::path output;

  friend bool operator==(const DiffSide&, const DiffSide&) = default;
};

struct DiffJob {
  // Its inputs and tagging options are used.
  TagJob text;
  DiffSide before;
  DiffSide after;
};

// The annotations and links that are gained, lost and changed, by rule. Invalid documents go to
// `on_failure`.
std::vector<ReportEntry> RunDiffJob(const Installation& installation, const DiffJob& job,
                                    const FailureHandler& on_failure, const NoteHandler& on_note);

// The documents of a tagging job, as gold without annotations.
std::vector<GoldDocument> ReadTexts(const Installation& installation, const TagJob& job,
                                    const FailureHandler& on_failure, const NoteHandler& on_note);

}  // namespace timesmith
