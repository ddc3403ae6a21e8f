// The Python package, if it is built. A script times it in-process and prints the table.
#include <fmt/format.h>

#include "tests/benchmarks/bench.h"

namespace timesmith {
namespace {

void PrintPythonRows(Bench& bench) {
  constexpr std::string_view kPython = TIMESMITH_PYTHON_EXECUTABLE;
  if (kPython.empty()) return;
  const BenchOptions& options = bench.options();
  bench.Prepare(fmt::format(
      "PYTHONPATH={} {} -B {} --corpus {} --megabytes {} --rounds {} >table",
      QuoteForShell(GetProgramPath().parent_path() / "python"), QuoteForShell(kPython),
      QuoteForShell(GetSourceDirectory() / "python/tests/benchmarks.py"),
      QuoteForShell(bench.FindCorpusDirectory("en/news")), 30 * options.scale, options.rounds));
  WriteAll(stdout, "the output", bench.test_directory().Read("table") + '\n');
}
const Group kPythonPackage("python", PrintPythonRows);

}  // namespace
}  // namespace timesmith
