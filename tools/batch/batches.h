// Splits the input of a tagging job into batches for the worker threads.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/files.h"
#include "runtime/io/csv.h"
#include "runtime/io/inputs.h"
#include "tools/batch/creation_time_resolver.h"
#include "tools/batch/text_stream.h"

namespace timesmith {

inline constexpr std::string_view kStandardInput = "-";

struct Input : InputFile {
  InputFormat format = InputFormat::kText;
  // Needed to read its documents.
  std::shared_ptr<CreationTimeResolver> time_resolver;
  // `format` comes from --input, and not from the file extension.
  bool has_explicit_format = false;

  bool is_table() const { return format == InputFormat::kCsv || format == InputFormat::kTsv; }
  bool has_records() const { return is_table() || format == InputFormat::kJsonLines; }
  bool is_standard() const { return path == kStandardInput; }
  std::string name() const { return is_standard() ? "stdin" : path.native(); }
  // Decompressed and decoded. ReadPage handles the encoding that an HTML page declares.
  std::string ReadWhole() const;
  // The size of the file before decompression; nullopt for a pipe.
  std::optional<uint64_t> size() const;
};

// Complete records of a JSON Lines file or a table, or one unread file of another format.
struct Batch {
  const Input* input;
  std::string lines;
  uint64_t first_line = 1;
  // Set for a table.
  std::shared_ptr<const CsvHeader> header;
  bool is_last = true;
  // The size of the batch before decompression.
  uint64_t stored_bytes = 0;
  // Set if the rest of the file cannot be read.
  std::optional<Error> error;
};

class BatchReader {
 public:
  explicit BatchReader(std::span<const Input> inputs) : inputs_(inputs) {}

  std::optional<Batch> Next();

 private:
  void Open(const Input& input);
  void ReadLines(Batch& batch);
  void RequireNamedKeys(Batch& batch);
  void ReadHeader(const Input& input, std::string& start);
  void SkipLeadingRows(const Batch& batch, std::string& rows);
  void ReadRows(Batch& batch);

  std::span<const Input> inputs_;
  File file_;
  std::unique_ptr<TextStream> reader_;
  std::shared_ptr<const CsvHeader> header_;
  std::string partial_line_;
  uint64_t next_line_ = 1;
  uint64_t skipped_row_count_ = 0;
  // For JSON Lines: the keys from the field options that no record has had yet. Unset before the
  // first record.
  std::optional<std::vector<std::string>> unseen_keys_;
};

}  // namespace timesmith
