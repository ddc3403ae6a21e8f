#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace timesmith {

// What is ambiguous in a table that has one column.
enum class TableAmbiguity : uint8_t { kJoinedLines, kTitle };

// Collects what the user should know about how the input was read. Thread-safe, and the notes do
// not depend on the order of the threads.
class InputNotes {
 public:
  void AddEncodingError(const std::string& message);
  // For a file in an input directory that is not read.
  void AddSkippedFile(const std::string& reason, const std::filesystem::path& path);
  void AddAmbiguity(TableAmbiguity ambiguity, const std::string& file, uint64_t line);

  // One line for each kind of note.
  std::vector<std::string> Format() const;

 private:
  struct Occurrences {
    uint64_t count = 0;
    // A file and a line.
    std::pair<std::string, uint64_t> first;
  };

  mutable std::mutex mutex_;
  std::set<std::string> encoding_errors_;
  // By reason.
  std::map<std::string, std::vector<std::string>> skipped_files_;
  std::map<TableAmbiguity, Occurrences> ambiguities_;
};

}  // namespace timesmith
