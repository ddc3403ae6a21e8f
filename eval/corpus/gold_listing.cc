// Tells which files are gold, and in which format.
#include <re2/re2.h>

#include <algorithm>
#include <tuple>

#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "runtime/io/gzip.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

std::string GetGoldExtension(const fs::path& file) {
  return ToLowercase(StripGzipExtension(file).extension().native());
}

std::optional<GoldFormat> FindFormatByName(const fs::path& file) {
  static const std::map<std::string, GoldFormat> kFormats = {
      {".tml", GoldFormat::kTimeMl},      {".timeml", GoldFormat::kTimeMl},
      {".jsonl", GoldFormat::kJsonLines}, {".ndjson", GoldFormat::kJsonLines},
      {".sgm", GoldFormat::kTimex2},      {".sgml", GoldFormat::kTimex2},
      {".apf", GoldFormat::kApf},         {".xmi", GoldFormat::kXmi},
      {".tsv", GoldFormat::kBio},         {".bio", GoldFormat::kBio},
      {".conll", GoldFormat::kBio},       {".ann", GoldFormat::kBrat},
      {".tsv3", GoldFormat::kWebAnno},    {".tei", GoldFormat::kTei}};
  if (file.filename() == kSegmentationTable) return GoldFormat::kTempEval2;
  const auto format = kFormats.find(GetGoldExtension(file));
  return format == kFormats.end() ? std::nullopt : std::optional(format->second);
}

std::optional<GoldFormat> FindXmlFormat(const std::string& bytes) {
  static const RE2 kFirstElement(R"((?s)\A(?:[^<]|<!--.*?-->|<[!?][^>]*>)*?<(?:\w+:)?(\w+))",
                                 RE2::Latin1);
  static const RE2 kTeiDate(
      R"(<(?:\w+:)?(?:date|time|origDate)\s(?:[^>]*\s)?(?:when|from|to|notBefore|notAfter|dur)(?:-iso)?\s*=)",
      RE2::Latin1);
  const auto has = [&](std::string_view part) { return bytes.contains(part); };
  std::string root;
  RE2::PartialMatch(bytes, kFirstElement, &root);
  if (root == "source_file") return GoldFormat::kApf;
  if (root == "XMI") return GoldFormat::kXmi;
  if (root == "Document" && has("<token")) return GoldFormat::kCat;
  if (root == "data" && has("<annotations")) return GoldFormat::kAnafora;
  if (has("<TimeML")) return GoldFormat::kTimeMl;
  if (has("<TAGS") && bytes.rfind("</TEXT>") < bytes.rfind("<TAGS")) return GoldFormat::kI2b2;
  if (has("<TIMEX3")) return GoldFormat::kTimeMl;
  if (root == "DOC" || has("<TIMEX2")) return GoldFormat::kTimex2;
  if (root == "TEI" || root == "teiCorpus" || RE2::PartialMatch(bytes, kTeiDate))
    return GoldFormat::kTei;
  return has("<TEXT") ? std::optional(GoldFormat::kTimeMl) : std::nullopt;
}

// In a directory, only an .xml or .tsv file is opened to find its format.
std::optional<GoldFormat> FindFormat(const fs::path& file, bool opens_any_file) {
  const std::optional<GoldFormat> by_name = FindFormatByName(file);
  const std::string extension = GetGoldExtension(file);
  if (extension != ".xml" && extension != ".tsv" && (by_name || !opens_any_file)) return by_name;
  std::string bytes = ReadDecompressed(file);
  // Markup is ASCII, so without its nulls UTF-16 shows it too.
  std::erase(bytes, '\0');
  constexpr size_t kHeaderLength = 64;
  if (bytes.substr(0, kHeaderLength).contains("#FORMAT=WebAnno")) return GoldFormat::kWebAnno;
  return by_name ? by_name : FindXmlFormat(bytes);
}

std::optional<GoldFormat> FindFormatInDirectory(const fs::path& file) {
  try {
    return FindFormat(file, false);
  } catch (const Error&) {
    // It is listed, so that reading it reports the error.
    return FindFormatByName(file).value_or(GoldFormat::kTimeMl);
  }
}

bool IsDocumentation(const fs::path& file) {
  static const RE2 kName(R"((?i)(readme|licen[cs]e|copying).*|.*\.(md|dtd|xsd|pdf|html?))",
                         RE2::Latin1);
  return RE2::FullMatch(file.filename().native(), kName);
}

// A TempEval-2 table stands for its set, and a text file for the brat file beside it.
InputFile ResolveGivenFile(const fs::path& path) {
  std::error_code ignored;
  const std::string extension = GetGoldExtension(path);
  const fs::path main = extension == ".txt" ? FindBratCompanion(path, ".ann")
                                            : path.parent_path() / kSegmentationTable;
  if ((extension == ".tab" || extension == ".txt") && fs::exists(path, ignored) &&
      fs::exists(main, ignored))
    return {main, main.filename()};
  return {path, path.filename()};
}

std::vector<fs::path> ListCompanions(const fs::path& file, GoldFormat format) {
  std::vector<fs::path> companions;
  const auto add_siblings = [&](std::initializer_list<const char*> names) {
    for (const char* name : names) companions.push_back(file.parent_path() / name);
  };
  if (format == GoldFormat::kApf) companions = {GetApfSourcePath(file)};
  if (format == GoldFormat::kAnafora) companions = {FindAnaforaText(file)};
  if (format == GoldFormat::kBrat) {
    companions = {FindBratCompanion(file, ".txt"), FindBratCompanion(file, ".meta")};
    add_siblings({"annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"});
  }
  if (format == GoldFormat::kTempEval2) {
    add_siblings({"timex-extents.tab", "timex3-extents.tab", "timex-attributes.tab",
                  "timex3-attributes.tab", "dct.txt", "dct.tab"});
  }
  return companions;
}

// One annotator's file of a document that several may have annotated.
struct AnnotatorVersion {
  fs::path document;
  std::string annotator;
  bool is_adjudicated = false;
  bool is_in_progress = false;
};

std::optional<AnnotatorVersion> FindVersion(const fs::path& file, GoldFormat format) {
  if (format == GoldFormat::kAnafora) {
    const AnaforaName name = ParseAnaforaName(file);
    return AnnotatorVersion{file.parent_path() / name.document, name.annotator,
                            name.annotator == "gold", name.is_in_progress};
  }
  const std::optional<fs::path> document =
      format == GoldFormat::kWebAnno ? FindWebAnnoDocumentDirectory(file) : std::nullopt;
  if (!document) return std::nullopt;
  const fs::path stage = document->parent_path();
  const std::string annotator = StripGzipExtension(file).stem();
  return AnnotatorVersion{stage.parent_path() / document->filename(), annotator,
                          stage.filename() == "curation", annotator == "INITIAL_CAS"};
}

struct GoldCandidate {
  InputFile file;
  GoldFormat format;
  std::optional<AnnotatorVersion> version;
};

// The best file of each document that has annotator versions.
std::set<fs::path> SelectVersions(std::span<const GoldCandidate> candidates,
                                  const GoldOptions& options) {
  std::map<fs::path, std::vector<const GoldCandidate*>> documents;
  for (const GoldCandidate& candidate : candidates) {
    if (candidate.version &&
        (options.annotator.empty() || candidate.version->annotator == options.annotator))
      documents[candidate.version->document].push_back(&candidate);
  }
  const auto rank = [&](const GoldCandidate* candidate) {
    const bool has_times =
        candidate->format != GoldFormat::kAnafora || HasAnaforaTimes(candidate->file.path, options);
    return std::tuple(!has_times, candidate->version->is_in_progress,
                      !candidate->version->is_adjudicated);
  };
  std::set<fs::path> selected;
  for (const auto& [document, versions] : documents)
    selected.insert((*std::ranges::min_element(versions, {}, rank))->file.path);
  return selected;
}

void AddCandidates(std::span<GoldCandidate> candidates, const GoldOptions& options,
                   GoldListing& listing) {
  const std::set<fs::path> selected = SelectVersions(candidates, options);
  for (GoldCandidate& candidate : candidates) {
    if (candidate.version) listing.annotators.insert(candidate.version->annotator);
    if (candidate.version && !selected.contains(candidate.file.path)) {
      listing.skipped.Add(Omission::kOtherAnnotator, candidate.file.path.native());
    } else if (!listing.companions.contains(candidate.file.path)) {
      listing.files.push_back(std::move(candidate.file));
    }
  }
}

GoldListing ListGivenFile(const fs::path& path, const GoldOptions& options) {
  GoldListing listing{{ResolveGivenFile(path)}};
  if (std::error_code ignored; options.annotator.empty() || !fs::is_regular_file(path, ignored))
    return listing;
  const std::optional<GoldFormat> format = FindFormatInDirectory(path);
  if (const auto version = format ? FindVersion(path, *format) : std::nullopt)
    listing.annotators.insert(version->annotator);
  return listing;
}

// Removes the files that GoldOptions excludes, and returns those that are nested output.
std::set<fs::path> RemoveExcludedFiles(std::vector<InputFile>& files, const GoldOptions& options) {
  std::set<fs::path> nested_output;
  if (options.list_nested_output) nested_output = options.list_nested_output(files);
  std::erase_if(files, [&](const InputFile& file) {
    return nested_output.contains(file.path) ||
           (options.is_excluded && options.is_excluded(file.path));
  });
  return nested_output;
}

}  // namespace

std::vector<fs::path> ListGoldCompanions(const fs::path& file) {
  const std::optional<GoldFormat> format = FindFormatByName(file);
  return format ? ListCompanions(file, *format) : std::vector<fs::path>();
}

bool HasGoldFiles(const fs::path& path, const GoldOptions& options) {
  return std::ranges::any_of(FindGoldFiles(path, options), [](const InputFile& file) {
    return FindFormatInDirectory(file.path).has_value();
  });
}

InputFile FindTextFile(const InputFile& file) {
  fs::path path = file.path;
  if (GetGoldExtension(path) == ".ann") {
    path = FindBratCompanion(path, ".txt");
  } else if (GetGoldExtension(path) == ".xml" && !ParseAnaforaName(path).annotator.empty()) {
    path = FindAnaforaText(path);
  }
  std::error_code ignored;
  return fs::exists(path, ignored) ? InputFile{path, file.relative.parent_path() / path.filename()}
                                   : file;
}

GoldFormat DetectGoldFormat(const fs::path& file) {
  const std::optional<GoldFormat> format = FindFormat(file, true);
  if (!format)
    throw Error(ErrorCode::kInvalidArgument, "cannot detect the gold format")
        .At(file.native())
        .WithHint("name it with --gold-format");
  return *format;
}

GoldListing ListGoldFiles(const fs::path& path, const GoldOptions& options) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return ListGivenFile(path, options);
  GoldListing listing;
  std::vector<GoldCandidate> candidates;
  std::vector<std::pair<InputFile, Omission>> others;
  std::vector<fs::path> special_files;
  std::vector<InputFile> files = ListFiles(path, &special_files);
  const std::set<fs::path> nested_output = RemoveExcludedFiles(files, options);
  for (InputFile& file : files) {
    const std::optional<GoldFormat> format = FindFormatInDirectory(file.path);
    if (format) listing.companions.insert_range(ListCompanions(file.path, *format));
    if (format && options.format.value_or(*format) == *format) {
      candidates.push_back({file, *format, FindVersion(file.path, *format)});
    } else {
      others.emplace_back(std::move(file),
                          format ? Omission::kOtherFormat : Omission::kUnrecognizedFile);
    }
  }
  for (const fs::path& file : special_files)
    listing.skipped.Add(Omission::kUnrecognizedFile, file.native());
  for (const fs::path& file : nested_output) {
    if (!listing.companions.contains(file))
      listing.skipped.Add(Omission::kNestedOutput, file.native());
  }
  AddCandidates(candidates, options, listing);
  // A format is named either to choose among several, or because the files do not show it.
  const bool forces_format = options.format && candidates.empty();
  for (auto& [file, reason] : others) {
    if (listing.companions.contains(file.path)) continue;
    if (forces_format && !IsDocumentation(file.path)) {
      listing.files.push_back(std::move(file));
    } else {
      listing.skipped.Add(reason, file.path.native());
    }
  }
  return listing;
}

}  // namespace timesmith
