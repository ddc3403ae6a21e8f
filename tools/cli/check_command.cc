#include <fmt/format.h>

#include <algorithm>

#include "compiler/lint/check_pack.h"
#include "runtime/base/error.h"
#include "tools/authoring/diagnostic_reports.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/project/compiled_project.h"
#include "tools/project/count_format.h"
#include "tools/project/edited_sources.h"
#include "tools/project/skipped_files.h"

namespace timesmith {
namespace {

enum class CheckFormat : uint8_t { kText, kJson, kSarif };
constexpr Names<3> kCheckFormatNames = {"text", "json", "sarif"};

struct CheckRequest {
  PackChoice pack;
  std::vector<std::string> allowed;
  std::vector<std::string> denied;
  bool includes_inherited = false;
  CheckFormat format = CheckFormat::kText;
  std::string explained_code;
};

DiagnosticCode ParseDiagnosticCode(const std::string& name) {
  const std::optional<DiagnosticCode> code = FindDiagnosticCode(name);
  if (!code)
    throw Error(ErrorCode::kNotFound, "unknown diagnostic '{}'", name)
        .WithHint(FormatUnknownCodeHint(name));
  return *code;
}

std::set<DiagnosticCode> ParseWarningCodes(const std::vector<std::string>& names) {
  std::set<DiagnosticCode> warnings;
  for (const std::string& name : names) {
    for (size_t i = Index(kFirstWarning); name == "warnings" && i < kDiagnosticCodeCount; ++i)
      warnings.insert(static_cast<DiagnosticCode>(i));
    if (name != "warnings" && *warnings.insert(ParseDiagnosticCode(name)).first < kFirstWarning)
      throw Error(ErrorCode::kInvalidArgument,
                  "--allow and --deny accept only warnings, and '{}' is an error", name);
  }
  return warnings;
}

// Returns nothing unless `name` is a rule file.
std::optional<std::filesystem::path> FindPackOfFile(const Installation& installation,
                                                    const std::filesystem::path& name) {
  if (!is_regular_file(name)) return std::nullopt;
  const std::filesystem::path directory = FindPackDirectory(installation, Canonical(name));
  if (!HasRuleFileExtension(name) && !IsHeidelTimeDirectory(directory)) return std::nullopt;
  return proximate(directory);
}

void WarnOfSkippedFiles(const std::string& pack_name, const CompilationUnit& unit) {
  std::vector<std::string_view> source_names;
  for (const SourceFile& file : unit.sources.files()) source_names.push_back(file.name);
  const std::vector<std::string> skipped = ListSkippedFiles(pack_name, source_names);
  if (!skipped.empty()) PrintWarning(DescribeSkippedFiles(pack_name, skipped));
}

int RunCheck(const Installation& installation, const CheckRequest& request) {
  const bool is_module = is_regular_file(Canonical(request.pack.name)) &&
                         IsLibraryModule(installation, Canonical(request.pack.name));
  const CheckOptions options{request.includes_inherited || is_module,
                             ParseWarningCodes(request.allowed), ParseWarningCodes(request.denied)};
  const std::optional<std::filesystem::path> directory =
      FindPackOfFile(installation, request.pack.name);
  RequireRuleFiles(request.pack.name);
  const CompiledProject pack = CompiledProject::CompileWithUnused(
      installation, directory.value_or(request.pack.name), request.pack.resources);
  if (is_module && pack.unit().result.pack &&
      !HasSourceFile(pack.unit(), Canonical(request.pack.name))) {
    throw Error(ErrorCode::kInvalidArgument, "no built-in language imports '{}'", request.pack.name)
        .WithHint("run check --inherited on a pack that imports it");
  }
  WarnOfSkippedFiles(request.pack.name, pack.unit());
  std::vector<Diagnostic> diagnostics = CheckPack(pack.unit(), options);
  // Errors in other files are kept, since they prevent the analysis of this one.
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return directory && diagnostic.code >= kFirstWarning &&
           Canonical(diagnostic.position.file) != Canonical(request.pack.name);
  });
  const size_t error_count = std::ranges::count_if(diagnostics, &Diagnostic::is_error);
  std::string summary = error_count == 0 ? "no errors" : FormatCount(error_count, "error");
  if (error_count == 0 && !directory)
    summary =
        FormatCount(CountRules(pack.unit().result.pack.value().tables()), "rule") + ", " + summary;
  if (error_count < diagnostics.size())
    summary += ", " + FormatCount(diagnostics.size() - error_count, "warning");
  if (request.format == CheckFormat::kText) {
    Print(fmt::format("{}{}: {}\n", Render(diagnostics), request.pack.name, summary));
  } else {
    Print((request.format == CheckFormat::kJson ? SerializeDiagnostics
                                                : SerializeSarif)(diagnostics));
  }
  return error_count == 0 ? kSuccess : kFoundErrors;
}

}  // namespace

Action DeclareCheck(Options& options) {
  auto& request = options.Make<CheckRequest>();
  options.Text("PACK", "", request.pack.name,
               "Rule directory, rule file, compiled pack or language code");
  AddTemponymsFlag(options, request.pack.resources);
  options.List("--allow", "NAME", request.allowed, "Suppress these warnings, by code or name");
  options.List("--deny", "NAME", request.denied,
               "Treat these warnings as errors; 'warnings' means all");
  options.Flag("--inherited", request.includes_inherited,
               "Also report warnings in parent packs and the standard library");
  options.Choice<CheckFormat>("--format", kCheckFormatNames, request.format,
                              "Output format (default: text)");
  const bool& json = AddJsonFlag(options);
  options
      .Text("--explain", "CODE", request.explained_code,
            "Print the documentation of a diagnostic code, or of 'all', and exit")
      .Excludes("PACK")
      .NotEmpty();
  return [&](const Installation& installation) {
    if (!request.explained_code.empty()) {
      Print(request.explained_code == "all"
                ? FormatDiagnosticsPage()
                : FormatCodeDocumentation(ParseDiagnosticCode(request.explained_code)));
      return kSuccess;
    }
    if (json) request.format = CheckFormat::kJson;
    return request.pack.name.empty() ? options.ShowHelp() : RunCheck(installation, request);
  };
}

}  // namespace timesmith
