#include "compiler/importers/heideltime/heideltime_sources.h"

#include <fmt/format.h>

namespace timesmith {

HeidelTimeSources::HeidelTimeSources(const std::filesystem::path& directory,
                                     const ResourceOptions& options,
                                     const std::filesystem::path& data_directory)
    : options_(options),
      resources_(ReadResources(directory, options)),
      built_in_(directory, data_directory) {
  const std::string module = "stdlib/treetagger/" + resources_.language;
  if (built_in_.Read(module + std::string(kRuleFileExtension))) resources_.tag_module = module;
}

void HeidelTimeSources::Edit(const std::filesystem::path& path, const std::string& bytes) {
  for (auto* part : {&resources_.patterns, &resources_.tables, &resources_.rules}) {
    for (auto& [name, file] : *part) {
      if (std::error_code absent; equivalent(path, file.path, absent)) file.bytes = bytes;
    }
  }
}

const Translation& HeidelTimeSources::translation() const {
  if (!translation_) translation_ = Translate(resources_, options_);
  return *translation_;
}

const TranslatedFile* HeidelTimeSources::Find(const std::string& name) const {
  if (!name.starts_with(kRootDirectory)) return nullptr;
  const auto file = translation().files.find(name.substr(kRootDirectory.size()));
  return file == translation().files.end() ? nullptr : &file->second;
}

std::optional<std::string> HeidelTimeSources::Read(const std::string& name) const {
  if (!name.starts_with(kRootDirectory)) return built_in_.Read(name);
  if (const TranslatedFile* file = Find(name)) return file->text;
  if (name != kRootDirectory) return std::nullopt;
  std::string listing;
  for (const auto& [file_name, file] : translation().files) {
    if (file_name.ends_with(kRuleFileExtension)) listing += file_name + '\n';
  }
  return listing;
}

std::string HeidelTimeSources::Identity() const {
  std::string identity =
      fmt::format("heideltime {} {} {} {}\n", fmt::join(options_.runs, " "), options_.keeps_unused,
                  resources_.language, resources_.tag_module);
  for (const auto* part : {&resources_.patterns, &resources_.tables, &resources_.rules}) {
    for (const auto& [name, file] : *part)
      identity += fmt::format("{} {}\n{}", name, file.bytes.size(), file.bytes);
    identity += '\n';
  }
  return identity;
}

bool HeidelTimeSources::IsUnchanged(const std::string& name, std::string_view bytes) const {
  return name.starts_with(kRootDirectory) || built_in_.IsUnchanged(name, bytes);
}

std::optional<SourcePosition> HeidelTimeSources::FindOrigin(const std::string& name,
                                                            uint32_t line) const {
  const TranslatedFile* file = Find(name);
  if (file == nullptr || line > file->origins.size() || !file->origins[line - 1])
    return std::nullopt;
  return file->origins[line - 1]->position();
}

}  // namespace timesmith
