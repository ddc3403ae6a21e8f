#include <fmt/format.h>

#include <algorithm>

#include "eval/report/tables.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// A comment on a pull request has a size limit.
constexpr size_t kMaxRows = 100;

// A backslash makes punctuation literal. An @ would still notify someone, so it is broken up.
std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\`*_[]<>|&~#!$:@").contains(c)) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
    if (c == '@') escaped += "&#8203;";
  }
  return escaped;
}

std::string FormatMarkdownTable(const Table& table) {
  if (table.rows.empty()) return "";
  std::string text = fmt::format("### {}\n\n|", EscapeMarkdown(table.title));
  for (const Column& column : table.columns)
    text += fmt::format(" {} |", EscapeMarkdown(Trim(column.group + ' ' + column.name)));
  text += "\n|";
  for (const Cell& cell : table.rows[0])
    text += std::holds_alternative<std::string>(cell) ? " --- |" : " ---: |";
  const size_t shown = std::min(table.rows.size(), kMaxRows);
  for (const std::vector<Cell>& row : std::span(table.rows).first(shown)) {
    text += "\n|";
    for (const Cell& cell : row)
      text += fmt::format(" {} |", EscapeMarkdown(FormatTableCell(cell)));
  }
  if (shown < table.rows.size()) text += fmt::format("\n\nAnd {} more.", table.rows.size() - shown);
  return text + "\n\n";
}

void AddEntryRows(std::span<const ReportEntry> entries, Table& table) {
  for (const ReportEntry& entry : entries) {
    std::vector<std::string> details;
    details.reserve(entry.details.size());
    for (const auto& [label, detail] : entry.details)
      details.push_back(fmt::format("{} {}", label, detail));
    table.rows.push_back({entry.kind, entry.rule, entry.document, entry.context,
                          fmt::format("{}", fmt::join(details, "; "))});
    AddEntryRows(entry.consequences, table);
  }
}

std::string FormatMarkdownTable(const std::string& title, std::span<const ReportEntry> entries) {
  Table table{
      "", title, {{"", "kind"}, {"", "rule"}, {"", "document"}, {"", "text"}, {"", "details"}}};
  AddEntryRows(entries, table);
  return FormatMarkdownTable(table);
}

}  // namespace

std::string FormatMarkdownReport(const Report& report) {
  std::string text;
  if (const std::optional<Comparison>& comparison = report.comparison) {
    Table mismatches{"", "Gold or options", {{"", "change"}}};
    for (const std::string& mismatch : comparison->mismatches)
      mismatches.rows.push_back({mismatch});
    text = fmt::format("**{}**\n\n", EscapeMarkdown(FormatVerdict(*comparison, report.tolerance))) +
           FormatMarkdownTable(mismatches) + FormatMarkdownTable("Broke", comparison->broken) +
           FormatMarkdownTable("Fixed", comparison->fixed) +
           FormatMarkdownTable(MakeChangeTable(*comparison));
  }
  for (const Table& table : MakeScoreTables(report)) text += FormatMarkdownTable(table);
  text += FormatMarkdownTable(MakeOmissionsTable(report));
  for (const Table& table : report.tables) text += FormatMarkdownTable(table);
  return report.errors ? text + FormatMarkdownTable("Errors", *report.errors) : text;
}

}  // namespace timesmith
