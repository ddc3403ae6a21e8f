#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/diagnostic.h"

namespace timesmith {

inline constexpr std::string_view kRuleFileExtension = ".rules";
// In any letter case.
bool HasRuleFileExtension(const std::filesystem::path& file);

// The directory of the pack that is being compiled. Beside it lie "stdlib/" and "languages/CODE/".
inline constexpr std::string_view kRootDirectory = "pack/";

// All that the compiler reads comes through this, under names that do not depend on where the
// files are kept.
class SourceProvider {
 public:
  SourceProvider() = default;
  SourceProvider(const SourceProvider&) = delete;
  SourceProvider& operator=(const SourceProvider&) = delete;
  virtual ~SourceProvider() = default;

  // The bytes of a file, or nothing if there is none. A name that ends in a slash is a directory,
  // and reads as the sorted names of its rule files, a line each.
  virtual std::optional<std::string> Read(const std::string& name) const = 0;

  // The name of the file in messages.
  virtual std::string DisplayName(const std::string& name) const { return name; }

  // For a cache: the content that identifies this pack, and whether a file of an earlier
  // compilation with the same identity is unchanged.
  virtual std::string Identity() const;
  virtual bool IsUnchanged(const std::string& name, std::string_view bytes) const {
    return Read(name) == bytes;
  }

  virtual bool IsTranslated() const { return false; }

  // For files that are translated from another syntax: the position that a line came from, and the
  // warnings of the translation.
  virtual std::optional<SourcePosition> FindOrigin(const std::string& /*name*/,
                                                   uint32_t /*line*/) const {
    return std::nullopt;
  }
  virtual std::vector<Diagnostic> Warnings() const { return {}; }
};

class DiskSources : public SourceProvider {
 public:
  // `data_directory` holds stdlib/ and languages/.
  DiskSources(std::filesystem::path pack_directory, std::filesystem::path data_directory)
      : pack_directory_(std::move(pack_directory)), data_directory_(std::move(data_directory)) {}

  std::optional<std::string> Read(const std::string& name) const override;
  std::string DisplayName(const std::string& name) const override;
  bool IsUnchanged(const std::string& name, std::string_view bytes) const override;

  const std::filesystem::path& data_directory() const { return data_directory_; }

 private:
  std::filesystem::path GetPath(const std::string& name) const;

  std::filesystem::path pack_directory_;
  std::filesystem::path data_directory_;
};

// Files held in memory, such as those inside a compiled pack. The rest come from `fallback`.
class MemorySources : public SourceProvider {
 public:
  explicit MemorySources(std::map<std::string, std::string> files,
                         const SourceProvider* fallback = nullptr)
      : files_(std::move(files)), fallback_(fallback) {}

  std::optional<std::string> Read(const std::string& name) const override;

 private:
  std::map<std::string, std::string> files_;
  const SourceProvider* fallback_;
};

}  // namespace timesmith
