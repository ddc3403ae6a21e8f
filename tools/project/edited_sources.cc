#include "tools/project/edited_sources.h"

#include <algorithm>

#include "compiler/unit.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

class Overlay : public SourceProvider {
 public:
  Overlay(std::unique_ptr<SourceProvider> saved, const EditedFiles& edits)
      : saved_(std::move(saved)) {
    for (const auto& [path, text] : edits) edits_[Canonical(path)] = text;
  }

  std::optional<std::string> Read(const std::string& name) const override {
    if (name.ends_with('/')) return List(name);
    const auto edit = edits_.find(Canonical(DisplayName(name)));
    return edit == edits_.end() ? saved_->Read(name) : edit->second;
  }

  std::string DisplayName(const std::string& name) const override {
    return saved_->DisplayName(name);
  }

 private:
  std::optional<std::string> List(const std::string& directory) const {
    const std::string saved = saved_->Read(directory).value_or("");
    std::map<std::string, std::string> files;
    for (std::string_view rest = saved; !rest.empty();)
      files[directory + std::string(TakeLine(rest))];
    for (const auto& [path, text] : edits_) {
      const std::string name = directory + path.filename().native();
      if (Canonical(DisplayName(name)) == path) files[name];
    }
    return MemorySources(files).Read(directory);
  }

  std::unique_ptr<SourceProvider> saved_;
  EditedFiles edits_;
};

// Returns the English pack if several packs import `module`, or none does.
fs::path FindImportingPack(const Installation& installation, const fs::path& module) {
  std::vector<std::string> codes = installation.ListLanguages();
  std::ranges::stable_partition(codes, [](const std::string& code) { return code == "en"; });
  const auto importer = std::ranges::find_if(codes, [&](const std::string& code) {
    return HasSourceFile(
        CompilationUnit(*installation.OpenLanguageSources(code), kFastCompileOptions), module);
  });
  return Canonical(installation.GetLanguagePackName(importer == codes.end() ? "en" : *importer));
}

}  // namespace

bool HasSourceFile(const CompilationUnit& unit, const fs::path& file) {
  return std::ranges::any_of(unit.sources.files(), [&](const SourceFile& source) {
    return Canonical(unit.sources.DisplayName(source.name)) == file;
  });
}

bool IsLibraryModule(const Installation& installation, const fs::path& file) {
  return file.parent_path() == Canonical(installation.data_directory() / "stdlib");
}

fs::path FindPackDirectory(const Installation& installation, const fs::path& file) {
  if (IsLibraryModule(installation, file)) return FindImportingPack(installation, file);
  const fs::path directory = file.parent_path();
  const fs::path parent = directory.parent_path();
  const std::unique_ptr<SourceProvider> sources = installation.OpenSources(parent);
  const bool is_part = IsHeidelTimeDirectory(parent) ||
                       (sources->Read(std::string(kRootDirectory)) &&
                        HasSourceFile(CompilationUnit(*sources, kFastCompileOptions), file));
  return is_part ? parent : directory;
}

std::unique_ptr<SourceProvider> OpenEditedSources(const Installation& installation,
                                                  const std::string& pack, const EditedFiles& edits,
                                                  const ResourceOptions& options) {
  std::unique_ptr<SourceProvider> saved = installation.OpenSources(pack, options);
  auto* translated = dynamic_cast<HeidelTimeSources*>(saved.get());
  if (translated == nullptr) return std::make_unique<Overlay>(std::move(saved), edits);
  for (const auto& [path, text] : edits) translated->Edit(path, text);
  return saved;
}

}  // namespace timesmith
