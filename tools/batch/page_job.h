// Dates web pages, and scores that against labels.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "tools/batch/tag_job.h"

namespace timesmith {

struct DatedPage {
  std::string id;
  PageDates dates;
  // Not empty if the file could not be read.
  std::string error;
  // Set if only the ASCII characters of the page could be read.
  std::string warning;
};

// Reads each of the job's paths as HTML; in a directory, only files with the name of a page unless
// the job gives the format. The job's creation time is when they were fetched. Results come in
// order. Returns notes that name the skipped files.
std::vector<std::string> RunPageJob(const Installation& installation, const TagJob& job,
                                    const std::function<void(const DatedPage&)>& deliver);

struct LabelledPage {
  DatedPage dated_page;
  CalendarPeriod label;

  bool is_exact() const;
};

// The labels of a directory of pages: its labels.jsonl, if that has files and dates and no text.
std::optional<std::filesystem::path> FindPageLabels(const std::filesystem::path& path);

// Dates each page of a manifest, with its URL if it has one.
std::vector<LabelledPage> DateLabelledPages(const Installation& installation,
                                            const std::filesystem::path& labels,
                                            const TaggingOptions& options);

}  // namespace timesmith
