#include "runtime/io/csv_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <forward_list>
#include <optional>
#include <utility>

#include "runtime/io/annotation_ids.h"
#include "runtime/io/timeml.h"
#include "runtime/text/code_point_counter.h"

namespace timesmith {
namespace {

constexpr Names<6> kLeadingColumns = {"id", "begin", "end", "text", "type", "value"};
// The attributes that AddBounds sets.
constexpr Names<6> kBoundsColumns = {"granularity", "earliest",       "latest",
                                     "unplaced",    "range_earliest", "range_latest"};
constexpr size_t kTypeColumn = 4;
constexpr size_t kRuleColumn =
    kLeadingColumns.size() + kTimex3AttributeNames.size() + kBoundsColumns.size();
constexpr size_t kAnnotationIdColumn = kRuleColumn + 1;

bool StartsFormula(std::string_view cell) {
  constexpr Names<10> kStarts = {"=",  "+",      "-",      "@",      "\t",
                                 "\r", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  const std::string_view start = cell.substr(std::min(cell.find_first_not_of(" \n"), cell.size()));
  return !start.empty() && !IsAsciiWord(start[0]) &&
         std::ranges::any_of(kStarts,
                             [&](std::string_view prefix) { return start.starts_with(prefix); });
}

// A spreadsheet evaluates nothing in a cell such as "-3.5", so a number needs no apostrophe.
void AppendCell(std::string& out, std::string_view cell, bool is_number = false) {
  // Some spreadsheets split at semicolons and tabs too.
  const bool is_quoted = std::ranges::any_of(
      cell, [](unsigned char c) { return c == ',' || c == '"' || c == ';' || c < ' '; });
  if (is_quoted) out += '"';
  if (!is_number && StartsFormula(cell)) out += '\'';
  for (size_t quote = 0; is_quoted && (quote = cell.find('"')) != std::string_view::npos;) {
    out.append(cell.substr(0, quote + 1)) += '"';
    cell.remove_prefix(quote + 1);
  }
  out += cell;
  if (is_quoted) out += '"';
}

// The cells of one row. They are views, except for the ids of annotations.
class CsvRow {
 public:
  explicit CsvRow(size_t column_count) : cells_(column_count) {}

  void Set(size_t column, std::string_view text, bool is_number = false) {
    cells_[column] = {text, is_number};
  }

  void SetId(size_t column, std::string id) { Set(column, ids_.emplace_front(std::move(id))); }

  // Also clears the row.
  void AppendTo(std::string& out) {
    for (Cell& cell : cells_) {
      if (!cell.text.empty()) AppendCell(out, cell.text, cell.is_number);
      cell = {};
      out += ',';
    }
    out.back() = '\n';
    ids_.clear();
  }

 private:
  struct Cell {
    std::string_view text;
    bool is_number = false;
  };

  std::vector<Cell> cells_;
  std::forward_list<std::string> ids_;
};

}  // namespace

void AppendCsvRow(std::string& out, std::span<const std::string_view> cells) {
  for (const std::string_view cell : cells) {
    AppendCell(out, cell);
    out += ',';
  }
  out.back() = '\n';
}

AnnotationCsvWriter::AnnotationCsvWriter() {
  for (const std::string_view name : kLeadingColumns) columns_.emplace_back(std::string(name));
  for (const std::span<const std::string_view> names :
       {std::span<const std::string_view>(kTimex3AttributeNames), {kBoundsColumns}}) {
    for (const std::string_view name : names)
      columns_.emplace_back(std::string(name), std::string(name));
  }
  columns_.emplace_back("rule");
}

AnnotationCsvWriter::AnnotationCsvWriter(const Schema& schema, LayerSet layers)
    : AnnotationCsvWriter() {
  columns_.emplace_back("annotation_id");
  has_id_column_ = true;
  for (const TypeSchema& type : schema.types) {
    if ((layers & GetBit(type.layer)) != 0) AddColumns(type.attributes);
  }
  for (const LinkTypeSchema& type : schema.link_types) {
    if ((layers & GetBit(type.layer)) == 0) continue;
    AddColumns(type.roles);
    AddColumns(type.attributes);
  }
}

void AnnotationCsvWriter::AddColumns(std::span<const AttributeSchema> attributes) {
  for (const AttributeSchema& attribute : attributes) {
    if (FindColumn(attribute.name) < columns_.size()) continue;
    std::string header = attribute.name;
    while (std::ranges::contains(columns_, header, &Column::header)) header += "_attribute";
    columns_.emplace_back(std::move(header), attribute.name);
  }
}

void AnnotationCsvWriter::AddContextColumns() {
  // An attribute keeps its header.
  for (std::string header : {"lang", "domain"}) {
    while (std::ranges::contains(columns_, header, &Column::header)) header.insert(0, "document_");
    columns_.emplace_back(std::move(header));
  }
  has_context_columns_ = true;
}

size_t AnnotationCsvWriter::FindColumn(std::string_view name) const {
  return std::ranges::find(columns_.begin() + kLeadingColumns.size(), columns_.end(), name,
                           &Column::field) -
         columns_.begin();
}

std::string AnnotationCsvWriter::FormatHeader() const {
  std::vector<std::string_view> headers(columns_.size());
  std::ranges::transform(columns_, headers.begin(), &Column::header);
  std::string row;
  AppendCsvRow(row, headers);
  return row;
}

void AnnotationCsvWriter::WriteRows(const Document& document, const AnnotationStore& store,
                                    std::string& out, std::set<std::string>& omitted_names) const {
  const std::string document_id = ReplaceInvalidUtf8(document.id);
  std::optional<AnnotationIds> ids;
  if (has_id_column_) ids.emplace(store);
  CsvRow row(columns_.size());
  const auto set_attributes = [&](std::span<const Attribute> attributes) {
    for (const Attribute& attribute : attributes) {
      const size_t column = FindColumn(attribute.name);
      if (column == columns_.size()) {
        omitted_names.insert(attribute.name);
      } else if (ids && attribute.type == ValueType::kAnnotation) {
        row.SetId(column, ids->Format(attribute.target));
      } else {
        row.Set(column, attribute.value, attribute.type == ValueType::kNumber);
      }
    }
  };
  const auto append_row = [&] {
    if (has_context_columns_ && document.reported_language) {
      row.Set(columns_.size() - 2, *document.reported_language);
      row.Set(columns_.size() - 1, document.domain);
    }
    row.AppendTo(out);
  };
  CodePointCounter offsets(document.text);
  for (size_t i = 0; i < store.annotations.size(); ++i) {
    const Annotation& annotation = store.annotations[i];
    const fmt::format_int begin(offsets.At(annotation.span.begin));
    const fmt::format_int end(offsets.At(annotation.span.end));
    const Names<kTypeColumn + 1> cells = {document_id, begin.c_str(), end.c_str(),
                                          annotation.span.In(document.text), annotation.type};
    for (size_t column = 0; column < cells.size(); ++column) row.Set(column, cells[column]);
    row.Set(kTypeColumn + 1, annotation.value,
            ids && !annotation.is_timex && annotation.value_type == ValueType::kNumber);
    set_attributes(annotation.attributes);
    row.Set(kRuleColumn, annotation.rule);
    if (ids) row.SetId(kAnnotationIdColumn, ids->Format(static_cast<AnnotationId>(i)));
    append_row();
  }
  for (const Link& link : store.links) {
    const auto has_column = [this](const LinkArgument& argument) {
      return FindColumn(argument.role) < columns_.size();
    };
    if (!ids || !std::ranges::all_of(link.arguments, has_column)) {
      omitted_names.insert(link.type);
      continue;
    }
    row.Set(0, document_id);
    row.Set(kTypeColumn, link.type);
    row.Set(kRuleColumn, link.rule);
    for (const LinkArgument& argument : link.arguments)
      row.SetId(FindColumn(argument.role), ids->Format(argument.annotation));
    set_attributes(link.attributes);
    append_row();
  }
}

bool NeedsSchemaColumns(const Schema& schema, LayerSet layers) {
  const auto is_selected = [layers](const auto& type) {
    return (layers & GetBit(type.layer)) != 0;
  };
  const auto needs_columns = [&](const TypeSchema& type) {
    const auto is_typed = [](const AttributeSchema& attribute) {
      return attribute.type != ValueType::kText;
    };
    const bool has_declared_layer =
        type.layer != kTimexLayer && schema.GetLayer(type.layer).name != kDefaultLayerName;
    return is_selected(type) &&
           (has_declared_layer || std::ranges::any_of(type.attributes, is_typed));
  };
  return std::ranges::any_of(schema.link_types, is_selected) ||
         std::ranges::any_of(schema.types, needs_columns);
}

}  // namespace timesmith
