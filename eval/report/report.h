// The results of an evaluation, independent of their output format.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "eval/baseline/comparison.h"
#include "eval/scorers/breakdown.h"
#include "eval/scorers/error_analysis.h"

namespace timesmith {

// Percentages are doubles, and counts whole numbers.
using Cell = std::variant<std::monostate, std::string, uint64_t, double>;

struct Column {
  // Shown once above adjacent columns that share it.
  std::string group;
  std::string name;
};

struct Table {
  // The key in JSON.
  std::string key;
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

struct Report {
  const Run* run = nullptr;
  std::vector<GroupByKey> group_by_keys = {GroupByKey::kLanguage, GroupByKey::kDomain};
  std::vector<Measure> measures = {Measure::kStrict, Measure::kRelaxed, Measure::kType,
                                   Measure::kValue};
  bool splits_holdout = false;
  std::optional<std::vector<ReportEntry>> errors;
  std::vector<Table> tables;
  std::optional<Comparison> comparison;
  std::optional<double> tolerance;
  // The message for each file or document that could not be read or scored.
  std::vector<std::string> failures;
  Omissions omissions;
};

enum class ReportFormat : uint8_t { kTable, kJson, kMarkdown, kJunit };
inline constexpr Names<4> kReportFormatNames = {"table", "json", "markdown", "junit"};

std::string FormatTextReport(const Report& report);
std::string FormatJsonReport(const Report& report);
std::string FormatMarkdownReport(const Report& report);
// A test case for each document. It fails if something in it broke or, with nothing to compare
// with, if it has an error. Each of `failures` is a failed test case too.
std::string FormatJunitReport(const Report& report);
// One self-contained file.
std::string FormatHtmlReport(const Report& report);

// Only what changed, for a terminal.
std::string FormatComparison(const Comparison& comparison, std::optional<double> tolerance);
// With a heading for each rule, if `by_rule`.
std::string FormatReportEntries(std::span<const ReportEntry> entries, bool by_rule);
std::string SerializeReportEntries(std::span<const ReportEntry> entries);

}  // namespace timesmith
