#include "compiler/jit/jit_engine.h"
#include "runtime/base/error.h"
#include "runtime/base/paths.h"
#include "tools/batch/overwriting.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"
#include "tools/project/count_format.h"
#include "tools/project/skipped_files.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

int CompileCommand(const Installation& installation, const PackChoice& pack, fs::path out,
                   bool native) {
  RequireRuleFiles(pack.name);
  const Compilation compilation =
      CompileCached(*installation.OpenSources(pack.name, pack.resources), installation.cache());
  if (!compilation.pack) {
    PrintToStderr(Render(compilation.diagnostics));
    return kFoundErrors;
  }
  if (const auto message = DescribeSkippedRuleFiles(pack.name, compilation.pack->tables()))
    PrintWarning(*message);
  if (out.empty())
    out = (Canonical(pack.name) / "").parent_path().filename().replace_extension(".tspack");
  if (HasRuleFileExtension(out))
    throw Error(ErrorCode::kInvalidArgument, "--out path '{}' has the extension of a rule file",
                out.native())
        .WithHint("use the extension .tspack");
  constexpr size_t kSignatureBytes = 8;
  if (out.extension() != ".tspack")
    RequireReplaceable(out, compilation.pack->bytes().substr(0, kSignatureBytes), "--out");
  WriteFile(out, compilation.pack->bytes());
  if (native) MakeJitEngine(*compilation.pack, installation.cache());
  PrintToStderr(fmt::format("wrote {} with {}\n", out.native(),
                            FormatCount(CountRules(compilation.pack->tables()), "rule")));
  return kSuccess;
}

}  // namespace

Action DeclareCompile(Options& options) {
  auto& pack = options.Make<PackChoice>();
  auto& out = options.Make<fs::path>();
  bool& native = options.Make<bool>();
  AddPackArgument(options, pack).Required();
  options.Text("-o,--out", "FILE", out,
               "Output file (default: the pack's name with the extension .tspack)");
  options.Flag("--native", native, "Also compile the pack's machine code into the JIT cache");
  return [&](const Installation& installation) {
    return CompileCommand(installation, pack, out, native);
  };
}

}  // namespace timesmith
