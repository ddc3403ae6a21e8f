#include <fmt/format.h>

#include <algorithm>

#include "eval/report/html_rules.h"
#include "eval/report/tables.h"
#include "runtime/io/xml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>timesmith evaluation</title>
<style>
:root { color-scheme: light dark; --line: #8884; --faint: #8881; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; font-size: 1.15rem; }
.scroll { overflow: auto; max-height: 32rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .6rem; border-bottom: 1px solid var(--line); text-align: right; white-space: pre; }
th { position: sticky; top: 0; background: Canvas; vertical-align: bottom; }
.text { text-align: left; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr)); gap: 1rem 2rem; }
.chart { display: grid; grid-template-columns: 4.5rem 1fr 2.6rem; gap: .15rem .5rem; align-items: center; }
.chart h3 { grid-column: 1 / -1; margin: 0; font-size: 1rem; overflow-wrap: anywhere; }
.bar { background: var(--faint); height: .8rem; } .bar i { display: block; height: 100%; background: #3b7dd8; }
pre { overflow-x: auto; background: var(--faint); padding: .6rem; }
summary { cursor: pointer; } summary small { opacity: .7; }
.document { white-space: pre-wrap; padding: .6rem 1rem; border-left: 3px solid var(--line); margin: .4rem 0 1rem; }
.pair { display: inline-grid; vertical-align: top; padding: 0 .25rem; margin-bottom: .15rem; border-radius: .25rem; background: #2e9e5b33; }
.pair small { font: 11px/1.3 ui-monospace, monospace; }
.missed { background: #e0382e44; } .spurious { background: #a24fd844; } .value, .attribute { background: #f0902055; } .type, .extent { background: #d8c22e44; }
.document-type { margin: .4rem 0 0; font-size: .9rem; } .links { margin: .4rem 0 1rem; } .links .pair { display: grid; }
th button { all: unset; cursor: pointer; } th button:focus-visible { outline: 2px solid; }
th[aria-sort=descending] button::after { content: " ▼"; } th[aria-sort=ascending] button::after { content: " ▲"; }
#omissions td { white-space: pre-wrap; overflow-wrap: anywhere; vertical-align: top; } #omissions td:first-child { white-space: pre; }
.errors h3 { margin: 1.6rem 0 .3rem; font-size: 1rem; scroll-margin-top: 1rem; } .errors h3 small { font-weight: normal; }
.errors ol { margin: 0; } .errors li { margin-bottom: .5rem; } .errors li small { display: block; }
.errors mark { color: inherit; border-radius: .25rem; padding: 0 .15rem; }
.pair { scroll-margin-top: 30vh; } .pair:target { outline: 2px solid; }
</style>
<h1>Evaluation</h1>
)";

std::string FormatChart(const std::string& title, const MatchCounts& counts,
                        std::span<const Measure> measures, bool is_timex) {
  std::string html = fmt::format("<div class=chart><h3>{}</h3>", EscapeHtml(title));
  const auto add_bar = [&](std::string_view name) {
    html += fmt::format(
        "<span>{0}</span><span class=bar><i "
        "style=\"width:{1:.1f}%\"></i></span><span>{1:.1f}</span>",
        EscapeHtml(name), counts.GetCounts(name).ComputeScore().f1);
  };
  for (const Measure measure : measures) {
    if (is_timex || (measure != Measure::kType && counts.GetCounts(measure).gold > 0))
      add_bar(GetMeasureName(measure));
  }
  for (const NamedMeasure& measure : counts.measures) {
    if (measure.is_attribute && !is_timex) add_bar(measure.name);
  }
  return html + "</div>\n";
}

std::string FormatCharts(const Report& report) {
  std::string html = "<h2>F1</h2><div class=charts>";
  std::vector<std::string> type_names = report.run->ListOtherTypes();
  type_names.emplace(type_names.begin(), kTimexTypeName);
  for (const std::string& type_name : type_names) {
    for (const auto& [key, split] : BreakDown(*report.run, type_name, report.group_by_keys)) {
      html += FormatChart(FormatGroupLabel(type_name, key), split.ComputeTotal(), report.measures,
                          type_name == kTimexTypeName);
    }
  }
  return html + "</div>\n";
}

std::string DescribeTimexSide(const AlignedPair& pair, const Annotation* timex,
                              std::string_view text) {
  if (timex == nullptr) return "nothing";
  const std::string extent = pair.is_match() && !pair.same_extent
                                 ? fmt::format(" “{}”", CollapseWhitespace(timex->span.In(text)))
                                 : "";
  return fmt::format("{} {}{}", timex->type, timex->value, extent);
}

// A line for each side of the pair; one line if they agree.
std::string FormatPairLabels(const ScoredDocument& document, const AlignedPair& pair) {
  const auto format_line = [](std::string_view side, std::string_view description) {
    return fmt::format("<small>{}</small>",
                       EscapeHtml(Trim(fmt::format("{} {}", side, description))));
  };
  const bool is_timex = pair.type->is_timex();
  const std::string system = is_timex ? DescribeTimexSide(pair, pair.system, document.text())
                                      : DescribeSystemSide(document, pair);
  if (GetErrorKind(pair).empty()) return format_line("", system);
  const std::string gold = is_timex ? DescribeTimexSide(pair, pair.gold, document.text())
                                    : DescribeGoldSide(document, pair);
  return format_line("gold", gold) + format_line("found", system);
}

std::string FormatPairElement(const Run& run, const ScoredDocument& document,
                              const AlignedPair& pair, std::string_view text) {
  std::string html = fmt::format("<span class=\"pair {}\"", GetErrorKind(pair));
  if (!GetErrorKind(pair).empty()) AppendAttribute(html, "id", MakeErrorId(run, document, pair));
  if (pair.has_system()) AppendAttribute(html, "title", pair.GetRule());
  return html + fmt::format("><span>{}</span>{}</span>", EscapeHtml(text),
                            FormatPairLabels(document, pair));
}

// The text with the pairs of one annotation type, or a list of the pairs of one link type.
std::string FormatTypeSection(const Run& run, const ScoredDocument& document,
                              const ScoredType& type) {
  const std::string_view text = document.text();
  std::string html;
  uint32_t written = 0;
  for (const AlignedPair& pair : document.aligned_pairs) {
    if (pair.type != &type) continue;
    if (type.is_link()) {
      html += FormatPairElement(run, document, pair, FormatInContext(pair.span, text));
      continue;
    }
    // Where pairs overlap, the later one shows the remaining text.
    const Span span{std::max(pair.span.begin, written), std::max(pair.span.end, written)};
    html.append(EscapeHtml(Span{written, span.begin}.In(text)))
        .append(FormatPairElement(run, document, pair, span.In(text)));
    written = span.end;
  }
  if (html.empty() && !type.is_timex()) return html;
  const std::string heading =
      type.is_timex() ? "" : fmt::format("<h4 class=document-type>{}</h4>", EscapeHtml(type.name));
  return type.is_link() ? fmt::format("{}<div class=links dir=auto>{}</div>", heading, html)
                        : fmt::format("{}<div class=document dir=auto>{}{}</div>", heading, html,
                                      EscapeHtml(text.substr(written)));
}

std::string FormatAlignedDocument(const Run& run, const ScoredDocument& document,
                                  size_t error_count) {
  std::string html = fmt::format(
      "<details><summary>{} <small>{} gold, {} wrong</small></summary>",
      EscapeHtml(document.gold->name),
      std::ranges::count_if(document.aligned_pairs, &AlignedPair::has_gold), error_count);
  for (const ScoredType& type : document.plan->catalog.types())
    html += FormatTypeSection(run, document, type);
  return html + "</details>\n";
}

std::string FormatAlignedDocuments(const Run& run) {
  std::multimap<size_t, const ScoredDocument*, std::greater<>> by_error_count;
  for (const ScoredDocument& document : run.documents) {
    const size_t error_count =
        std::ranges::count_if(document.aligned_pairs,
                              [](const AlignedPair& pair) { return !GetErrorKind(pair).empty(); });
    if (!document.gold->held_out) by_error_count.emplace(error_count, &document);
  }
  std::string html = "<h2>Documents, worst first</h2><p><span class=pair>right</span>";
  for (const std::string_view kind : kErrorKinds)
    html += fmt::format(" <span class=\"pair {0}\">{0}</span>", kind);
  html += " Point at an expression to see its rule.</p>\n";
  for (const auto& [error_count, document] : by_error_count)
    html += FormatAlignedDocument(run, *document, error_count);
  return html;
}

}  // namespace

std::string FormatHtmlTable(const Table& table) {
  if (table.rows.empty()) return "";
  const auto get_style = [&](size_t i) {
    return std::holds_alternative<std::string>(table.rows[0][i]) ? " class=text" : "";
  };
  std::string html =
      fmt::format("<h2>{}</h2><div class=scroll><table><tr>", EscapeHtml(table.title));
  for (size_t i = 0; i < table.columns.size(); ++i) {
    html += fmt::format("<th{}>{}</th>", get_style(i),
                        EscapeHtml(Trim(table.columns[i].group + '\n' + table.columns[i].name)));
  }
  for (const std::vector<Cell>& row : table.rows) {
    html += "\n<tr>";
    for (size_t i = 0; i < row.size(); ++i)
      html += fmt::format("<td{}>{}</td>", get_style(i), EscapeHtml(FormatTableCell(row[i])));
  }
  return html + "</table></div>\n";
}

std::string FormatHtmlReport(const Report& report) {
  std::string html(kHead);
  if (report.comparison)
    html += fmt::format("<pre>{}</pre>\n",
                        EscapeHtml(FormatComparison(*report.comparison, report.tolerance)));
  html += FormatCharts(report);
  for (const Table& table : MakeScoreTables(report)) html += FormatHtmlTable(table);
  html += fmt::format("<div id=omissions>{}</div>\n", FormatHtmlTable(MakeOmissionsTable(report)));
  const ErrorsByRule errors(*report.run);
  const auto rules = std::ranges::find(report.tables, "rules", &Table::key);
  if (rules != report.tables.end()) html += errors.FormatRuleTable(*rules);
  for (const Table& table : report.tables) {
    if (table.key != "rules") html += FormatHtmlTable(table);
  }
  return html + errors.FormatErrors() + FormatAlignedDocuments(*report.run) + "</html>\n";
}

}  // namespace timesmith
