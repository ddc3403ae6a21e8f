#include "tools/project/installation.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "compiler/importers/cldr/generated_sources.h"
#include "compiler/importers/cldr/locales.h"
#include "runtime/base/error.h"
#include "tools/project/skipped_files.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

fs::path GetEnvironmentPath(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Empty if the user has none.
fs::path GetUserCacheDirectory() {
  if (fs::path directory = GetEnvironmentPath("TIMESMITH_CACHE"); !directory.empty())
    return directory;
  if (const fs::path caches = GetEnvironmentPath("XDG_CACHE_HOME"); caches.is_absolute())
    return caches / "timesmith";
  const fs::path home = GetEnvironmentPath("HOME");
  return home.is_absolute() ? home / ".cache/timesmith" : "";
}

fs::path GetBinaryDirectory() {
  Dl_info symbol;
  void* object = nullptr;
  dladdr1(reinterpret_cast<void*>(GetBinaryDirectory), &symbol, &object, RTLD_DL_LINKMAP);
  // The loader has no name for the program itself.
  if (*static_cast<link_map*>(object)->l_name == '\0')
    return fs::read_symlink("/proc/self/exe").parent_path();
  std::array<char, PATH_MAX> directory{};
  dlinfo(object, RTLD_DI_ORIGIN, directory.data());
  return fs::canonical(directory.data());
}

// "en-legal" and "de.utf8" are more likely mistyped paths than language codes.
bool IsPlainLanguageCode(const std::string& name, std::string_view language) {
  if (language.starts_with(kGeneratedPrefix)) language.remove_prefix(kGeneratedPrefix.size());
  constexpr size_t kRegionLength = 3;
  return !name.contains('.') &&
         CanonicalizeLanguageCode(name).value_or(name).size() <= language.size() + kRegionLength;
}

template <class Function>
auto ParsePackFile(const std::string& file, Function read) {
  const SharedBytes bytes = ReadPackFile(file);
  try {
    return read(bytes);
  } catch (const Error& error) {
    if (!HasRuleFileExtension(file)) throw error.At(file);
    throw error.At(file).WithHint("pass the directory that contains the rule files");
  }
}

}  // namespace

Installation Installation::FindForThisProgram() {
  const fs::path directory = GetBinaryDirectory();
  // A build directory or a wheel; bin/ or lib/ of a prefix; lib/TRIPLET/.
  for (const char* prefix : {".", "..", "../.."}) {
    const fs::path data = (directory / prefix / "share/timesmith").lexically_normal();
    if (fs::is_directory(data / "stdlib"))
      return {data, Cache(data / "cache", GetUserCacheDirectory())};
  }
  throw Error(ErrorCode::kNotFound,
              "cannot find the built-in rules: there is no share/timesmith in or above {}",
              directory.native());
}

std::vector<std::string> Installation::ListLanguages() const {
  std::vector<std::string> codes;
  for (const fs::directory_entry& entry : fs::directory_iterator(data_directory_ / "languages")) {
    if (entry.is_directory()) codes.push_back(entry.path().filename());
  }
  std::ranges::sort(codes);
  return codes;
}

std::optional<std::string> Installation::FindLanguage(const std::string& code) const {
  return FindBuiltInLanguage(code, data_directory_).transform([](const BuiltInLanguage& language) {
    return language.code;
  });
}

std::string Installation::GetLanguagePackName(const std::string& language) const {
  return language.starts_with(kGeneratedPrefix)
             ? language
             : (data_directory_ / "languages" / language).native();
}

std::unique_ptr<SourceProvider> Installation::OpenLanguageSources(const std::string& code) const {
  const std::optional<std::string> language = FindLanguage(code);
  if (!language) {
    throw Error(ErrorCode::kNotFound, "unknown language '{}'", code)
        .WithHint("`timesmith languages` lists the languages, and `timesmith new` creates one");
  }
  if (!fs::is_directory(data_directory_ / "languages" / *language))
    return std::make_unique<GeneratedSources>(*language, data_directory_);
  return std::make_unique<SourcesWithLanguages>(GetLanguagePackName(*language), data_directory_);
}

std::unique_ptr<SourceProvider> Installation::OpenSources(const std::string& pack,
                                                          const ResourceOptions& options) const {
  if (IsHeidelTimeDirectory(pack))
    return std::make_unique<HeidelTimeSources>(pack, options, data_directory_);
  if (fs::is_directory(pack)) return std::make_unique<SourcesWithLanguages>(pack, data_directory_);
  if (fs::exists(pack)) {
    return std::make_unique<MemorySources>(
        ParsePackFile(pack, [](const SharedBytes& b) { return ReadEmbeddedSources(b.view); }));
  }
  // GetLanguagePackName gives such a path for a region that has no directory.
  if (const fs::path path = pack; path.parent_path() == data_directory_ / "languages")
    return OpenLanguageSources(path.filename());
  const std::optional<std::string> language = FindLanguage(pack);
  const bool is_code = language && IsPlainLanguageCode(pack, *language);
  if (is_code || pack.starts_with(kGeneratedPrefix)) return OpenLanguageSources(pack);
  throw Error(ErrorCode::kNotFound, "pack '{}' does not exist", pack)
      .WithHint(
          "pass a rule directory, a compiled pack or a code that `timesmith languages` lists");
}

Pack Installation::Build(const SourceProvider& sources, const std::string& name) const {
  Compilation compilation = CompileCached(sources, cache_);
  if (compilation.pack) return *std::move(compilation.pack);
  std::erase_if(compilation.diagnostics,
                [](const Diagnostic& diagnostic) { return !diagnostic.is_error(); });
  throw Error(ErrorCode::kInvalidRules, "pack '{}' has errors\n\n{}", name,
              Render(compilation.diagnostics));
}

Pack Installation::LoadPack(const std::string& pack, const ResourceOptions& options) const {
  if (fs::is_regular_file(pack)) {
    std::optional<Pack> loaded = ParsePackFile(pack, [](const SharedBytes& bytes) {
      return IsCurrentPackFormat(bytes.view) ? std::optional(Pack(bytes)) : std::nullopt;
    });
    if (loaded) return *std::move(loaded);
  }
  RequireRuleFiles(pack);
  return Build(*OpenSources(pack, options), pack);
}

Pack Installation::LoadLanguage(const std::string& code) const {
  return Build(*OpenLanguageSources(code), code);
}

}  // namespace timesmith
