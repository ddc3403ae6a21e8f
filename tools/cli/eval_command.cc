#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/paths.h"
#include "tools/authoring/eval_session.h"
#include "tools/batch/output_file.h"
#include "tools/batch/overwriting.h"
#include "tools/batch/page_job.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/gold_options.h"
#include "tools/cli/pagedate_command.h"
#include "tools/cli/watch.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

struct EvalOutput {
  ReportFormat format = ReportFormat::kTable;
  std::filesystem::path html;
  std::filesystem::path save;
  // Overwrite the baseline, and exit with status 0.
  bool accepts = false;
  bool watches = false;
  bool force = false;
};

// A report has no signature if it was copied, or written by version 0.1.0.
bool IsEarlierReport(const std::filesystem::path& file) {
  constexpr size_t kHeadLength = 400;
  return is_regular_file(file) &&
         ReadFile(file).substr(0, kHeadLength).contains("<title>timesmith evaluation</title>");
}

// `save` is the baseline file to write, or empty.
void ValidateEvalOptions(const EvalJob& job, const EvalOutput& output,
                         const std::filesystem::path& save) {
  if (!output.force)
    RequireReplaceable(save, "timesmith baseline", output.accepts ? "--accept" : "--save");
  if (!save.empty() && Canonical(save) == Canonical(output.html))
    throw Error(ErrorCode::kInvalidArgument, "--html and the baseline must be different files");
  if (job.layout.tolerance && job.baseline.empty() && job.revision.empty())
    throw Error(ErrorCode::kInvalidArgument, "--tolerance needs --baseline or --against");
}

void RequireNothingDropped(const Comparison& comparison) {
  if (comparison.missing_documents.empty()) return;
  throw Error(ErrorCode::kConflict,
              "missing gold: {}\n--accept would drop it from the baseline; to do that, use --save",
              comparison.missing_documents.front());
}

std::string FormatBaselineAdvice(const Comparison& comparison) {
  if (comparison.broken_count() == 0) {
    return "Nothing broke in the compared documents. If the gold or the options changed on "
           "purpose, run again with --accept.\n";
  }
  const bool has_only_timexes = std::ranges::all_of(
      comparison.broken, [](const ReportEntry& entry) { return entry.type.empty(); });
  return fmt::format(
      "{} broke. Read each one and fix the rules first: --accept would record every break as "
      "expected.\n",
      FormatCount(comparison.broken_count(), has_only_timexes ? "annotation" : "result"));
}

int EvalPages(const Installation& installation, const std::filesystem::path& labels,
              const EvalJob& job, const EvalOutput& output) {
  const bool as_json = output.format == ReportFormat::kJson;
  const bool compares = !job.baseline.empty() || !job.revision.empty() || !job.system.empty();
  const bool writes = !output.save.empty() || !output.html.empty() || output.watches;
  if (job.gold.paths.size() > 1 || compares || writes ||
      (!as_json && output.format != ReportFormat::kTable))
    throw Error(ErrorCode::kInvalidArgument,
                "labelled pages must be the only GOLD, and accept only --json, --errors and --dct");
  return ScorePages(installation, labels, job.tagging, as_json, job.error_filter.has_value());
}

int EvalCommand(const Installation& installation, const EvalJob& job, const EvalOutput& output) {
  for (const std::filesystem::path& path : job.gold.paths) {
    if (const auto labels = FindPageLabels(path))
      return EvalPages(installation, *labels, job, output);
  }
  const std::filesystem::path& save = output.accepts ? job.baseline : output.save;
  ValidateEvalOptions(job, output, save);
  SingleOutput html(output.html, "eval", "--html", output.force || IsEarlierReport(output.html));
  std::vector<std::string> failures;
  EvalSession session(installation, job, [&](const std::string& message) {
    failures.push_back(message);
    PrintError(message);
  });
  Run run = session.Score();
  Report report = session.MakeReport(run);
  report.failures = failures;
  if (report.comparison) {
    if (output.accepts) RequireNothingDropped(*report.comparison);
    for (const std::string& failure : failures)
      report.comparison->mismatches.push_back("not scored: " + failure);
  }
  constexpr std::array kWriters = {FormatTextReport, FormatJsonReport, FormatMarkdownReport,
                                   FormatJunitReport};
  Print(kWriters[Index(output.format)](report));
  std::ranges::for_each(session.ListWarnings(), PrintWarning);
  if (!output.html.empty()) html.Write(FormatHtmlReport(report));
  if (!save.empty() && failures.empty()) {
    WriteFile(save, session.FormatBaseline(run));
    PrintToStderr(fmt::format("{}saved {}\n", output.accepts ? "accepted these changes, and " : "",
                              EscapeControlCharacters(save.native())));
  } else if (!save.empty()) {
    PrintToStderr(fmt::format("did not save {} because of the errors above\n",
                              EscapeControlCharacters(save.native())));
  }
  if (output.watches) {
    Watch([&] { return session.RulesHaveChanged(); },
          [&] {
            const Run last = std::exchange(run, session.Score());
            return FormatComparison(CompareRuns(last, run, job.seed), std::nullopt);
          });
  }

  const bool passes =
      !report.comparison || report.comparison->Passes(report.tolerance) || output.accepts;
  if (!passes && !job.baseline.empty() && failures.empty())
    PrintToStderr(FormatBaselineAdvice(*report.comparison));
  return passes && failures.empty() ? kSuccess : kFoundErrors;
}

// What eval and agreement share.
Action DeclareReport(Options& options, EvalJob& job, EvalOutput& output) {
  auto& filter = options.Make<ErrorFilter>();
  AddGoldOptions(options, job.gold.options);
  const ReadingOptions& reading = AddGoldDatingOptions(options);
  options.Group("Scores");
  options.ChoiceList("--by", kGroupByKeyNames, job.layout.group_by_keys,
                     "Group the rows by these keys (default: language,domain)");
  options.ChoiceList("--measures", kMeasureNames, job.layout.measures,
                     "Measures to show as columns (default: strict,relaxed,type,value)");
  options.Flag("--equivalent", options.Make<bool>(),
               "Treat equivalent time values as equal, such as P12M and P1Y");
  options.Flag("--confidence", job.confidence,
               "Add a 95% bootstrap confidence interval for each F1");
  options.Count("--seed", job.seed,
                "Random seed for the intervals and the significance test (default: 1)");
  options.Flag("--holdout", job.gold.marks_holdout,
               "Score every fifth document separately, and never show its text");
  options.Group("Errors");
  options.Flag("--errors", options.Make<bool>(), "List each disagreement with gold");
  options.ChoiceList("--error-kind", kErrorKinds, filter.kinds, "List only errors of these kinds");
  options.List("--error-rule", "RULE", filter.rules, "List only errors of these rules");
  options.Flag("--missed", job.missed_shapes,
               "List missed annotations and links, grouped by shape");
  options.Group("Output");
  options.Choice<ReportFormat>("--format", kReportFormatNames, output.format,
                               "Report format (default: table)");
  options.Flag("--json", options.Make<bool>(), "Same as --format json");
  options.Text("--html", "FILE", output.html,
               "Also write an HTML report with charts, errors and aligned documents");
  AddForceFlag(options, output.force);
  return [&](const Installation& installation) {
    ApplyTaggingOptionsToGold(options, job.tagging, job.gold);
    ConfigureGoldDating(installation, reading, job.gold);
    if (options.Has("--errors") || options.Has("--error-kind") || options.Has("--error-rule"))
      job.error_filter = filter;
    if (options.Has("--equivalent")) job.match = ValueMatch::kEquivalent;
    if (options.Has("--html")) job.rules = job.missed_shapes = true;
    if (options.Has("--json")) output.format = ReportFormat::kJson;
    return EvalCommand(installation, job, output);
  };
}

}  // namespace

Action DeclareEval(Options& options) {
  auto& job = options.Make<EvalJob>();
  auto& output = options.Make<EvalOutput>();
  options
      .Paths("GOLD", job.gold.paths,
             "Gold files and directories; <language>/<domain>/ in a path sets both")
      .Required();
  AddTaggingOptions(options, job.tagging);
  options.Text("--system", "PATH", job.system, "Score this saved output instead of a pack")
      .Excludes("--pack")
      .NotEmpty();
  Action action = DeclareReport(options, job, output);
  options.Group("Scores");
  options
      .Flag("--cross-domain", job.cross_domain,
            "Add the value F1 of each corpus under each of the pack's domains")
      .Excludes("--system");
  options.Group("Errors");
  options.Flag("--rules", job.rules,
               "Add each rule's errors, hits and precision, and the F1 change without it");
  options.Group("Regressions");
  options.Text("--save", "FILE", output.save, "Write the results to this baseline file").NotEmpty();
  options
      .Text("--baseline", "FILE", job.baseline,
            "Compare with this baseline, and exit with status 1 if anything broke")
      .Excludes("--save")
      .NotEmpty();
  options
      .Flag("--accept", output.accepts,
            "Overwrite the --baseline file with the current results and exit with status 0")
      .Needs("--baseline");
  options.Text("--against", "REV", job.revision, "Compare with the rules at this git revision")
      .Excludes("--baseline")
      .Excludes("--system")
      .NotEmpty();
  options
      .Number(
          "--tolerance", "F1", [&](double points) { job.layout.tolerance = points; },
          "Fail only if an F1 of any type falls by more than this many points")
      .Within(0, 100);
  options
      .Flag("--watch", output.watches,
            "Keep running, and print the changes whenever a rule file is saved")
      .Excludes("--system");
  return action;
}

Action DeclareAgreement(Options& options) {
  auto& job = options.Make<EvalJob>();
  job.scores_all_types = true;
  options
      .Value(
          "FIRST", "", [&](const std::string& path) { job.gold.paths = {path}; },
          "First annotator's file or directory, which is treated as the gold")
      .Required();
  options.Text("SECOND", "", job.system, "Second annotator's version of the same documents")
      .Required();
  return DeclareReport(options, job, options.Make<EvalOutput>());
}

}  // namespace timesmith
