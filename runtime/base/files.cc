#include "runtime/base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "runtime/base/error.h"

namespace timesmith {
namespace {

[[noreturn]] void ThrowFileError(std::string_view action, std::string_view name) {
  const int error_number = errno;
  throw Error(error_number == ENOENT ? ErrorCode::kNotFound : ErrorCode::kIo, "cannot {} {}: {}",
              action, name, std::generic_category().message(error_number));
}

std::filesystem::path MakeTemporaryPath(const std::filesystem::path& path) {
  // The process's id is not enough: in containers, it is the same at each run.
  return path.parent_path() /
         fmt::format(".timesmith-{}-{:08x}.tmp", getpid(), std::random_device()());
}

std::string GetDescriptorPath(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

// An unnamed file is removed however the process ends. Not all file systems support O_TMPFILE.
File OpenUnnamedFile(const std::filesystem::path& directory) {
  constexpr mode_t kMode = 0666;
  const int descriptor = open((directory / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kMode);
  if (descriptor < 0) return nullptr;
  File file(fdopen(descriptor, "wb"));
  return access(GetDescriptorPath(descriptor).c_str(), F_OK) == 0 ? std::move(file) : nullptr;
}

// Renaming over a symbolic link would replace the link.
std::filesystem::path ResolveSymlink(std::filesystem::path path) {
  std::error_code ignored;
  return is_symlink(path, ignored) ? weakly_canonical(path) : std::move(path);
}

}  // namespace

File OpenForReading(const std::filesystem::path& path) {
  File file(std::fopen(path.c_str(), "rb"));
  if (!file) ThrowFileError("read", path.native());
  return file;
}

File OpenForAppending(const std::filesystem::path& path) {
  File file(std::fopen(path.c_str(), "ab"));
  if (!file) ThrowFileError("write", path.native());
  return file;
}

size_t ReadSome(std::FILE* file, std::string_view name, size_t count, std::string& out) {
  const size_t before = out.size();
  out.resize(before + count);
  const ssize_t byte_count = read(fileno(file), out.data() + before, count);
  if (byte_count < 0) ThrowFileError("read", name);
  out.resize(before + byte_count);
  return byte_count;
}

std::string ReadAll(std::FILE* file, std::string_view name) {
  std::string bytes;
  constexpr size_t kStep = 1 << 14;
  while (ReadSome(file, name, kStep, bytes) > 0) {
    if (bytes.size() > kMaxFileBytes)
      throw Error(ErrorCode::kLimitExceeded, "{} is larger than the limit of 1 GiB", name)
          .WithHint("split it");
  }
  return bytes;
}

std::string ReadFile(const std::filesystem::path& path) {
  return ReadAll(OpenForReading(path).get(), path.native());
}

void WriteAll(std::FILE* file, std::string_view name, std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0) {
    ThrowFileError("write", name);
  }
}

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code error;
  // A device or a pipe must be written to, not replaced.
  if (is_other(status(path_, error))) {
    file_.reset(std::fopen(path_.c_str(), "wb"));
  } else {
    path_ = ResolveSymlink(path_);
    temporary_ = MakeTemporaryPath(path_);
    error.clear();
    if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path(), error);
    if (error) throw Error(ErrorCode::kIo, "cannot write {}: {}", path_.native(), error.message());
    file_ = OpenUnnamedFile(path_.parent_path());
    if (!file_) file_.reset(std::fopen(temporary_.c_str(), "wb"));
  }
  if (!file_) ThrowFileError("write", path_.native());
}

AtomicFile::~AtomicFile() {
  if (file_) static_cast<void>(std::remove(temporary_.c_str()));
}

void AtomicFile::Write(std::string_view bytes) { WriteAll(file_.get(), path_.native(), bytes); }

void AtomicFile::Commit() {
  if (temporary_.empty()) return file_.reset();
  const int descriptor = fileno(file_.get());
  if (struct stat status{}; fstat(descriptor, &status) == 0 && status.st_nlink == 0 &&
                            linkat(AT_FDCWD, GetDescriptorPath(descriptor).c_str(), AT_FDCWD,
                                   temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    ThrowFileError("write", path_.native());
  std::error_code ignored;
  if (const auto old = std::filesystem::status(path_, ignored); is_regular_file(old))
    std::filesystem::permissions(temporary_, old.permissions(), ignored);
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) ThrowFileError("write", path_.native());
  file_.reset();
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.Write(bytes);
  file.Commit();
}

SharedBytes MapFile(const std::filesystem::path& path) {
  const File file = OpenForReading(path);
  const size_t size = std::filesystem::file_size(path);
  if (size == 0) return {};
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fileno(file.get()), 0);
  if (address == MAP_FAILED) ThrowFileError("read", path.native());
  return {std::shared_ptr<void>(address, [size](void* mapped) { munmap(mapped, size); }),
          {static_cast<const char*>(address), size}};
}

SharedBytes Share(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {owner, *owner};
}

}  // namespace timesmith
