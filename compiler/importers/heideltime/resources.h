// The unparsed files of a HeidelTime language directory.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compiler/source/diagnostic.h"
#include "runtime/base/names.h"

namespace timesmith {

// The kinds of rule that make annotations, in the order in which they run.
inline constexpr Names<5> kResourceTypes = {"DATE", "TIME", "SET", "DURATION", "TEMPONYM"};
inline constexpr size_t kTemponymRules = 4;

struct ResourceOptions {
  // Whether each of kResourceTypes is run.
  std::array<bool, kResourceTypes.size()> runs = {true, true, true, true, false};
  // Also translate the patterns and tables that no rule uses.
  bool keeps_unused = false;
};

struct ResourceLine {
  const std::string* file = nullptr;
  uint32_t number = 1;
  // Valid UTF-8.
  std::string text;
  bool had_invalid_utf8 = false;

  bool is_comment() const { return text.starts_with("//"); }
  SourcePosition position() const;
};

struct ResourceFile {
  std::string path;
  std::string bytes;

  // The non-empty lines. They hold pointers into this object.
  std::vector<ResourceLine> SplitLines() const;
};

// The files by the NAME or KIND in their file names.
struct Resources {
  std::string language;
  std::map<std::string, ResourceFile> patterns;
  std::map<std::string, ResourceFile> tables;
  std::map<std::string, ResourceFile> rules;
  // The module of the standard library that gives this language its tags, or empty.
  std::string tag_module;
};

bool IsHeidelTimeDirectory(const std::filesystem::path& directory);

// Excludes the temponym files unless `options` runs them. Throws an Error if a part is missing.
Resources ReadResources(const std::filesystem::path& directory, const ResourceOptions& options);

inline bool IsTemponymResource(std::string_view name) { return name.contains("Temponym"); }

}  // namespace timesmith
