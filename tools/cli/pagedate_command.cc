#include "tools/cli/pagedate_command.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/io/csv_writer.h"
#include "runtime/io/highlight.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"
#include "tools/batch/page_job.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/shared_options.h"

namespace timesmith {
namespace {

enum class PageFormat : uint8_t { kTable, kJsonLines, kCsv };
constexpr Names<3> kPageFormatNames = {"table", "jsonl", "csv"};

// Consumers of ISO times seldom take an hour alone.
std::string FormatEvidenceDate(const std::optional<Evidence>& evidence) {
  if (!evidence) return "";
  CalendarPeriod date = evidence->date;
  if (date.granularity == Unit::kHour)
    std::tie(date.granularity, date.minute) = std::pair(Unit::kMinute, 0);
  return ToTimex(date);
}

bool IsWeak(const Evidence& evidence) { return evidence.strength == Evidence::Strength::kWeak; }

std::string FormatEvidence(const std::optional<Evidence>& evidence) {
  if (!evidence) return "";
  return fmt::format("{}{}: {}", kEvidenceNames[Index(evidence->kind)],
                     IsWeak(*evidence) ? " (weak)" : "", evidence->quote);
}

std::string_view GetEvidenceGroup(const std::optional<Evidence>& evidence) {
  if (!evidence) return "none";
  return IsWeak(*evidence) ? "weak" : kEvidenceNames[Index(evidence->kind)];
}

std::string QuoteOrNull(const std::string& text) { return text.empty() ? "null" : QuoteJson(text); }

std::string FormatPageJson(const DatedPage& page) {
  const auto& [published, modified] = page.dates;
  return fmt::format(
      R"({{"id": {}, "published": {}, "modified": {}, "published_evidence": {}, "modified_evidence": {}{}}})"
      "\n",
      QuoteJson(page.id), QuoteOrNull(FormatEvidenceDate(published)),
      QuoteOrNull(FormatEvidenceDate(modified)), QuoteOrNull(FormatEvidence(published)),
      QuoteOrNull(FormatEvidence(modified)),
      page.error.empty() ? "" : R"(, "error": )" + QuoteJson(page.error));
}

std::string FormatPageTable(const DatedPage& page) {
  std::string rows = ReplaceInvalidUtf8(page.id) + '\n';
  for (const auto& [name, evidence] :
       {std::pair("published", page.dates.published), std::pair("modified", page.dates.modified)}) {
    rows += evidence ? fmt::format("  {:9}  {:25}  {}\n", name, FormatEvidenceDate(evidence),
                                   FormatEvidence(evidence))
                     : fmt::format("  {:9}  null\n", name);
  }
  std::string escaped;
  AppendStyled(escaped, "", rows);
  return escaped;
}

std::string FormatPageCsv(const DatedPage& page) {
  const auto& [published, modified] = page.dates;
  std::string row;
  AppendCsvRow(row,
               {ReplaceInvalidUtf8(page.id), FormatEvidenceDate(published),
                FormatEvidenceDate(modified), FormatEvidence(published), FormatEvidence(modified)});
  return row;
}

int PagedateCommand(const Installation& installation, const TagJob& job, PageFormat format) {
  constexpr std::array kWriters = {FormatPageTable, FormatPageJson, FormatPageCsv};
  std::string header = format == PageFormat::kCsv
                           ? "id,published,modified,published_evidence,modified_evidence\n"
                           : "";
  JobSummary summary;
  summary.notes = RunPageJob(installation, job, [&](const DatedPage& page) {
    if (!page.warning.empty()) PrintWarning(page.warning);
    if (page.error.empty() || format == PageFormat::kJsonLines)
      Print(std::exchange(header, "") + kWriters[Index(format)](page));
    if (page.error.empty()) return;
    PrintError(page.error);
    ++summary.failures;
  });
  return ReportJob(job, summary);
}

struct PageScore {
  size_t pages = 0;
  size_t exact = 0;

  double percent() const { return pages == 0 ? 0 : 100.0 * exact / pages; }
};

}  // namespace

int ScorePages(const Installation& installation, const std::filesystem::path& labels,
               const TaggingOptions& options, bool as_json, bool lists_errors) {
  PageScore total;
  std::map<std::string_view, PageScore> by_evidence;
  std::string errors;
  int status = kSuccess;
  for (const LabelledPage& page : DateLabelledPages(installation, labels, options)) {
    const std::optional<Evidence>& published = page.dated_page.dates.published;
    for (PageScore* score : {&total, &by_evidence[GetEvidenceGroup(published)]}) {
      ++score->pages;
      score->exact += page.is_exact() ? 1 : 0;
    }
    if (!page.is_exact())
      errors +=
          fmt::format("\nlabel {}  {}", ToTimex(page.label), FormatPageTable(page.dated_page));
    if (!page.dated_page.error.empty()) {
      PrintError(page.dated_page.error);
      status = kFoundErrors;
    }
  }
  const auto row = [&](std::string_view name, const PageScore& score) {
    return as_json ? fmt::format(R"("{}": {{"pages": {}, "exact": {}, "accuracy": {:.2f}}})", name,
                                 score.pages, score.exact, score.percent())
                   : fmt::format("{:10}  {:6}  {:9}  {:5.1f}\n", name, score.pages, score.exact,
                                 score.percent());
  };
  std::vector<std::string> rows;
  rows.reserve(by_evidence.size());
  for (const auto& [name, score] : by_evidence) rows.push_back(row(name, score));
  Print(as_json ? fmt::format("{{{}, \"evidence\": {{{}}}}}\n", row("total", total),
                              fmt::join(rows, ", "))
                : fmt::format("evidence     pages  exact day      %\n{}{}{}", fmt::join(rows, ""),
                              row("total", total), lists_errors ? errors : ""));
  return status;
}

Action DeclarePagedate(Options& options) {
  auto& job = options.Make<TagJob>();
  auto& format = options.Make<PageFormat>();
  options.Paths("PATH", job.paths,
                "HTML files, which may be gzipped, and directories; '-' for standard input");
  AddEncodingOption(options, job.reading.encoding);
  AddUrlOption(options, job.reading);
  AddTimeOption(options, job.tagging,
                "Time at which the pages were fetched; later dates are ignored");
  options.Text(
      "--lang", "CODE", job.tagging.language,
      "Language to try in addition to those of the page and its top-level domain (default: en)");
  options
      .Value(
          "--input", "", [&](const std::string&) { job.input_format = InputFormat::kHtml; },
          "Read every file of a directory as HTML, regardless of its extension")
      .OneOf(std::span(kInputFormatNames).subspan(Index(InputFormat::kHtml), 1));
  options.Choice<PageFormat>("--format", kPageFormatNames, format,
                             "Output format (default: table)");
  AddThreadsOption(options, job.tagging);
  options.Footer("Example:\n  timesmith pagedate --format jsonl pages/");
  return [&](const Installation& installation) {
    return DefaultToStandardInput(job) ? PagedateCommand(installation, job, format)
                                       : options.ShowHelp();
  };
}

}  // namespace timesmith
