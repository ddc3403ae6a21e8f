// One reader for each gold format. Annotations may come in any order and ids may be empty. Each
// reader counts what it does not read in `omissions`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "eval/corpus/gold_formats.h"

namespace timesmith {

// These take UTF-8, and their errors start with the line.
std::vector<AnnotatedDocument> ReadJsonGold(std::string_view content, const GoldOptions& options,
                                            Omissions& omissions);
std::vector<AnnotatedDocument> ReadTimeMlGold(std::string_view content, Omissions& omissions);
std::vector<AnnotatedDocument> ReadTimex2(std::string_view content, Omissions& omissions);
std::vector<AnnotatedDocument> ReadCat(std::string_view content, Omissions& omissions);
std::vector<AnnotatedDocument> ReadXmi(std::string_view content, Omissions& omissions);
std::vector<AnnotatedDocument> ReadBio(std::string_view content, Omissions& omissions);
std::vector<AnnotatedDocument> ReadTei(std::string_view content, Omissions& omissions);
std::vector<AnnotatedDocument> ReadI2b2(std::string_view content, const GoldOptions& options,
                                        Omissions& omissions);
std::vector<AnnotatedDocument> ReadWebAnno(std::string_view content, const GoldOptions& options,
                                           Omissions& omissions);

// These also read companion files, and their errors start with the invalid file.
std::vector<AnnotatedDocument> ReadApf(const std::filesystem::path& file,
                                       const GoldOptions& options, Omissions& omissions);
std::vector<AnnotatedDocument> ReadTempEval2(const std::filesystem::path& file,
                                             const GoldOptions& options, Omissions& omissions);
std::vector<AnnotatedDocument> ReadBrat(const std::filesystem::path& file,
                                        const GoldOptions& options, Omissions& omissions);
std::vector<AnnotatedDocument> ReadAnafora(const std::filesystem::path& file,
                                           const GoldOptions& options, Omissions& omissions);

// By name and content. Throws an Error if neither identifies a format.
GoldFormat DetectGoldFormat(const std::filesystem::path& file);

// NAME.sgm, for NAME.apf.xml and NAME.key.apf.xml.
std::filesystem::path GetApfSourcePath(const std::filesystem::path& file);

// `file` with another extension, and gzipped if only that exists.
std::filesystem::path FindBratCompanion(const std::filesystem::path& file,
                                        std::string_view extension);

// The parts of DOCUMENT.SCHEMA.ANNOTATOR.STATUS.xml.
struct AnaforaName {
  std::string document;
  std::string annotator;
  bool is_in_progress = false;
};

AnaforaName ParseAnaforaName(const std::filesystem::path& file);
std::filesystem::path FindAnaforaText(const std::filesystem::path& file);
bool HasAnaforaTimes(const std::filesystem::path& file, const GoldOptions& options);

// An exported project has annotation/DOCUMENT/USER.tsv and curation/DOCUMENT/CURATION_USER.tsv.
// Returns the absolute path of the DOCUMENT directory, or nothing if `file` is in no project.
std::optional<std::filesystem::path> FindWebAnnoDocumentDirectory(
    const std::filesystem::path& file);

// The table that represents all TempEval-2 tables in its directory.
inline constexpr std::string_view kSegmentationTable = "base-segmentation.tab";

}  // namespace timesmith
