#include "compiler/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"

namespace timesmith {

// A hash of the sources of the runtime and the compiler, which the build writes.
extern const std::string_view kSourceFingerprint;

namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMaxDirectoryBytes = uintmax_t{512} << 20;

std::string MakeEntryName(std::string_view kind, std::string_view origin) {
  return fmt::format("{}.{}", ContentKey(fmt::format("{}{}", kSourceFingerprint, origin)), kind);
}

bool IsPrivate(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

// The given directory if only this user can write to it, and else one such inside it. It is held
// open, so that it cannot be exchanged once it has been checked.
class PrivateDirectory {
 public:
  PrivateDirectory(const fs::path& directory, bool creates) {
    if (directory.empty() || Open(directory, creates, 0)) return;
    Open(directory / fmt::format("timesmith-{}", geteuid()), creates, O_NOFOLLOW);
  }
  PrivateDirectory(const PrivateDirectory&) = delete;
  PrivateDirectory& operator=(const PrivateDirectory&) = delete;
  ~PrivateDirectory() { Close(); }

  // Empty if there is none.
  fs::path path() const {
    return descriptor_ < 0 ? "" : fmt::format("/proc/self/fd/{}", descriptor_);
  }

 private:
  bool Open(const fs::path& directory, bool creates, int flags) {
    if (std::error_code ignored; creates) {
      const fs::path named = directory.has_filename() ? directory : directory.parent_path();
      fs::create_directories(named.parent_path(), ignored);
      mkdir(named.c_str(), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
    }
    descriptor_ = open(directory.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC | flags);
    if (!IsPrivate(path())) Close();
    return descriptor_ >= 0;
  }

  void Close() {
    if (descriptor_ >= 0) close(std::exchange(descriptor_, -1));
  }

  int descriptor_ = -1;
};

// Whether `entry` is the temporary file of an AtomicFile whose process was killed.
bool IsAbandoned(const fs::directory_entry& entry) {
  return entry.path().filename().native().starts_with(".timesmith-") &&
         entry.last_write_time() < fs::file_time_type::clock::now() - std::chrono::hours(24);
}

// Every edit of a rule leaves an entry behind, so the oldest have to go.
void Prune(const fs::path& directory) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string stem = entry.path().stem();
    const bool is_entry = stem.size() == ContentKey("").size() &&
                          stem.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (is_entry) entries.emplace_back(entry.last_write_time(), entry);
    if (IsAbandoned(entry)) fs::remove(entry.path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t total = 0;
  for (const auto& [time, entry] : entries) {
    total += entry.file_size();
    if (total > kMaxDirectoryBytes) fs::remove(entry.path());
  }
}

std::optional<Pack> LoadPackIfCurrent(const SharedBytes& bytes, const SourceProvider& provider) {
  try {
    Pack pack = Pack::FromTrustedBytes(bytes);
    const PackTables& tables = pack.tables();
    const bool current = std::ranges::all_of(tables.sources, [&](const SourceRecord& source) {
      return provider.IsUnchanged(std::string(tables.String(source.name)),
                                  tables.String(source.text));
    });
    return current ? std::optional(std::move(pack)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<SharedBytes> Cache::Find(std::string_view kind, std::string_view origin) const {
  std::vector<SharedBytes> entries;
  const std::string name = MakeEntryName(kind, origin);
  const auto add = [&](const fs::path& entry) {
    try {
      if (fs::is_regular_file(entry)) entries.push_back(MapFile(entry));
    } catch (const std::exception&) {
      return;
    }
  };
  if (!prepared_.empty()) add(prepared_ / name);
  const PrivateDirectory directory(writable_, false);
  if (!directory.path().empty() && IsPrivate(directory.path() / name)) add(directory.path() / name);
  return entries;
}

void Cache::Store(std::string_view kind, std::string_view origin, std::string_view bytes) const {
  const PrivateDirectory directory(writable_, true);
  if (directory.path().empty()) return;
  try {
    const fs::path entry = directory.path() / MakeEntryName(kind, origin);
    // Writing would follow a link, and keep the permissions of an earlier file.
    fs::remove(entry);
    WriteFile(entry, bytes);
    fs::permissions(entry, fs::perms::group_write | fs::perms::others_write,
                    fs::perm_options::remove);
    Prune(directory.path());
  } catch (const std::exception&) {
    return;
  }
}

Compilation CompileCached(const SourceProvider& provider, const Cache& cache) {
  constexpr std::string_view kKind = "tspack";
  const std::string origin = provider.Identity();
  for (const SharedBytes& bytes : cache.Find(kKind, origin)) {
    if (std::optional<Pack> pack = LoadPackIfCurrent(bytes, provider))
      return {.pack = std::move(pack)};
  }
  Compilation compilation = Compile(provider);
  if (compilation.pack) cache.Store(kKind, origin, compilation.pack->bytes());
  return compilation;
}

}  // namespace timesmith
