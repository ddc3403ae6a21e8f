#include "tools/server/edit_session.h"

#include <algorithm>
#include <map>

#include "runtime/base/hash.h"
#include "runtime/io/inputs.h"
#include "runtime/text/encoding.h"
#include "runtime/text/unicode.h"
#include "tools/project/compiled_project.h"
#include "tools/server/guards.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxRecentBuildCount = 8;

// Does not depend on the server's working directory. A name that is not a path stays.
std::string MakeAbsolute(const std::string& name) {
  const fs::path path = fs::absolute(name).lexically_normal();
  return fs::is_directory(path.parent_path()) ? path.native() : name;
}

// Hides what an EXTENDS or a link could newly lead to, and names files by their absolute paths.
class ConfinedSources : public SourceProvider {
 public:
  ConfinedSources(std::unique_ptr<SourceProvider> sources, const fs::path& directory,
                  const std::set<std::string>& startup_names)
      : sources_(std::move(sources)), directory_(directory), startup_names_(startup_names) {}

  std::optional<std::string> Read(const std::string& name) const override {
    if (IsAllowed(name)) return sources_->Read(name);
    if (fs::exists(DisplayName(name))) blocked_.insert(name);
    return std::nullopt;
  }
  std::string DisplayName(const std::string& name) const override {
    return MakeAbsolute(sources_->DisplayName(name));
  }

  // The compiler reports a hidden file as missing, which is not the cause.
  void AddHints(std::vector<Diagnostic>& diagnostics) const {
    for (const fs::path name : blocked_) {
      const std::string stem = (name.has_filename() ? name : name.parent_path()).stem();
      for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.is_error() && diagnostic.message.contains(stem))
          diagnostic.hint =
              "the path is outside the files that the server read at startup; save, and restart "
              "the server";
      }
    }
  }

 private:
  bool IsAllowed(const std::string& name) const {
    if (startup_names_.contains(name)) return true;
    if (!directory_.empty() && name.starts_with(kRootDirectory) && !name.contains("/../"))
      return IsInside(directory_, directory_ / name.substr(kRootDirectory.size()));
    return startup_names_.contains(name.substr(0, name.rfind('/') + 1)) ||
           (!name.contains("..") && !name.contains("//"));
  }

  std::unique_ptr<SourceProvider> sources_;
  const fs::path& directory_;
  const std::set<std::string>& startup_names_;
  // The hidden files that exist. Only the thread that compiles reads sources.
  mutable std::set<std::string> blocked_;
};

}  // namespace

Build::Build(std::unique_ptr<SourceProvider> provider, EditedFiles edited,
             const CompileOptions& options)
    : sources(std::move(provider)), edits(std::move(edited)), unit(*sources, options) {
  // The name of a file is looked up at its first use, and threads must not race for that.
  for (uint32_t file = 0; file < unit.sources.files().size(); ++file)
    unit.sources.GetPosition({file});
  if (const auto* confined = dynamic_cast<const ConfinedSources*>(sources.get()))
    confined->AddHints(unit.result.diagnostics);
}

const Pack& Build::pack() const {
  if (!unit.result.pack) throw HttpError(Status::kConflict, "the rules have compile errors");
  return *unit.result.pack;
}

const RuleSyntax* Build::FindRule(std::string_view name) const {
  const auto& rules = unit.declared.rules;
  const auto match =
      std::ranges::find(rules, name, [](const RuleSyntax* rule) { return rule->name.text; });
  return match == rules.end() ? nullptr : *match;
}

EditSession::EditSession(const Installation& installation, std::string name,
                         ResourceOptions resources, bool is_user_supplied)
    : installation_(installation),
      name_(std::move(name)),
      resources_(resources),
      directory_(is_user_supplied && fs::is_directory(name_) ? name_ : "") {
  if (!directory_.empty()) name_ = directory_ = Canonical(directory_);
  const Build unconfined(OpenEditedSources(installation_, name_, {}, resources_), {},
                         kFastCompileOptions);
  for (const SourceFile& file : unconfined.unit.sources.files()) {
    startup_names_.insert(file.name);
    directories_.insert(
        fs::path(MakeAbsolute(unconfined.sources->DisplayName(file.name))).parent_path());
  }
}

std::unique_ptr<SourceProvider> EditSession::OpenSources(const EditedFiles& edits) const {
  std::unique_ptr<SourceProvider> sources =
      OpenEditedSources(installation_, name_, edits, resources_);
  // That format has no way to name another file.
  if (IsHeidelTimeDirectory(name_)) return sources;
  return std::make_unique<ConfinedSources>(std::move(sources), directory_, startup_names_);
}

std::shared_ptr<const Build> EditSession::Compile(EditedFiles edits) {
  // Scoring passes the edits of all built-in languages to each. Most need no new build.
  if (directory_.empty()) {
    std::erase_if(edits, [this](const auto& edit) {
      return !directories_.contains(edit.first.parent_path());
    });
  }
  std::unique_ptr<SourceProvider> sources = OpenSources(edits);
  const std::scoped_lock lock(mutex_);
  const auto cached = std::ranges::find_if(recent_, [&](const auto& build) {
    // An error may be a file that was missing, of which a build has no record.
    return build->unit.result.pack && build->edits == edits && IsCurrent(build->unit, *sources);
  });
  if (cached == recent_.end()) {
    recent_.push_front(std::make_shared<Build>(std::move(sources), edits, kFastCompileOptions));
    if (recent_.size() > kMaxRecentBuildCount) recent_.pop_back();
  } else {
    recent_.splice(recent_.begin(), recent_, cached);
  }
  if (edits.empty() && recent_.front()->unit.result.pack) last_valid_saved_build_ = recent_.front();
  return recent_.front();
}

std::shared_ptr<const Build> EditSession::CompileOrFallBack(const EditedFiles& edits,
                                                            const EditedFiles& fallback_edits) {
  for (const EditedFiles& candidate : {edits, fallback_edits, EditedFiles()}) {
    if (std::shared_ptr<const Build> build = Compile(candidate); build->unit.result.pack)
      return build;
  }
  const std::scoped_lock lock(mutex_);
  return last_valid_saved_build_;
}

std::string EditSession::ComputeDiskVersion(const EditedFiles& edits) {
  std::map<std::string, uint64_t> checksums;
  for (const PackFile& file : ListSavedFiles()) checksums[file.path] = Checksum(file.bytes);
  // An unsaved line may name a word list that the saved rules do not read.
  const std::shared_ptr<const Build> edited = Compile(edits);
  for (const auto& [name, bytes] : edited->unit.sources.files()) {
    if (edited->unit.is_translated || name.ends_with('/')) continue;
    const std::string path = edited->sources->DisplayName(name);
    if (!edits.contains(path)) checksums.try_emplace(path, Checksum(bytes));
  }
  std::string listing;
  for (const auto& [path, checksum] : checksums) listing += fmt::format("{} {}\n", path, checksum);
  return ContentKey(listing);
}

void EditSession::AddFormerWordLists(std::vector<PackFile>& files) {
  const std::scoped_lock lock(mutex_);
  for (const PackFile& file : files) {
    if (file.is_own && !HasRuleFileExtension(file.path) && IsInside(directory_, file.path))
      word_lists_.insert(file.path);
  }
  for (const std::string& path : word_lists_) {
    if (std::ranges::contains(files, path, &PackFile::path) || !IsInside(directory_, path))
      continue;
    try {
      files.push_back({path, DecodeIfMarked(ReadFile(path), path), true});
    } catch (const Error&) {
      // A file that was deleted or cannot be read is not listed.
      continue;
    }
  }
}

std::vector<PackFile> EditSession::ListSavedFiles() {
  const std::shared_ptr<const Build> saved = Compile({});
  const SourceSet& sources = saved->unit.sources;
  std::vector<PackFile> files;
  if (saved->unit.is_translated) {
    for (const InputFile& file : ListFiles(name_)) {
      if (file.path.extension() == ".txt" && IsInside(name_, file.path))
        files.push_back({file.path.lexically_normal(), ReadFile(file.path), true});
    }
  }
  for (uint32_t file = 0; const auto& [name, bytes] : sources.files()) {
    const bool is_own = sources.IsOwn({file++});
    if (!name.ends_with('/') && !(is_own && saved->unit.is_translated))
      files.push_back({sources.DisplayName(name), bytes, is_own});
  }
  if (!directory_.empty() && !saved->unit.is_translated) AddFormerWordLists(files);
  std::erase_if(
      files, [](const PackFile& file) { return ValidUtf8Length(file.bytes) < file.bytes.size(); });
  std::ranges::sort(files, {},
                    [](const PackFile& file) { return std::pair(!file.is_own, file.path); });
  return files;
}

std::string EditSession::Save(const fs::path& file, const std::string& version,
                              std::string_view text) {
  if (directory_.empty())
    throw HttpError(Status::kForbidden,
                    "cannot save '{}': the server was not started with a pack directory",
                    file.native());
  const bool is_rule_file = HasRuleFileExtension(file) && !IsHidden(file);
  if (!is_rule_file &&
      !std::ranges::contains(ListSavedFiles(), MakeAbsolute(file), &PackFile::path)) {
    const std::scoped_lock lock(mutex_);
    if (!word_lists_.contains(MakeAbsolute(file))) {
      throw HttpError(Status::kForbidden,
                      "'{}' is not a file of the pack; to add a word list, save a WORDS line that "
                      "names it first",
                      file.native());
    }
  }
  // The version that goes with ListSavedFiles() is that of the text, which UTF-16 is not stored as.
  const std::string stored =
      fs::is_regular_file(file) && IsInside(directory_, file) ? ReadFile(file) : "";
  const bool is_same =
      !stored.empty() && ContentKey(DecodeIfMarked(stored, file.native())) == version;
  return SaveInside(directory_, file, is_same ? ContentKey(stored) : version, text);
}

}  // namespace timesmith
