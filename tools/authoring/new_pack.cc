#include "tools/authoring/new_pack.h"

#include "compiler/formatter/formatter.h"
#include "compiler/importers/cldr/locales.h"
#include "runtime/base/error.h"
#include "runtime/text/unicode.h"
#include "tools/authoring/examples.h"

namespace timesmith {
namespace {

// Returns the source text that follows EXAMPLE= for each.
std::set<std::string> ListFailingExamples(const PackScaffold& scaffold,
                                          const SourceProvider& library) {
  std::map<std::string, std::string> files;
  for (const auto& [name, text] : scaffold.files) files[std::string(kRootDirectory) + name] = text;
  const Compilation compilation = Compile(MemorySources(std::move(files), &library));
  if (!compilation.pack)
    throw Error(ErrorCode::kInternal, "the generated pack has errors\n\n{}",
                Render(compilation.diagnostics));

  Tagger tagger(MakeVmEngine(*compilation.pack));
  std::set<std::string> failing;
  for (const Example& example : compilation.examples) {
    if (!RunExample(tagger, example)) continue;
    std::string_view line = example.position.line_text;
    if (line.ends_with(',')) line.remove_suffix(1);
    failing.emplace(line.substr(line.find('"')));
  }
  return failing;
}

}  // namespace

PackScaffold GeneratePack(const Installation& installation, const std::string& code) {
  const std::optional<std::string> tag = CanonicalizeLanguageCode(code);
  if (!tag)
    throw Error(ErrorCode::kInvalidArgument, "invalid language code '{}'", code)
        .WithHint("expected a BCP 47 code, such as cs or pt-BR");
  const DiskSources library({}, installation.data_directory());
  PackScaffold scaffold = MakePackScaffold(
      *tag, library, ListFailingExamples(MakePackScaffold(*tag, library), library));
  for (auto& [name, text] : scaffold.files) text = FormatRules(name, text).text.value_or(text);
  return scaffold;
}

}  // namespace timesmith
