#include "eval/scorers/saved_output.h"

#include <utility>

#include "eval/corpus/source.h"
#include "eval/scorers/alignment.h"
#include "runtime/io/gzip.h"

namespace timesmith {

namespace fs = std::filesystem;

SavedOutput::SavedOutput(fs::path path, GoldOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
  if (!fs::exists(path_))
    throw Error(ErrorCode::kNotFound, "cannot read {}: no such file or directory", path_.native());
  if (fs::is_regular_file(path_) && GetInputFormatByExtension(path_) == InputFormat::kJsonLines)
    by_id_ = ReadSavedJsonLines(path_, *rule_names_);
}

AnnotationStore SavedOutput::ReadOutput(const GoldDocument& gold) {
  if (by_id_) {
    const auto entry = by_id_->find(gold.document.id);
    if (entry == by_id_->end())
      throw Error(ErrorCode::kNotFound, R"({} has no document "{}")", path_.native(),
                  gold.document.id);
    used_ids_.insert(entry->first);
    AnnotationStore output = entry->second;
    InFile(path_, [&] { ConvertSpansToBytes(gold.document.text, output.annotations); });
    return output;
  }
  fs::path file = fs::is_directory(path_) ? path_ / gold.relative : path_;
  if (!fs::exists(file)) file = StripGzipExtension(file);
  // `tag --out` names its output after the text of stand-off gold.
  if (const fs::path text = FindTextFile({file, gold.relative}).path;
      text != file && ReadDecompressed(text).contains("<TimeML"))
    file = text;
  if (file != last_file_) documents_ = Read(file);
  last_file_ = file;
  used_ids_.insert(file);
  if (gold.index >= documents_.size())
    throw Error(ErrorCode::kNotFound, "{} has no document {}", file.native(), gold.index + 1);
  AnnotatedDocument& saved = documents_[gold.index];
  if (!saved.error.empty())
    throw Error(ErrorCode::kInvalidInput, "{}", saved.error).At(file.native());
  InFile(file, [&] { MoveToText(saved.document.text, gold.document.text, saved.annotations); });
  return {std::move(saved.annotations), std::move(saved.links)};
}

void SavedOutput::CountUnusedDocuments(Omissions& omissions) const {
  if (by_id_) {
    for (const auto& [id, output] : *by_id_) {
      if (!used_ids_.contains(id)) omissions.Add(Omission::kExtraSystemDocument, id);
    }
  } else if (fs::is_directory(path_)) {
    for (const InputFile& file : FindGoldFiles(path_, {})) {
      if (!used_ids_.contains(file.path) && !used_ids_.contains(FindTextFile(file).path))
        omissions.Add(Omission::kExtraSystemDocument, file.path.native());
    }
  }
}

// `tag --out` writes TimeML under the name of its input, whatever that is.
std::vector<AnnotatedDocument> SavedOutput::Read(const fs::path& file) const {
  const bool is_timeml = ReadDecompressed(file).contains("<TimeML");
  return ReadGoldFile(file, is_timeml ? GoldOptions{GoldFormat::kTimeMl} : options_);
}

}  // namespace timesmith
