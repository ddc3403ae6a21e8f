#include "compiler/importers/cldr/locales.h"
#include "runtime/base/error.h"
#include "tools/authoring/new_pack.h"
#include "tools/batch/overwriting.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

int NewCommand(const Installation& installation, const std::string& code, const fs::path& out) {
  RequireEmptyDirectory(out);
  const PackScaffold scaffold = GeneratePack(installation, code);
  std::map<std::string, std::string> files(scaffold.files.begin(), scaffold.files.end());
  files["TODO.md"] = scaffold.to_do;
  WriteNewFiles(out, files);
  if (!FindCldrLocale(code))
    PrintWarning(
        fmt::format("ICU has no data for language '{}', so the pack has no words yet", code));
  PrintToStderr(fmt::format("wrote {} to {}, with {} filled in; {} lists the other {}\n",
                            FormatCount(scaffold.files.size(), "rule file"), out.native(),
                            FormatCount(scaffold.filled_hooks, "pattern"),
                            (out / "TODO.md").native(), scaffold.empty_hooks));
  return kSuccess;
}

}  // namespace

Action DeclareNew(Options& options) {
  auto& code = options.Make<std::string>();
  auto& out = options.Make<fs::path>();
  options.Text("--lang", "CODE", code, "BCP 47 code of the language, such as cs or pt-BR")
      .Required();
  options.Text("DIR", "", out, "Output directory, which must be new or empty").Required();
  return [&](const Installation& installation) { return NewCommand(installation, code, out); };
}

}  // namespace timesmith
