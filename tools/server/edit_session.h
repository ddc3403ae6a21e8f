#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "compiler/unit.h"
#include "tools/project/edited_sources.h"

namespace timesmith {

// A pack with some unsaved edits, compiled. Thread-safe.
struct Build {
  Build(std::unique_ptr<SourceProvider> provider, EditedFiles edited,
        const CompileOptions& options);

  // Throws an Error if the pack has errors.
  const Pack& pack() const;
  // Null if there is no such rule.
  const RuleSyntax* FindRule(std::string_view name) const;

  std::unique_ptr<SourceProvider> sources;
  EditedFiles edits;
  CompilationUnit unit;
};

struct PackFile {
  // As diagnostics name it: absolute, if it is on disk.
  std::string path;
  std::string bytes;
  // Not of a parent or the standard library.
  bool is_own = false;
};

// A pack that is being edited. It reads no further outside its directory than it did at the start,
// whatever the edits say. Thread-safe.
class EditSession {
 public:
  // `name` is as for Installation::OpenSources. It can be saved only if it is a directory that the
  // user has named.
  EditSession(const Installation& installation, std::string name, ResourceOptions resources,
              bool is_user_supplied);

  // Empty unless it can be saved.
  const std::filesystem::path& directory() const { return directory_; }

  std::unique_ptr<SourceProvider> OpenSources(const EditedFiles& edits) const;

  // Quickly, with a small scanner, which finds the same annotations. Recent builds are used again
  // while their files stay the same on disk.
  std::shared_ptr<const Build> Compile(EditedFiles edits);

  // The first without errors of: the build with `edits`, that with `fallback_edits`, and the last
  // valid build of the saved files. Null if there is none.
  std::shared_ptr<const Build> CompileOrFallBack(const EditedFiles& edits,
                                                 const EditedFiles& fallback_edits);

  // Changes when a file changes on disk that the pack reads, with or without `edits`.
  std::string ComputeDiskVersion(const EditedFiles& edits);

  // The saved text files that it is made of, its own first. Includes the word lists that it named
  // earlier and that still exist.
  std::vector<PackFile> ListSavedFiles();

  // As SaveInside does. Rejects any file but a rule file, one of the pack's own, or a word list
  // that it named earlier.
  std::string Save(const std::filesystem::path& file, const std::string& version,
                   std::string_view text);

 private:
  // Records the word lists among `files`, and appends those recorded earlier that are missing.
  void AddFormerWordLists(std::vector<PackFile>& files);

  const Installation& installation_;
  std::string name_;
  ResourceOptions resources_;
  std::filesystem::path directory_;
  // The names of the files and directories that the saved pack read at the start.
  std::set<std::string> startup_names_;
  // The directories of those files.
  std::set<std::filesystem::path> directories_;

  std::mutex mutex_;
  // The word lists inside the directory that the saved rules have named since the start.
  std::set<std::string> word_lists_;
  // The last used comes first.
  std::list<std::shared_ptr<const Build>> recent_;
  std::shared_ptr<const Build> last_valid_saved_build_;
};

}  // namespace timesmith
