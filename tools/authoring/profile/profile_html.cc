#include <fmt/format.h>

#include <limits>

#include "eval/report/tables.h"
#include "runtime/io/xml.h"
#include "tools/authoring/profile/profile_report.h"

namespace timesmith {
namespace {

// Parts narrower than this share of the whole would be less than a pixel wide.
constexpr double kMinWidthShare = 0.0005;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>timesmith profile</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem; }
.scroll { overflow: auto; max-height: 30rem; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .6rem; border-bottom: 1px solid #8884; text-align: right; }
th { position: sticky; top: 0; background: Canvas; cursor: pointer; }
.text { text-align: left; }
.flame { display: inline-block; vertical-align: top; white-space: nowrap; overflow: hidden; }
.flame > span { display: block; overflow: hidden; text-overflow: ellipsis; text-indent: .2rem; cursor: zoom-in;
  font: 12px/1.8 ui-monospace, monospace; background: #f0902066; box-shadow: inset -1px -1px Canvas; }
.flame > span:hover { background: #f09020; }
.flame.zoomed { width: 100% !important; }
.flame:has(> .zoomed) > .flame:not(.zoomed) { display: none; }
</style>
<h1>Profile</h1>
)";

constexpr std::string_view kScript = R"(<script>
for (const label of document.querySelectorAll(".flame > span")) label.onclick = () => {
  for (const box of document.querySelectorAll(".flame")) box.classList.toggle("zoomed", box.contains(label));
};
for (const heading of document.querySelectorAll("th")) heading.onclick = () => {
  const body = heading.closest("tbody"), cell = (row) => row.cells[heading.cellIndex].textContent;
  body.append(...[...body.rows].slice(1).sort((a, b) =>
    heading.className == "text" ? cell(a).localeCompare(cell(b)) : cell(b) - cell(a)));
};
</script></html>
)";

void AppendFlame(std::string& html, const Flame& flame, double outer, double total) {
  if (flame.seconds <= kMinWidthShare * total) return;
  html +=
      fmt::format("<div class=flame style=\"width:{:.3f}%\"><span", 100 * flame.seconds / outer);
  AppendAttribute(html, "title",
                  fmt::format("{}: {:.3f} ms, {:.1f}%", flame.name, 1000 * flame.seconds,
                              100 * flame.seconds / total));
  html += '>';
  AppendEscaped(html, flame.name);
  html += "</span>";
  for (const Flame& part : flame.parts) AppendFlame(html, part, flame.seconds, total);
  html += "</div>";
}

Table MakeCauseTable(const Profile& profile) {
  Table table{.title = "Causes",
              .columns = {{"", "rule"}, {"", "cause"}, {"", "try"}, {"", "worst input"}}};
  for (const Cost& rule : profile.rules) {
    if (!rule.cause.empty())
      table.rows.push_back({rule.name, rule.cause, rule.advice, rule.worst_input});
  }
  return table;
}

}  // namespace

std::string FormatProfileHtml(const Profile& profile) {
  std::string html = fmt::format("{}<p>{}. Click a box to zoom, and a heading to sort.</p>\n",
                                 kHead, FormatProfileSummary(profile));
  AppendFlame(html, profile.flame, profile.flame.seconds, profile.flame.seconds);
  html += FormatHtmlTable(MakeCauseTable(profile));
  for (const Table& table : MakeProfileTables(profile, std::numeric_limits<int32_t>::max()))
    html += FormatHtmlTable(table);
  return html.append(kScript);
}

}  // namespace timesmith
