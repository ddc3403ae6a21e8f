#include "compiler/source/source_provider.h"

#include <set>
#include <sstream>

#include "runtime/base/files.h"
#include "runtime/base/paths.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"

namespace timesmith {

namespace fs = std::filesystem;

namespace {

// Editors and archivers leave hidden files beside the real ones.
bool IsRuleFile(std::string_view name) {
  return HasRuleFileExtension(name) && !name.starts_with('.') && !name.contains('/');
}

std::optional<std::string> FormatListing(const std::set<std::string>& names) {
  std::string listing;
  for (const std::string& name : names) {
    if (IsRuleFile(name)) listing += name + '\n';
  }
  return listing.empty() ? std::nullopt : std::optional(listing);
}

std::optional<std::string> ListRuleFileNames(const fs::path& directory) {
  if (!fs::is_directory(directory)) return std::nullopt;
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory))
    names.insert(entry.path().filename());
  return FormatListing(names);
}

// A name such as "../base/words/a.tsv" may lead through the directories that EXTENDS has named, and
// only one with rule files can be so named.
bool IsInsidePack(const fs::path& root, const fs::path& name) {
  const fs::path file = root / name;
  if (IsInside(root, file)) return true;
  fs::path directory = root;
  for (const fs::path& part : name.parent_path()) {
    directory /= part;
    if (IsInside(directory, file) && ListRuleFileNames(directory)) return true;
  }
  return false;
}

}  // namespace

bool HasRuleFileExtension(const fs::path& file) {
  return ToLowercase(file.extension().native()) == kRuleFileExtension;
}

std::string SourceProvider::Identity() const {
  const std::string directory(kRootDirectory);
  std::string identity = Read(directory).value_or("");
  std::istringstream names(identity);
  for (std::string name; std::getline(names, name);)
    identity += Read(directory + name).value_or("");
  return identity;
}

fs::path DiskSources::GetPath(const std::string& name) const {
  return name.starts_with(kRootDirectory) ? pack_directory_ / name.substr(kRootDirectory.size())
                                          : data_directory_ / name;
}

std::optional<std::string> DiskSources::Read(const std::string& name) const {
  const fs::path path = GetPath(name);
  if (name.ends_with('/')) return ListRuleFileNames(path);
  if (!fs::is_regular_file(path)) return std::nullopt;
  // An installer may well have made the built-in files links.
  const bool is_built_in = !name.starts_with(kRootDirectory) ||
                           pack_directory_.parent_path() == data_directory_ / "languages";
  if (!is_built_in && !IsInsidePack(pack_directory_, name.substr(kRootDirectory.size())))
    RejectLink(path);
  return DecodeIfMarked(ReadFile(path), path.native());
}

bool DiskSources::IsUnchanged(const std::string& name, std::string_view bytes) const {
  // A model is too large to be copied at every start.
  constexpr size_t kLargeFile = 1 << 17;
  if (bytes.size() >= kLargeFile && fs::is_regular_file(GetPath(name)) &&
      MapFile(GetPath(name)).view == bytes)
    return true;
  return Read(name) == bytes;
}

std::string DiskSources::DisplayName(const std::string& name) const {
  const fs::path path = GetPath(name);
  if (path.is_relative()) return path.lexically_normal();
  // Built-in files are reached through links in the build directory.
  const fs::path nearby = fs::proximate(path);
  return nearby.native().starts_with("..") ? fs::weakly_canonical(path) : nearby;
}

std::optional<std::string> MemorySources::Read(const std::string& name) const {
  if (const auto file = files_.find(name); file != files_.end()) return file->second;
  std::set<std::string> inside;
  for (const auto& [path, text] : files_) {
    if (name.ends_with('/') && path.starts_with(name)) inside.insert(path.substr(name.size()));
  }
  if (!inside.empty()) return FormatListing(inside);
  return fallback_ != nullptr ? fallback_->Read(name) : std::nullopt;
}

}  // namespace timesmith
