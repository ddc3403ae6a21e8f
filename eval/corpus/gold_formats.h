// Annotated text in the forms in which corpora are published.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "eval/corpus/omissions.h"
#include "runtime/base/names.h"
#include "runtime/io/inputs.h"
#include "runtime/io/timeml.h"
#include "runtime/pipeline/record_fields.h"

namespace timesmith {

enum class GoldFormat : uint8_t {
  kTimeMl,
  kJsonLines,
  kTimex2,
  kTempEval2,
  kBrat,
  kApf,
  kCat,
  kXmi,
  kBio,
  kAnafora,
  kWebAnno,
  kI2b2,
  kTei
};
inline constexpr Names<13> kGoldFormatNames = {"timeml",  "jsonl", "timex2", "tempeval2", "brat",
                                               "apf",     "cat",   "xmi",    "bio",       "anafora",
                                               "webanno", "i2b2",  "tei"};

struct GoldOptions {
  // By default it is detected from each file's name and first element.
  std::optional<GoldFormat> format;
  // Any that ICU supports; by default UTF-8, or what an XML file declares.
  std::string encoding;
  // For creation times that are not TIMEX3 values, as in JSON Lines.
  TimeParser parse_time = ParseIsoField;
  // Whose files to read where several annotators have one; by default the adjudicated file.
  std::string annotator;
  // A project's own labels for time expressions, in brat, Anafora, WebAnno and i2b2.
  std::vector<std::string> time_labels;
  // The domains that a document may name besides the built-in ones. LoadGold adds those of its
  // request.
  std::vector<std::string> declared_domains;
  // Whether a document may name any domain, because no pack is involved.
  bool accepts_any_domain = false;
  // Optional. True for a file in a gold directory that the job reads for another purpose.
  std::function<bool(const std::filesystem::path&)> is_excluded;
  // Optional. Selects, from all files of a gold directory, those that are results and not gold.
  std::function<std::set<std::filesystem::path>(std::span<const InputFile>)> list_nested_output;
};

struct GoldListing {
  // Those that ReadGoldFile takes, in name order.
  std::vector<InputFile> files;
  // Those that are read through one of `files`, such as the text of stand-off annotations.
  std::set<std::filesystem::path> companions;
  // All others.
  Omissions skipped;
  // The annotators of all Anafora and WebAnno files in a directory, selected or not.
  std::set<std::string> annotators;
};

// The files at or below `path`.
GoldListing ListGoldFiles(const std::filesystem::path& path, const GoldOptions& options);

inline std::vector<InputFile> FindGoldFiles(const std::filesystem::path& path,
                                            const GoldOptions& options) {
  return ListGoldFiles(path, options).files;
}

// The files that are read together with `file` if they exist, for the format that its name shows.
std::vector<std::filesystem::path> ListGoldCompanions(const std::filesystem::path& file);

// Whether `path` is, or has below it, a file whose name or content shows a gold format.
bool HasGoldFiles(const std::filesystem::path& path, const GoldOptions& options);

// The text file of brat or Anafora annotations. For any other gold file, that file.
InputFile FindTextFile(const InputFile& file);

// Annotations are in document order. What is not read is added to `omissions`, unless that is null.
// Throws an Error that starts with the file and, for malformed content, its line. In a file with
// several documents, an error in one sets only that document's `error`.
std::vector<AnnotatedDocument> ReadGoldFile(const std::filesystem::path& file,
                                            const GoldOptions& options,
                                            Omissions* omissions = nullptr);

// The annotations and links in the JSON Lines output of a tagger, by document id. Their spans count
// code points, since that output has no text; ConvertSpansToBytes converts them, or throws an
// Error. Their rules point into `rule_names`.
std::map<std::string, AnnotationStore> ReadSavedJsonLines(const std::filesystem::path& file,
                                                          std::set<std::string>& rule_names);
void ConvertSpansToBytes(std::string_view text, std::vector<Annotation>& annotations);

// Whether `file` is TimeML or JSON Lines, and not gzipped.
bool CanBeRevised(const std::filesystem::path& file);

// The formats up to this one can be written.
inline constexpr GoldFormat kLastWritableFormat = GoldFormat::kBrat;

// The files, by name, that hold `documents` in `format`. What the format cannot store is added to
// `omissions`, unless that is null. Annotations that cover no text are not written.
std::map<std::string, std::string> WriteGoldFiles(std::span<const AnnotatedDocument> documents,
                                                  GoldFormat format,
                                                  Omissions* omissions = nullptr);

}  // namespace timesmith
