#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "tools/batch/batches.h"
#include "tools/batch/output_file.h"

namespace timesmith {

enum class OutputFormat : uint8_t { kTimeMl, kJsonLines, kHighlight, kCsv };
inline constexpr Names<4> kOutputFormatNames = {"timeml", "jsonl", "highlight", "csv"};

struct TagJob;

// Writes the results of a tagging job to standard output, or to one file for each input. It adds
// the XML declaration and root element, or the CSV header.
class OutputWriter {
 public:
  // Throws an Error if an output file would replace another output, anything that the job reads,
  // or a file that `tag` did not write.
  OutputWriter(const Installation& installation, const TagJob& job, std::span<const Input> inputs,
               std::string csv_header);

  OutputFormat GetFormat(const Input& input) const;

  struct BatchOutput {
    std::string_view bytes;
    size_t document_count;
    bool has_errors;
    // The file is truncated, or none of its records has a named key. Its documents do not count.
    bool has_file_error;
    bool ends_input;
  };

  // Call it for each batch in order. An input that fails without any output gets no file. Returns a
  // message if an earlier result was kept because of errors.
  std::optional<std::string> Write(const Input& input, const BatchOutput& batch);
  void Finish();

 private:
  std::filesystem::path GetOutputPath(const Input& input) const;
  void RejectOverwrite(const Installation& installation, const TagJob& job,
                       std::span<const Input> inputs) const;
  void Emit(std::string_view bytes);

  std::filesystem::path output_path_;
  std::optional<OutputFormat> format_;
  bool has_many_inputs_;
  std::string csv_header_;
  std::optional<OutputDirectory> directory_;
  std::optional<OutputFile> file_;
  // Of the current input.
  uint64_t document_count_ = 0;
  bool has_errors_ = false;
  bool started_ = false;
  bool in_collection_ = false;
};

}  // namespace timesmith
