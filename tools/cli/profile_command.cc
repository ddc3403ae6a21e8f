#include <algorithm>
#include <limits>

#include "tools/authoring/profile/profile_report.h"
#include "tools/batch/output_file.h"
#include "tools/batch/overwriting.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"

namespace timesmith {
namespace {

struct ProfileRequest {
  TagJob job;
  CostOrder order = CostOrder::kTime;
  uint32_t top = 15;
  std::filesystem::path html;
  std::filesystem::path baseline;
  std::optional<double> budget;
};

Profile ReadProfile(const std::filesystem::path& file) {
  const std::string json = ReadFile(file);
  try {
    return ParseProfile(json);
  } catch (const Error& error) {
    throw error.At(file.native());
  }
}

// Earlier releases did not sign their reports.
bool HasProfileTitle(const std::filesystem::path& file) {
  return is_regular_file(file) && ReadFile(file).starts_with("<!DOCTYPE html>") &&
         ReadFile(file).contains("\n<title>timesmith profile</title>");
}

int RunProfile(const Installation& installation, ProfileRequest request, bool json) {
  RejectOverwrite(installation, request.job, request.html, "--html");
  RejectOverwrite({&request.baseline, 1}, request.html, "--html");
  SingleOutput html(request.html, "profile", "--html",
                    request.job.force || HasProfileTitle(request.html));
  std::optional<Profile> baseline;
  if (!request.baseline.empty()) baseline = ReadProfile(request.baseline);
  EngineKind& engine = request.job.tagging.engine;
  if (baseline && engine == EngineKind::kAuto)
    engine = FromName<EngineKind>(kEngineNames, baseline->engine).value_or(engine);

  bool failed = false;
  const FailureHandler fail = [&](const std::string& message) {
    PrintError(message);
    failed = true;
  };
  Profile profile = RunProfileJob(installation, request.job, fail, PrintError);
  SortCosts(profile, request.order);
  if (!request.html.empty()) html.Write(FormatProfileHtml(profile));
  if (baseline) {
    const ProfileChange change = CompareProfiles(*baseline, profile, request.top);
    Print(change.text);
    failed = failed || !change.same_annotations;
  } else {
    Print(json ? SerializeProfile(profile) : FormatProfile(profile, request.top));
  }
  if (request.budget) std::ranges::for_each(ListRulesOverBudget(profile, *request.budget), fail);
  return failed ? kFoundErrors : kSuccess;
}

}  // namespace

Action DeclareProfile(Options& options) {
  auto& request = options.Make<ProfileRequest>();
  AddTextOptions(options, request.job);
  options.Group("Report");
  options.Choice<CostOrder>("--sort", kCostOrderNames, request.order,
                            "Column to sort by (default: time)");
  options.Count("--top", request.top, "Number of rules and patterns to show (default: 15)");
  const bool& json = AddJsonFlag(options);
  options.Text("--html", "FILE", request.html,
               "Also write an HTML report with a flame graph to this file");
  AddForceFlag(options, request.job.force);
  options
      .Text("--compare", "FILE", request.baseline,
            "Compare with a profile written by --json; exit with status 1 if the annotations "
            "differ")
      .Excludes("--json")
      .NotEmpty();
  options
      .Number(
          "--budget", "STEPS", [&request](double steps) { request.budget = steps; },
          "Exit with status 1 if a rule exceeds this many steps per kilobyte of text")
      .Within(0, std::numeric_limits<int32_t>::max());
  return [&](const Installation& installation) {
    return DefaultToStandardInput(request.job) ? RunProfile(installation, request, json)
                                               : options.ShowHelp();
  };
}

}  // namespace timesmith
