#include "tools/authoring/coverage.h"

#include <set>

#include "compiler/explain/pattern_walk.h"
#include "compiler/explain/tracer.h"
#include "compiler/lint/probe.h"

namespace timesmith {
namespace {

class TracingRecorder : public MatchTraceRecorder {
 public:
  TracingRecorder(const Pack& pack, RoutineRunner& runner)
      : MatchTraceRecorder(pack), tables_(pack.tables()), runner_(runner) {}

  void Attempted(const Attempt& attempt, const RuleMatch& rule_match,
                 std::optional<Rejection> rejection) override {
    MatchTraceRecorder::Attempted(attempt, rule_match, rejection);
    if (rejection) return;
    runner_.set_input(&attempt.input);
    traces_[matches().size() - 1] = Tracer(runner_, attempt.input.text())
                                        .Derive(GetExtraction(tables_, rule_match.rule),
                                                attempt.evaluator.ToInputSpan(attempt.match.span));
  }

  // By index in matches().
  const std::map<size_t, std::vector<Trace>>& traces() const { return traces_; }

 private:
  const PackTables& tables_;
  RoutineRunner& runner_;
  std::map<size_t, std::vector<Trace>> traces_;
};

// By their source, since a pattern with stems is written out for each use.
void CollectTaken(const Program& program, const std::vector<Trace>& traces,
                  std::set<Location>& taken) {
  for (const Trace& trace : traces) {
    if (trace.taken != kNoIndex) taken.insert(program.GetPatternSource(trace.taken));
    CollectTaken(program, trace.parts, taken);
  }
}

void CountAlternatives(const CompilationUnit& unit, const std::set<uint32_t>& routines,
                       const std::set<Location>& taken, Coverage& coverage) {
  const PackTables& tables = unit.result.pack.value().tables();
  // A pattern with annotations is compiled once for each layer that uses it.
  std::set<std::pair<Location, std::string_view>> counted;
  for (const uint32_t routine : routines) {
    for (const uint32_t alternative : ListAlternatives(tables, routine)) {
      const Location at = unit.program.GetPatternSource(alternative);
      // The compiler wraps a pattern that has exclusions in one more.
      if (!unit.sources.IsOwn(at) || at == unit.program.GetRoutineSource(routine)) continue;
      if (!counted.emplace(at, GetSourceName(tables, routine)).second) continue;
      ++coverage.alternatives;
      if (!taken.contains(at))
        coverage.uncovered_alternatives.push_back(
            {unit.sources.GetPosition(at), std::string(GetSourceName(tables, routine))});
    }
  }
}

}  // namespace

Coverage MeasureCoverage(const CompilationUnit& unit, const ExampleFilter& filter) {
  const Pack& pack = unit.result.pack.value();
  const PackTables& tables = pack.tables();
  Tagger tagger(MakeVmEngine(pack));
  EnableAllLayers(tagger);
  RoutineRunner runner(tables);
  std::set<uint32_t> winners;
  std::set<Location> taken;
  for (const Example& example : unit.result.examples) {
    if (!filter.Accepts(example)) continue;
    TracingRecorder recorder(pack, runner);
    tagger.Tag(example.document, &recorder);
    for (const auto& [index, traces] : recorder.traces()) {
      if (!recorder.matches()[index].won) continue;
      winners.insert(recorder.matches()[index].rule());
      CollectTaken(unit.program, traces, taken);
    }
  }
  Coverage coverage;
  std::set<uint32_t> routines;
  for (uint32_t rule = 0; rule < tables.rules.size(); ++rule) {
    if (!GetScannerKind(tables.rules[rule]) || !filter.Accepts(pack.RuleName(rule))) continue;
    for (const uint32_t node : ListDescendants(tables, GetExtraction(tables, rule))) {
      if (tables.patterns[node].kind == PatternNode::Kind::kCall)
        routines.insert(tables.patterns[node].operand);
    }
    const Location at = unit.program.GetRoutineSource(tables.rules[rule].routine);
    if (!unit.sources.IsOwn(at)) continue;
    ++coverage.rules;
    if (!winners.contains(rule))
      coverage.uncovered_rules.push_back(
          {unit.sources.GetPosition(at), std::string(pack.RuleName(rule))});
  }
  CountAlternatives(unit, routines, taken, coverage);
  return coverage;
}

std::vector<Phrase> GeneratePhrases(const CompilationUnit& unit, const ExampleFilter& filter,
                                    size_t count, uint64_t seed) {
  constexpr size_t kMaxDrawsPerPhrase = 30;
  const Pack& pack = unit.result.pack.value();
  Sampler sampler(unit, seed);
  Prober prober(unit);
  std::vector<Phrase> phrases;
  for (uint32_t rule = 0; rule < pack.tables().rules.size(); ++rule) {
    if (!GetScannerKind(pack.tables().rules[rule]) || !filter.Accepts(pack.RuleName(rule)))
      continue;
    std::set<std::string> seen;
    for (size_t draws = 0; seen.size() < count && draws < count * kMaxDrawsPerPhrase; ++draws) {
      const auto probe = prober.Try(rule, sampler.DrawRandom(GetExtraction(pack.tables(), rule)));
      const TriedMatch* match = probe ? probe->FindMatch(rule) : nullptr;
      if (match == nullptr || match->rejection || match->whole != probe->span ||
          !seen.insert(probe->trace.document.text).second)
        continue;
      phrases.push_back({std::string(pack.RuleName(rule)), MakeWitness(probe->trace),
                         match->won ? "" : DescribeMatchStatus(pack, *match)});
    }
    const Location at = unit.program.GetRoutineSource(pack.tables().rules[rule].routine);
    if (seen.empty() && unit.sources.IsOwn(at))
      phrases.push_back({std::string(pack.RuleName(rule))});
  }
  return phrases;
}

}  // namespace timesmith
