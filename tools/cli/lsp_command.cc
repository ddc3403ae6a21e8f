#include "tools/cli/commands.h"
#include "tools/lsp/server.h"

namespace timesmith {

Action DeclareLsp(Options& options) {
  options.Flag("--stdio", options.Make<bool>(),
               "Ignored; accepted because some editors always pass it");
  return [](const Installation& installation) {
    return RunLanguageServer(installation) ? kSuccess : kFoundErrors;
  };
}

}  // namespace timesmith
