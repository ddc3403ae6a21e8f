#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"

namespace timesmith {
namespace {

// A terminal line that each update overwrites. A short job never shows it.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Erase(); }

  void Show(const Progress& progress) {
    constexpr double kRefreshSeconds = 0.25;
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    if (seconds < shown_at_ + kRefreshSeconds) return;
    shown_at_ = seconds;
    Erase();
    PrintToStderr(DescribeProgress(progress, seconds));
    is_shown_ = true;
  }

  void Erase() {
    if (std::exchange(is_shown_, false)) PrintToStderr("\r\x1B[K");
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now();
  double shown_at_ = 0;
  bool is_shown_ = false;
};

JobSummary RunWithProgress(const Installation& installation, const TagJob& job) {
  // Results on the terminal would be interleaved with the progress line.
  if (isatty(STDERR_FILENO) == 0 || (job.out.empty() && isatty(STDOUT_FILENO) != 0))
    return RunTagJob(installation, job, PrintError);
  ProgressLine line;
  return RunTagJob(
      installation, job,
      [&line](const std::string& message) {
        line.Erase();
        PrintError(message);
      },
      [&line](const Progress& progress) { line.Show(progress); });
}

}  // namespace

Action DeclareTag(Options& options) {
  auto& job = options.Make<TagJob>();
  AddTextOptions(options, job);
  options.Choice<OutputFormat>(
      "--format", kOutputFormatNames, job.output_format,
      "Output format (default: highlight on a terminal, jsonl for jsonl input, else timeml)");
  options.Text("--out", "DIR", job.out,
               "Output directory, which gets one file for each input (default: standard output)");
  AddForceFlag(options, job.force);
  options.List(
      "--types", "TYPE", job.types,
      "Comma-separated annotation and link types to write, such as DATE,TIME (default: all)");
  options.Flag("--bounds", job.adds_bounds,
               "Add each value's granularity and its first and last instants to JSON");
  options.Flag("--intervals", job.adds_intervals,
               "Add TIMEX3INTERVAL around ranges and anchored durations to TimeML");
  options.Flag("--all-columns", job.adds_schema_columns,
               "Add a column for each attribute of the pack's types to CSV output");
  options.Footer("Example:\n  echo 'It shut last Tuesday.' | timesmith tag --dct 2021-03-10");
  return [&](const Installation& installation) {
    return DefaultToStandardInput(job) ? ReportJob(job, RunWithProgress(installation, job))
                                       : options.ShowHelp();
  };
}

}  // namespace timesmith
