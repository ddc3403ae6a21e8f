#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/files.h"
#include "runtime/pack/tables.h"

namespace timesmith {

// A compiled rule pack. It is immutable, cheap to copy, and may be shared by threads.
class Pack {
 public:
  // Both validate the tables, and throw an Error if the bytes are not a pack, are corrupt, or are
  // in a format that cannot be migrated. Load copies the file, so a later change to the file does
  // not affect the pack.
  explicit Pack(SharedBytes bytes);
  static Pack Load(const std::filesystem::path& file);

  // These two skip the validation, and are only for the output of this compiler.
  static Pack FromTrustedBytes(SharedBytes bytes);
  static Pack FromTables(const TableBuilder& tables);

  const PackTables& tables() const { return tables_; }
  const PackSettings& settings() const { return tables_.settings[0]; }
  const Schema& schema() const { return *schema_; }
  std::string_view language() const { return tables_.String(settings().language); }
  std::string_view RuleName(uint32_t rule) const {
    return tables_.String(tables_.rules[rule].name);
  }

  // The content of the deployable file.
  std::string_view bytes() const { return bytes_.view; }

 private:
  Pack(SharedBytes bytes, bool is_trusted);

  SharedBytes bytes_;
  PackTables tables_;
  std::shared_ptr<const Schema> schema_;
};

// Reads a whole file into memory. Unlike a mapping, the copy survives a truncation of the file.
SharedBytes ReadPackFile(const std::filesystem::path& file);

// Whether these are the bytes of a pack that this version runs without a recompilation.
bool IsCurrentPackFormat(std::string_view bytes);

// The files, by name, that a pack of any format was compiled from. Throws an Error if the bytes
// are not a pack or are corrupt.
std::map<std::string, std::string> ReadEmbeddedSources(std::string_view bytes);

}  // namespace timesmith
