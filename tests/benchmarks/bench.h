// The benchmark harness. Each source file declares groups of rows:
//
//   void AddEvalRows(Bench& bench) {
//     bench.Add({.name = "the English gold", .command = "timesmith eval " +
//     QuoteForShell(bench.gold())});
//   }
//   const Group kEval("eval", AddEvalRows);
//
// The rows of a group run interleaved for several rounds, so that they see the same machine load.
// Each row reports its minimum time.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tests/support.h"

namespace timesmith {

// A shell command that reads JSON Lines on standard input.
struct Peer {
  std::string name;
  std::string command;
};

struct BenchOptions {
  // Contains <language>/<domain>/ directories of TimeML. A missing one is replaced by a treebank,
  // or else by the samples.
  std::filesystem::path corpora = GetSourceDirectory() / "samples";
  // CoNLL-U files named <language>_…, HeidelTime's resources, and web pages. Each may be empty.
  std::filesystem::path treebanks;
  std::filesystem::path heideltime;
  std::filesystem::path pages;
  std::vector<Peer> peers;
  std::vector<Peer> heideltime_peers;
  std::vector<Peer> token_peers;
  // The names of the groups to run; empty for all.
  std::vector<std::string> groups;
  // Multiplies the size of every input.
  double scale = 1;
  int rounds = 3;
};

// A file or directory in the benchmark's temporary directory.
struct BenchInput {
  std::string name;
  // 0 for a row that reports only its time, and no throughput.
  uint64_t bytes = 0;
};

struct Row {
  std::string name;
  // Either a shell command, which has `timesmith` on PATH and its output discarded, or a call.
  std::string command;
  std::function<void()> call;
  BenchInput text;
  // The name of an earlier row. This row's speed is reported as a multiple of that row's.
  std::string baseline_row;
  // For a row that is too slow to repeat.
  bool runs_once = false;
};

class Bench {
 public:
  explicit Bench(BenchOptions options);

  const BenchOptions& options() const { return options_; }
  const TestDirectory& test_directory() const { return test_directory_; }
  std::filesystem::path gold() const { return options_.corpora / "en"; }

  // `part` is a path such as "en/news", or "de" for all domains. Empty if there is no such corpus.
  std::vector<Document> LoadCorpus(const std::string& part) const;
  std::filesystem::path FindCorpusDirectory(const std::string& part) const;

  // Writes chunks 0, 1 and so on until the file has `megabytes` times the scale.
  BenchInput Write(const std::string& name, double megabytes,
                   const std::function<std::string(size_t)>& generate_chunk) const;
  // Repeats the documents as JSON Lines.
  BenchInput WriteLines(const std::string& name, double megabytes,
                        std::span<const Document> documents) const;
  // The English news that most groups use, and a single sentence.
  BenchInput WriteNews(double megabytes = 10) const;
  BenchInput WriteSentence() const;

  // Runs a command without timing it, to fill a cache. Throws an Error if it fails.
  void Prepare(const std::string& command) const;

  void Add(Row row) { rows_.push_back(std::move(row)); }
  // A row for `timesmith tag` on English news with one thread, unless `options` says otherwise.
  void AddTag(const std::string& name, const BenchInput& text, const std::string& options = "",
              const std::string& baseline_row = "");

  void AddPeer(const Peer& peer, const BenchInput& text, bool runs_once = false,
               const std::string& baseline_row = "");

  // Runs the rows that have been added, and returns them as a table.
  std::string Measure(const std::string& title);

 private:
  struct Measurement {
    double seconds = 0;
    uint64_t resident_bytes = 0;
  };
  Measurement Run(const Row& row) const;

  BenchOptions options_;
  TestDirectory test_directory_;
  std::vector<Row> rows_;
};

class Group {
 public:
  // A process starts with the peak memory of its parent, so groups with calls must run last.
  enum Kind { kFirst, kCommands, kWithCalls };
  using Declaration = void (*)(Bench&);

  Group(const char* name, Declaration declare, Kind kind = kCommands) noexcept;

  // In the order in which they run.
  static std::vector<const Group*> ListGroups();
  std::string_view name() const { return name_; }
  void Declare(Bench& bench) const { declare_(bench); }

 private:
  std::string_view name_;
  Declaration declare_;
  Kind kind_;
  const Group* next_;
};

std::string FormatInputLine(const Document& document);

// For the shell.
std::string QuoteForShell(const std::filesystem::path& path);

}  // namespace timesmith
