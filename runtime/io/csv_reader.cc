// Splits a table into records and cells.
#include <algorithm>
#include <utility>

#include "runtime/io/csv.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr size_t kNone = std::string_view::npos;

size_t FindCellEnd(std::string_view text, size_t from, char separator) {
  const auto ends = [separator](char c) { return c == separator || c == '\n' || c == '\r'; };
  return std::find_if(text.begin() + from, text.end(), ends) - text.begin();
}

size_t SkipSpaces(std::string_view text, size_t from) {
  return std::min(text.find_first_not_of(' ', from), text.size());
}

// The size of the text if the quote is never closed.
size_t FindClosingQuote(std::string_view text, size_t opening) {
  size_t quote = text.find('"', opening + 1);
  while (quote != kNone && text.substr(quote).starts_with("\"\""))
    quote = text.find('"', quote + 2);
  return std::min(quote, text.size());
}

// Line ends become LF, so that offsets do not depend on how the file was saved.
std::string UnquoteCell(std::string_view content) {
  std::string cell;
  cell.reserve(content.size());
  while (!content.empty()) {
    const auto size = static_cast<size_t>(
        std::ranges::find_if(content, [](char c) { return c == '"' || c == '\r'; }) -
        content.begin());
    cell += content.substr(0, size);
    content.remove_prefix(size);
    if (content.empty()) break;
    cell += content[0] == '"' ? '"' : '\n';
    content.remove_prefix(content[0] == '"' || content.starts_with("\r\n") ? 2 : 1);
  }
  return cell;
}

// Whether all these lines are as wide as the table, and so are rows in their own right.
bool AreRowsOfTabs(std::string_view lines, size_t columns) {
  const auto tabs = std::ranges::count(TakeLine(lines), '\t');
  if (tabs == 0 || std::cmp_less(tabs + 1, columns) || lines.empty()) return false;
  while (!lines.empty()) {
    const std::string_view line = TakeLine(lines);
    if (!line.empty() && std::ranges::count(line, '\t') != tabs) return false;
  }
  return true;
}

// Returns the end offset of the cell, which is text.size() if the cell may continue in later input.
size_t ReadCell(std::string_view text, size_t begin, CsvDialect dialect, bool whole,
                CsvRecord& record, bool keeps_cell) {
  const char separator = dialect.separator;
  if (const size_t opening = SkipSpaces(text, begin);
      text.substr(opening).starts_with('"') && !dialect.are_quotes_text) {
    const size_t closing = FindClosingQuote(text, opening);
    const size_t end = SkipSpaces(text, std::min(closing + 1, text.size()));
    if (end == text.size() && !whole) return end;
    const std::string_view content = text.substr(opening + 1, closing - opening - 1);
    bool is_quoted = closing < text.size() && FindCellEnd(text, end, separator) == end;
    // Two stray quotes may look like a pair.
    if (is_quoted && separator == '\t' && record.lines == 1 &&
        FindCellEnd(content, 0, '\n') < content.size()) {
      const size_t line_end = FindCellEnd(text, end, '\n');
      if (line_end == text.size() && !whole) return line_end;
      is_quoted = !AreRowsOfTabs(text.substr(0, line_end), dialect.columns);
    }
    if (is_quoted) {
      record.lines += std::ranges::count(content, '\n');
      if (keeps_cell) record.cells.push_back(UnquoteCell(content));
      return end;
    }
    // Most programs that write tabs quote nothing.
    if (separator != '\t') record.has_stray_quote = true;
  }
  const size_t end = FindCellEnd(text, begin, separator);
  if (keeps_cell) record.cells.emplace_back(text.substr(begin, end - begin));
  return end;
}

}  // namespace

bool TakeCsvRecord(std::string_view& text, CsvDialect dialect, bool whole, CsvRecord& record,
                   bool keeps_cells) {
  record.cells.clear();
  record.lines = 1;
  record.has_stray_quote = false;
  size_t end = ReadCell(text, 0, dialect, whole, record, keeps_cells);
  while (end < text.size() && text[end] == dialect.separator)
    end = ReadCell(text, end + 1, dialect, whole, record, keeps_cells);
  if (!whole && (end == text.size() || text.substr(end) == "\r")) return false;
  text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  return true;
}

}  // namespace timesmith
