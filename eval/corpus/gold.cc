#include "eval/corpus/gold.h"

#include <fmt/format.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

bool LooksLikeLanguage(std::string_view name) {
  const std::string_view primary = name.substr(0, name.find('-'));
  for (const char* const* code = uloc_getISOLanguages(); *code != nullptr; ++code) {
    if (primary == *code) return true;
  }
  return false;
}

// What the documents of one directory share.
struct Directory {
  std::string language = "en";
  std::string domain = "news";
  // From the language on, if the path has one.
  fs::path name;
  std::set<fs::path> held_out;
};

Directory DescribeGoldDirectory(const fs::path& path,
                                std::span<const std::string> declared_domains) {
  Directory directory;
  std::string previous;
  for (const fs::path& part : path) {
    const std::string& name = part.native();
    const bool is_domain = std::ranges::contains(kBuiltInDomainNames, name) ||
                           std::ranges::contains(declared_domains, name);
    if (is_domain && LooksLikeLanguage(previous)) directory = {previous, name, previous};
    if (!directory.name.empty()) directory.name /= part;
    previous = part;
  }
  return directory;
}

std::string RemoveAsciiSpaces(std::string text) {
  std::erase_if(text, IsAsciiSpace);
  return text;
}

// Corpora ship each source text beside its annotated copy. A file with no annotation at all is such
// a source if every document in it has the text of an annotated one.
void RemoveUnannotatedCopies(std::vector<GoldDocument>& gold, Omissions& omissions) {
  std::set<std::string> copies;
  for (const GoldDocument& document : gold) copies.insert(document.file_name);
  for (const GoldDocument& document : gold) {
    if (!document.annotations.empty() || document.is_draft) copies.erase(document.file_name);
  }
  if (copies.empty()) return;
  const auto get_key = [](const GoldDocument& document) {
    return document.document.language + ' ' + RemoveAsciiSpaces(document.document.text);
  };
  std::set<std::string> annotated;
  for (const GoldDocument& document : gold) {
    if (!document.annotations.empty() && !document.is_draft) annotated.insert(get_key(document));
  }
  for (const GoldDocument& document : gold) {
    if (copies.contains(document.file_name) && !annotated.contains(get_key(document)))
      copies.erase(document.file_name);
  }
  for (const std::string& name : copies) omissions.Add(Omission::kUnannotatedCopy, name);
  std::erase_if(gold,
                [&](const GoldDocument& document) { return copies.contains(document.file_name); });
}

// What follows the file name in the name of entry document. An id stays valid when a line is
// inserted above it; a number does not.
std::vector<std::string> MakeNameSuffixes(std::span<const AnnotatedDocument> documents) {
  if (documents.size() == 1) return {""};
  std::vector<std::string> suffixes;
  std::set<std::string> used;
  for (const AnnotatedDocument& document : documents) {
    const std::string number = fmt::format("#{:05}", suffixes.size() + 1);
    std::string suffix = document.has_generated_id ? number : '#' + document.document.id;
    while (!used.insert(suffix).second) suffix += number;
    suffixes.push_back(std::move(suffix));
  }
  return suffixes;
}

void RequireAnnotator(const std::string& annotator, std::span<const GoldListing> listings) {
  Omissions::Counts annotators;
  for (const GoldListing& listing : listings) {
    for (const std::string& name : listing.annotators) annotators[name] = 1;
  }
  if (annotator.empty() || annotators.contains(annotator)) return;
  if (annotators.empty())
    throw Error(ErrorCode::kInvalidArgument,
                "--annotator needs Anafora files or a WebAnno project, and the gold has neither");
  throw Error(ErrorCode::kInvalidArgument,
              R"(--annotator: the gold has no files of "{}"; its annotators are {})", annotator,
              FormatCounts(annotators));
}

class GoldLoader {
 public:
  GoldLoader(const GoldRequest& request, const FailureHandler& on_failure, Omissions& omissions)
      : request_(request), on_failure_(on_failure), omissions_(omissions) {}

  std::vector<GoldDocument> Load() {
    std::vector<GoldListing> listings;
    for (const fs::path& root : request_.paths) {
      if (!fs::exists(root))
        throw Error(ErrorCode::kNotFound, "cannot read {}: no such file or directory",
                    root.native());
      listings.push_back(ListGoldFiles(root, request_.options));
    }
    RequireAnnotator(request_.options.annotator, listings);
    for (const auto& [root, listing] : std::views::zip(request_.paths, listings)) {
      if (listing.files.empty()) {
        std::vector<std::string> lines = listing.skipped.FormatWarnings();
        lines.insert(lines.begin(), "--gold-format names their format");
        throw Error(ErrorCode::kNotFound, "{} has no gold files; {}", root.native(),
                    fmt::join(lines, "\n"));
      }
      omissions_.Merge(listing.skipped);
      const fs::path top = fs::is_directory(root) ? fs::canonical(root).filename() : "";
      for (const InputFile& file : listing.files) AddFile(file, top);
    }
    std::ranges::stable_sort(gold_, {}, &GoldDocument::file_name);
    std::set<std::string_view> names;
    for (const GoldDocument& document : gold_) {
      if (!names.insert(document.name).second)
        throw Error(ErrorCode::kInvalidArgument, "two gold documents are named {}", document.name)
            .WithHint("pass a directory that contains both");
    }
    RemoveUnannotatedCopies(gold_, omissions_);
    return std::move(gold_);
  }

 private:
  const Directory& GetDirectory(const fs::path& path) {
    const auto [directory, is_new] = directories_.try_emplace(path);
    if (!is_new) return directory->second;
    directory->second = DescribeGoldDirectory(path, request_.declared_domains);
    if (!request_.marks_holdout) return directory->second;
    size_t file_count = 0;
    for (const InputFile& file : FindGoldFiles(path, request_.options)) {
      if (!file.relative.has_parent_path() && ++file_count % kHoldoutStride == 0)
        directory->second.held_out.insert(file.relative);
    }
    return directory->second;
  }

  // For documents that name no language.
  GoldOptions MakeReadOptions(const std::string& language) const {
    GoldOptions options = request_.options;
    options.declared_domains.append_range(request_.declared_domains);
    options.parse_time = [this, language](std::string_view time, const std::string& own) {
      return request_.options.parse_time(time, own.empty() ? language : own);
    };
    return options;
  }

  // Sets the language, domain and creation time that `document` does not have. Throws an Error for
  // an ambiguous creation time.
  LanguageSource FillInDefaults(const InputFile& file, const Directory& directory,
                                Document& document) {
    LanguageSource source =
        directory.name.empty() ? LanguageSource::kDefault : LanguageSource::kPath;
    if (!document.language.empty() || request_.language) source = LanguageSource::kStated;
    const bool has_path_context = !directory.name.empty();
    const bool detects_language = request_.detect_context && source != LanguageSource::kStated &&
                                  (!has_path_context || request_.ignores_path_language);
    const bool detects_domain = request_.detect_context && document.domain.empty() &&
                                request_.domain.empty() &&
                                (!has_path_context || request_.ignores_path_domain);
    if (document.language.empty())
      document.language = request_.language.value_or(directory.language);
    if (document.domain.empty())
      document.domain = request_.domain.empty() ? directory.domain : request_.domain;
    FillInCreationTime(file, document);
    if (detects_language) document.language = kAutoDetect;
    if (detects_domain) document.domain = kAutoDetect;
    if (detects_language || detects_domain) request_.detect_context(document);
    return source;
  }

  void FillInCreationTime(const InputFile& file, Document& document) {
    if (!document.creation_time && request_.find_creation_time) {
      request_.find_creation_time(file, document);
      // A manifest may list the text of stand-off annotations.
      if (const InputFile text = FindTextFile(file);
          !document.creation_time && text.path != file.path)
        request_.find_creation_time(text, document);
      if (!document.creation_time) omissions_.Add(Omission::kUndatedDocument, file.path.native());
    }
    if (!document.creation_time) document.creation_time = request_.creation_time;
  }

  void AddFile(const InputFile& file, const fs::path& top) {
    const fs::path absolute = fs::absolute(file.path).lexically_normal();
    if (!seen_.insert(absolute).second) return;
    const Directory& directory = GetDirectory(absolute.parent_path());
    const fs::path name =
        directory.name.empty() ? top / file.relative : directory.name / absolute.filename();
    std::vector<AnnotatedDocument> read;
    try {
      read = ReadGoldFile(
          file.path, MakeReadOptions(request_.language.value_or(directory.language)), &omissions_);
    } catch (const Error& error) {
      on_failure_(error.what());
    }
    const std::vector<std::string> suffixes = MakeNameSuffixes(read);
    for (size_t i = 0; i < read.size(); ++i) {
      const bool held_out = read.size() == 1
                                ? directory.held_out.contains(absolute.filename())
                                : request_.marks_holdout && (i + 1) % kHoldoutStride == 0;
      try {
        if (!read[i].error.empty()) throw Error(ErrorCode::kInvalidInput, "{}", read[i].error);
        const LanguageSource source = FillInDefaults(file, directory, read[i].document);
        gold_.push_back({{std::move(read[i].annotations), std::move(read[i].links)},
                         name.native() + suffixes[i],
                         name.parent_path(),
                         file.relative,
                         i,
                         held_out,
                         source,
                         std::move(read[i].document),
                         read[i].is_draft,
                         name,
                         !read[i].has_generated_id});
      } catch (const Error& error) {
        on_failure_(fmt::format("{}: {}", file.path.native(), error.what()));
      }
    }
  }

  const GoldRequest& request_;
  const FailureHandler& on_failure_;
  Omissions& omissions_;
  std::set<fs::path> seen_;
  std::map<fs::path, Directory> directories_;
  std::vector<GoldDocument> gold_;
};

}  // namespace

std::string GetGoldDirectoryDomain(const fs::path& directory,
                                   std::span<const std::string> declared_domains) {
  return DescribeGoldDirectory(directory, declared_domains).domain;
}

std::string GetGoldDirectoryLanguage(const fs::path& directory,
                                     std::span<const std::string> declared_domains) {
  return DescribeGoldDirectory(directory, declared_domains).language;
}

std::vector<GoldDocument> LoadGold(const GoldRequest& request, const FailureHandler& on_failure,
                                   Omissions* omissions) {
  Omissions ignored;
  return GoldLoader(request, on_failure, omissions != nullptr ? *omissions : ignored).Load();
}

std::optional<std::string> RemoveDrafts(std::vector<GoldDocument>& gold) {
  Omissions::Counts names;
  for (const GoldDocument& document : gold) {
    if (document.is_draft) ++names[document.name];
  }
  const size_t count =
      std::erase_if(gold, [](const GoldDocument& document) { return document.is_draft; });
  if (count == 0) return std::nullopt;
  return fmt::format("skipped {} document{} not yet reviewed: {}", count, count == 1 ? "" : "s",
                     FormatCounts(names));
}

std::map<std::string, std::string> ConvertGold(std::vector<GoldDocument> gold, GoldFormat format,
                                               Omissions& omissions,
                                               std::span<const std::string> declared_domains) {
  const bool stores_domain = format == GoldFormat::kJsonLines || format == GoldFormat::kBrat;
  std::map<fs::path, std::vector<AnnotatedDocument>> directories;
  for (GoldDocument& entry : gold) {
    // A default is not a fact about the document.
    if (entry.language_source == LanguageSource::kDefault) entry.document.language.clear();
    if (!stores_domain &&
        entry.document.domain !=
            GetGoldDirectoryDomain(entry.relative.parent_path(), declared_domains))
      omissions.Add(Omission::kUnsupportedField,
                    "domain " + std::string(entry.document.GetDomainOrDefault()));
    directories[format == GoldFormat::kJsonLines ? "" : entry.relative.parent_path()].push_back(
        {{std::move(entry.annotations), std::move(entry.links)}, std::move(entry.document)});
  }
  std::map<std::string, std::string> files;
  for (const auto& [directory, documents] : directories) {
    for (auto& [name, bytes] : WriteGoldFiles(documents, format, &omissions))
      files[directory / name] = std::move(bytes);
  }
  return files;
}

}  // namespace timesmith
