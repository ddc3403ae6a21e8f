// The latency of the commands that a rule author runs.
#include <fmt/format.h>

#include <memory>

#include "compiler/jit/jit_engine.h"
#include "runtime/base/error.h"
#include "tests/benchmarks/bench.h"
#include "tools/authoring/eval_session.h"

namespace timesmith {
namespace {

void AddCommandsRows(Bench& bench) {
  const auto add = [&](const std::string& name, const std::string& arguments) {
    bench.Add({.name = name, .command = "exec timesmith " + arguments});
  };
  add("eval on the English gold", "eval " + QuoteForShell(bench.gold()));
  add("check en", "check en");
  add("explain a sentence", "explain --dct 2020-05-03 'The plant shut last Tuesday.'");
  if (bench.options().heideltime.empty()) return;
  const std::string english = QuoteForShell(bench.options().heideltime / "english");
  add("check HeidelTime's english", "check " + english);
  add("tag a sentence with it",
      fmt::format("tag --pack {} {}", english, bench.WriteSentence().name));
}
const Group kCommands("commands", AddCommandsRows);

// Each edit is unique, so that the pack is never in a cache.
void EditRule(const Bench& bench) {
  static int edits = 0;
  bench.test_directory().Write(
      "edited/pack.rules",
      fmt::format("EXTENDS \"en\"\nRULENAME=\"edited\", EXTRACTION=\"era {}\", "
                  "NORM_VALUE=\"year(2000)\"\n",
                  ++edits));
}

void AddCompilerRows(Bench& bench) {
  bench.Add({.name = "English to a pack",
             .call = [] { Compile(*GetTestInstallation().OpenSources("en")); }});
  bench.Add({.name = "the pack to machine code",
             .call = [pack = GetTestInstallation().LoadLanguage("en")] { MakeJitEngine(pack, {}); },
             .runs_once = true});

  static const FailureHandler kFail = [](const std::string& message) {
    throw Error(ErrorCode::kInvalidArgument, "{}", message);
  };
  EvalJob job{.gold = {.paths = {bench.gold()}}};
  job.tagging.pack = bench.test_directory().path() / "edited";
  EditRule(bench);
  const auto session = std::make_shared<EvalSession>(GetTestInstallation(), job, kFail);
  bench.Add({.name = "an edit to scores, gold in memory", .call = [&bench, session] {
               EditRule(bench);
               session->Score();
             }});
  bench.Add({.name = "an edit to scores, fresh process", .call = [&bench] {
               EditRule(bench);
               bench.Prepare("timesmith eval --pack edited " + QuoteForShell(bench.gold()));
             }});
}
const Group kCompiler("compiler", AddCompilerRows, Group::kWithCalls);

}  // namespace
}  // namespace timesmith
