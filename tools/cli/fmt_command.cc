#include <algorithm>

#include "compiler/formatter/formatter.h"
#include "runtime/base/error.h"
#include "runtime/io/inputs.h"
#include "tools/batch/tag_job.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> ListRuleFiles(const Installation& installation, fs::path path) {
  if (path == kStandardInput) return {path};
  if (!exists(path) && std::ranges::contains(installation.ListLanguages(), path.native()))
    path = installation.GetLanguagePackName(path);
  if (!exists(path))
    throw Error(ErrorCode::kNotFound,
                "path '{}' does not exist and is not a built-in language with rule files",
                path.native());
  std::vector<fs::path> files;
  for (const InputFile& file : ListFiles(path)) {
    if (HasRuleFileExtension(file.path) || IsResourceFile(file.path)) files.push_back(file.path);
  }
  if (files.empty())
    throw Error(ErrorCode::kInvalidArgument,
                "path '{}' is not a rule file and contains no rule files", path.native());
  return files;
}

int RunFmt(const Installation& installation, const std::vector<fs::path>& paths, bool only_checks) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) Append(files, ListRuleFiles(installation, path));
  size_t changed_count = 0;
  size_t invalid_count = 0;
  for (const fs::path& file : files) {
    const bool is_piped = file == kStandardInput;
    const std::string bytes =
        DecodeIfMarked(is_piped ? ReadAll(stdin, "standard input") : ReadFile(file), file.native());
    const auto [text, diagnostics] = FormatFile(file, bytes);
    PrintToStderr(Render(diagnostics));
    invalid_count += text ? 0 : 1;
    if (text && is_piped && !only_checks) Print(*text);
    if (!text || *text == bytes || (is_piped && !only_checks)) continue;
    ++changed_count;
    if (!only_checks) WriteFile(file, *text);
    Print(fmt::format("{} {}\n", only_checks ? "not formatted:" : "formatted", file.native()));
  }
  if (invalid_count > 0)
    PrintError(fmt::format("skipped {} with syntax errors", FormatCount(invalid_count, "file")));
  return invalid_count > 0 || (only_checks && changed_count > 0) ? kFoundErrors : kSuccess;
}

}  // namespace

Action DeclareFmt(Options& options) {
  auto& paths = options.Make<std::vector<fs::path>>();
  bool& only_checks = options.Make<bool>();
  options
      .Paths("PATH", paths,
             "Pack directories or rule files, in either syntax; '-' formats standard input to "
             "standard output")
      .Required();
  options.Flag("--check", only_checks,
               "Write no files, and exit with status 1 if a file is not formatted");
  return [&](const Installation& installation) { return RunFmt(installation, paths, only_checks); };
}

}  // namespace timesmith
