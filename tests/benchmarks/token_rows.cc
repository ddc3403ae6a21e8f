// Token rules and a link rule, against TIMEX3 tagging and against peers such as spaCy.
#include <fmt/format.h>

#include "tests/benchmarks/bench.h"

namespace timesmith {
namespace {

constexpr std::string_view kPaymentPack = R"-(EXTENDS "en"
LAYER deals USES timex
TYPE MONEY -> Number
LINK PAYMENT (amount: MONEY, time: DATE|TIME?, verb: Text)
RULENAME="dollars", EXTRACTION="\$(?<n>\d+(\.\d+)?)", TYPE="MONEY", NORM_VALUE="decimal(n, '.')"
RULENAME="payment", EXTRACTION="(?<verb>{lemma=pay|spend pos=VERB}) {}{0,4} @MONEY", LINK="PAYMENT",
  NORM_AMOUNT="MONEY", NORM_TIME="nearest(DATE or TIME, sentence)", NORM_VERB="lemma(verb)"
)-";

// A pack that has only a language's model and a rule that annotates each match of `pattern`.
std::string FormatTokenPack(std::string_view language, std::string_view pattern) {
  return fmt::format(R"-(IMPORT "stdlib/models/{}"
TYPE WORD
RULENAME="word", EXTRACTION="{}", TYPE="WORD", NORM_VALUE="'word'"
)-",
                     language, pattern);
}

// Writes and compiles a pack, and returns the options that select it.
std::string PreparePack(const Bench& bench, const std::string& name, std::string_view rules) {
  bench.test_directory().Write(name + "/pack.rules", rules);
  std::string options = "--engine vm --pack " + name;
  bench.Prepare(fmt::format("timesmith tag {} {}", bench.WriteSentence().name, options));
  return options;
}

void AddTokenRows(Bench& bench) {
  const std::string base = "TIMEX3";
  const std::string verbs = "{pos=VERB}";
  const std::string lemmas = "{lemma=pay|spend}";
  const BenchInput news = bench.WriteNews(30);
  bench.AddTag(base, news, "--engine vm");
  const std::string verb_options = PreparePack(bench, "verbs", FormatTokenPack("en", verbs));
  bench.AddTag(verbs, news, verb_options, base);
  bench.AddTag(lemmas, news, PreparePack(bench, "lemmas", FormatTokenPack("en", lemmas)), base);
  bench.AddTag("TIMEX3, MONEY and a link rule", news, PreparePack(bench, "links", kPaymentPack),
               base);
  for (const std::string language : {"de", "ru", "zh"}) {
    bench.AddTag(fmt::format("{} in {}", verbs, language),
                 bench.WriteLines(language, 10, bench.LoadCorpus(language)),
                 PreparePack(bench, language + "_verbs", FormatTokenPack(language, verbs)), verbs);
  }
  for (const Peer& peer : bench.options().token_peers) {
    bench.AddPeer(peer, bench.WriteNews(3), /*runs_once=*/true);
    bench.AddTag(fmt::format("{} against {}", verbs, peer.name), news, verb_options, peer.name);
  }
}
const Group kTokens("tokens", AddTokenRows);

}  // namespace
}  // namespace timesmith
