#include "tools/server/gold_directory.h"

#include <algorithm>
#include <utility>

#include "eval/corpus/gold_reviser.h"
#include "eval/corpus/source.h"
#include "runtime/base/hash.h"
#include "runtime/io/revision_edits.h"
#include "runtime/text/unicode.h"
#include "tools/server/guards.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

fs::path GetTimeMlPath(fs::path file) { return file.replace_extension(".tml"); }

// The file that a save writes, relative to the gold directory.
fs::path GetSaveTarget(const GoldDocument& gold) {
  return IsRaw(gold) ? GetTimeMlPath(gold.relative) : gold.relative;
}

std::string FormatUnannotatedTimeMl(const Document& document) {
  std::string xml(kXmlDeclaration);
  WriteTimeMl(document, {}, xml);
  return xml;
}

// Null if there is none.
template <class Predicate>
const GoldDocument* FindGoldDocument(const GoldSnapshot& snapshot, Predicate predicate) {
  for (const auto* documents : {&snapshot.reviewed, &snapshot.drafts}) {
    const auto match = std::ranges::find_if(*documents, predicate);
    if (match != documents->end()) return &*match;
  }
  return nullptr;
}

bool IsFormerName(const GoldDocument& gold, const std::string& name) {
  return name == fmt::format("{}#{:05}", gold.file_name, gold.index + 1) ||
         (name.ends_with(".txt") && GetTimeMlPath(name) == gold.relative);
}

std::vector<std::string> FormatGoldWarnings(Omissions omissions, const fs::path& directory,
                                            const GoldSnapshot& snapshot) {
  // No measure depends on them.
  omissions.Erase(Omission::kOtherAttribute);
  if (omissions.counts().contains(Omission::kUnrecognizedFile)) {
    Omissions::Counts files = omissions.counts().at(Omission::kUnrecognizedFile);
    // A text that is a draft, or was saved as NAME.tml, is not skipped.
    std::erase_if(files, [&](const auto& entry) {
      const fs::path file = fs::path(entry.first).lexically_relative(directory);
      return file.extension() == ".txt" &&
             FindGoldDocument(snapshot, [&](const GoldDocument& gold) {
               return GetSaveTarget(gold) == GetTimeMlPath(file);
             }) != nullptr;
    });
    omissions.Erase(Omission::kUnrecognizedFile);
    for (const auto& [name, count] : files) omissions.Add(Omission::kUnrecognizedFile, name, count);
  }
  return omissions.FormatWarnings();
}

}  // namespace

std::string NormalizeForXml(const std::string& text) {
  return ReadTimeMl(FormatUnannotatedTimeMl({.text = text})).at(0).document.text;
}

const GoldDocument& GoldSnapshot::Find(const std::string& name) const {
  const GoldDocument* document =
      FindGoldDocument(*this, [&](const GoldDocument& gold) { return gold.name == name; });
  if (document == nullptr) {
    document =
        FindGoldDocument(*this, [&](const GoldDocument& gold) { return IsFormerName(gold, name); });
  }
  if (document == nullptr)
    throw HttpError(Status::kNotFound, "the gold directory has no document '{}'", name);
  return *document;
}

GoldDirectory::GoldDirectory(GoldRequest request) : request_(std::move(request)) {
  if (!fs::is_directory(path()))
    throw Error(ErrorCode::kInvalidArgument, "--gold '{}' is not a directory", path().native());
}

void GoldDirectory::AddRawText(const InputFile& file, GoldSnapshot& snapshot) const {
  Document document{.text = NormalizeForXml(ReadSource(file.path, request_.options.encoding))};
  document.id = file.path.stem();
  const fs::path directory = fs::absolute(file.path).parent_path();
  document.language =
      request_.language.value_or(GetGoldDirectoryLanguage(directory, request_.declared_domains));
  document.domain = request_.domain.empty()
                        ? GetGoldDirectoryDomain(directory, request_.declared_domains)
                        : request_.domain;
  if (request_.find_creation_time) request_.find_creation_time(file, document);
  if (!document.creation_time) document.creation_time = request_.creation_time;
  GoldDocument& draft = snapshot.drafts.emplace_back();
  draft.name = draft.relative = file.relative;
  draft.document = std::move(document);
  draft.is_draft = true;
}

void GoldDirectory::SetDeclaredDomains(const std::vector<std::string>& domains) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(request_.declared_domains, domains) != domains) snapshot_.reset();
}

std::shared_ptr<const GoldSnapshot> GoldDirectory::Read() {
  const std::scoped_lock lock(mutex_);
  std::vector<InputFile> files = ListFiles(path());
  std::string listing_text;
  for (const InputFile& file : files) {
    std::error_code ignored;
    listing_text +=
        fmt::format("{} {} {}\n", file.relative.native(), fs::file_size(file.path, ignored),
                    fs::last_write_time(file.path, ignored).time_since_epoch().count());
  }
  GoldSnapshot snapshot{.version = ContentKey(listing_text)};
  if (snapshot_ && snapshot_->version == snapshot.version) return snapshot_;

  const auto record_failure = [&](const std::string& message) {
    snapshot.failures.push_back(message);
  };
  // Versions are taken before the content, so a change in between is a conflict and not a loss.
  for (const InputFile& file : files) {
    try {
      if (!IsInside(path(), file.path))
        throw Error(ErrorCode::kInvalidArgument,
                    "'{}' is a symbolic link to a path outside the gold directory",
                    file.path.native());
      snapshot.versions[file.relative] = ComputeFileVersion(file.path);
    } catch (const Error& error) {
      record_failure(error.what());
    }
  }
  const GoldListing listing = ListGoldFiles(path(), request_.options);
  Omissions omissions;
  for (GoldDocument& document : listing.files.empty()
                                    ? std::vector<GoldDocument>()
                                    : LoadGold(request_, record_failure, &omissions)) {
    if (!snapshot.versions.contains(document.relative)) continue;
    document.held_out = document.held_out && !document.is_draft;
    (document.is_draft ? snapshot.drafts : snapshot.reviewed).push_back(std::move(document));
  }
  for (const InputFile& file : files) {
    const bool is_raw =
        file.path.extension() == ".txt" && snapshot.versions.contains(file.relative) &&
        !fs::exists(GetTimeMlPath(file.path)) && !listing.companions.contains(file.path) &&
        !std::ranges::contains(listing.files, file.path, &InputFile::path);
    try {
      if (is_raw) AddRawText(file, snapshot);
    } catch (const Error& error) {
      record_failure(error.what());
    }
  }
  snapshot.warnings = FormatGoldWarnings(std::move(omissions), path(), snapshot);
  return snapshot_ = std::make_shared<GoldSnapshot>(std::move(snapshot));
}

bool GoldDirectory::IsEditable(const GoldDocument& gold) const {
  if (IsRaw(gold)) return true;
  const std::string bytes = ReadFile(path() / gold.relative);
  return CanBeRevised(path() / gold.relative) && ValidUtf8Length(bytes) == bytes.size();
}

void GoldDirectory::AttachMarkup(GoldDocument& gold) const {
  if (IsRaw(gold)) return;
  std::vector<Annotation> saved;
  try {
    saved = ReadGoldMarkup(ReadFile(path() / gold.relative), gold.index);
  } catch (const Error&) {
    // The document can still be shown. FindSaveError reports this error at the first edit.
    return;
  }
  const auto origins = FindOriginalAnnotations(saved, gold.annotations);
  for (size_t i = 0; i < origins.size(); ++i) {
    if (const std::optional<size_t> origin = origins[i]) {
      auto& attributes = gold.annotations[i].attributes;
      std::erase_if(attributes,
                    [](const Attribute& attribute) { return attribute.name == kMarkupAttribute; });
      attributes.push_back(
          {kMarkupAttribute, std::string(saved[*origin].attribute(kMarkupAttribute))});
    }
  }
}

std::string GoldDirectory::ReviseFile(const GoldDocument& gold, bool sets_creation_time) const {
  // A language that the directory implies is not written into a new file.
  Document document = gold.document;
  if (gold.language_source == LanguageSource::kDefault) document.language.clear();
  const fs::path file = path() / GetSaveTarget(gold);
  return ReviseGoldFile(file, IsRaw(gold) ? FormatUnannotatedTimeMl(document) : ReadFile(file),
                        {gold.index, static_cast<const AnnotationStore&>(gold), gold.is_draft,
                         sets_creation_time, gold.document.creation_time});
}

std::string GoldDirectory::FindSaveError(const GoldDocument& gold) const {
  try {
    ReviseFile(gold, false);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::string GoldDirectory::Save(const GoldDocument& gold, const std::string& file_version,
                                bool sets_creation_time) {
  RequireVersion(path() / gold.relative, file_version);
  const fs::path target = GetSaveTarget(gold);
  const std::string revised = ReviseFile(gold, sets_creation_time);
  SaveInside(path(), path() / target, IsRaw(gold) ? "" : file_version, revised);
  {
    // Two saves may come within one tick of the file system's clock.
    const std::scoped_lock lock(mutex_);
    snapshot_.reset();
  }
  const std::shared_ptr<const GoldSnapshot> snapshot = Read();
  const GoldDocument* saved = FindGoldDocument(*snapshot, [&](const GoldDocument& candidate) {
    return candidate.relative == target && candidate.index == gold.index;
  });
  if (saved == nullptr)
    throw Error(ErrorCode::kInternal, "'{}' was saved, but cannot be read as gold",
                target.native());
  return saved->name;
}

}  // namespace timesmith
