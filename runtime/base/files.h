// Whole-file input and output. Every failure is an Error that names the path and the cause.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace timesmith {

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

File OpenForReading(const std::filesystem::path& path);
File OpenForAppending(const std::filesystem::path& path);

// The maximum size of a file that is read whole.
inline constexpr size_t kMaxFileBytes = size_t{1} << 30;

// Appends up to `count` bytes, without waiting for more than a pipe holds, and returns how many
// there were; 0 at the end. `name` is for messages.
size_t ReadSome(std::FILE* file, std::string_view name, size_t count, std::string& out);
std::string ReadAll(std::FILE* file, std::string_view name);
std::string ReadFile(const std::filesystem::path& path);

void WriteAll(std::FILE* file, std::string_view name, std::string_view bytes);

// A file that appears under its name only on Commit, so no reader sees half of it.
// Missing parent directories are created.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void Write(std::string_view bytes);
  void Commit();

  // Of the file that Commit renames. Nothing for a device or a pipe, which is written directly.
  std::optional<int> temporary_descriptor() const {
    return temporary_.empty() ? std::nullopt : std::optional(fileno(file_.get()));
  }

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  File file_;
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

// Read-only bytes, aligned for any scalar, that live as long as any copy of this object.
struct SharedBytes {
  std::shared_ptr<const void> owner;
  std::string_view view;
};

SharedBytes MapFile(const std::filesystem::path& path);
SharedBytes Share(std::string bytes);

}  // namespace timesmith
