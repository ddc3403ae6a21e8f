// Finds a table's header, and makes documents of the records below it.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "runtime/base/error.h"
#include "runtime/io/csv.h"
#include "runtime/text/fold.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

std::string NormalizeColumnName(std::string_view name) {
  return ToLowercase(ComposeAccents(Trim(StripByteOrderMark(name))));
}

// Without the empty cells at its end.
size_t CountFilledCells(std::span<const std::string> cells) {
  while (!cells.empty() && Trim(cells.back()).empty()) cells = cells.first(cells.size() - 1);
  return cells.size();
}

// A title has one cell, or a space after each comma.
bool MayBeTitle(std::span<const std::string> cells) {
  return CountFilledCells(cells) <= 1 ||
         std::ranges::all_of(cells.subspan(1, CountFilledCells(cells) - 1),
                             [](const std::string& cell) { return cell.starts_with(' '); });
}

struct HeaderRow {
  CsvDialect dialect;
  std::vector<std::string> names;
  bool may_be_title;
  bool is_quoted;
  bool has_title;
  // Up to its end.
  uint64_t lines;
  std::string_view rest;
};

// Adds the rows that name the text's column and are not data. A row of data shows by a row above it
// that is as wide, and by naming no second field. Above a single column, one word is a header too,
// and only several words or a blank row show a title.
void AddHeaderRows(std::string_view text, CsvDialect dialect, const RecordFields& fields,
                   std::vector<HeaderRow>& rows) {
  constexpr int kMaxTitleRows = 30;
  uint64_t lines = 0;
  size_t max_width = 0;
  size_t max_non_title_width = 0;
  bool is_below_title = false;
  bool has_title = false;
  CsvRecord record;
  const auto names = [&](const std::string& name) {
    return std::ranges::contains(record.cells, NormalizeColumnName(name), NormalizeColumnName);
  };
  for (int row = 0; row < kMaxTitleRows && !text.empty(); ++row) {
    const bool is_quoted = text.starts_with('"');
    TakeCsvRecord(text, dialect, true, record);
    lines += record.lines;
    const size_t width = CountFilledCells(record.cells);
    const bool names_more =
        width > 1 && (names(fields.id) || names(fields.creation_time) || names(fields.language));
    const bool may_be_title = !names_more && MayBeTitle(record.cells);
    const bool heads_column =
        is_below_title && max_non_title_width == 0 && record.cells.size() == 1;
    if (names(fields.text) &&
        (names_more || heads_column || width > (may_be_title ? max_width : max_non_title_width)))
      rows.push_back({dialect, record.cells, may_be_title, is_quoted, has_title, lines, text});
    if (const std::string_view first = Trim(record.cells[0]); max_width == 0)
      is_below_title = width > 1 || first.contains(' ') || first.starts_with("sep=");
    if (row == 1 && width == 0 && max_width > 0) is_below_title = true;
    has_title = has_title || (width > 0 && !record.cells[0].starts_with("sep="));
    max_width = std::max(max_width, width);
    if (!may_be_title) max_non_title_width = std::max(max_non_title_width, width);
  }
}

// R quotes the header of a TSV file, and omits from it the first column, which numbers the rows.
bool HasRowNumbers(HeaderRow header) {
  constexpr int kRowsToCheck = 5;
  if (!header.is_quoted || header.dialect.separator != '\t' || header.rest.empty()) return false;
  CsvRecord row;
  for (int i = 0; i < kRowsToCheck && !header.rest.empty(); ++i) {
    if (!header.rest.starts_with('"')) return false;
    TakeCsvRecord(header.rest, header.dialect, true, row);
    if (row.cells.size() != header.names.size() + 1 ||
        !std::ranges::all_of(row.cells[0], IsAsciiDigit))
      return false;
  }
  return true;
}

}  // namespace

CsvHeader::CsvHeader(std::string_view& text, const RecordFields& fields, CsvDialect default_dialect,
                     CsvOverrides overrides)
    : fields_(fields) {
  constexpr size_t kMaxQuoteLength = 200;
  text = StripByteOrderMark(text);
  std::vector<HeaderRow> rows;
  for (const char separator : {default_dialect.separator, ',', ';', '\t', '|'}) {
    AddHeaderRows(text, {separator, default_dialect.are_quotes_text}, fields, rows);
    if (overrides.has_separator) break;
  }
  if (overrides.starts_with_header)
    std::erase_if(rows, [](const HeaderRow& row) { return row.has_title; });
  if (rows.empty()) {
    std::string_view rest = Trim(text);
    throw Error(ErrorCode::kInvalidInput,
                "no header row has a column '{}'; the file starts with '{}'", fields.text,
                ReplaceInvalidUtf8(TakeLine(rest).substr(0, kMaxQuoteLength)))
        .WithHint("check --text-field, --delimiter and --skip-rows");
  }
  const HeaderRow& header = *std::ranges::min_element(
      rows, {}, [](const HeaderRow& row) { return std::pair(row.may_be_title, row.lines); });
  names_ = header.names;
  if (HasRowNumbers(header)) names_.emplace(names_.begin());
  dialect_ = header.dialect;
  dialect_.columns = CountFilledCells(names_);
  // Where there is one column, a comma is text.
  if (names_.size() == 1 && dialect_.separator == ',' && !overrides.has_separator)
    dialect_.separator = '\0';
  if (names_.size() == 1 && !header.is_quoted) DetectQuoting(header.rest);
  may_have_skipped_rows_ = names_.size() == 1 && header.has_title;
  lines_ = header.lines;
  text = header.rest;
  const auto find = [&](const std::string& name, const std::string& default_name) {
    const std::optional<size_t> column = FindColumn(name);
    if (!column && name != default_name)
      throw Error(ErrorCode::kInvalidInput, "missing column '{}'", name)
          .WithHint(fmt::format("the columns are {}", fmt::join(names_, ", ")));
    if (std::ranges::count(names_, NormalizeColumnName(name), NormalizeColumnName) > 1)
      throw Error(ErrorCode::kInvalidInput, "two columns are named '{}'", name);
    return column;
  };
  const RecordFields defaults;
  text_ = *find(fields.text, defaults.text);
  id_ = find(fields.id, defaults.id);
  creation_time_ = find(fields.creation_time, defaults.creation_time);
  language_ = find(fields.language, defaults.language);
  domain_ = FindColumn("domain");
}

// With one column no count of tabs shows where a row ends. But a program that quotes cells doubles
// the quotes in them, and one that does not leaves them bare.
void CsvHeader::DetectQuoting(std::string_view rows) {
  constexpr size_t kSampleBytes = 1 << 15;
  const bool is_whole = rows.size() <= kSampleBytes;
  rows = rows.substr(0, kSampleBytes);
  bool has_bare = false;
  bool has_doubled = false;
  CsvRecord record;
  for (std::string_view row = rows; !row.empty() && TakeCsvRecord(rows, dialect_, is_whole, record);
       row = rows) {
    const std::string& cell = record.cells[0];
    const std::string_view line = TakeLine(row);
    if (cell.contains('"'))
      (line.substr(0, line.find(dialect_.separator)) == cell ? has_bare : has_doubled) = true;
  }
  // CSV is normally quoted, so a bare quote there is more likely an error.
  const bool has_tabs = dialect_.separator == '\t';
  is_quoting_ambiguous_ = has_tabs ? has_bare == has_doubled : has_bare;
  if (has_tabs && has_bare && !has_doubled) dialect_.are_quotes_text = true;
}

std::optional<size_t> CsvHeader::FindColumn(const std::string& name) const {
  const auto column = std::ranges::find(names_, NormalizeColumnName(name), NormalizeColumnName);
  return column == names_.end() ? std::nullopt : std::optional(column - names_.begin());
}

bool CsvHeader::HasDocument(const CsvRecord& record) const {
  const auto is_blank = [](const std::string& cell) { return Trim(cell).empty(); };
  const auto is_name = [](const std::string& cell, const std::string& name) {
    return StripByteOrderMark(cell) == name;
  };
  return !std::ranges::all_of(record.cells, is_blank) &&
         !std::ranges::equal(record.cells, names_, is_name);
}

void CsvHeader::Read(CsvRecord& record, const TimeParser& parse_time, Document& document) const {
  std::vector<std::string>& cells = record.cells;
  const auto cell = [&](std::optional<size_t> column) {
    return column && *column < cells.size() ? Trim(cells[*column]) : std::string_view();
  };
  document = {.id = std::string(cell(id_)), .language = std::string(cell(language_))};
  if (record.has_stray_quote)
    throw Error(ErrorCode::kInvalidInput, "a quote is not closed where its cell ends")
        .WithHint("double each quote inside a quoted cell, or pass --no-quoting");
  while (cells.size() > names_.size() && Trim(cells.back()).empty()) cells.pop_back();
  const size_t width = dialect_.columns;
  // A trailing separator in the header must not hide that a comma has split the text.
  const bool is_truncated = text_ + 1 == width && cells.size() > width && names_.back().empty() &&
                            cells[width].starts_with(' ') && !Trim(cells[width]).empty();
  if (cells.size() > names_.size() || cells.size() < width || is_truncated) {
    throw Error(ErrorCode::kInvalidInput, "the row has {} cell{}, but the header has {}",
                cells.size(), cells.size() == 1 ? "" : "s", width)
        .WithHint("quote a cell that contains a separator or a line break");
  }
  for (const std::optional<size_t> column : {std::optional(text_), id_, creation_time_, language_})
    RequireUtf8(cell(column));
  document.domain = fields_.FindDomain(cell(domain_));
  if (const std::string_view time = cell(creation_time_); !IsMissingTime(time))
    document.creation_time = parse_time(time, document.language);
  document.text = std::move(cells[text_]);
}

}  // namespace timesmith
