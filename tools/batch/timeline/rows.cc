#include "tools/batch/timeline/rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/io/csv_writer.h"
#include "runtime/io/highlight.h"
#include "runtime/io/json_lines.h"
#include "runtime/text/unicode.h"
#include "tools/project/count_format.h"
#include "tools/project/embedded.h"

namespace timesmith {
namespace {

constexpr size_t kValueColumn = 23;

// With one space for each run of white space and control characters.
void AppendOnOneLine(std::string& out, std::string_view text) {
  size_t size = out.size();
  out.resize(size + text.size());
  char* bytes = out.data();
  bool follows_space = false;
  for (const unsigned char c : text) {
    const bool is_space = c <= ' ';
    bytes[size] = static_cast<char>(is_space ? ' ' : c);
    size += is_space && follows_space ? 0 : 1;
    follows_space = is_space;
  }
  out.resize(size);
}

std::array<std::string_view, 3> SplitSentence(const TimelineRow& row) {
  const std::string_view sentence = row.sentence;
  return {sentence.substr(0, row.expression.begin), row.expression.In(sentence),
          sentence.substr(row.expression.end)};
}

// Writes the decade 194 as 194X, so that it does not look like a year.
std::string PadYear(std::string_view value) {
  const size_t slash = value.find('/');
  if (slash != std::string_view::npos)
    return PadYear(value.substr(0, slash)) + '/' + PadYear(value.substr(slash + 1));
  const size_t width = value.starts_with("BC") ? 6 : 4;
  std::string text(value);
  if (!value.starts_with('P') && text.size() < width) text.resize(width, 'X');
  return text;
}

std::string FormatRowLabel(const TimelineRow& row) {
  std::string label = PadYear(row.value);
  if (!row.mod.empty()) label.append(" ").append(row.mod);
  return label;
}

void AppendTableRow(std::string& out, const TimelineRow& row, bool highlights) {
  const size_t start = out.size();
  AppendStyled(out, "", FormatRowLabel(row));
  out.resize(std::max(out.size(), start + kValueColumn) + 2, ' ');
  AppendStyled(out, highlights ? "\x1B[2m" : "", row.id);
  const auto [before, expression, after] = SplitSentence(row);
  AppendStyled(out.append("  "), "", before);
  if (highlights) {
    AppendStyled(out, "\x1B[1;36m", expression);
  } else {
    AppendStyled(out.append("["), "", expression);
    out += ']';
  }
  AppendStyled(out, "", after);
  out += '\n';
}

void AppendJsonRow(std::string& out, const TimelineRow& row) {
  const auto member = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) return AppendJsonString(out.append(key), value);
    out.append(key).append("null");
  };
  member(R"({"value": )", row.value);
  if (!row.mod.empty()) member(R"(, "mod": )", row.mod);
  member(R"(, "earliest": )", ToTimex(row.bounds.earliest));
  member(R"(, "latest": )", ToTimex(row.bounds.latest));
  member(R"(, "granularity": )", kUnitNames[Index(row.granularity)]);
  if (!row.bucket.empty()) member(R"(, "bucket": )", row.bucket);
  member(R"(, "id": )", row.id);
  out.append(R"(, "begin": )").append(fmt::format_int(row.offsets.first).c_str());
  out.append(R"(, "end": )").append(fmt::format_int(row.offsets.second).c_str());
  member(R"(, "text": )", row.expression.In(row.sentence));
  member(R"(, "sentence": )", row.sentence);
  out += '}';
}

// See the type Row in web/timeline/timeline.js.
void AppendPageRow(std::string& out, const TimelineRow& row) {
  const size_t start = out.size();
  out += '[';
  for (const Instant end : {row.bounds.earliest, row.bounds.latest})
    out.append(end.is_open() ? "null" : fmt::format_int(end.seconds).c_str()) += ',';
  AppendJsonString(out, FormatRowLabel(row));
  AppendJsonString(out += ',', row.id);
  for (const std::string_view part : SplitSentence(row)) AppendJsonString(out += ',', part);
  out += ']';
  // Nothing in the text may end the script element that holds it.
  if (out.find('<', start) == std::string::npos) return;
  const std::string raw = out.substr(start);
  out.resize(start);
  for (const char c : raw) out += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
}

Frame MakePageFrame(std::optional<Unit> bucket) {
  std::string page(GetEmbeddedFile("timeline/timeline.html"));
  const auto fill = [&](std::string_view slot, std::string_view content) {
    page.replace(page.find(slot), slot.size(), content);
  };
  fill("{{bucket}}", bucket ? kUnitNames[Index(*bucket)] : "");
  fill("{{style}}", GetEmbeddedFile("timeline/timeline.css"));
  fill("{{script}}", GetEmbeddedFile("timeline/timeline.js"));
  constexpr std::string_view kRows = "{{rows}}";
  const size_t rows = page.find(kRows);
  return {page.substr(0, rows), ",\n", page.substr(rows + kRows.size())};
}

}  // namespace

void TimelineRow::SetSentence(std::string_view text, Span whole, Span part) {
  sentence.clear();
  AppendOnOneLine(sentence, Span{whole.begin, part.begin}.In(text));
  expression.begin = sentence.size();
  AppendOnOneLine(sentence, part.In(text));
  expression.end = sentence.size();
  AppendOnOneLine(sentence, Span{part.end, whole.end}.In(text));
}

Frame MakeFrame(const TimelineJob& job) {
  switch (job.format) {
    case TimelineFormat::kJson:
      return {"[\n", ",\n", "\n]\n"};
    case TimelineFormat::kCsv:
      return {job.counts
                  ? "bucket,count\n"
                  : "value,mod,earliest,latest,granularity,bucket,id,begin,end,text,sentence\n"};
    case TimelineFormat::kHtml:
      return MakePageFrame(job.bucket);
    default:
      return {};
  }
}

void AppendRow(std::string& out, const TimelineRow& row, const TimelineJob& job) {
  if (job.format == TimelineFormat::kTable) return AppendTableRow(out, row, job.highlights);
  if (job.format == TimelineFormat::kHtml) return AppendPageRow(out, row);
  if (job.format == TimelineFormat::kCsv) {
    return AppendCsvRow(out, {row.value, row.mod, ToTimex(row.bounds.earliest),
                              ToTimex(row.bounds.latest), kUnitNames[Index(row.granularity)],
                              row.bucket, row.id, fmt::format_int(row.offsets.first).c_str(),
                              fmt::format_int(row.offsets.second).c_str(),
                              row.expression.In(row.sentence), row.sentence});
  }
  AppendJsonRow(out, row);
  if (job.format == TimelineFormat::kJsonLines) out += '\n';
}

void AppendBucket(std::string& out, std::string_view label, size_t count, const TimelineJob& job) {
  if (!job.counts) {
    if (job.bucket && job.format == TimelineFormat::kTable)
      out += fmt::format("== {} ({})\n", PadYear(label), FormatCount(count, "date"));
  } else if (job.format == TimelineFormat::kTable) {
    out += fmt::format("{:16}  {}\n", PadYear(label), count);
  } else if (job.format == TimelineFormat::kCsv) {
    AppendCsvRow(out, {label, fmt::format_int(count).c_str()});
  } else {
    out += fmt::format(R"({{"bucket": "{}", "count": {}}})", label, count);
    if (job.format == TimelineFormat::kJsonLines) out += '\n';
  }
}

}  // namespace timesmith
