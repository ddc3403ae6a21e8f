// What the analyses of one pack share. Each of them is a function in a file of its own.
//
// Note: evidence. The automata and the sampler ignore lookaround and values, so they only propose
// texts. A warning about the result of a text is reported only after the real tagger has run on
// that text. A warning about all texts, such as that a rule never wins, needs a proof on the
// automata too. The automata only approximate tokens and lookups, so a rule that DependsOnLayers
// gets no such warning.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/explain/tracer.h"
#include "compiler/lint/probe.h"

namespace timesmith {

class LintContext {
 public:
  LintContext(const CompilationUnit& compiled, bool includes_inherited);

  // Whether a warning at `at` would be shown, and no earlier one has the same location and `topic`.
  bool ShouldReport(DiagnosticCode code, Location at, const std::string& topic = "") const;
  // Likewise, but also if this text is shorter than the example of the earlier one.
  bool ShouldReport(DiagnosticCode code, Location at, const MatchTrace& trace) const;
  bool IsReportable(Location at) const { return includes_inherited_ || unit.sources.IsOwn(at); }
  // Keeps the warning if either ShouldReport accepts it, and sets its code and position.
  void Report(DiagnosticCode code, Location at, Diagnostic diagnostic,
              const std::string& topic = "");

  LabelledPosition MakeLabel(Location at, std::string label) const;
  Location GetRuleLocation(uint32_t rule) const;
  Location GetAttributeLocation(uint32_t rule, std::string_view name) const;
  Location GetPatternLocation(uint32_t pattern) const {
    return unit.program.GetPatternSource(pattern);
  }
  std::string GetRuleName(uint32_t rule) const { return std::string(pack.RuleName(rule)); }
  bool MatchesFirst(uint32_t rule) const { return tables.rules[rule].matching == Matching::kFirst; }

  // The rules that the scanner looks for.
  const std::vector<uint32_t>& rules() const { return rules_; }
  // The nodes that the rule's pattern consumes text through.
  const std::vector<uint32_t>& GetRuleNodes(uint32_t rule) const { return nodes_[rule]; }

  // A run on which some rule matches in full, with `text` for the pattern node, if one is found.
  std::optional<std::pair<uint32_t, Prober::Probe>> FindWitnessRun(uint32_t node,
                                                                   const std::string& text);

  size_t diagnostic_count() const { return diagnostics_.size(); }
  std::vector<Diagnostic> TakeDiagnostics() { return std::move(diagnostics_); }

  const CompilationUnit& unit;
  const Pack& pack;
  const PackTables& tables;
  Sampler sampler;
  Prober prober;
  RoutineRunner runner;

 private:
  bool includes_inherited_;
  std::vector<uint32_t> rules_;
  std::vector<std::vector<uint32_t>> nodes_;
  // For each pattern node, the first few rules that it is a part of.
  std::vector<std::vector<uint32_t>> users_;
  // With their indices in `diagnostics_`.
  std::map<std::tuple<DiagnosticCode, Location, std::string>, size_t> reported_;
  std::vector<Diagnostic> diagnostics_;
};

// Run each rule on samples of its pattern, and find what goes wrong.
void CheckSampledRules(LintContext& context);
void FindUnreachableAlternatives(LintContext& context);
void FindCostlyRules(LintContext& context);
void FindUnusedNames(LintContext& context);
void FindUnusedTypes(LintContext& context);
void CheckTokenPatterns(LintContext& context);
void CheckInvariance(LintContext& context);
// Repeated keys, unknown tags, unescaped dots and rules that can be empty.
void FindTypos(LintContext& context);

}  // namespace timesmith
