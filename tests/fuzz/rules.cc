// Rule files and HeidelTime directories, through every stage of the compiler and the authoring
// tools.
#include "compiler/formatter/formatter.h"
#include "compiler/formatter/highlight.h"
#include "compiler/importers/heideltime/translation.h"
#include "compiler/lint/check_pack.h"
#include "runtime/text/unicode.h"
#include "tests/fuzz/targets.h"
#include "tests/support.h"

namespace timesmith::fuzz {
namespace {

void CompileAndTry(const Files& files, std::string_view text, bool analyses) {
  const auto sources = MakeTestSources(files);
  std::optional<CompilationUnit> unit;
  IgnoreErrors([&] { unit.emplace(*sources); });
  if (!unit) return;
  Render(analyses ? CheckPack(*unit) : unit->result.diagnostics);
  if (!unit->result.pack) return;
  Tagger tagger(MakeVmEngine(*unit->result.pack));
  for (const Example& example : unit->result.examples) TagAndWrite(tagger, example.document);
  TagAndWrite(tagger, MakeNewsDocument(ReplaceInvalidUtf8(text)));
}

void RuleFiles(Input& input, bool analyses) {
  Files files;
  for (const char* name : {"main.rules", "words.tsv", "more/part.rules"})
    files[name] = input.Part();
  CompileAndTry(files, input.Rest(), analyses);
}

void Layout(const std::string& rules) {
  if (ValidUtf8Length(rules) == rules.size()) HighlightRules(rules);
  const std::optional<std::string> once = FormatRules("main.rules", rules).text;
  if (once) Require(FormatRules("main.rules", *once).text == once, "formatting is idempotent");
}

void HeidelTimeDirectory(Input& input) {
  Resources resources{.language = "fuzzed"};
  const auto take = [&](auto& part, std::initializer_list<std::string> names) {
    for (const std::string& name : names) part[name] = {name, std::string(input.Part())};
  };
  take(resources.rules, {"daterules", "durationrules", "intervalrules"});
  take(resources.patterns, {"reMoon", "reYear", "reCount", "reUnit"});
  take(resources.tables, {"normMoon", "normCount", "normUnit"});
  Files files;
  IgnoreErrors([&] {
    const Translation translation = Translate(resources, {});
    Render(translation.warnings);
    for (const auto& [name, file] : translation.files) files[name] = file.text;
  });
  CompileAndTry(files, input.Rest(), false);
}

}  // namespace

void Rules(Input input) {
  switch (input.Choice(4)) {
    case 0:
      return RuleFiles(input, false);
    case 1:
      return RuleFiles(input, true);
    case 2:
      return Layout(std::string(input.Rest()));
    default:
      return HeidelTimeDirectory(input);
  }
}

}  // namespace timesmith::fuzz
