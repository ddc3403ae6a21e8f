#include <algorithm>
#include <map>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/paths.h"
#include "tools/batch/output_file.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/gold_options.h"
#include "tools/project/count_format.h"

namespace timesmith {
namespace {

// A directory name such as "new" or "my" may be a language code by coincidence.
void ClearUnlikelyLanguages(const Installation& installation, std::vector<GoldDocument>& gold) {
  const std::vector<std::string> written = installation.ListLanguages();
  std::set<std::string> unlikely;
  for (GoldDocument& entry : gold) {
    const std::string& code = entry.document.language;
    if (entry.language_source != LanguageSource::kPath ||
        std::ranges::contains(written, code.substr(0, code.find('-'))))
      continue;
    entry.language_source = LanguageSource::kDefault;
    if (unlikely.insert(code).second)
      PrintWarning(fmt::format(
          R"(directory name "{0}" is not treated as a language; if it is one, pass --lang {0})",
          code));
  }
}

struct ConvertOutput {
  std::filesystem::path path;
  GoldFormat format = GoldFormat::kTimeMl;
  bool force = false;
};

// The canonical paths of all files at `roots`, except the nested output of earlier runs.
std::set<std::filesystem::path> ListProtectedInputs(std::span<const std::filesystem::path> roots) {
  std::set<std::filesystem::path> inputs;
  for (const std::filesystem::path& root : roots) {
    const std::vector<InputFile> files = ListFiles(root);
    const std::set<std::filesystem::path> nested_output = ListNestedOutput(files);
    for (const InputFile& file : files) {
      if (!nested_output.contains(file.path)) inputs.insert(Canonical(file.path));
    }
  }
  return inputs;
}

// Deletes own output that would be read with a rewritten document, such as the brat NAME.meta of a
// document that no longer has a creation time. Counts all other own output, since it may come from
// another source.
void CleanUpEarlierOutput(const OutputDirectory& directory, const std::filesystem::path& root,
                          const std::map<std::string, std::string>& files,
                          const std::set<std::filesystem::path>& inputs, Omissions& omissions) {
  namespace fs = std::filesystem;
  const auto is_earlier_output = [&](const fs::path& path) {
    return !files.contains(path.lexically_relative(root)) && directory.IsOwnOutput(path) &&
           !inputs.contains(Canonical(path));
  };
  for (const auto& [name, bytes] : files) {
    for (const fs::path& companion : ListGoldCompanions(root / name)) {
      if (is_earlier_output(companion)) fs::remove(companion);
    }
  }
  std::error_code missing;
  for (const fs::path& path : fs::recursive_directory_iterator(
           root, fs::directory_options::skip_permission_denied, missing)) {
    if (is_earlier_output(path)) omissions.Add(Omission::kEarlierOutput, path.native());
  }
}

void WriteConvertedFiles(const GoldRequest& request, const ConvertOutput& output,
                         const std::map<std::string, std::string>& files, size_t document_count,
                         bool has_errors, Omissions& omissions) {
  const std::set<std::filesystem::path> inputs = ListProtectedInputs(request.paths);
  OutputDirectory directory(output.path, "convert", output.force);
  if (std::ranges::any_of(request.paths, [&](const std::filesystem::path& root) {
        return is_directory(root) && IsInside(root, output.path) &&
               Canonical(root / ".") != Canonical(output.path / ".");
      }))
    directory.AlwaysListSignatures();
  for (const auto& [name, bytes] : files) {
    const std::filesystem::path path = output.path / name;
    if (inputs.contains(Canonical(path)))
      throw Error(ErrorCode::kConflict,
                  "--out would overwrite the input {}; choose another directory", path.native());
    directory.RequireReplaceable(path, "--out");
    if (has_errors && directory.HasMoreDocuments(path, document_count))
      throw Error(ErrorCode::kConflict, "{}", DescribeKeptOutput(path));
  }
  for (const auto& [name, bytes] : files) {
    OutputFile file(directory, output.path / name);
    file.Write(bytes);
    file.Commit(document_count);
  }
  CleanUpEarlierOutput(directory, output.path, files, inputs, omissions);
}

int ConvertCommand(const Installation& installation, const GoldRequest& request,
                   const ConvertOutput& output) {
  size_t failures = 0;
  const auto on_failure = [&](const std::string& message) {
    ++failures;
    PrintError(message);
  };
  Omissions omissions;
  std::vector<GoldDocument> gold = LoadGold(request, on_failure, &omissions);
  if (const std::optional<std::string> warning = RemoveDrafts(gold)) PrintWarning(*warning);
  ClearUnlikelyLanguages(installation, gold);
  const size_t count = gold.size();
  size_t annotation_count = 0;
  for (const GoldDocument& document : gold) annotation_count += document.annotations.size();
  if (count > 0 && annotation_count == 0) PrintWarning("the gold has no annotations");
  WriteConvertedFiles(
      request, output,
      ConvertGold(std::move(gold), output.format, omissions, request.declared_domains), count,
      failures > 0, omissions);
  std::ranges::for_each(omissions.FormatWarnings(), PrintWarning);
  PrintToStderr(fmt::format("wrote {} to {}\n", FormatCount(count, "document"),
                            EscapeControlCharacters(output.path.native())));
  return failures == 0 ? kSuccess : kFoundErrors;
}

}  // namespace

Action DeclareConvert(Options& options) {
  auto& request = options.Make<GoldRequest>();
  auto& output = options.Make<ConvertOutput>();
  options.Paths("GOLD", request.paths, "Gold files and directories").Required();
  AddGoldOptions(options, request.options);
  request.options.list_nested_output = ListNestedOutput;
  request.options.accepts_any_domain = true;
  const ReadingOptions& reading = AddGoldDatingOptions(options);
  options
      .Value(
          "--lang", "CODE", [&](const std::string& code) { request.language = code; },
          "Language of documents that do not state one")
      .NotEmpty();
  auto& pack = options.Make<std::string>();
  options.Text("--pack", "PACK", pack, "Pack whose declared domains a gold directory may name")
      .NotEmpty();
  options.Choice<GoldFormat>("--to",
                             std::span(kGoldFormatNames).first(Index(kLastWritableFormat) + 1),
                             output.format, "Output format (default: timeml)");
  options.Text("--out", "DIR", output.path, "Output directory").Required();
  AddForceFlag(options, output.force);
  return [&](const Installation& installation) {
    if (!pack.empty()) request.declared_domains = installation.LoadPack(pack, {}).schema().domains;
    ConfigureGoldDating(installation, reading, request);
    return ConvertCommand(installation, request, output);
  };
}

}  // namespace timesmith
