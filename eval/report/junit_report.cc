#include <fmt/core.h>

#include "eval/report/tables.h"
#include "runtime/io/timeml.h"
#include "runtime/io/xml.h"
#include "runtime/text/unicode.h"

namespace timesmith {

std::string FormatJunitReport(const Report& report) {
  const std::optional<Comparison>& comparison = report.comparison;
  std::map<std::string, std::vector<ReportEntry>> entries_by_document;
  // Breaks within a tolerance do not fail.
  if (!comparison || !report.tolerance) {
    for (const ReportEntry& entry : comparison ? comparison->broken : ListErrors(*report.run, {}))
      entries_by_document[entry.document].push_back(entry);
  }
  std::string cases;
  size_t count = 0;
  size_t failures = 0;
  const auto add = [&](std::string_view suite, std::string_view name, const std::string& message,
                       const std::string& details) {
    ++count;
    cases += "  <testcase";
    AppendAttribute(cases, "classname", ReplaceInvalidUtf8(suite));
    AppendAttribute(cases, "name", ReplaceInvalidUtf8(name));
    if (message.empty()) {
      cases += "/>\n";
      return;
    }
    ++failures;
    AppendAttribute(cases += "><failure", "message", ReplaceInvalidUtf8(message));
    AppendEscaped(cases += '>', ReplaceInvalidUtf8(details));
    cases += "</failure></testcase>\n";
  };
  if (comparison) {
    add("gate", "verdict",
        comparison->Passes(report.tolerance) ? "" : FormatVerdict(*comparison, report.tolerance),
        FormatComparison(*comparison, report.tolerance));
  }
  for (const std::string& failure : report.failures)
    add("not scored", failure.substr(0, failure.find(": ")), failure, failure);
  for (const ScoredDocument& document : report.run->documents) {
    if (document.gold->held_out) continue;
    const std::vector<ReportEntry>& entries = entries_by_document[document.gold->name];
    add(document.gold->corpus, document.gold->name,
        entries.empty() ? "" : fmt::format("{} {}", entries.size(), comparison ? "broke" : "wrong"),
        FormatReportEntries(entries, false));
  }
  return fmt::format(
      "{}<testsuite name=\"timesmith eval\" tests=\"{}\" failures=\"{}\" "
      "errors=\"0\">\n{}</testsuite>\n",
      kXmlDeclaration, count, failures, cases);
}

}  // namespace timesmith
