#include "compiler/lint/lint_context.h"

#include "compiler/explain/pattern_walk.h"

namespace timesmith {
namespace {

bool IsShorter(const Document& document, const Diagnostic& earlier) {
  return earlier.example && document.text.size() < earlier.example->document.text.size();
}

}  // namespace

LintContext::LintContext(const CompilationUnit& compiled, bool includes_inherited)
    : unit(compiled),
      pack(*compiled.result.pack),
      tables(pack.tables()),
      sampler(compiled),
      prober(compiled),
      runner(tables),
      includes_inherited_(includes_inherited),
      nodes_(tables.rules.size()),
      users_(tables.patterns.size()) {
  constexpr size_t kMaxUsers = 6;
  for (uint32_t rule = 0; rule < tables.rules.size(); ++rule) {
    if (!GetScannerKind(tables.rules[rule])) continue;
    rules_.push_back(rule);
    nodes_[rule] = ListDescendants(tables, GetExtraction(tables, rule));
    if (tables.rules[rule].kind == RuleKind::kTenseCue) continue;
    for (const uint32_t node : nodes_[rule]) {
      if (users_[node].size() < kMaxUsers) users_[node].push_back(rule);
    }
  }
}

bool LintContext::ShouldReport(DiagnosticCode code, Location at, const std::string& topic) const {
  return IsReportable(at) && !reported_.contains({code, at, topic});
}

bool LintContext::ShouldReport(DiagnosticCode code, Location at, const MatchTrace& trace) const {
  const auto earlier = reported_.find({code, at, ""});
  return earlier == reported_.end() ? IsReportable(at)
                                    : IsShorter(trace.document, diagnostics_[earlier->second]);
}

void LintContext::Report(DiagnosticCode code, Location at, Diagnostic diagnostic,
                         const std::string& topic) {
  if (!IsReportable(at)) return;
  diagnostic.code = code;
  diagnostic.position = unit.sources.GetPosition(at);
  const auto [entry, is_new] = reported_.try_emplace({code, at, topic}, diagnostics_.size());
  if (is_new) {
    diagnostics_.push_back(std::move(diagnostic));
  } else if (diagnostic.example &&
             IsShorter(diagnostic.example->document, diagnostics_[entry->second])) {
    diagnostics_[entry->second] = std::move(diagnostic);
  }
}

LabelledPosition LintContext::MakeLabel(Location at, std::string label) const {
  return {unit.sources.GetPosition(at), std::move(label)};
}

Location LintContext::GetRuleLocation(uint32_t rule) const {
  return unit.program.GetRoutineSource(tables.rules[rule].routine);
}

Location LintContext::GetAttributeLocation(uint32_t rule, std::string_view name) const {
  const Location at = GetRuleLocation(rule);
  for (const RuleSyntax* syntax : unit.declared.rules) {
    if (syntax->name.at != at) continue;
    for (const AttributeSyntax& attribute : syntax->attributes) {
      if (attribute.name.text == name) return attribute.text.at;
    }
  }
  return at;
}

std::optional<std::pair<uint32_t, Prober::Probe>> LintContext::FindWitnessRun(
    uint32_t node, const std::string& text) {
  for (const bool at_random : {false, true}) {
    for (const uint32_t rule : users_[node]) {
      const std::vector<uint32_t> path = FindPath(tables, GetExtraction(tables, rule), node);
      std::optional<Prober::Probe> probe =
          prober.Try(rule, sampler.DrawThrough(path, text, at_random));
      const TriedMatch* match = probe ? probe->FindMatch(rule) : nullptr;
      if (match != nullptr && !match->rejection && match->whole == probe->span)
        return std::pair(rule, *std::move(probe));
    }
  }
  return std::nullopt;
}

}  // namespace timesmith
