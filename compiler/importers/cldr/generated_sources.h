#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "compiler/importers/cldr/built_in_language.h"
#include "compiler/source/source_provider.h"

namespace timesmith {

// Files on disk, and generated ones for any language code that has none, so that a pack can extend
// it.
class SourcesWithLanguages : public DiskSources {
 public:
  using DiskSources::DiskSources;

  std::optional<std::string> Read(const std::string& name) const override;
  bool IsUnchanged(const std::string& name, std::string_view bytes) const override;

 private:
  mutable std::mutex mutex_;
  // By directory.
  mutable std::map<std::string, std::unique_ptr<MemorySources>> generated_;
};

// The pack of a BuiltInLanguage::code that has no directory. Its files are generated only when they
// are first read, which a pack that is in the cache never needs.
class GeneratedSources : public SourceProvider {
 public:
  GeneratedSources(std::string code, const std::filesystem::path& data_directory)
      : name_(std::move(code)), library_({}, data_directory) {}

  std::optional<std::string> Read(const std::string& name) const override;
  std::string DisplayName(const std::string& name) const override;
  std::string Identity() const override;
  bool IsUnchanged(const std::string& name, std::string_view bytes) const override;

 private:
  std::string name_;
  SourcesWithLanguages library_;
};

}  // namespace timesmith
