// Ten times the input, at the same rate if time is linear.
#include <fmt/format.h>

#include <algorithm>

#include "tests/benchmarks/bench.h"

namespace timesmith {
namespace {

void AddBothSizes(Bench& bench, const std::string& name, double megabytes,
                  const std::string& extension, const std::string& options,
                  const std::function<std::string(size_t)>& generate_chunk) {
  std::string file = name;
  std::ranges::replace(file, ' ', '_');
  const std::string all = "--engine vm --format jsonl --dct 2020-05-03 " + options;
  bench.AddTag(name + ", a tenth",
               bench.Write(file + "1" + extension, megabytes / 10, generate_chunk), all);
  bench.AddTag(name, bench.Write(file + extension, megabytes, generate_chunk), all,
               name + ", a tenth");
}

void AddScaleRows(Bench& bench) {
  const std::vector<Document> news = bench.LoadCorpus("en/news");
  AddBothSizes(bench, "many documents", 50, ".jsonl", "",
               [&](size_t i) { return FormatInputLine(news[i % news.size()]); });
  AddBothSizes(bench, "one document", 50, ".txt", "",
               [&](size_t i) { return news[i % news.size()].text; });
  AddBothSizes(bench, "one line", 50, ".txt", "", [&](size_t i) {
    std::string text = news[i % news.size()].text;
    std::ranges::replace(text, '\n', ' ');
    return text;
  });
  // Two dates in 60 bytes, of which the second counts from the first.
  AddBothSizes(bench, "a million dates", 30, ".txt", "--domain narrative", [](size_t i) {
    return fmt::format("It fell on {} May {}, and was retaken three days later.  ", 10 + i % 19,
                       1100 + i % 887);
  });

  constexpr int kRepeats = 100;
  const BenchInput part = bench.WriteNews();
  bench.Add(
      {.name = "a stream, all threads",
       .command = fmt::format("for i in $(seq {}); do cat {}; done | timesmith tag --input jsonl",
                              kRepeats, part.name),
       .text = {"", kRepeats * part.bytes},
       .runs_once = true});
}
const Group kScale("scale", AddScaleRows);

}  // namespace
}  // namespace timesmith
