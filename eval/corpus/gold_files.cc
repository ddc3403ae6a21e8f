// Dispatches each gold file to the reader of its format.
#include <algorithm>

#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

std::vector<AnnotatedDocument> ReadAs(GoldFormat format, const fs::path& file,
                                      const GoldOptions& options, Omissions& omissions) {
  const auto read_content = [&](const auto& read, auto&&... arguments) {
    const std::string content = ReadSource(file, options.encoding);
    return InFile(file, [&] { return read(content, arguments...); });
  };
  switch (format) {
    case GoldFormat::kJsonLines:
      return read_content(ReadJsonGold, options, omissions);
    case GoldFormat::kTimex2:
      return read_content(ReadTimex2, omissions);
    case GoldFormat::kTempEval2:
      return ReadTempEval2(file, options, omissions);
    case GoldFormat::kBrat:
      return ReadBrat(file, options, omissions);
    case GoldFormat::kApf:
      return ReadApf(file, options, omissions);
    case GoldFormat::kCat:
      return read_content(ReadCat, omissions);
    case GoldFormat::kXmi:
      return read_content(ReadXmi, omissions);
    case GoldFormat::kBio:
      return read_content(ReadBio, omissions);
    case GoldFormat::kAnafora:
      return ReadAnafora(file, options, omissions);
    case GoldFormat::kWebAnno:
      return read_content(ReadWebAnno, options, omissions);
    case GoldFormat::kI2b2:
      return read_content(ReadI2b2, options, omissions);
    case GoldFormat::kTei:
      return read_content(ReadTei, omissions);
    case GoldFormat::kTimeMl:
      break;
  }
  return read_content(ReadTimeMlGold, omissions);
}

}  // namespace

std::vector<AnnotatedDocument> ReadGoldFile(const fs::path& file, const GoldOptions& options,
                                            Omissions* omissions) {
  const GoldFormat format = options.format ? *options.format : DetectGoldFormat(file);
  Omissions in_file;
  std::vector<AnnotatedDocument> documents = ReadAs(format, file, options, in_file);
  const std::optional<fs::path> directory =
      format == GoldFormat::kWebAnno ? FindWebAnnoDocumentDirectory(file) : std::nullopt;
  const fs::path stem = StripGzipExtension(directory.value_or(file)).stem();
  size_t number = 0;
  for (AnnotatedDocument& gold : documents) {
    ++number;
    if (!gold.error.empty()) static_cast<AnnotationStore&>(gold) = {};
    SortAnnotations(gold);
    for (const Annotation& annotation : gold.annotations) {
      if (IsBlankText(annotation.span.In(gold.document.text)))
        in_file.Add(Omission::kEmptyAnnotation);
    }
    if (!gold.document.id.empty()) continue;
    gold.has_generated_id = true;
    gold.document.id = stem;
    if (documents.size() > 1) gold.document.id += fmt::format("-{}", number);
  }
  if (omissions != nullptr) omissions->Merge(in_file, file.native());
  return documents;
}

bool CanBeRevised(const fs::path& file) {
  return StripGzipExtension(file) == file && DetectGoldFormat(file) <= GoldFormat::kJsonLines;
}

}  // namespace timesmith
