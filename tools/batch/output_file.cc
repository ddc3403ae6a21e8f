#include "tools/batch/output_file.h"

#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <limits>
#include <sstream>

#include "runtime/base/error.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSignatureListName = ".timesmith-written";
constexpr std::string_view kNestedMarker = "nested";
constexpr const char* kSignatureAttribute = "user.timesmith.signature";

std::string FormatChecksum(uint64_t checksum) { return fmt::format("{:016x}", checksum); }

std::string ComputeFileChecksum(const fs::path& file) {
  constexpr size_t kChunkBytes = 1 << 16;
  const File stream = OpenForReading(file);
  RunningChecksum checksum;
  for (std::string bytes; ReadSome(stream.get(), file.native(), kChunkBytes, bytes) > 0;
       bytes.clear())
    checksum.Add(bytes);
  return FormatChecksum(checksum.Take());
}

std::string ReadSignatureAttribute(const fs::path& file) {
  std::array<char, 64> buffer{};
  const ssize_t size = getxattr(file.c_str(), kSignatureAttribute, buffer.data(), buffer.size());
  return size < 0 ? "" : std::string(buffer.data(), size);
}

struct Signature {
  // A list from version 0.1.0 has checksums alone, which leave the other fields at these defaults.
  explicit Signature(const std::string& text) {
    std::istringstream(text) >> checksum >> command >> document_count >> marker;
  }

  std::string checksum;
  std::string command = "tag";
  uint64_t document_count = std::numeric_limits<uint64_t>::max();
  // kNestedMarker or empty.
  std::string marker;
};

}  // namespace

OutputDirectory::OutputDirectory(const fs::path& path, std::string command, bool force)
    : list_path_(path / kSignatureListName),
      command_(std::move(command)),
      force_(force),
      lists_signatures_(HasSignatureList(path)) {
  if (std::error_code unreadable; is_symlink(list_path_, unreadable))
    throw Error(ErrorCode::kConflict, "'{}' is a symbolic link", list_path_.native())
        .WithHint("remove it");
  const std::string content = lists_signatures_ ? ReadFile(list_path_) : "";
  for (std::string_view rest = content; !rest.empty();) {
    const std::string line(TakeLine(rest));
    listed_signatures_.emplace(Signature(line).checksum, line);
  }
}

bool OutputDirectory::HasSignatureList(const fs::path& path) {
  std::error_code unreadable;
  return exists(path / kSignatureListName, unreadable);
}

std::optional<uint64_t> OutputDirectory::VerifySignature(const fs::path& file) const {
  const std::string attribute = ReadSignatureAttribute(file);
  if (std::error_code unreadable;
      !is_regular_file(file, unreadable) || (attribute.empty() && listed_signatures_.empty()))
    return std::nullopt;
  const std::string checksum = ComputeFileChecksum(file);
  std::optional<uint64_t> document_count;
  const auto verify = [&](const Signature& signature) {
    if (signature.checksum == checksum && signature.command == command_)
      document_count = signature.document_count;
  };
  for (auto [entry, end] = listed_signatures_.equal_range(checksum); entry != end; ++entry)
    verify(Signature(entry->second));
  verify(Signature(attribute));
  return document_count;
}

bool OutputDirectory::IsOwnOutput(const fs::path& file) const {
  return VerifySignature(file).has_value();
}

bool OutputDirectory::IsNestedOutput(const fs::path& file) const {
  if (listed_signatures_.empty()) return false;
  try {
    const auto [first, last] = listed_signatures_.equal_range(ComputeFileChecksum(file));
    return std::any_of(first, last, [](const auto& entry) {
      return Signature(entry.second).marker == kNestedMarker;
    });
  } catch (const Error&) {
    // The file stays an input, whose reader reports the error.
    return false;
  }
}

std::set<fs::path> ListNestedOutput(std::span<const InputFile> files) {
  std::map<fs::path, OutputDirectory> directories;
  std::set<fs::path> nested_output;
  for (const InputFile& file : files) {
    fs::path path = file.path;
    for (fs::path parent = file.relative; !(parent = parent.parent_path()).empty();) {
      path = path.parent_path();
      if (directories.try_emplace(path, path, "").first->second.IsNestedOutput(file.path))
        nested_output.insert(file.path);
    }
  }
  return nested_output;
}

void OutputDirectory::RequireReplaceable(const fs::path& file, std::string_view option) const {
  if (force_ || !is_regular_file(file) || is_empty(file) || IsOwnOutput(file)) return;
  throw Error(
      ErrorCode::kConflict,
      "{} would overwrite '{}', which `timesmith {}` did not write or which has changed since",
      option, file.native(), command_)
      .WithHint("choose another path, or pass --force");
}

bool OutputDirectory::HasMoreDocuments(const fs::path& file, uint64_t document_count) const {
  return !force_ && VerifySignature(file).value_or(0) > document_count;
}

void OutputDirectory::ListSignature(const std::string& signature) {
  const std::string checksum = Signature(signature).checksum;
  for (auto [entry, end] = listed_signatures_.equal_range(checksum); entry != end; ++entry) {
    if (entry->second == signature) return;
  }
  listed_signatures_.emplace(checksum, signature);
  if (!list_file_) list_file_ = OpenForAppending(list_path_);
  // The line break comes first, so that a line truncated by a full disk corrupts no other.
  WriteAll(list_file_.get(), list_path_.native(), '\n' + signature);
}

void OutputFile::Write(std::string_view bytes) {
  file_.Write(bytes);
  checksum_.Add(bytes);
}

// The signature is stored before the file appears, so an interrupt leaves no file without one.
void OutputFile::Commit(uint64_t document_count) {
  if (const std::optional<int> descriptor = file_.temporary_descriptor()) {
    std::string signature = fmt::format("{} {} {}", FormatChecksum(checksum_.Take()),
                                        directory_.command_, document_count);
    if (directory_.is_nested_) signature += fmt::format(" {}", kNestedMarker);
    if (fsetxattr(*descriptor, kSignatureAttribute, signature.data(), signature.size(), 0) != 0 ||
        directory_.lists_signatures_)
      directory_.ListSignature(signature);
  }
  file_.Commit();
}

std::string DescribeKeptOutput(const fs::path& file) {
  return fmt::format(
      "kept the earlier {}, since this run had errors and read fewer documents; --force replaces "
      "it",
      file.native());
}

SingleOutput::SingleOutput(fs::path path, std::string command, std::string_view option, bool force)
    : path_(std::move(path)), directory_(path_.parent_path(), std::move(command), force) {
  if (is_directory(path_))
    throw Error(ErrorCode::kInvalidArgument, "{} needs a file, but '{}' is a directory", option,
                path_.native());
  directory_.RequireReplaceable(path_, option);
}

void SingleOutput::Write(std::string_view bytes) {
  OutputFile file(directory_, path_);
  file.Write(bytes);
  file.Commit();
}

}  // namespace timesmith
