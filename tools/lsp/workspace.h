// The open files, and the packs that they belong to, compiled with the editor's unsaved text.
// Paths are canonical throughout.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/lint/name_index.h"
#include "tools/project/compiled_project.h"
#include "tools/project/edited_sources.h"

namespace timesmith::lsp {

struct Project {
  std::shared_ptr<CompiledProject> current;
  // The last compilation without errors, or null.
  std::shared_ptr<CompiledProject> last_valid;
  std::vector<NameUse> names;
  // The index of each source by its path. Empty for a translation, which keeps its own files.
  std::map<std::filesystem::path, uint32_t> files;
  std::vector<Diagnostic> diagnostics;
  // The files for which diagnostics have been published.
  std::set<std::filesystem::path> published_files;
  bool is_stale = true;
  bool is_checked = false;

  const CompilationUnit& unit() const { return current->unit(); }
};

class Workspace {
 public:
  explicit Workspace(const Installation& installation) : installation_(installation) {}

  // A URI that names no local file, such as "untitled:Untitled-1", gets a virtual path.
  std::filesystem::path ResolveUri(const std::string& uri);

  void Edit(const std::string& uri, std::string_view text);
  void Close(const std::string& uri);
  // Returns nothing for a local file, whose project outlives its editor buffer.
  std::optional<Project> RemoveVirtualProject(const std::string& uri);
  // Call it when files have changed on disk.
  void Invalidate();

  // Each lone CR is an LF in the result. RestoreLineEnds converts the text of an edit back.
  const std::string& GetText(const std::filesystem::path& file) const;
  std::string RestoreLineEnds(const std::filesystem::path& file, std::string text) const;
  // As the editor spells it, if it has the file open.
  std::string GetUri(const std::filesystem::path& file) const;

  // Up to date. Throws an Error if the file is in no pack that can be read.
  Project& GetProject(const std::filesystem::path& file);

  // By directory. One whose files are all closed stays, so that its diagnostics stay published.
  std::map<std::filesystem::path, Project>& projects() { return projects_; }
  void Refresh(const std::filesystem::path& directory, Project& project) const;

  const Installation& installation() const { return installation_; }

 private:
  std::filesystem::path FindPackDirectory(const std::filesystem::path& file) const;

  const Installation& installation_;
  EditedFiles texts_;
  std::map<std::filesystem::path, std::string> uris_;
  std::map<std::filesystem::path, bool> has_cr_line_ends_;
  std::map<std::string, size_t> virtual_ids_;
  std::map<std::filesystem::path, Project> projects_;
};

}  // namespace timesmith::lsp
