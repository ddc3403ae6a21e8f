#include <array>
#include <csignal>
#include <new>

#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/manual.h"

namespace timesmith {
namespace {

Action DeclareManualOfAll(Options& options);

constexpr auto kCommands = std::to_array<Command>({
    {"tag", "Annotate files, directories or standard input", DeclareTag},
    {"timeline", "List the dated sentences of a collection in chronological order",
     DeclareTimeline},
    {"pagedate", "Extract the publication and modification dates of web pages", DeclarePagedate},
    {"eval", "Score a pack, or another tagger's output, against gold", DeclareEval},
    {"diff", "Compare the annotations of two packs, git revisions or saved outputs", DeclareDiff},
    {"agreement", "Measure the agreement between two sets of annotations", DeclareAgreement},
    {"convert", "Convert gold to another format", DeclareConvert},
    {"new", "Create a pack for a language from ICU's locale data", DeclareNew},
    {"suggest", "Rank the expressions in text or gold that a pack does not cover", DeclareSuggest},
    {"check", "Report the errors and lint warnings of a pack", DeclareCheck},
    {"test", "Run the EXAMPLE tests of a pack", DeclareTest},
    {"profile", "Measure the time that each rule takes on a text, with the causes", DeclareProfile},
    {"explain", "Trace how the rules match a text and compute its values", DeclareExplain},
    {"fmt", "Format rule files", DeclareFmt},
    {"serve", "Run the browser workbench and the HTTP API", DeclareServe},
    {"lsp", "Run the language server on standard input and output", DeclareLsp},
    {"compile", "Compile a pack to one deployable file", DeclareCompile},
    {"languages", "List the built-in languages", DeclareLanguages},
    {"train", "Train a part-of-speech and tense model on CoNLL-U", DeclareTrain},
    {"import", "Convert a HeidelTime language directory to a pack", DeclareImport},
    {"manual", "Print the man page or a shell completion script", DeclareManualOfAll},
    // Listed only for --help: main passes its arguments on unparsed.
    {"heideltime", "Tag with HeidelTime's command-line flags and output formats", nullptr},
});

Action DeclareManualOfAll(Options& options) { return DeclareManual(options, kCommands); }

}  // namespace
}  // namespace timesmith

int main(int argc, char** argv) {
  // A write that exceeds RLIMIT_FSIZE then fails with an error, as on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  if (argc > 1 && std::string_view(argv[1]) == "heideltime")
    return timesmith::HeidelTimeCommand({argv + 2, argv + argc});
  try {
    return timesmith::RunCommandLine(timesmith::kCommands, argc, argv);
  } catch (const std::bad_alloc&) {
    timesmith::PrintError("out of memory; split the largest document, or reduce --threads");
    return timesmith::kCouldNotRun;
  } catch (const std::exception& error) {
    timesmith::PrintError(error.what());
    return timesmith::kCouldNotRun;
  }
}
