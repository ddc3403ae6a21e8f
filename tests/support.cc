#include "tests/support.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

#include "compiler/jit/jit_engine.h"
#include "runtime/base/error.h"
#include "runtime/io/inputs.h"
#include "runtime/io/timeml.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {

namespace fs = std::filesystem;

fs::path GetSourceDirectory() { return TIMESMITH_SOURCE_DIR; }
fs::path GetProgramPath() { return fs::path(TIMESMITH_BINARY_DIR) / "timesmith"; }

const Installation& GetTestInstallation() {
  static const Installation kInstallation(
      GetSourceDirectory(), Cache(fs::path(TIMESMITH_BINARY_DIR) / "share/timesmith/cache", ""));
  return kInstallation;
}

std::string MakeTestName(std::string code) {
  std::ranges::replace(code, '-', '_');
  return code;
}

std::optional<fs::path> GetDirectoryFromEnvironment(const char* variable) {
  const char* directory = std::getenv(variable);
  return directory == nullptr ? std::nullopt : std::optional<fs::path>(directory);
}

std::unique_ptr<SourceProvider> MakeTestSources(const Files& files) {
  Files in_pack;
  for (const auto& [name, text] : files) in_pack[std::string(kRootDirectory) + name] = text;
  static const DiskSources kBuiltIn(GetSourceDirectory() / "no such pack", GetSourceDirectory());
  return std::make_unique<MemorySources>(in_pack, &kBuiltIn);
}

Compilation CompileFiles(const Files& files, const CompileOptions& options) {
  return Compile(*MakeTestSources(files), options);
}

Pack CompileTestPack(const Files& files, const CompileOptions& options) {
  Compilation compilation = CompileFiles(files, options);
  if (!compilation.pack)
    throw Error(ErrorCode::kInvalidArgument, "{}", Render(compilation.diagnostics));
  return *std::move(compilation.pack);
}

Pack CompileTestPack(const std::string& rules) {
  return CompileTestPack(Files{{"main.rules", rules}});
}

std::string Describe(const Document& document, const TaggingResult& result) {
  std::vector<std::string> parts;
  for (const Annotation& annotation : result.annotations) {
    parts.push_back(fmt::format("[{}] {} {}", annotation.span.In(document.text), annotation.type,
                                annotation.value));
    for (const Attribute& attribute : annotation.attributes)
      parts.back() += fmt::format(" {}={}", attribute.name, attribute.value);
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

Document MakeNewsDocument(std::string text, std::string_view creation_time) {
  Document document{.text = std::move(text)};
  if (!creation_time.empty()) document.creation_time = ParseCreationTime(creation_time);
  return document;
}

std::string TagWithAllEngines(const Pack& pack, const Document& document) {
  const TaggingResult expected = Tagger(MakeReferenceEngine(pack)).Tag(document);
  for (const auto& engine :
       {MakeVmEngine(pack), MakeJitEngine(pack, GetTestInstallation().cache())}) {
    const TaggingResult actual = Tagger(engine).Tag(document);
    if (actual != expected) {
      throw Error(ErrorCode::kInvalidArgument, "the reference engine gives {}, and another {}",
                  Describe(document, expected), Describe(document, actual));
    }
  }
  return Describe(document, expected);
}

std::vector<Document> ReadCorpus(const fs::path& directory) {
  std::vector<Document> documents;
  for (const InputFile& file : ListFiles(directory)) {
    if (GetInputFormatByExtension(file.path) != InputFormat::kTimeMl) continue;
    for (AnnotatedDocument& input : ReadTimeMl(ReadFile(file.path)))
      documents.push_back(std::move(input.document));
  }
  return documents;
}

std::string ReadGoldenFile(const fs::path& file, std::string_view actual) {
  if (std::getenv("TIMESMITH_UPDATE_GOLDEN") != nullptr) WriteFile(file, actual);
  return ReadFile(file);
}

TestDirectory::TestDirectory(const Files& files) {
  for (const auto& [file, bytes] : files) Write(file, bytes);
}

void TestDirectory::Write(const std::string& name, std::string_view bytes) const {
  WriteFile(path() / name, bytes);
}
std::string TestDirectory::Read(const std::string& name) const { return ReadFile(path() / name); }

ProcessResult TestDirectory::Run(const std::string& command) const {
  const std::string script = fmt::format(
      "cd '{0}' && export PATH='{1}':\"$PATH\" TIMESMITH_CACHE='{0}/.cache' && ( {2} ) </dev/null "
      ">.out 2>.err",
      path().native(), GetProgramPath().parent_path().native(), command);
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, Read(".out"), Read(".err")};
}

}  // namespace timesmith
