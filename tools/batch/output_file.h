// Output files that a rerun may replace, and no others.
//
// Each file gets a signature: its checksum, the command that wrote it and its number of documents.
// The signature is an extended attribute, so the directory holds nothing but results. Where the
// file system has no such attributes, it is a line of the hidden file `.timesmith-written`.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "runtime/base/files.h"
#include "runtime/base/hash.h"
#include "runtime/io/inputs.h"

namespace timesmith {

class OutputDirectory {
 public:
  // `command` is the subcommand that writes. `force` is the option --force.
  OutputDirectory(const std::filesystem::path& path, std::string command, bool force = false);

  // A directory inside an input directory always has the hidden file, by which later jobs exclude
  // its results from their input.
  static bool HasSignatureList(const std::filesystem::path& path);
  // Also marks each signature as nested, since a file system may force the list on any directory.
  void AlwaysListSignatures() { lists_signatures_ = is_nested_ = true; }
  // Whether any command wrote the file after AlwaysListSignatures, and it has not changed since.
  bool IsNestedOutput(const std::filesystem::path& file) const;

  // Whether `command` wrote the file, and it has not changed since.
  bool IsOwnOutput(const std::filesystem::path& file) const;
  // Throws an Error that names `option` if writing `file` would destroy other content.
  void RequireReplaceable(const std::filesystem::path& file, std::string_view option) const;
  // For a run that had errors: whether `file` holds the results of more documents than that run.
  bool HasMoreDocuments(const std::filesystem::path& file, uint64_t document_count) const;

 private:
  friend class OutputFile;

  // Returns the number of documents, or nothing unless the file is own output.
  std::optional<uint64_t> VerifySignature(const std::filesystem::path& file) const;
  void ListSignature(const std::string& signature);

  std::filesystem::path list_path_;
  std::string command_;
  bool force_;
  bool lists_signatures_;
  bool is_nested_ = false;
  // By checksum.
  std::multimap<std::string, std::string> listed_signatures_;
  File list_file_;
};

// Of the files of one input directory, the paths of those that are nested output of a subdirectory.
std::set<std::filesystem::path> ListNestedOutput(std::span<const InputFile> files);

// An AtomicFile with a signature. The directory must outlive it.
class OutputFile {
 public:
  OutputFile(OutputDirectory& directory, std::filesystem::path path)
      : directory_(directory), file_(std::move(path)) {}

  void Write(std::string_view bytes);
  void Commit(uint64_t document_count = 1);

 private:
  OutputDirectory& directory_;
  AtomicFile file_;
  RunningChecksum checksum_;
};

// The message for a file that is not replaced because HasMoreDocuments holds.
std::string DescribeKeptOutput(const std::filesystem::path& file);

// The one file that an option such as --html names.
class SingleOutput {
 public:
  // Throws as RequireReplaceable does. An empty `path` means that the option is absent.
  SingleOutput(std::filesystem::path path, std::string command, std::string_view option,
               bool force);

  void Write(std::string_view bytes);

 private:
  std::filesystem::path path_;
  OutputDirectory directory_;
};

}  // namespace timesmith
