#include "eval/report/html_rules.h"

#include <fmt/format.h>

#include <algorithm>

#include "eval/report/tables.h"
#include "runtime/io/xml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Empty cells sort last in both directions.
constexpr std::string_view kRuleTableScript = R"(<script>
const table = document.getElementById("rules");
table.tHead.addEventListener("click", ({ target }) => {
  const header = target.closest("th");
  const isText = header.classList.contains("text");
  const ascends = header.ariaSort ? header.ariaSort === "descending" : isText;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = ascends ? "ascending" : "descending";
  const rows = [...table.tBodies[0].rows].map((row) => [row.cells[header.cellIndex].textContent, row]);
  const compare = isText ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  rows.sort(([a], [b]) => (a && b ? (ascends ? 1 : -1) * compare(a, b) : !a - !b));
  for (const [, row] of rows) table.tBodies[0].append(row);
});
addEventListener("click", ({ target }) => {
  const id = target.closest("a")?.hash.slice(1);
  if (id) document.getElementById(id)?.closest("details")?.setAttribute("open", "");
});
</script>
)";

std::string_view GetCellClass(const Cell& cell) {
  return std::holds_alternative<std::string>(cell) ? " class=text" : "";
}

std::string FormatRuleHeader(const Table& rules) {
  std::string html = "<thead><tr>";
  for (size_t i = 0; i < rules.columns.size(); ++i) {
    std::string name = rules.columns[i].name;
    std::ranges::replace(name, '_', ' ');
    html += fmt::format("<th{}{}><button>{}</button></th>", GetCellClass(rules.rows[0][i]),
                        name == "errors" ? " aria-sort=descending" : "", name);
  }
  return html + "</thead>";
}

std::string FormatErrorInContext(const Run& run, const ScoredDocument& document,
                                 const AlignedPair& pair) {
  const ReportEntry error = DescribeError(run, document, pair);
  const Span context = ExpandToContext(error.span, document.text());
  const auto format_text = [&](Span span) { return EscapeHtml(span.In(document.text())); };
  std::string html = fmt::format(
      R"(<li><bdi>…{}<mark class="{}">{}</mark>{}…</bdi><small>{}: <a href="#{}">{}</a>)",
      format_text({context.begin, error.span.begin}), error.kind,
      EscapeHtml(AbbreviateSpan(error.span, document.text())),
      format_text({error.span.end, context.end}), error.kind, MakeErrorId(run, document, pair),
      EscapeHtml(error.document));
  for (const auto& [label, detail] : error.details)
    html += fmt::format(" · <b>{}</b> <bdi>{}</bdi>", label, EscapeHtml(detail));
  return html + "</small>\n";
}

}  // namespace

std::string EscapeHtml(std::string_view text) {
  std::string escaped;
  AppendEscaped(escaped, ReplaceInvalidUtf8(text));
  return escaped;
}

std::string MakeErrorId(const Run& run, const ScoredDocument& document, const AlignedPair& pair) {
  return fmt::format("error-{}-{}", &document - run.documents.data(),
                     &pair - document.aligned_pairs.data());
}

ErrorsByRule::ErrorsByRule(const Run& run) : run_(run) {
  for (const ScoredDocument& document : run.documents) {
    for (const AlignedPair& pair : document.aligned_pairs) {
      if (GetErrorKind(pair).empty()) continue;
      Group& group = groups_[std::string(pair.GetRule())];
      if (group.id.empty()) group.id = fmt::format("rule-{}", groups_.size());
      group.errors.emplace_back(&document, &pair);
    }
  }
}

std::string ErrorsByRule::FormatRuleTable(const Table& rules) const {
  if (rules.rows.empty()) return "";
  std::string html =
      "<h2>Rules, worst first</h2><p>Click a column to sort, or a rule to see its errors.";
  if (const auto missed = groups_.find(""); missed != groups_.end()) {
    html += fmt::format(R"( No rule matched <a href="#{}">{} of the gold annotations</a>.)",
                        missed->second.id, missed->second.errors.size());
  }
  html += "</p><div class=scroll><table id=rules>" + FormatRuleHeader(rules);
  for (const std::vector<Cell>& row : rules.rows) {
    const auto group = groups_.find(std::get<std::string>(row[0]));
    html += "\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      std::string content = EscapeHtml(FormatTableCell(row[i]));
      if (i == 0 && group != groups_.end())
        content = fmt::format(R"(<a href="#{}">{}</a>)", group->second.id, content);
      html += fmt::format("<td{}>{}</td>", GetCellClass(row[i]), content);
    }
  }
  return html.append("</table></div>\n").append(kRuleTableScript);
}

std::string ErrorsByRule::FormatGroup(const std::string& rule, const Group& group) const {
  std::string items;
  size_t held_out_count = 0;
  for (const auto& [document, pair] : group.errors) {
    if (document->gold->held_out) {
      ++held_out_count;
    } else {
      items += FormatErrorInContext(run_, *document, *pair);
    }
  }
  return fmt::format(
      "<section class=errors><h3 id={}>{} <small>{} {}{} {}</small></h3><ol>{}</ol></section>\n",
      group.id, rule.empty() ? "No rule" : EscapeHtml(rule), group.errors.size(),
      group.errors.size() == 1 ? "error" : "errors",
      held_out_count == 0 ? "" : fmt::format(" ({} held out and not shown)", held_out_count),
      EscapeHtml(run_.FormatRuleLocations(rule)), items);
}

std::string ErrorsByRule::FormatErrors() const {
  if (groups_.empty()) return "";
  std::vector<std::string> rules = ListKeys(groups_);
  std::ranges::stable_sort(rules, std::greater(), [&](const std::string& rule) {
    return rule.empty() ? 0 : groups_.at(rule).errors.size();
  });
  std::string html = "<h2>Errors by rule</h2>\n";
  for (const std::string& rule : rules) html += FormatGroup(rule, groups_.at(rule));
  return html;
}

}  // namespace timesmith
