#include "compiler/lint/probe.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <sstream>
#include <utility>

#include "compiler/explain/pattern_walk.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

thread_local std::shared_ptr<const Engine> scoped_probe_engine;

}  // namespace

ScopedProbeEngine::ScopedProbeEngine(std::shared_ptr<const Engine> engine)
    : previous_(std::exchange(scoped_probe_engine, std::move(engine))) {}

ScopedProbeEngine::~ScopedProbeEngine() { scoped_probe_engine = std::move(previous_); }

std::vector<std::string> ListTags(const CompilationUnit& unit) {
  std::istringstream listed(unit.settings.tag_set);
  std::vector<std::string> tags(std::istream_iterator<std::string>(listed), {});
  if (!tags.empty()) return tags;
  const PackTables& tables = unit.result.pack->tables();
  for (const LabelMeaning& label : tables.labels) tags.emplace_back(tables.String(label.tag));
  std::ranges::sort(tags);
  tags.erase(std::ranges::unique(tags).begin(), tags.end());
  return tags;
}

Witness MakeWitness(const MatchTrace& trace) {
  return {trace.document, DescribeResult(trace.result, trace.document.text)};
}

const TriedMatch* Prober::Probe::FindMatch(uint32_t rule) const {
  const auto first = std::ranges::find_if(trace.matches, [&](const TriedMatch& match) {
    return match.rule() == rule && match.whole.begin == span.begin;
  });
  return first == trace.matches.end() ? nullptr : &*first;
}

Prober::Prober(const CompilationUnit& unit)
    : unit_(unit),
      tables_(unit.result.pack->tables()),
      tagger_(scoped_probe_engine ? scoped_probe_engine : MakeVmEngine(*unit.result.pack)),
      regexes_(tables_),
      tag_set_(ListTags(unit)),
      phrases_(tables_.types.size()) {
  EnableAllLayers(tagger_);
  const auto matches_annotations = [](const RuleRecord& rule) {
    return rule.pass > 1 || rule.reads_layers != 0;
  };
  if (std::ranges::none_of(tables_.rules, matches_annotations)) return;
  Sampler sampler(unit_);
  for (const LayerId layer : OrderLayers(tables_.layers)) CollectPhrases(layer, sampler);
}

void Prober::AddPhrases(const Document& document) {
  const MatchTrace trace = TraceMatches(tagger_, document);
  for (const TriedMatch& match : trace.matches) {
    if (match.annotation && match.annotation->span.size() == document.text.size())
      phrases_[match.rule_match.type].push_back(document.text);
  }
}

void Prober::CollectPhrases(LayerId layer, Sampler& sampler) {
  constexpr int kDrawsForRule = 3;
  for (uint32_t rule = 0; rule < tables_.rules.size(); ++rule) {
    const RuleRecord& record = tables_.rules[rule];
    if (record.kind != RuleKind::kPositive || record.pass > 1 || record.layers != GetBit(layer))
      continue;
    const uint32_t pattern = GetExtraction(tables_, rule);
    for (int i = 0; i < kDrawsForRule; ++i) {
      // A lookup stands for a phrase of an earlier layer.
      const std::optional<std::string> text = ExpandPlaceholders(
          (i == 0 ? sampler.DrawPlainest(pattern) : sampler.DrawRandom(pattern)).text);
      if (text) AddPhrases({.text = *text, .creation_time = unit_.settings.example_time});
    }
  }
}

std::optional<std::string> Prober::ExpandPlaceholders(std::string_view text) {
  // Steps through the phrases without pairing the same two each time.
  constexpr size_t kStride = 7919;
  std::string expanded;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    if (!IsPlaceholder(c)) {
      AppendUtf8(expanded, c);
      continue;
    }
    const size_t type = c - kFirstPlaceholder;
    if (type >= phrases_.size() || phrases_[type].empty()) return std::nullopt;
    expanded += phrases_[type][phrases_used_++ * kStride % phrases_[type].size()];
  }
  return expanded;
}

bool Prober::AssignTags(const TriedMatch& match, Document& document) {
  if (FoldText(document.text, unit_.settings.folding) != document.text) return false;
  Tokenization tokenization = tagger_.Tokenize(document);
  tokenization.sentences.clear();
  tokenization.tags.resize(tokenization.tokens.size());
  const auto constraints = Part(tables_.constraints, tables_.rules[match.rule()].constraints);
  for (size_t i = 0; i < constraints.size(); ++i) {
    const std::optional<Span>& capture = match.constrained[i];
    if (!capture) return false;
    std::vector<std::string> tags = tag_set_;
    // Without a tag set, the first tag that the constraint spells out will do.
    const std::string_view pattern = tables_.String(constraints[i].pattern);
    if (tags.empty()) tags.emplace_back(pattern.substr(0, pattern.find_first_of("|.*?[(")));
    const auto tag = std::ranges::find_if(tags, [&](const std::string& candidate) {
      return regexes_.Matches(constraints[i].pattern, candidate);
    });
    const auto token = std::ranges::find(tokenization.tokens, capture->begin, &Span::begin);
    if (tag == tags.end() || token == tokenization.tokens.end()) return false;
    tokenization.tags[token - tokenization.tokens.begin()] = *tag;
  }
  document.tokenization = std::move(tokenization);
  return true;
}

std::optional<Prober::Probe> Prober::Try(uint32_t rule, const Sample& sample) {
  const auto before = ExpandPlaceholders(sample.before);
  const auto text = ExpandPlaceholders(sample.text);
  const auto after = ExpandPlaceholders(sample.after);
  if (!before || !text || !after) return std::nullopt;
  Document document{
      .text = *before + *text + *after,
      .creation_time = unit_.settings.example_time,
      .domain = tagger_.pack().schema().domains[std::countr_zero(tables_.rules[rule].domains)]};
  const auto folded_size = [this](const std::string& part) {
    return static_cast<uint32_t>(FoldText(part, unit_.settings.folding).size());
  };
  const uint32_t begin = before->empty() ? 0 : folded_size(*before);
  Probe probe{TraceMatches(tagger_, document), {begin, begin + folded_size(*text)}};
  const TriedMatch* match = probe.FindMatch(rule);
  if (match != nullptr && match->rejection == Rejection::kPartOfSpeech &&
      AssignTags(*match, document))
    probe.trace = TraceMatches(tagger_, std::move(document));
  return probe;
}

}  // namespace timesmith
