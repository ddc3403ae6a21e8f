// English against its peers, and each language and kind of text.
#include <fmt/format.h>

#include <ranges>

#include "tests/benchmarks/bench.h"
#include "tests/heideltime_directories.h"

namespace timesmith {
namespace {

// Returns the name of the first peer, or an empty string.
std::string AddPeers(Bench& bench, std::span<const Peer> peers, const BenchInput& text,
                     bool runs_once = false) {
  for (const Peer& peer : peers) bench.AddPeer(peer, text, runs_once);
  return peers.empty() ? "" : peers[0].name;
}

void AddNewsRows(Bench& bench) {
  const BenchInput news = bench.WriteNews(30);
  const std::string peer = AddPeers(bench, bench.options().peers, news);
  bench.AddTag("jit", news, "--engine jit", peer);
  bench.AddTag("vm", news, "--engine vm", "jit");
  bench.AddTag("auto", news, "", "jit");
  bench.AddTag("jit, two threads", news, "--engine jit --threads 2", "jit");
  bench.Add({.name = "a bare pass (wc -l)",
             .command = "exec wc -l " + news.name,
             .text = news,
             .baseline_row = "jit"});
}
const Group kNews("news", AddNewsRows, Group::kFirst);

void AddSentenceRows(Bench& bench) {
  const BenchInput sentence = bench.WriteSentence();
  bench.AddTag("timesmith", sentence, "", AddPeers(bench, bench.options().peers, sentence));
}
const Group kSentence("sentence", AddSentenceRows, Group::kFirst);

void AddLanguagesRows(Bench& bench) {
  bench.AddTag("en", bench.WriteNews(), "--engine vm");
  for (const std::string& code : GetTestInstallation().ListLanguages()) {
    if (code == "en") continue;
    const std::vector<Document> corpus = bench.LoadCorpus(code.substr(0, code.find('-')));
    if (corpus.empty()) continue;
    bench.AddTag(code, bench.WriteLines(code, 10, corpus), "--engine vm --lang " + code, "en");
  }
}
const Group kLanguages("languages", AddLanguagesRows);

void AddDetectionRows(Bench& bench) {
  const auto add_pair = [&](const std::string& name, const BenchInput& text,
                            const std::string& options) {
    bench.AddTag(name, text, options);
    bench.AddTag(name + ", detected", text, "--lang auto --domain auto", name);
  };
  const auto add_corpus = [&](const std::string& language, const std::string& domain) {
    const std::string name = language + '-' + domain;
    add_pair(name, bench.WriteLines(name, 5, bench.LoadCorpus(language + '/' + domain)),
             fmt::format("--lang {} --domain {}", language, domain));
  };
  for (const char* domain : {"news", "narrative", "colloquial"}) add_corpus("en", domain);
  add_corpus("de", "news");
  add_pair("one sentence", bench.WriteSentence(), "");
}
const Group kDetection("detection", AddDetectionRows);

void AddHeidelTimeRows(Bench& bench) {
  const std::filesystem::path& resources = bench.options().heideltime;
  if (resources.empty()) return;
  const auto prepare_pack = [&](const std::string& directory, const std::string& engine) {
    const std::string options =
        fmt::format("--engine {} --pack {}", engine, QuoteForShell(resources / directory));
    bench.Prepare(fmt::format("timesmith tag {} {}", bench.WriteSentence().name, options));
    return options;
  };
  const std::string peer =
      AddPeers(bench, bench.options().heideltime_peers, bench.WriteNews(0.5), true);
  bench.AddTag("english, jit", bench.WriteNews(30), prepare_pack("english", "jit"), peer);
  bench.AddTag("english", bench.WriteNews(), prepare_pack("english", "vm"), "english, jit");
  for (const auto& [directory, part] : kHeidelTimeDirectories) {
    if (std::string_view(directory) == "english") continue;
    bench.AddTag(directory, bench.WriteLines(directory, 10, bench.LoadCorpus(part)),
                 prepare_pack(directory, "vm"), "english");
  }
}
const Group kHeidelTime("heideltime", AddHeidelTimeRows);

// Deletes every annotated span from the documents.
std::vector<Document> RemoveDates(std::vector<Document> documents) {
  Tagger tagger(MakeVmEngine(GetTestInstallation().LoadLanguage("en")));
  for (Document& document : documents) {
    const std::vector<Annotation> annotations = tagger.Tag(document).annotations;
    for (const Annotation& annotation : annotations | std::views::reverse)
      document.text.erase(annotation.span.begin, annotation.span.size());
  }
  return documents;
}

void AddTextsRows(Bench& bench) {
  bench.AddTag("news", bench.WriteNews(), "--engine jit");
  const auto add = [&](const std::string& name, const BenchInput& text, const std::string& domain) {
    bench.AddTag(name, text, "--engine jit --domain " + domain, "news");
  };
  const auto add_corpus = [&](const std::string& name, const std::string& domain, double size) {
    add(name, bench.WriteLines(domain, size, bench.LoadCorpus("en/" + domain)), domain);
  };
  add_corpus("long narratives", "narrative", 10);
  add_corpus("100,000 tweets", "colloquial", 14.5);
  add_corpus("scientific", "scientific", 10);
  add("dense with dates",
      bench.Write("dense.jsonl", 10,
                  [](size_t i) {
                    return FormatInputLine(MakeNewsDocument(
                        fmt::format("On {} May {}, last Friday at {}:30 and for {} weeks.",
                                    1 + i % 31, 1500 + i % 521, 1 + i % 23, 2 + i % 9)));
                  }),
      "news");
  add("no dates", bench.WriteLines("none", 10, RemoveDates(bench.LoadCorpus("en/news"))), "news");
}
const Group kTexts("texts", AddTextsRows, Group::kWithCalls);

}  // namespace
}  // namespace timesmith
