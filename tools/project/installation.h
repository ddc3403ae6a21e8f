#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/cache.h"
#include "compiler/importers/heideltime/heideltime_sources.h"
#include "compiler/source/source_provider.h"

namespace timesmith {

// The built-in languages, the standard library and the caches.
class Installation {
 public:
  // `data_directory` holds stdlib/ and languages/.
  Installation(std::filesystem::path data_directory, Cache cache)
      : data_directory_(std::move(data_directory)), cache_(std::move(cache)) {}

  // Uses the user's cache directory, and the share/timesmith that is nearest to the program or
  // shared library that holds this code.
  static Installation FindForThisProgram();

  const std::filesystem::path& data_directory() const { return data_directory_; }
  const Cache& cache() const { return cache_; }

  // The codes of the written languages, sorted.
  std::vector<std::string> ListLanguages() const;

  // The code of the built-in pack that serves a language code. See FindBuiltInLanguage.
  std::optional<std::string> FindLanguage(const std::string& code) const;

  // For a result of FindLanguage: a name that OpenSources takes for it in any working directory.
  std::string GetLanguagePackName(const std::string& language) const;

  // `pack` is a directory in either syntax, a compiled file, a language code or "cldr:CODE"; else
  // this throws an Error. `options` apply to a HeidelTime directory.
  std::unique_ptr<SourceProvider> OpenSources(const std::string& pack,
                                              const ResourceOptions& options = {}) const;
  std::unique_ptr<SourceProvider> OpenLanguageSources(const std::string& code) const;
  // These also throw, with all error diagnostics, if the rules do not compile.
  Pack LoadPack(const std::string& pack, const ResourceOptions& options = {}) const;
  Pack LoadLanguage(const std::string& code) const;

 private:
  Pack Build(const SourceProvider& sources, const std::string& name) const;

  std::filesystem::path data_directory_;
  Cache cache_;
};

}  // namespace timesmith
