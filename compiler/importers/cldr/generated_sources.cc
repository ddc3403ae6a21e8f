#include "compiler/importers/cldr/generated_sources.h"

#include <fmt/core.h>

#include "compiler/importers/cldr/pack_scaffold.h"

namespace timesmith {
namespace {

constexpr std::string_view kLanguagesDirectory = "languages/";

// By file name. The text does not name the region, so regions with one order share a cache entry.
std::map<std::string, std::string> GenerateFiles(const BuiltInLanguage& language,
                                                 const SourceProvider& library) {
  if (language.code.starts_with(kGeneratedPrefix))
    return MakePackScaffold(language.code.substr(kGeneratedPrefix.size()), library).files;
  std::string text = fmt::format("EXTENDS \"{}\"\n", language.parent.value_or(language.code));
  if (language.parent) {
    constexpr std::string_view kPattern = R"(
// The order of this region in CLDR.
PATTERN DayAndMonthDigits
  "{0}[/.-]{1}" = MonthDigits & DayDigits
  "{1}[/.-]{0}" = MonthDigits & DayDigits
)";
    text += language.is_month_before_day ? fmt::format(kPattern, "%MonthDigits", "%DayDigits")
                                         : fmt::format(kPattern, "%DayDigits", "%MonthDigits");
  }
  return {{"pack.rules", std::move(text)}};
}

}  // namespace

std::optional<std::string> SourcesWithLanguages::Read(const std::string& name) const {
  const size_t slash = name.find('/', kLanguagesDirectory.size());
  if (!name.starts_with(kLanguagesDirectory) || slash == std::string::npos)
    return DiskSources::Read(name);
  const std::string directory = name.substr(0, slash + 1);
  if (DiskSources::Read(directory)) return DiskSources::Read(name);

  const std::scoped_lock lock(mutex_);
  std::unique_ptr<MemorySources>& sources = generated_[directory];
  if (!sources) {
    const std::string code =
        name.substr(kLanguagesDirectory.size(), slash - kLanguagesDirectory.size());
    std::map<std::string, std::string> files;
    if (const std::optional<BuiltInLanguage> language =
            FindBuiltInLanguage(code, data_directory())) {
      for (auto& [file, text] : GenerateFiles(*language, *this))
        files[directory + file] = std::move(text);
    }
    sources = std::make_unique<MemorySources>(std::move(files));
  }
  return sources->Read(name);
}

bool SourcesWithLanguages::IsUnchanged(const std::string& name, std::string_view bytes) const {
  return DiskSources::IsUnchanged(name, bytes) ||
         (name.starts_with(kLanguagesDirectory) && Read(name) == bytes);
}

std::optional<std::string> GeneratedSources::Read(const std::string& name) const {
  if (!name.starts_with(kRootDirectory)) return library_.Read(name);
  return library_.Read(std::string(kLanguagesDirectory) + name_ + '/' +
                       name.substr(kRootDirectory.size()));
}

std::string GeneratedSources::DisplayName(const std::string& name) const {
  return name.starts_with(kRootDirectory) ? name_ + '/' + name.substr(kRootDirectory.size())
                                          : library_.DisplayName(name);
}

// Otherwise the files depend only on the compiler and ICU, which are part of the cache key, and on
// the modules that the pack imports.
std::string GeneratedSources::Identity() const {
  if (!name_.starts_with(kGeneratedPrefix)) return SourceProvider::Identity();
  return name_ + library_.Read("stdlib/examples.txt").value_or("");
}

bool GeneratedSources::IsUnchanged(const std::string& name, std::string_view bytes) const {
  return name.starts_with(kRootDirectory) || library_.IsUnchanged(name, bytes);
}

}  // namespace timesmith
