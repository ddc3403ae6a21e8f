#pragma once

#include <filesystem>

#include "compiler/importers/heideltime/translation.h"
#include "compiler/source/source_provider.h"

namespace timesmith {

// Presents a HeidelTime language directory to the compiler as its translation, which is made only
// if the cache has no compiled pack. Messages point into the original files.
class HeidelTimeSources : public SourceProvider {
 public:
  // `data_directory` holds stdlib/. Throws an Error if the directory cannot be read.
  HeidelTimeSources(const std::filesystem::path& directory, const ResourceOptions& options,
                    const std::filesystem::path& data_directory);

  // Replaces the content of the file at `path` with unsaved `bytes`. Call it before any Read.
  void Edit(const std::filesystem::path& path, const std::string& bytes);

  const Translation& translation() const;
  bool IsTranslated() const override { return true; }

  std::optional<std::string> Read(const std::string& name) const override;
  std::string DisplayName(const std::string& name) const override {
    return built_in_.DisplayName(name);
  }
  std::string Identity() const override;
  bool IsUnchanged(const std::string& name, std::string_view bytes) const override;
  std::optional<SourcePosition> FindOrigin(const std::string& name, uint32_t line) const override;
  std::vector<Diagnostic> Warnings() const override { return translation().warnings; }

 private:
  const TranslatedFile* Find(const std::string& name) const;

  ResourceOptions options_;
  Resources resources_;
  DiskSources built_in_;
  mutable std::optional<Translation> translation_;
};

}  // namespace timesmith
