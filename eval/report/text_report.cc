#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "eval/report/tables.h"
#include "runtime/io/highlight.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr size_t kGap = 2;
constexpr size_t kMaxMismatchesShown = 20;

std::string FormatGroupHeadings(const Table& table, std::span<const size_t> widths) {
  std::string line;
  for (size_t first = 0, end = 0; first < widths.size(); first = end) {
    const std::string& group = table.columns[first].group;
    size_t width = 0;
    for (; end < widths.size() && table.columns[end].group == group; ++end)
      width += widths[end] + kGap;
    line += group.empty() ? std::string(width, ' ')
                          : fmt::format("{:-^{}}  ", ' ' + group + ' ', width - kGap);
  }
  return Trim(line).empty() ? "" : line.erase(line.find_last_not_of(' ') + 1) + '\n';
}

std::string FormatRuleWithLocation(const ReportEntry& entry) {
  return entry.rule_location.empty() ? entry.rule
                                     : fmt::format("{} ({})", entry.rule, entry.rule_location);
}

void AppendReportEntry(const ReportEntry& entry, const std::string& indent, bool names_rule,
                       std::string& text) {
  text += fmt::format("{}{}: {}: {}\n", indent, entry.kind, entry.document, entry.context);
  for (const auto& [label, detail] : entry.details)
    text += fmt::format("{}    {:<10} {}\n", indent, label, detail);
  if (names_rule && !entry.rule.empty())
    text += fmt::format("{}    {:<10} {}\n", indent, "rule", FormatRuleWithLocation(entry));
  if (!entry.consequences.empty()) text += fmt::format("{}    and, counted from it:\n", indent);
  for (const ReportEntry& consequence : entry.consequences)
    AppendReportEntry(consequence, indent + "      ", names_rule, text);
}

}  // namespace

std::string FormatTextTable(const Table& table) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Column& column : table.columns) lines[0].push_back(column.name);
  for (const std::vector<Cell>& row : table.rows)
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()), FormatTableCell);
  std::vector<size_t> widths(table.columns.size());
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], CountCodePoints(line[i]));
  }
  std::string text = FormatGroupHeadings(table, widths);
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string padding(widths[i] - CountCodePoints(line[i]), ' ');
      const bool is_text =
          !table.rows.empty() && std::holds_alternative<std::string>(table.rows[0][i]);
      text.append(is_text ? line[i] + padding : padding + line[i]).append(kGap, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string FormatReportEntries(std::span<const ReportEntry> entries, bool by_rule) {
  std::string text;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (by_rule && (i == 0 || entries[i].rule != entries[i - 1].rule)) {
      text += fmt::format(
          "{}: {}\n",
          entries[i].rule.empty() ? "no rule known" : FormatRuleWithLocation(entries[i]),
          std::ranges::count(entries, entries[i].rule, &ReportEntry::rule));
    }
    AppendReportEntry(entries[i], by_rule ? "  " : "", !by_rule, text);
  }
  return text.empty() ? text : EscapeControlCharacters(text) + '\n';
}

std::string FormatComparison(const Comparison& comparison, std::optional<double> tolerance) {
  // What broke comes last, so that it remains visible in a terminal.
  std::string text =
      FormatReportEntries(comparison.fixed, true) + FormatReportEntries(comparison.broken, true);
  const size_t shown = std::min(comparison.mismatches.size(), kMaxMismatchesShown);
  for (size_t i = 0; i < shown; ++i)
    text += EscapeControlCharacters(comparison.mismatches[i]) + '\n';
  if (shown < comparison.mismatches.size())
    text += fmt::format("and {} more\n", comparison.mismatches.size() - shown);
  return text + FormatVerdict(comparison, tolerance) + '\n';
}

std::string FormatTextReport(const Report& report) {
  std::string text = report.errors ? FormatReportEntries(*report.errors, false) : "";
  for (const Table& table : report.tables)
    text += fmt::format("{}\n{}\n", table.title, FormatTextTable(table));
  std::string_view separator;
  for (const Table& table : MakeScoreTables(report))
    text.append(std::exchange(separator, "\n")).append(FormatTextTable(table));
  if (report.comparison) text += '\n' + FormatComparison(*report.comparison, report.tolerance);
  return text;
}

}  // namespace timesmith
