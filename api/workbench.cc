#include "timesmith/workbench.h"

#include <set>
#include <thread>

#include "api/conversions.h"
#include "api/fork_guard.h"
#include "compiler/importers/cldr/locales.h"
#include "compiler/lint/check_pack.h"
#include "tools/authoring/diagnostic_reports.h"
#include "tools/authoring/eval_session.h"
#include "tools/batch/output_file.h"
#include "tools/batch/request_time_parser.h"
#include "tools/project/compiled_project.h"

namespace timesmith::api {
namespace {

std::vector<std::string> ListLanguageCodes() {
  std::set<std::string> codes;
  for (const std::string& code : ListCldrLanguages()) codes.insert(code);
  for (const std::string& code : Installation::FindForThisProgram().ListLanguages())
    codes.insert(code);
  return {codes.begin(), codes.end()};
}

std::string RunCheck(const std::string& pack) {
  const Installation installation = Installation::FindForThisProgram();
  return SerializeDiagnostics(
      CheckPack(CompiledProject::CompileWithUnused(installation, pack, {}).unit()));
}

std::string RunEvaluation(const Evaluation& evaluation) {
  if (evaluation.gold.empty())
    throw timesmith::Error(ErrorCode::kInvalidArgument, "'gold' is empty")
        .WithHint("pass at least one file or directory");
  const Installation installation = Installation::FindForThisProgram();
  EvalJob job;
  job.gold.paths.assign(evaluation.gold.begin(), evaluation.gold.end());
  job.tagging.SetLanguage(evaluation.language.empty() ? std::string(kAutoDetect)
                                                      : evaluation.language);
  job.tagging.SetDomain(evaluation.domain.empty() ? std::string(kAutoDetect) : evaluation.domain);
  if (!job.tagging.detects_language) job.gold.language = evaluation.language;
  if (!job.tagging.detects_domain) job.gold.domain = evaluation.domain;
  job.gold.ignores_path_language = !evaluation.language.empty();
  job.gold.ignores_path_domain = !evaluation.domain.empty();
  job.gold.options.list_nested_output = ListNestedOutput;
  job.gold.options.parse_time = MakeRequestTimeParser(installation, job.tagging.language);
  job.gold.creation_time = ReadCreationTime(evaluation.creation_time, job.gold.options.parse_time);
  job.tagging.layers = evaluation.layers;
  job.tagging.pack = evaluation.pack;
  job.tagging.threads = std::max(std::thread::hardware_concurrency(), 1U);
  if (evaluation.lists_errors) job.error_filter.emplace();

  std::vector<std::string> failures;
  EvalSession session(installation, job,
                      [&](const std::string& message) { failures.push_back(message); });
  const Run run = session.Score();
  if (!failures.empty())
    throw timesmith::Error(ErrorCode::kInvalidInput, "{}", fmt::join(failures, "\n"));
  return FormatJsonReport(session.MakeReport(run));
}

}  // namespace

std::vector<std::string> Languages() {
  const ForkGuard guard;
  return TranslateErrors(ListLanguageCodes);
}

std::string Check(const std::string& pack) {
  const ForkGuard guard;
  return TranslateErrors([&] { return RunCheck(pack); });
}

std::string Evaluate(const Evaluation& evaluation) {
  const ForkGuard guard;
  return TranslateErrors([&] { return RunEvaluation(evaluation); });
}

}  // namespace timesmith::api
