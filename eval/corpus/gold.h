#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/corpus/gold_formats.h"
#include "runtime/base/error.h"

namespace timesmith {

inline constexpr size_t kHoldoutStride = 5;

// The language is stated by the file or by the user.
enum class LanguageSource : uint8_t { kDefault, kPath, kStated };

struct GoldDocument : AnnotationStore {
  // The same from any working directory, so that baselines can use it: from the language on if the
  // path has <language>/<domain>/, and otherwise from the gold path of the request. In a file with
  // several documents, "#" and the id follow, or the number of a document that has no id.
  std::string name;
  // The directory part of the name.
  std::string corpus;
  // Its file, relative to the gold path of the request, and its index in that file.
  std::filesystem::path relative;
  size_t index = 0;
  // Every fifth of a directory in name order, or of a file that holds many, whichever were asked
  // for.
  bool held_out = false;
  LanguageSource language_source = LanguageSource::kDefault;
  // With its language and domain set.
  Document document;
  // It is marked as not yet reviewed.
  bool is_draft = false;
  // The part of `name` that names the file.
  std::string file_name;
  // Whether the file gives the id.
  bool has_id = false;
};

struct GoldRequest {
  std::vector<std::filesystem::path> paths;
  GoldOptions options;
  // These override the language and the domain of a path.
  std::optional<std::string> language;
  std::string domain;
  // The domains that a directory may name besides the built-in ones: Schema::domains.
  std::vector<std::string> declared_domains;
  // For documents that have none.
  std::optional<CalendarPeriod> creation_time;
  bool marks_holdout = false;
  // Optional. Tries to set a missing creation time, before `creation_time` applies. May throw an
  // Error.
  std::function<void(const InputFile&, Document&)> find_creation_time;
  // Optional. Sets the language or the domain of a document if nothing has named it. Without it,
  // they are those of the path, or else English and news.
  std::function<void(Document&)> detect_context;
  // Lets `detect_context` decide even where the path names them.
  bool ignores_path_language = false;
  bool ignores_path_domain = false;
};

// The domain of <language>/<domain>/ in an absolute path, or else news.
std::string GetGoldDirectoryDomain(const std::filesystem::path& directory,
                                   std::span<const std::string> declared_domains = {});
// The same for the language; the default is "en".
std::string GetGoldDirectoryLanguage(const std::filesystem::path& directory,
                                     std::span<const std::string> declared_domains = {});

// Each document once, by file name and then in file order. One that cannot be read goes to
// `on_failure`. What is skipped is added to `omissions`, unless that is null. Throws an Error for a
// path that has no gold.
std::vector<GoldDocument> LoadGold(const GoldRequest& request, const FailureHandler& on_failure,
                                   Omissions* omissions = nullptr);

// Removes the drafts. Returns a warning that names them, or nothing if there were none.
std::optional<std::string> RemoveDrafts(std::vector<GoldDocument>& gold);

// The files, by relative name, that hold the documents in `format`. Each stays in its subdirectory,
// which may be the only record of its domain. JSON Lines stores the domain, and is one file.
std::map<std::string, std::string> ConvertGold(std::vector<GoldDocument> gold, GoldFormat format,
                                               Omissions& omissions,
                                               std::span<const std::string> declared_domains = {});

}  // namespace timesmith
