// What holds for every written language, and its gate.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <set>

#include "compiler/lint/check_pack.h"
#include "tests/support.h"
#include "tools/authoring/examples.h"
#include "tools/project/compiled_project.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

class WrittenLanguage : public testing::TestWithParam<std::string> {
 protected:
  // A regional pack has no gold of its own.
  static bool IsRegional() { return GetParam().contains('-'); }

  static void ExpectNothingBroke(const fs::path& gold, std::string_view baselines) {
    const fs::path baseline =
        GetSourceDirectory() / "tests/baselines" / baselines / (GetParam() + ".baseline");
    const ProcessResult process_result = TestDirectory().Run(fmt::format(
        "timesmith eval '{}' --holdout --baseline '{}'", gold.native(), baseline.native()));
    EXPECT_EQ(process_result.status, 0) << process_result.out << process_result.err;
  }
};

TEST_P(WrittenLanguage, HasNoWarningsAndPassesAnExampleOfEveryRule) {
  const CompiledProject opened(GetTestInstallation(), GetParam());
  const CompilationUnit& unit = opened.GetValidUnit();
  const Pack& pack = *unit.result.pack;
  EXPECT_EQ(pack.language(), GetParam());
  EXPECT_EQ(Render(CheckPack(unit)), "");
  EXPECT_EQ(Render(RunExamples(unit).failures), "");
  std::set<std::string, std::less<>> shown;
  for (const Example& example : unit.result.examples) {
    if (!example.is_counterexample) shown.insert(example.rule);
  }
  for (uint32_t rule = 0; rule < pack.tables().rules.size(); ++rule) {
    // A rule of the library stays idle until a language gives it words.
    const bool is_idle =
        unit.program.GetRoutineFacts(pack.tables().rules[rule].routine).min_bytes == kUnbounded;
    if (pack.tables().rules[rule].kind == RuleKind::kCheck) continue;
    EXPECT_TRUE(is_idle || shown.contains(pack.RuleName(rule)))
        << pack.RuleName(rule) << " has no example";
  }
}

TEST_P(WrittenLanguage, BrokeNothingInTheSamples) {
  if (IsRegional()) GTEST_SKIP();
  ExpectNothingBroke(GetSourceDirectory() / "samples" / GetParam(), "samples");
}

TEST_P(WrittenLanguage, BrokeNothingInThePublishedCorpora) {
  const auto corpora = GetDirectoryFromEnvironment("TIMESMITH_CORPORA");
  if (!corpora || !exists(*corpora / GetParam()))
    GTEST_SKIP() << "TIMESMITH_CORPORA has no gold for it";
  ExpectNothingBroke(absolute(*corpora / GetParam()), "published");
}

INSTANTIATE_TEST_SUITE_P(Each, WrittenLanguage,
                         testing::ValuesIn(GetTestInstallation().ListLanguages()),
                         [](const auto& param_info) { return MakeTestName(param_info.param); });

TEST(Library, EachModuleCompilesAlone) {
  for (const fs::directory_entry& entry : fs::directory_iterator(GetSourceDirectory() / "stdlib")) {
    if (entry.path().extension() != ".rules") continue;
    const std::string rules = fmt::format("IMPORT \"stdlib/{}\"", entry.path().stem().native());
    const Compilation compilation = CompileFiles({{"pack.rules", rules}});
    EXPECT_TRUE(compilation.pack.has_value()) << rules << '\n' << Render(compilation.diagnostics);
  }
}

TEST(Languages, AreFormatted) {
  const ProcessResult process_result = TestDirectory().Run(fmt::format(
      "cd '{}' && timesmith fmt --check languages stdlib", GetSourceDirectory().native()));
  EXPECT_EQ(process_result.status, 0) << process_result.out << process_result.err;
}

}  // namespace
}  // namespace timesmith
