#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "runtime/base/temporary_directory.h"
#include "runtime/tagger.h"
#include "tools/project/installation.h"

namespace timesmith {

using Files = std::map<std::string, std::string>;

std::filesystem::path GetSourceDirectory();
std::filesystem::path GetProgramPath();

// The built-in rules, with the cache that the build has prepared and no other.
const Installation& GetTestInstallation();

// A language code as a name that GoogleTest accepts.
std::string MakeTestName(std::string code);

// The directory that the environment variable names, if it is set.
std::optional<std::filesystem::path> GetDirectoryFromEnvironment(const char* variable);

// The files are named from the pack's directory. The standard library is the real one.
std::unique_ptr<SourceProvider> MakeTestSources(const Files& files);
Compilation CompileFiles(const Files& files, const CompileOptions& options = {});

// These throw an Error with the diagnostics if there are any.
Pack CompileTestPack(const Files& files, const CompileOptions& options = {});
Pack CompileTestPack(const std::string& rules);

// As "[text] TYPE value name=value", joined by "; ".
std::string Describe(const Document& document, const TaggingResult& result);

// A news document with a creation time, unless that is empty.
Document MakeNewsDocument(std::string text, std::string_view creation_time = "2022-05-18");

// What all three engines find, as Describe gives it. Throws an Error if they differ.
std::string TagWithAllEngines(const Pack& pack, const Document& document);

// The documents of all TimeML files below a directory.
std::vector<Document> ReadCorpus(const std::filesystem::path& directory);

// The content of the file. To accept a change, run the tests with TIMESMITH_UPDATE_GOLDEN set,
// which first writes `actual` to it, and read the diff.
std::string ReadGoldenFile(const std::filesystem::path& file, std::string_view actual);

struct ProcessResult {
  int status;
  std::string out;
  std::string err;
};

// A directory that is removed with this object.
class TestDirectory {
 public:
  explicit TestDirectory(const Files& files = {});

  const std::filesystem::path& path() const { return directory_.path(); }
  void Write(const std::string& name, std::string_view bytes) const;
  std::string Read(const std::string& name) const;

  // Runs a shell command here, with `timesmith` on the path and an empty cache of its own.
  ProcessResult Run(const std::string& command) const;

 private:
  TemporaryDirectory directory_;
};

}  // namespace timesmith
