// A token a line, with its label and perhaps a value; a blank line ends a sentence.
#include <algorithm>
#include <charconv>
#include <utility>

#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/source.h"
#include "eval/corpus/token_text.h"
#include "runtime/io/csv.h"

namespace timesmith {
namespace {

constexpr std::string_view kCreationMark = R"(*!-DCTVALUE=")";
constexpr std::string_view kDocumentMark = "-DOCSTART-";

bool IsLabel(std::string_view column) {
  return column == "O" || column.starts_with("B-") || column.starts_with("I-");
}

// As those of other schemes do, such as S-DATE.
bool LooksLikeLabel(std::string_view cell) { return cell.size() > 2 && cell[1] == '-'; }

bool IsBlankCell(std::string_view cell) {
  return cell.empty() || cell == "-" || cell == "_" || cell == "O";
}

using Cells = std::vector<std::string>;

// As a spreadsheet saves them; none unless one is a label.
Cells CellsOfCsv(std::string_view line) {
  for (const char separator : {',', ';'}) {
    std::string_view rest = line;
    CsvRecord record;
    TakeCsvRecord(rest, {separator}, true, record);
    if (record.cells.size() > 1 && std::ranges::any_of(record.cells, IsLabel)) return record.cells;
  }
  return {};
}

// A spreadsheet may have put the cell in quotes, or in another column.
bool HasMark(std::string_view line, std::string_view mark) {
  const size_t at = line.find(mark);
  return at != std::string_view::npos && !line.starts_with('#') &&
         (at == 0 || std::string_view("\t ,;\"").contains(line[at - 1]));
}

// None for a line that ends a sentence or starts a document.
Cells SplitCells(std::string_view line) {
  if (line.find_first_not_of(" \t,;\"") == std::string_view::npos || HasMark(line, kCreationMark) ||
      HasMark(line, kDocumentMark))
    return {};
  const bool has_tabs = line.contains('\t');
  std::vector<std::string_view> cells = SplitColumns(line, has_tabs ? '\t' : ' ');
  if (!has_tabs) std::erase(cells, "");
  if (!has_tabs && (cells.size() == 1 || std::ranges::none_of(cells, IsLabel))) {
    if (Cells row = CellsOfCsv(line); !row.empty()) return row;
  }
  const bool is_quoted = std::ranges::all_of(cells, [](std::string_view cell) {
    return cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"');
  });
  for (std::string_view& cell : cells)
    cell = Trim(is_quoted ? cell.substr(1, cell.size() - 2) : cell);
  return {cells.begin(), cells.end()};
}

// What each column holds, as all the rows of a file show it.
class Columns {
 public:
  explicit Columns(std::string_view content) {
    ForEachLine(content, [&](std::string_view line) {
      if (!line.starts_with('#')) Add(SplitCells(line));
    });
    const auto find_column = [&](auto test) {
      return static_cast<size_t>(std::ranges::find_if(columns_, test) - columns_.begin());
    };
    const auto holds_values = [&](const Column& column) {
      return has_outside_ && !column.has_labels && column.is_blank_outside;
    };
    token_ = find_column([&](const Column& column) {
      return !column.has_labels && !holds_values(column) && (rows_ == 1 || !column.counts);
    });
    if (token_ == columns_.size()) token_ = 0;
    const size_t value =
        find_column([&](const Column& column) { return holds_values(column) && !column.is_blank; });
    if (value < columns_.size()) value_ = value;
  }

  size_t token() const { return token_; }

  // Tells a row whose token starts with "#" from a comment that has a word like a label.
  bool IsTokenRow(const Cells& cells) const {
    const size_t label = FindLabelIndex(cells);
    return label < cells.size() && cells.size() <= columns_.size() && columns_[label].has_labels &&
           !std::ranges::contains(cells, "=");
  }

  // The number of cells if there is no label.
  size_t FindLabelIndex(const Cells& cells) const {
    size_t label = 0;
    while (label < cells.size() && (label == token_ || !IsLabel(cells[label]))) ++label;
    return label;
  }

  std::string_view GetValue(const Cells& cells) const {
    const size_t value = value_.value_or(FindLabelIndex(cells) + 1);
    if (value >= cells.size() || value == token_ || IsBlankCell(cells[value])) return {};
    return cells[value];
  }

 private:
  struct Column {
    bool has_labels = true;
    bool is_blank = true;
    // In the rows that mark nothing.
    bool is_blank_outside = true;
    // It numbers the tokens or the sentences.
    bool counts = true;
    uint64_t count = 0;
  };

  void Add(const Cells& cells) {
    if (std::ranges::none_of(cells, IsLabel)) return;
    const bool is_outside = std::ranges::all_of(
        cells, [](std::string_view cell) { return cell == "O" || !IsLabel(cell); });
    has_outside_ = has_outside_ || is_outside;
    ++rows_;
    columns_.resize(std::max(columns_.size(), cells.size()));
    for (size_t i = 0; i < cells.size(); ++i) {
      Column& column = columns_[i];
      column.has_labels = column.has_labels && IsLabel(cells[i]);
      column.is_blank = column.is_blank && IsBlankCell(cells[i]);
      column.is_blank_outside = column.is_blank_outside && (!is_outside || IsBlankCell(cells[i]));
      uint64_t number = 0;
      const std::string_view cell = cells[i];
      const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
      column.counts =
          column.counts && error == std::errc() && end == cell.end() && number <= column.count + 1;
      column.count = number;
    }
  }

  std::vector<Column> columns_;
  size_t rows_ = 0;
  bool has_outside_ = false;
  size_t token_ = 0;
  std::optional<size_t> value_;
};

class BioReader {
 public:
  BioReader(std::string_view content, Omissions& omissions)
      : columns_(content), omissions_(omissions) {}

  void ReadLine(std::string_view line) {
    if (const Cells cells = SplitCells(line); !cells.empty()) {
      if (line.starts_with('#') && !columns_.IsTokenRow(cells)) return;
      const bool has_label = columns_.FindLabelIndex(cells) < cells.size();
      if (has_label && columns_.token() < cells.size()) return ReadToken(cells);
      const bool is_header = documents_.empty() &&
                             line.find_first_of("\t ,;") != std::string_view::npos &&
                             !has_header_ && std::ranges::none_of(cells, LooksLikeLabel);
      if (!is_header)
        throw Error(ErrorCode::kInvalidInput, "expected a token and a label: O, B-TYPE or I-TYPE");
      has_header_ = true;
    } else if (HasMark(line, kCreationMark)) {
      line.remove_prefix(line.find(kCreationMark) + kCreationMark.size());
      // In a quoted cell the quotes are doubled.
      if (line.starts_with('"') && !line.starts_with("\"-")) line.remove_prefix(1);
      SetCreationTime(line.substr(0, line.find('"')), documents_.emplace_back());
    } else if (HasMark(line, kDocumentMark)) {
      documents_.emplace_back();
    }
    starts_sentence_ = true;
    open_label_.clear();
  }

  void FailDocument(const std::string& message) {
    if (documents_.empty()) documents_.emplace_back();
    if (documents_.back().error.empty()) documents_.back().error = message;
  }

  std::vector<AnnotatedDocument> TakeDocuments() { return std::move(documents_); }

 private:
  void ReadToken(const Cells& cells) {
    const std::string_view label = cells[columns_.FindLabelIndex(cells)];
    if (documents_.empty()) documents_.emplace_back();
    AnnotatedDocument& gold = documents_.back();
    const Span span = AppendToken(gold.document.text, cells[columns_.token()],
                                  std::exchange(starts_sentence_, false));
    const std::string_view name = label == "O" ? "" : label.substr(2);
    const std::string previous = std::exchange(open_label_, name);
    if (name.empty()) return;
    const bool is_type = FromName<size_t>(kTimexTypes, name).has_value();
    const bool continues = label.starts_with('I') && name == previous;
    if (continues) {
      gold.annotations.back().span.end = span.end;
      return;
    }
    if (!is_type && !name.starts_with("TIMEX")) {
      gold.annotations.push_back({.span = span,
                                  .type = std::string(name),
                                  .value = std::string(columns_.GetValue(cells)),
                                  .is_timex = false});
      return;
    }
    const std::string value = ValidateTableValue(columns_.GetValue(cells), omissions_);
    gold.annotations.push_back({span, std::string(is_type ? name : GetValueType(value)), value});
  }

  Columns columns_;
  Omissions& omissions_;
  std::vector<AnnotatedDocument> documents_;
  std::string open_label_;
  bool starts_sentence_ = true;
  bool has_header_ = false;
};

}  // namespace

std::vector<AnnotatedDocument> ReadBio(std::string_view content, Omissions& omissions) {
  BioReader reader(content, omissions);
  ForEachLine(content, std::bind_front(&BioReader::ReadLine, &reader),
              std::bind_front(&BioReader::FailDocument, &reader));
  return reader.TakeDocuments();
}

}  // namespace timesmith
