#include "runtime/base/error.h"
#include "tools/batch/overwriting.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/project/compiled_project.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

int ImportCommand(const Installation& installation, const PackChoice& pack, const fs::path& out) {
  if (!IsHeidelTimeDirectory(pack.name)) {
    throw Error(ErrorCode::kInvalidArgument, "'{}' is not a HeidelTime language directory",
                pack.name)
        .WithHint("it needs the subdirectories repattern, normalization and rules");
  }
  RequireEmptyDirectory(out);
  ResourceOptions options = pack.resources;
  options.keeps_unused =
      !CompiledProject::CompileWithUnused(installation, pack.name, options).excludes_unused();
  if (!options.keeps_unused) {
    PrintWarning("excluded the patterns and tables that no rule uses, since they have errors");
  }
  const HeidelTimeSources sources(pack.name, options, installation.data_directory());
  std::map<std::string, std::string> files;
  for (const auto& [name, file] : sources.translation().files) files[name] = file.text;
  WriteNewFiles(out, files);
  PrintToStderr(fmt::format("wrote {} to {}\n",
                            FormatCount(sources.translation().files.size(), "file"), out.native()));
  if (const size_t count = sources.translation().warnings.size(); count > 0) {
    PrintWarning(fmt::format("the original has {}; `timesmith check {}` lists them",
                             FormatCount(count, "warning"), pack.name));
  }
  if (!options.runs[kTemponymRules] &&
      exists(fs::path(pack.name) / "rules/resources_rules_temponymrules.txt")) {
    PrintWarning("excluded the temponym rules; pass --temponyms to include them");
  }
  const Compilation compilation =
      CompileCached(*installation.OpenSources(out), installation.cache());
  PrintToStderr(Render(compilation.diagnostics));
  return compilation.pack ? kSuccess : kFoundErrors;
}

}  // namespace

Action DeclareImport(Options& options) {
  auto& pack = options.Make<PackChoice>();
  auto& out = options.Make<fs::path>();
  options.Text("DIR", "", pack.name, "HeidelTime language directory").Required();
  options.Text("OUT", "", out, "Output directory, which must be new or empty").Required();
  AddTemponymsFlag(options, pack.resources);
  return [&](const Installation& installation) { return ImportCommand(installation, pack, out); };
}

}  // namespace timesmith
