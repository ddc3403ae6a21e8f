#include "tools/lsp/workspace.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "tools/authoring/diagnostic_reports.h"
#include "tools/lsp/protocol.h"

namespace timesmith::lsp {

namespace fs = std::filesystem;

// `check` finds conflicting rules in the scanner, so it needs more states than kFastCompileOptions
// gives.
constexpr CompileOptions kLintCompileOptions{.max_scanner_states = 4000};

namespace {

// A document that is no local file is a pack of its own, in a numbered subdirectory of this path.
// The path does not exist, and the editor never sees it.
constexpr std::string_view kVirtualRoot = "/nonexistent/timesmith-lsp";
constexpr std::string_view kVirtualFileName = "untitled.rules";

bool IsVirtualDirectory(const fs::path& directory) {
  return directory.parent_path() == kVirtualRoot;
}

// A pack of one unsaved file, which may import the standard library or extend a built-in language.
class VirtualSources : public DiskSources {
 public:
  VirtualSources(const fs::path& directory, const Installation& installation, std::string text)
      : DiskSources(directory, installation.data_directory()),
        document_({{std::string(kRootDirectory).append(kVirtualFileName), std::move(text)}}) {}

  std::optional<std::string> Read(const std::string& name) const override {
    return name.starts_with(kRootDirectory) ? document_.Read(name) : DiskSources::Read(name);
  }

 private:
  MemorySources document_;
};

}  // namespace

fs::path Workspace::ResolveUri(const std::string& uri) {
  if (const std::optional<fs::path> path = ParseFileUri(uri)) return Canonical(*path);
  const size_t id = virtual_ids_.try_emplace(uri, virtual_ids_.size()).first->second;
  fs::path file = fs::path(kVirtualRoot) / std::to_string(id) / kVirtualFileName;
  uris_[file] = uri;
  return file;
}

void Workspace::Edit(const std::string& uri, std::string_view text) {
  const fs::path file = ResolveUri(uri);
  // The protocol counts a lone CR as a line end.
  texts_[file] = ReplaceLoneCarriageReturns(std::string(StripByteOrderMark(text)));
  uris_[file] = uri;
  has_cr_line_ends_[file] = text.contains('\r') && !text.contains('\n');
  Invalidate();
  projects_[FindPackDirectory(file)];
}

void Workspace::Close(const std::string& uri) {
  texts_.erase(ResolveUri(uri));
  Invalidate();
}

std::optional<Project> Workspace::RemoveVirtualProject(const std::string& uri) {
  const fs::path directory = ResolveUri(uri).parent_path();
  if (!IsVirtualDirectory(directory) || !projects_.contains(directory)) return std::nullopt;
  return std::move(projects_.extract(directory).mapped());
}

std::string Workspace::RestoreLineEnds(const fs::path& file, std::string text) const {
  if (has_cr_line_ends_.at(file)) std::ranges::replace(text, '\n', '\r');
  return text;
}

void Workspace::Invalidate() {
  for (auto& [directory, project] : projects_) project.is_stale = true;
}

const std::string& Workspace::GetText(const fs::path& file) const {
  const auto text = texts_.find(file);
  if (text == texts_.end())
    throw Error(ErrorCode::kNotFound, "document {} is not open", GetUri(file));
  return text->second;
}

std::string Workspace::GetUri(const fs::path& file) const {
  const auto uri = uris_.find(file);
  return uri == uris_.end() ? MakeFileUri(file) : uri->second;
}

fs::path Workspace::FindPackDirectory(const fs::path& file) const {
  fs::path directory = file.parent_path();
  if (projects_.contains(directory) || IsVirtualDirectory(directory)) return directory;
  // A module is seen as a part of the pack that imports it.
  const bool is_library = IsLibraryModule(installation_, file);
  for (const auto& [other, project] : projects_) {
    if ((is_library || file.native().starts_with((other / "").native())) &&
        project.files.contains(file))
      return other;
  }
  return timesmith::FindPackDirectory(installation_, file);
}

void Workspace::Refresh(const fs::path& directory, Project& project) const {
  if (!project.is_stale) return;
  std::unique_ptr<SourceProvider> sources =
      IsVirtualDirectory(directory)
          ? std::make_unique<VirtualSources>(directory, installation_,
                                             GetText(directory / kVirtualFileName))
          : OpenEditedSources(installation_, directory, texts_);
  project.current = std::make_shared<CompiledProject>(std::move(sources), kLintCompileOptions);
  project.is_stale = project.is_checked = false;
  const CompilationUnit& unit = project.unit();
  if (unit.result.pack) project.last_valid = project.current;
  project.names = IndexNames(unit.declared, unit.sources);
  project.files.clear();
  for (uint32_t file = 0; file < unit.sources.files().size() && !unit.is_translated; ++file)
    project.files[Canonical(unit.sources.DisplayName(unit.sources.files()[file].name))] = file;
}

Project& Workspace::GetProject(const fs::path& file) {
  const fs::path directory = FindPackDirectory(file);
  Project& project = projects_[directory];
  Refresh(directory, project);
  return project;
}

}  // namespace timesmith::lsp
