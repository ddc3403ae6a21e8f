// Random mutations that imitate an author's errors. Of those that break a pack, `check` or `test`
// must catch nearly all, and point to the rule or table that has the mutation.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <random>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/check_pack.h"
#include "compiler/lint/sampler.h"
#include "runtime/io/inputs.h"
#include "runtime/text/unicode.h"
#include "tests/support.h"
#include "tools/authoring/examples.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// The first group of `site` is rewritten.
struct Mutation {
  std::string_view name;
  const char* site;
  std::string (*rewrite)(const std::string&);
};

constexpr std::array<Mutation, 5> kMutations = {{
    {"drop a key", R"-((?m)^("[^\n]*","[^\n]*"))-",
     [](const std::string&) { return std::string(); }},
    {"shift a group number", R"(group\((\d+)\))",
     [](const std::string& number) { return std::to_string(std::stoi(number) + 1); }},
    {"misspell a name", R"(%([A-Za-z]{6,}))",
     [](const std::string& name) { return name.substr(0, 4) + name.substr(5); }},
    {"duplicate a rule", R"((?m)^(RULENAME=[^\n]*\n(?:  [^\n]*\n)*))",
     [](const std::string& rule) { return rule + rule; }},
    {"unbalance a bracket", R"(EXTRACTION="[^"\n\[\\]*([()]))",
     [](const std::string&) { return std::string(); }},
}};

struct Mutant {
  const Mutation* mutation;
  fs::path file;
  std::string text;
  // The lines that count as the correct location.
  size_t first_line;
  size_t last_line;
};

std::vector<Mutant> ListMutants(const Mutation& mutation, const fs::path& directory) {
  std::vector<Mutant> mutants;
  const RE2 site(mutation.site);
  for (const InputFile& file : ListFiles(directory)) {
    if (ToLowercase(file.path.native()).contains("temponym")) continue;
    const std::string text = ReadFile(file.path);
    std::array<re2::StringPiece, 2> groups;
    for (size_t from = 0; site.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(), 2);) {
      const size_t at = groups[1].data() - text.data();
      from = at + groups[1].size();
      const std::string rewritten = mutation.rewrite(std::string(groups[1]));
      const size_t line = std::count(text.data(), text.data() + at, '\n') + 1;
      const size_t added = std::ranges::count(rewritten, '\n');
      // A key that is gone has no line, so its table is the correct location.
      const bool drops_key = &mutation == kMutations.data();
      mutants.push_back({&mutation, file.path, text.substr(0, at) + rewritten + text.substr(from),
                         drops_key ? 1 : line, line + (added > 0 ? added - 1 : 0)});
    }
  }
  return mutants;
}

class Mutations {
 public:
  explicit Mutations(const fs::path& original) {
    fs::copy(original, directory_, fs::copy_options::recursive);
    const auto sources = GetTestInstallation().OpenSources(directory_);
    const CompilationUnit unit(*sources);
    Sampler sampler(unit);
    const PackTables& tables = unit.result.pack.value().tables();
    for (uint32_t rule = 0; rule < tables.rules.size(); ++rule) {
      for (const Sample& sample : sampler.ListCovering(GetExtraction(tables, rule)))
        probes_.push_back(MakeNewsDocument(sample.text));
    }
    behaviour_ = BehaviourOf(unit);
    for (const Diagnostic& diagnostic : ListDiagnostics(unit))
      baseline_messages_.insert(diagnostic.message);
  }

  void ExpectMostCaught(size_t most_of_each_kind) {
    std::mt19937 random(11);
    size_t breaking = 0;
    std::vector<std::string> missed;
    for (const Mutation& mutation : kMutations) {
      std::vector<Mutant> mutants = ListMutants(mutation, directory_);
      for (size_t i = 0; i < std::min(mutants.size(), most_of_each_kind); ++i) {
        std::swap(mutants[i], mutants[i + random() % (mutants.size() - i)]);
        const std::optional<bool> is_caught = Try(mutants[i]);
        breaking += is_caught ? 1 : 0;
        if (is_caught == false)
          missed.push_back(fmt::format("{} at {}:{}", mutation.name,
                                       mutants[i].file.filename().native(), mutants[i].last_line));
      }
    }
    fmt::print("caught {} of {} breaking mutants\n{}\n", breaking - missed.size(), breaking,
               fmt::join(missed, "\n"));
    EXPECT_GE(breaking, 30);
    EXPECT_LE(missed.size() * 20, breaking);
  }

 private:
  std::string BehaviourOf(const CompilationUnit& unit) const {
    if (!unit.result.pack) return "errors";
    Tagger tagger(MakeVmEngine(*unit.result.pack));
    std::string all;
    for (const Document& probe : probes_) all += Describe(probe, tagger.Tag(probe)) + '\n';
    return all;
  }

  static std::vector<Diagnostic> ListDiagnostics(const CompilationUnit& unit) {
    std::vector<Diagnostic> diagnostics = CheckPack(unit);
    if (unit.result.pack) Append(diagnostics, RunExamples(unit).failures);
    return diagnostics;
  }

  // Nothing if the pack behaves as before.
  std::optional<bool> Try(const Mutant& mutant) {
    const std::string original = ReadFile(mutant.file);
    WriteFile(mutant.file, mutant.text);
    const auto sources = GetTestInstallation().OpenSources(directory_);
    const CompilationUnit unit(*sources);
    WriteFile(mutant.file, original);
    if (BehaviourOf(unit) == behaviour_) return std::nullopt;
    return std::ranges::any_of(ListDiagnostics(unit), [&](const Diagnostic& diagnostic) {
      // In HeidelTime's syntax a rule's example is the line above it.
      const size_t slack = diagnostic.code == DiagnosticCode::kFailedExample ? 1 : 0;
      const auto is_right = [&](const SourcePosition& at) {
        return fs::equivalent(at.file, mutant.file) && at.line + slack >= mutant.first_line &&
               at.line <= mutant.last_line;
      };
      return !baseline_messages_.contains(diagnostic.message) &&
             (is_right(diagnostic.position) ||
              std::ranges::any_of(diagnostic.related, is_right, &LabelledPosition::position));
    });
  }

  TestDirectory test_directory_;
  fs::path directory_ = test_directory_.path() / "pack";
  std::vector<Document> probes_;
  std::string behaviour_;
  std::set<std::string> baseline_messages_;
};

TEST(Mutations, OfOurEnglishAreCaught) {
  Mutations(GetSourceDirectory() / "languages/en").ExpectMostCaught(20);
}

TEST(Mutations, OfADirectoryInHeidelTimesSyntaxAreCaught) {
  Mutations(GetSourceDirectory() / "tests/heideltime/tidal").ExpectMostCaught(100);
}

// It has no examples to run, so `check` is on its own.
TEST(Mutations, OfHeidelTimesEnglishAreCaught) {
  const auto resources = GetDirectoryFromEnvironment("HEIDELTIME_RESOURCES");
  if (!resources) GTEST_SKIP() << "HEIDELTIME_RESOURCES is not set";
  Mutations(*resources / "english").ExpectMostCaught(14);
}

}  // namespace
}  // namespace timesmith
