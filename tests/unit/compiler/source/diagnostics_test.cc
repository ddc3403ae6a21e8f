// Each diagnostics/NAME.rules, the HeidelTime directory there and the catalogue must give NAME.out.
#include <gtest/gtest.h>

#include <random>

#include "compiler/formatter/formatter.h"
#include "compiler/lint/check_pack.h"
#include "runtime/io/inputs.h"
#include "tests/support.h"
#include "tools/authoring/examples.h"
#include "tools/project/compiled_project.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

fs::path GetGoldenDirectory() { return GetSourceDirectory() / "tests/diagnostics"; }

// All that `check` and `test` say.
std::vector<Diagnostic> CollectDiagnostics(std::unique_ptr<SourceProvider> sources) {
  const CompiledProject pack(std::move(sources));
  std::vector<Diagnostic> actual = CheckPack(pack.unit());
  if (pack.unit().result.pack) Append(actual, RunExamples(pack.unit()).failures);
  return actual;
}

std::vector<Diagnostic> CollectDiagnostics(std::string rules) {
  return CollectDiagnostics(MakeTestSources({{"main.rules", std::move(rules)}}));
}

TEST(Diagnostics, MatchTheGoldenFiles) {
  for (const InputFile& file : ListFiles(GetGoldenDirectory())) {
    if (file.path.extension() != kRuleFileExtension) continue;
    const std::string actual =
        Render(CollectDiagnostics(MakeTestSources({{file.relative, ReadFile(file.path)}})));
    EXPECT_EQ(actual, ReadGoldenFile(fs::path(file.path).replace_extension(".out"), actual));
  }
}

TEST(Diagnostics, EveryCodeHasAGoldenCaseWhoseFixedFormPasses) {
  fs::current_path(GetGoldenDirectory());
  const std::vector<Diagnostic> translated =
      CollectDiagnostics(GetTestInstallation().OpenSources("heideltime"));
  EXPECT_EQ(Render(translated), ReadGoldenFile("heideltime.out", Render(translated)));
  std::string rendered;
  for (size_t i = 0; i < kDiagnosticCodeCount; ++i) {
    const auto code = static_cast<DiagnosticCode>(i);
    const DiagnosticInfo& info = GetDiagnosticInfo(code);
    const std::vector<Diagnostic> actual =
        info.invalid_source.empty() ? translated
                                    : CollectDiagnostics(std::string(info.invalid_source));
    EXPECT_GT(std::ranges::count(actual, code, &Diagnostic::code), 0)
        << info.name << Render(actual);
    if (info.invalid_source.empty()) continue;
    rendered += Render(actual);
    EXPECT_EQ(Render(CollectDiagnostics(std::string(info.fixed_source))), "") << info.name;
  }
  EXPECT_EQ(rendered, ReadGoldenFile("catalogue.out", rendered));
}

TEST(Diagnostics, TheManualIsTheCatalogue) {
  EXPECT_EQ(FormatDiagnosticsPage(),
            ReadGoldenFile(GetSourceDirectory() / "docs/diagnostics.md", FormatDiagnosticsPage()));
}

TEST(Diagnostics, BinaryFilesAreRejected) {
  std::mt19937 random(3);
  for (const unsigned range : {128U, 256U}) {
    std::string bytes(200'000, 0);
    for (char& byte : bytes) byte = static_cast<char>(random() % range);
    const std::vector<Diagnostic> actual = CollectDiagnostics(bytes);
    ASSERT_FALSE(actual.empty());
    EXPECT_TRUE(actual[0].is_error());
    EXPECT_FALSE(FormatRules("a", bytes).text);
  }
}

TEST(Diagnostics, InvalidUtf8IsLocated) {
  const Compilation compilation = CompileFiles({{"main.rules", "// é\nPATTERN A \"caf\xE9\""}});
  ASSERT_EQ(compilation.diagnostics.size(), 1);
  EXPECT_EQ(compilation.diagnostics[0].position.line, 2);
  EXPECT_EQ(compilation.diagnostics[0].position.column, 15);
}

TEST(Diagnostics, AByteOrderMarkAndCarriageReturnsAreNoError) {
  const Pack pack = CompileTestPack(
      "\xEF\xBB\xBFPATTERN A\r\n \"a\\\r\n  b\" = 7 // seven\r\nRULENAME=\"a\", EXTRACTION=\"%A\", "
      "NORM_VALUE=\"A * day\"\r\n");
  EXPECT_EQ(TagWithAllEngines(pack, MakeNewsDocument("ab")), "[ab] DURATION P7D");
}

TEST(Diagnostics, DeepNestingIsRejected) {
  const std::string open(100000, '(');
  for (const std::string& rules : {"PATTERN A \"" + open + "\"", "PATTERN A \"a\" = " + open}) {
    EXPECT_EQ(CompileFiles({{"main.rules", rules}}).diagnostics.size(), 1);
  }
}

TEST(Diagnostics, CorruptRulesGiveAPackOrLocatedErrors) {
  const std::string valid_rules = ReadFile(GetSourceDirectory() / "stdlib/composition.rules") +
                                  ReadFile(GetSourceDirectory() / "languages/en/numbers.rules");
  std::mt19937 random(7);
  size_t rejected_count = 0;
  for (int i = 0; i < 300; ++i) {
    std::string rules = valid_rules;
    constexpr std::string_view kInserted = "\"\\()[]{}%@=,|*?'&\n A1";
    for (int j = 0; j < 4; ++j)
      rules.replace(random() % rules.size(), random() % 4, 1,
                    kInserted[random() % kInserted.size()]);
    if (i % 3 == 0) rules.resize(random() % rules.size());
    const Compilation compilation = CompileFiles({{"main.rules", rules}});
    ASSERT_NE(compilation.pack.has_value(), !compilation.diagnostics.empty());
    for (const Diagnostic& diagnostic : compilation.diagnostics) {
      ASSERT_LE(diagnostic.position.column, diagnostic.position.line_text.size() + 1)
          << Render(diagnostic);
      ASSERT_FALSE(diagnostic.hint.empty());
    }
    rejected_count += compilation.pack ? 0 : 1;
  }
  EXPECT_GT(rejected_count, 100);
}

}  // namespace
}  // namespace timesmith
