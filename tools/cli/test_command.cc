#include <fmt/format.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"
#include "tools/authoring/coverage.h"
#include "tools/authoring/example_updates.h"
#include "tools/cli/commands.h"
#include "tools/cli/shared_options.h"
#include "tools/cli/watch.h"
#include "tools/project/compiled_project.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

struct TestRequest {
  PackChoice pack;
  ExampleFilter filter;
  bool updates = false;
  bool watches = false;
  bool reports_coverage = false;
  size_t phrase_count = 0;
  uint64_t seed = 1;
};

std::string FormatCoverage(const Coverage& coverage) {
  std::string text;
  for (const auto& [at, name] : coverage.uncovered_rules)
    text += fmt::format("{}:{}: no example for the rule {}\n", at.file, at.line, name);
  for (const auto& [at, name] : coverage.uncovered_alternatives)
    text += fmt::format("{}:{}: no example for this alternative of {}: {}\n", at.file, at.line,
                        name, Trim(at.line_text));
  return text + fmt::format("examples cover {} of {}, and {} of {}\n",
                            coverage.rules - coverage.uncovered_rules.size(),
                            FormatCount(coverage.rules, "rule"),
                            coverage.alternatives - coverage.uncovered_alternatives.size(),
                            FormatCount(coverage.alternatives, "alternative"));
}

std::string FormatPhrases(const std::vector<Phrase>& phrases) {
  std::string text;
  for (std::string_view rule; const Phrase& phrase : phrases) {
    if (std::exchange(rule, phrase.rule) != phrase.rule)
      text += fmt::format("{}{}\n", text.empty() ? "" : "\n", rule);
    if (phrase.witness.document.text.empty()) {
      text += "  no matching phrase was generated\n";
      continue;
    }
    text += fmt::format("  {} gives {}{}\n", QuoteExcerpt(phrase.witness.document.text),
                        phrase.witness.outcome,
                        phrase.match_status.empty() ? "" : " (" + phrase.match_status + ')');
  }
  return text;
}

void ValidateFilter(const Pack& pack, const ExampleFilter& filter) {
  for (const std::string& name : filter.names) {
    const auto has_name = [&](const RuleRecord& rule) {
      return ExampleFilter{{name}}.Accepts(pack.tables().String(rule.name));
    };
    if (std::ranges::none_of(pack.tables().rules, has_name))
      throw Error(ErrorCode::kNotFound, "--filter '{}' matches no rule name", name);
  }
}

void UpdateExampleFiles(const Installation& installation, const TestRequest& request) {
  const CompiledProject pack(installation, request.pack.name, request.pack.resources);
  if (!pack.unit().result.pack) return;
  if (pack.unit().is_translated || !std::filesystem::is_directory(request.pack.name))
    throw Error(ErrorCode::kInvalidArgument,
                "--update requires a directory of {} files, and '{}' is not one",
                kRuleFileExtension, request.pack.name)
        .WithHint("create one with `timesmith import` or `timesmith new`");
  const ExampleUpdates updates = UpdateExamples(pack.unit(), request.filter);
  for (const auto& [path, bytes] : updates.files) WriteFile(path, bytes);
  for (const auto& [at, difference] : updates.changes)
    Print(fmt::format("{}:{}: updated{}\n", at.file, at.line, difference));
  PrintToStderr(fmt::format("updated {} in {}\n", FormatCount(updates.changes.size(), "example"),
                            FormatCount(updates.files.size(), "file")));
}

// Returns the report, and whether every example passed.
std::pair<std::string, bool> RunTests(const CompilationUnit& unit, const TestRequest& request) {
  if (!unit.result.pack) return {Render(unit.result.diagnostics), false};
  ValidateFilter(*unit.result.pack, request.filter);
  if (request.phrase_count > 0)
    return {
        FormatPhrases(GeneratePhrases(unit, request.filter, request.phrase_count, request.seed)),
        true};
  const TestResult result = RunExamples(unit, request.filter);
  if (result.examples == 0)
    PrintWarning(
        "nothing was tested: no selected rule in the pack's own directory or its imports has an "
        "EXAMPLE");
  return {fmt::format(
              "{}{}{}: {}, {} failed\n", Render(result.failures),
              request.reports_coverage ? FormatCoverage(MeasureCoverage(unit, request.filter)) : "",
              request.pack.name, FormatCount(result.examples, "example"), result.failures.size()),
          result.failures.empty()};
}

int RunTestCommand(const Installation& installation, const TestRequest& request) {
  if (request.updates) UpdateExampleFiles(installation, request);
  const auto sources = [&] {
    return installation.OpenSources(request.pack.name, request.pack.resources);
  };
  std::optional<CompiledProject> pack(sources());
  const auto [report, passes] = RunTests(pack->unit(), request);
  Print(report);
  if (request.watches) {
    Watch([&] { return !pack || pack->HasChanged(*sources()); },
          [&] { return RunTests(pack.emplace(sources()).unit(), request).first; });
  }
  return passes ? kSuccess : kFoundErrors;
}

}  // namespace

Action DeclareTest(Options& options) {
  constexpr double kMaxPhrases = 10000;
  auto& request = options.Make<TestRequest>();
  AddPackArgument(options, request.pack).Required();
  options.List("--filter", "NAME", request.filter.names,
               "Test only the rules whose name contains one of these strings");
  options.Flag("--inherited", request.filter.includes_inherited,
               "Also run the examples of parent packs");
  options.Flag("--update", request.updates,
               "Rewrite failing and draft examples with the current results before testing");
  options.Flag("--watch", request.watches,
               "Keep running, and test again whenever a source file changes");
  options.Flag("--coverage", request.reports_coverage,
               "List the rules and alternatives that no example covers");
  options
      .Count("--generate", request.phrase_count,
             "Print this many random phrases that each rule matches, and run no examples")
      .Within(1, kMaxPhrases)
      .Excludes("--update")
      .Excludes("--coverage");
  options.Count("--seed", request.seed, "Random seed for --generate (default: 1)")
      .Needs("--generate");
  return [&](const Installation& installation) { return RunTestCommand(installation, request); };
}

}  // namespace timesmith
