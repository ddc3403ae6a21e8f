#include <unistd.h>

#include <algorithm>

#include "tools/batch/output_file.h"
#include "tools/batch/overwriting.h"
#include "tools/batch/timeline/filter.h"
#include "tools/batch/timeline/timeline.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

constexpr Names<10> kBucketNames = {"millennium", "century", "decade", "year", "quarter",
                                    "month",      "week",    "day",    "hour", "minute"};

TimelineFormat GetFormatByExtension(const fs::path& file) {
  const std::string extension = file.extension();
  return FromName<TimelineFormat>(kTimelineFormatNames, extension.substr(extension.empty() ? 0 : 1))
      .value_or(TimelineFormat::kTable);
}

int TimelineCommand(const Installation& installation, const TimelineJob& job) {
  const fs::path& out = job.text.out;
  if (out.empty()) return ReportJob(job.text, RunTimelineJob(installation, job, Print, PrintError));
  if (fs::is_directory(out))
    throw Error(ErrorCode::kInvalidArgument, "--out needs a file, but '{}' is a directory",
                out.native());
  OutputDirectory directory(out.parent_path(), "timeline", job.text.force);
  if (directory.IsOwnOutput(out)) {
    // An earlier timeline is an input only if it is named, and not by lying in an input directory.
    RejectOverwrite(job.text.paths, out, "--out");
  } else {
    RejectOverwrite(installation, job.text, out, "--out");
    directory.RequireReplaceable(out, "--out");
  }
  std::optional<OutputFile> file;
  const Sink write = [&](std::string_view bytes) {
    (file ? *file : file.emplace(directory, out)).Write(bytes);
  };
  const JobSummary summary = RunTimelineJob(installation, job, write, PrintError);
  if (summary.failures > 0 && directory.HasMoreDocuments(out, summary.complete_file_documents)) {
    PrintError(DescribeKeptOutput(out));
  } else if (file) {
    file->Commit(summary.complete_file_documents);
  }
  return ReportJob(job.text, summary);
}

}  // namespace

Action DeclareTimeline(Options& options) {
  auto& job = options.Make<TimelineJob>();
  fs::path& out = job.text.out;
  AddTextOptions(options, job.text);
  options.Group("Timeline");
  options
      .Value(
          "--during", "PERIOD",
          [&](const std::string& text) { job.period = ParsePeriodOption(text); },
          "Keep only the dates inside this period: 1969, 1965/1974, 2020-03/ or /1900")
      .NotEmpty();
  options
      .Flag("--overlapping", job.keeps_overlaps,
            "Also keep the dates that overlap the --during period")
      .Needs("--during");
  options.List(
      "--words", "WORD", job.words,
      "Keep only the sentences that contain all of these comma-separated words or phrases");
  options
      .Value(
          "--by", "",
          [&](const std::string& name) { job.bucket = FromName<Unit>(kUnitNames, name); },
          "Group the dates into buckets of this calendar unit")
      .OneOf(kBucketNames);
  options.Flag("--counts", job.counts, "Write only the number of dates in each bucket")
      .Needs("--by");
  options.Choice<TimelineFormat>("--format", kTimelineFormatNames, job.format,
                                 "Output format (default: by the extension of --out, else table)");
  options.Text("--out", "FILE", out, "Output file (default: standard output)").NotEmpty();
  AddForceFlag(options, job.text.force);
  options.Footer(
      "Example:\n  timesmith timeline letters/ --dct-from name --during 1965/1974 --out "
      "timeline.html");
  return [&](const Installation& installation) {
    if (!options.Has("--format")) job.format = GetFormatByExtension(out);
    job.highlights = out.empty() && isatty(STDOUT_FILENO) != 0;
    return DefaultToStandardInput(job.text) ? TimelineCommand(installation, job)
                                            : options.ShowHelp();
  };
}

}  // namespace timesmith
