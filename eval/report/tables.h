#pragma once

#include <map>
#include <string>

#include "eval/report/report.h"

namespace timesmith {

// The tables that have rows. For TIMEX3: a row for each group, then the total and the macro average
// if there are several groups. For the other types: such rows for each, and a table of attributes.
std::vector<Table> MakeScoreTables(const Report& report);

// These tables have the column "type" only if a type other than TIMEX3 is scored.
Table MakeConfidenceTable(const Run& run, uint64_t seed);
Table MakeChangeTable(const Comparison& comparison);
// `ablated_totals` has, for each rule that contributed to the run, the totals without that rule.
// Rows are sorted by errors and then by hits, descending.
Table MakeRulesTable(const Run& run, const std::map<std::string, CountsByType>& ablated_totals);
// The value F1 of each corpus. `runs` has a run for each of `domains`.
Table MakeCrossDomainTable(std::span<const std::string> domains, std::span<const Run> runs);

Table MakeMissedShapesTable(const Run& run);

// A row for each failure and each kind of omission.
Table MakeOmissionsTable(const Report& report);

// Such as "3 fixed, 1 broke; value F1 91.20 (+0.42, p = 0.310): FAIL".
std::string FormatVerdict(const Comparison& comparison, std::optional<double> tolerance);

// The key's values, preceded by the type's name unless that is TIMEX3.
std::string FormatGroupLabel(std::string_view type_name, std::span<const std::string> key);

std::string FormatTableCell(const Cell& cell);
std::string FormatTextTable(const Table& table);
// With its title.
std::string FormatHtmlTable(const Table& table);

}  // namespace timesmith
