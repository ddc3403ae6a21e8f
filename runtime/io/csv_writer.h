#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pipeline/document.h"

namespace timesmith {

// Appends one row. A cell that a spreadsheet would evaluate as a formula gets a leading apostrophe.
void AppendCsvRow(std::string& out, std::span<const std::string_view> cells);
inline void AppendCsvRow(std::string& out, std::initializer_list<std::string_view> cells) {
  AppendCsvRow(out, std::span(cells));
}

// Writes a row for each annotation, and then one for each link. Thread-safe.
class AnnotationCsvWriter {
 public:
  // With the standard columns alone, it writes no links.
  AnnotationCsvWriter();
  // Adds the column `annotation_id`, and one for each attribute and role in `layers` of `schema`.
  AnnotationCsvWriter(const Schema& schema, LayerSet layers);

  // Appends the columns `lang` and `domain`, for Document::reported_language.
  void AddContextColumns();

  std::string FormatHeader() const;

  // Adds to `omitted_names` each attribute and link type for which it has no columns.
  void WriteRows(const Document& document, const AnnotationStore& store, std::string& out,
                 std::set<std::string>& omitted_names) const;

 private:
  void AddColumns(std::span<const AttributeSchema> attributes);
  // The index of the column for an attribute or role; columns_.size() if there is none.
  size_t FindColumn(std::string_view name) const;

  struct Column {
    std::string header;
    // The attribute or role that it holds; empty for any other column.
    std::string field;
  };

  std::vector<Column> columns_;
  bool has_id_column_ = false;
  bool has_context_columns_ = false;
};

// Whether `layers` of `schema` declare a layer of their own, a link type, or an attribute that is
// not Text. Packs that have none of these keep the standard columns, which scripts rely on.
bool NeedsSchemaColumns(const Schema& schema, LayerSet layers);

}  // namespace timesmith
