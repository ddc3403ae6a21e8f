#include "tests/benchmarks/bench.h"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <set>
#include <utility>

#include "eval/report/tables.h"
#include "runtime/base/error.h"
#include "runtime/io/conllu.h"
#include "runtime/io/gzip.h"
#include "runtime/io/json_lines.h"
#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {
namespace {

namespace fs = std::filesystem;

// A row that takes less than this is repeated within the round, since its time is noisy.
constexpr double kMinSecondsInRound = 0.05;

const Group* last_group = nullptr;

// Returns the peak memory of the command.
uint64_t RunShell(std::string command, const fs::path& directory) {
  std::string script = fmt::format("cd {}; exec </dev/null >/dev/null 2>errors; {}",
                                   QuoteForShell(directory), command);
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> arguments = {shell.data(), flag.data(), script.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (posix_spawn(&child, shell.c_str(), nullptr, nullptr, arguments.data(), environ) != 0 ||
      wait4(child, &status, 0, &usage) != child || status != 0) {
    throw Error(ErrorCode::kInternal, "command `{}` failed: {}", command,
                ReadFile(directory / "errors"));
  }
  return static_cast<uint64_t>(usage.ru_maxrss) * 1024;
}

std::vector<Document> LoadTreebankTexts(const fs::path& directory, const std::string& language) {
  std::vector<Document> documents;
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(directory), {})) {
    if (!file.filename().native().starts_with(language + '_')) continue;
    for (AnnotatedDocument& annotated : ReadConllu(ReadDecompressed(file)))
      documents.push_back(MakeNewsDocument(std::move(annotated.document.text)));
  }
  return documents;
}

}  // namespace

Group::Group(const char* name, Declaration declare, Kind kind) noexcept
    : name_(name), declare_(declare), kind_(kind), next_(std::exchange(last_group, this)) {}

std::vector<const Group*> Group::ListGroups() {
  std::vector<const Group*> groups;
  for (const Group* group = last_group; group != nullptr; group = group->next_)
    groups.push_back(group);
  std::ranges::sort(groups, {}, [](const Group* g) { return std::pair(g->kind_, g->name_); });
  return groups;
}

std::string FormatInputLine(const Document& document) {
  std::string line = "{\"text\": ";
  AppendJsonString(line, document.text);
  if (document.creation_time)
    line += fmt::format(R"(, "dct": "{}")", ToTimex(*document.creation_time));
  return line + "}\n";
}

std::string QuoteForShell(const fs::path& path) {
  std::string quoted = "'";
  for (const char c : path.native())
    quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return quoted + '\'';
}

Bench::Bench(BenchOptions options) : options_(std::move(options)) {
  const char* path = std::getenv("PATH");
  setenv("PATH",
         fmt::format("{}:{}", GetProgramPath().parent_path().native(), path == nullptr ? "" : path)
             .c_str(),
         1);
  static const TemporaryDirectory kCache;
  setenv("TIMESMITH_CACHE", kCache.path().c_str(), 1);
}

fs::path Bench::FindCorpusDirectory(const std::string& part) const {
  const fs::path directory = options_.corpora / part;
  return fs::is_directory(directory) ? directory : GetSourceDirectory() / "samples" / part;
}

std::vector<Document> Bench::LoadCorpus(const std::string& part) const {
  if (!fs::is_directory(options_.corpora / part) && !options_.treebanks.empty()) {
    std::vector<Document> documents = LoadTreebankTexts(options_.treebanks, part);
    if (!documents.empty()) return documents;
  }
  const fs::path directory = FindCorpusDirectory(part);
  return fs::is_directory(directory) ? ReadCorpus(directory) : std::vector<Document>();
}

BenchInput Bench::Write(const std::string& name, double megabytes,
                        const std::function<std::string(size_t)>& generate_chunk) const {
  AtomicFile file(test_directory_.path() / name);
  BenchInput text{name};
  for (size_t i = 0; i == 0 || static_cast<double>(text.bytes) < megabytes * options_.scale * 1e6;
       ++i) {
    const std::string bytes = generate_chunk(i);
    file.Write(bytes);
    text.bytes += bytes.size();
  }
  file.Commit();
  return text;
}

BenchInput Bench::WriteLines(const std::string& name, double megabytes,
                             std::span<const Document> documents) const {
  if (documents.empty())
    throw Error(ErrorCode::kNotFound, "the corpus for benchmark input '{}' is empty", name);
  return Write(name + ".jsonl", megabytes,
               [&](size_t i) { return FormatInputLine(documents[i % documents.size()]); });
}

BenchInput Bench::WriteNews(double megabytes) const {
  return WriteLines(fmt::format("news{}", megabytes), megabytes, LoadCorpus("en/news"));
}

BenchInput Bench::WriteSentence() const {
  return {
      WriteLines("sentence", 0, std::array{MakeNewsDocument("The plant shut last Tuesday.")}).name};
}

void Bench::Prepare(const std::string& command) const { RunShell(command, test_directory_.path()); }

void Bench::AddTag(const std::string& name, const BenchInput& text, const std::string& options,
                   const std::string& baseline_row) {
  std::string defaults;
  for (const auto& [option, value] :
       {std::pair{"--threads", "1"}, {"--lang", "en"}, {"--domain", "news"}}) {
    if (!options.contains(option)) defaults += fmt::format(" {} {}", option, value);
  }
  Add({.name = name,
       .command = fmt::format("exec timesmith tag {}{} {}", text.name, defaults, options),
       .text = text,
       .baseline_row = baseline_row});
}

void Bench::AddPeer(const Peer& peer, const BenchInput& text, bool runs_once,
                    const std::string& baseline_row) {
  Add({.name = peer.name,
       .command = fmt::format("exec <{}; {}", text.name, peer.command),
       .text = text,
       .baseline_row = baseline_row,
       .runs_once = runs_once});
}

Bench::Measurement Bench::Run(const Row& row) const {
  const auto start = std::chrono::steady_clock::now();
  Measurement measurement;
  if (row.call) row.call();
  if (!row.call) measurement.resident_bytes = RunShell(row.command, test_directory_.path());
  measurement.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return measurement;
}

std::string Bench::Measure(const std::string& title) {
  const std::vector<Row> rows = std::exchange(rows_, {});
  std::map<std::string, Measurement> fastest;
  for (int round = 0; round < options_.rounds; ++round) {
    for (const Row& row : rows) {
      for (double elapsed_seconds = 0;
           elapsed_seconds < kMinSecondsInRound && (round == 0 || !row.runs_once);) {
        const Measurement measurement = Run(row);
        Measurement& best = fastest.try_emplace(row.name, measurement).first->second;
        if (measurement.seconds < best.seconds) best = measurement;
        elapsed_seconds += measurement.seconds;
      }
    }
  }

  Table table;
  for (const char* name : {title.c_str(), "MB", "ms", "MB/s", "resident MB", "speed", "against"})
    table.columns.push_back({"", name});
  std::map<std::string, double> speeds;
  for (const Row& row : rows) {
    const auto [seconds, resident_bytes] = fastest.at(row.name);
    const double megabytes = static_cast<double>(row.text.bytes) / 1e6;
    const double speed = speeds[row.name] = (megabytes > 0 ? megabytes : 1) / seconds;
    table.rows.push_back(
        {row.name, megabytes > 0 ? Cell(megabytes) : Cell(), 1000 * seconds,
         megabytes > 0 ? Cell(speed) : Cell(), row.call ? Cell() : Cell(resident_bytes / 1'000'000),
         row.baseline_row.empty() ? Cell() : Cell(speed / speeds.at(row.baseline_row)),
         row.baseline_row});
  }
  return rows.empty() ? "" : FormatTextTable(table) + '\n';
}

}  // namespace timesmith
