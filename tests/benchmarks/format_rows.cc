// The same news through each reader and writer. Rates count the bytes of the input file.
#include <fmt/format.h>

#include <sstream>

#include "runtime/io/timeml.h"
#include "runtime/io/xml.h"
#include "tests/benchmarks/bench.h"
#include "tools/batch/output_writer.h"

namespace timesmith {
namespace {

std::string FormatAsHtml(const Document& document) {
  std::string page = "<h1>News</h1><p class=byline>3 May 2020</p><p>";
  AppendEscaped(page, document.text);
  return page;
}

std::string FormatAsCsvRow(const Document& document) {
  std::string cell = "\"";
  for (const char c : document.text) cell.append(c == '"' ? 2 : 1, c);
  return cell + "\"\n";
}

std::string FormatAsConllu(const Document& document) {
  std::string rows = "# newdoc\n";
  std::istringstream words(document.text);
  int number = 0;
  for (std::string word; words >> word;) {
    rows += fmt::format("{}\t{}\t_\tX\t_\t_\t_\t_\t_\t_\n", ++number, word);
    if (word.ends_with('.')) number = 0;
    if (number == 0) rows += '\n';
  }
  return number == 0 ? rows : rows + '\n';
}

std::string FormatAsTimeMl(const Document& document) {
  std::string xml;
  WriteTimeMl(document, {}, xml);
  return xml;
}

// A file for each document.
BenchInput WriteDirectory(const Bench& bench, const std::string& extension,
                          std::string (*render)(const Document&)) {
  const std::vector<Document> news = bench.LoadCorpus("en/news");
  BenchInput directory{extension};
  for (size_t i = 0; static_cast<double>(directory.bytes) < 5e6 * bench.options().scale; ++i) {
    const std::string bytes = render(news[i % news.size()]);
    bench.test_directory().Write(fmt::format("{0}/{1}.{0}", extension, i), bytes);
    directory.bytes += bytes.size();
  }
  return directory;
}

void AddFormatsRows(Bench& bench) {
  const BenchInput lines = bench.WriteNews();
  const std::string base = "jsonl to jsonl";
  const std::string options = "--engine jit --dct 2020-05-03 --format ";
  bench.AddTag(base, lines, options + "jsonl");
  for (const std::string_view format : kOutputFormatNames) {
    if (format == "jsonl") continue;
    bench.AddTag(fmt::format("jsonl to {}", format), lines, options + std::string(format), base);
  }
  const auto add = [&](const std::string& name, const BenchInput& text) {
    bench.AddTag(name + " to jsonl", text, options + "jsonl", base);
  };
  const std::vector<Document> news = bench.LoadCorpus("en/news");
  const auto write = [&](const std::string& name, const char* head, auto render) {
    return bench.Write(
        name, 10, [&](size_t i) { return (i == 0 ? head : "") + render(news[i % news.size()]); });
  };
  bench.Prepare("gzip -k -1 " + lines.name);
  add("gzip (as unpacked)", {lines.name + ".gz", lines.bytes});
  add("csv", write("news.csv", "text\n", FormatAsCsvRow));
  add("tsv", write("news.tsv", "text\n", FormatAsCsvRow));
  add("conllu", write("news.conllu", "", FormatAsConllu));
  add("text files",
      WriteDirectory(bench, "txt", [](const Document& document) { return document.text; }));
  add("timeml files", WriteDirectory(bench, "tml", FormatAsTimeMl));
  add("html files", WriteDirectory(bench, "html", FormatAsHtml));
}
const Group kFormats("formats", AddFormatsRows);

BenchInput WritePages(const Bench& bench) {
  if (bench.options().pages.empty()) return WriteDirectory(bench, "html", FormatAsHtml);
  BenchInput directory{"html"};
  for (const InputFile& file : ListFiles(bench.options().pages)) {
    if (GetInputFormatByExtension(file.path) != InputFormat::kHtml) continue;
    const std::string page = ReadDecompressed(file.path);
    bench.test_directory().Write(fmt::format("html/{}.html", directory.bytes), page);
    directory.bytes += page.size();
    if (static_cast<double>(directory.bytes) > 1e7 * bench.options().scale) break;
  }
  return directory;
}

void AddCollectionsRows(Bench& bench) {
  const BenchInput news = bench.WriteNews();
  bench.AddTag("tag", news, "--engine jit");
  bench.Add(
      {.name = "timeline",
       .command = "exec timesmith timeline --engine jit --threads 1 --format jsonl " + news.name,
       .text = news,
       .baseline_row = "tag"});
  bench.Add({.name = "pagedate",
             .command = "exec timesmith pagedate --threads 1 --format jsonl html",
             .text = WritePages(bench)});
}
const Group kCollections("collections", AddCollectionsRows);

}  // namespace
}  // namespace timesmith
