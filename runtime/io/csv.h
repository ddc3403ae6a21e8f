// Reads tables as spreadsheets and databases save them: RFC 4180, with any common separator and
// line end. The available libraries cannot find record boundaries without copying, which a
// multi-threaded reader needs, and reject the bare quotes of a TSV file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pipeline/document.h"
#include "runtime/pipeline/record_fields.h"

namespace timesmith {

struct CsvDialect {
  char separator = ',';
  bool are_quotes_text = false;
  // The number of columns; 0 until the header is read.
  size_t columns = 0;
};

struct CsvRecord {
  std::vector<std::string> cells;
  // The number of lines that it spans.
  uint64_t lines = 0;
  // A cell opens a quote, and does not end where that closes.
  bool has_stray_quote = false;
};

// Removes the first record from `text`. If `whole` is false and the record may continue after the
// end of `text`, returns false and removes nothing.
bool TakeCsvRecord(std::string_view& text, CsvDialect dialect, bool whole, CsvRecord& record,
                   bool keeps_cells = true);

// What the user has stated about a table, and CsvHeader therefore does not detect.
struct CsvOverrides {
  bool has_separator = false;
  bool starts_with_header = false;
};

// Converts a table's records to documents.
class CsvHeader {
 public:
  // Detects the header row and the separator, and removes everything up to the end of that row from
  // `text`. The header has the column fields.text, in any letter case, and may have title rows
  // above it. Throws an Error if there is no such row near the start, or if a field with a
  // non-default name has no column.
  CsvHeader(std::string_view& text, const RecordFields& fields, CsvDialect usual,
            CsvOverrides overrides = {});

  CsvDialect dialect() const { return dialect_; }
  // Whether a cell of several lines could as well be rows with stray quotes.
  bool is_quoting_ambiguous() const { return is_quoting_ambiguous_; }
  uint64_t lines() const { return lines_; }
  // The lines above a single column could as well be its first rows.
  bool may_have_skipped_rows() const { return may_have_skipped_rows_; }

  // False for an empty row and for a repeated header.
  bool HasDocument(const CsvRecord& record) const;
  // Overwrites `document`, or throws an Error once its id is set.
  void Read(CsvRecord& record, const TimeParser& parse_time, Document& document) const;

 private:
  std::optional<size_t> FindColumn(const std::string& name) const;
  void DetectQuoting(std::string_view rows);

  CsvDialect dialect_;
  bool is_quoting_ambiguous_ = false;
  bool may_have_skipped_rows_ = false;
  uint64_t lines_ = 0;
  std::vector<std::string> names_;
  size_t text_ = 0;
  std::optional<size_t> id_;
  std::optional<size_t> creation_time_;
  std::optional<size_t> language_;
  std::optional<size_t> domain_;
  RecordFields fields_;
};

}  // namespace timesmith
