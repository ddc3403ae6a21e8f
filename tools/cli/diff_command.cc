#include <algorithm>

#include "eval/report/report.h"
#include "tools/authoring/diff_job.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"

namespace timesmith {
namespace {

int DiffCommand(const Installation& installation, const DiffJob& job, bool json) {
  size_t failures = 0;
  const auto fail = [&](const std::string& message) {
    ++failures;
    PrintError(message);
  };
  const std::vector<ReportEntry> entries = RunDiffJob(installation, job, fail, PrintError);
  const auto count = [&](std::string_view kind) {
    return std::ranges::count(entries, kind, &ReportEntry::kind);
  };
  Print(json ? SerializeReportEntries(entries)
             : fmt::format("{}{} gained, {} lost, {} changed\n", FormatReportEntries(entries, true),
                           count("gained"), count("lost"), count("changed")));
  return failures == 0 ? kSuccess : kFoundErrors;
}

}  // namespace

Action DeclareDiff(Options& options) {
  auto& job = options.Make<DiffJob>();
  AddTextOptions(options, job.text).Required();
  const bool& json = AddJsonFlag(options);
  options.Group("Sides (default for each: the current rules of --pack or --lang)");
  using Side = std::pair<std::string, decltype(job.before)*>;
  for (const auto& [name, side] : {Side("--before", &job.before), Side("--after", &job.after)}) {
    options.Text(name + "-pack", "PACK", side->pack, "Pack to use for this side");
    options.Text(name + "-rev", "REV", side->revision, "Use the rules at this git revision");
    options
        .Text(name + "-output", "PATH", side->output,
              "Use saved output: TimeML files named after the inputs, or JSON Lines")
        .Excludes(name + "-pack")
        .Excludes(name + "-rev");
  }
  return [&](const Installation& installation) { return DiffCommand(installation, job, json); };
}

}  // namespace timesmith
