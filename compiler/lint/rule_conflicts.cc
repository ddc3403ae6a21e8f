#include "compiler/lint/rule_conflicts.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/automata.h"
#include "runtime/engine/overlaps.h"

namespace timesmith {
namespace {

bool HaveSameOutput(const Annotation& a, const Annotation& b) {
  return a.span == b.span && a.type == b.type && a.value == b.value &&
         std::ranges::is_permutation(a.attributes, b.attributes);
}

// Whether it annotates each text of its pattern whole, wherever the other rule applies.
bool IsUnconditional(const LintContext& context, uint32_t conflicting_rule, uint32_t rule) {
  const RuleRecord& record = context.tables.rules[conflicting_rule];
  return !DependsOnLayers(context.tables, conflicting_rule) && record.condition == kNoIndex &&
         record.check == kNoIndex && record.constraints.count == 0 &&
         record.first_slot == kNoIndex &&
         (context.tables.rules[rule].domains & ~record.domains) == 0 &&
         IsContextFree(context.tables, GetExtraction(context.tables, conflicting_rule));
}

void FindScannerTies(LintContext& context, ScannerId scanner) {
  constexpr int kMaxTriesPerRuleSet = 12;
  std::map<std::vector<uint32_t>, int> try_counts;
  for (SharedText& shared : FindSharedTexts(context.tables, scanner)) {
    std::erase_if(shared.rules, [&](uint32_t rule) {
      return !context.IsReportable(context.GetRuleLocation(rule));
    });
    if (shared.rules.size() < 2 || ++try_counts[shared.rules] > kMaxTriesPerRuleSet) continue;
    const auto count_domains = [&](uint32_t rule) {
      return std::popcount(context.tables.rules[rule].domains);
    };
    const auto probe =
        context.prober.Try(std::ranges::min(shared.rules, {}, count_domains), {shared.text});
    if (!probe) continue;
    for (const TriedMatch& match : probe->trace.matches) CheckTie(context, probe->trace, match);
  }
}

}  // namespace

void CheckTie(LintContext& context, const MatchTrace& trace, const TriedMatch& match) {
  if (!match.winner || IsLinkRule(context.tables.rules[match.rule()])) return;
  const RuleMatch& loser = match.rule_match;
  const RuleMatch& winner = *match.winner;
  if (winner.rule == loser.rule ||
      GetLossReason(context.tables, loser, winner) != LossReason::kOrder ||
      IsNegative(context.tables, winner) ||
      (loser.value == winner.value && loser.type == winner.type &&
       loser.attributes == winner.attributes))
    return;
  // A pack's own rules are meant to come before those that it inherits.
  const Location at = context.GetRuleLocation(loser.rule);
  const std::string conflicting_rule = context.GetRuleName(winner.rule);
  if (context.unit.sources.IsOwn(at) !=
          context.unit.sources.IsOwn(context.GetRuleLocation(winner.rule)) ||
      !context.ShouldReport(DiagnosticCode::kDecidedByOrder, at, conflicting_rule))
    return;

  Tagger& tagger = context.prober.tagger();
  tagger.ExcludeRule(winner.rule);
  const MatchTrace without = TraceMatches(tagger, trace.document);
  tagger.ExcludeRule(kNoIndex);
  const auto takes_over = [&](const TriedMatch& candidate) {
    return candidate.rule() == loser.rule && candidate.won;
  };
  if (std::ranges::none_of(without.matches, takes_over) ||
      std::ranges::equal(trace.result.annotations, without.result.annotations, HaveSameOutput))
    return;
  context.Report(DiagnosticCode::kDecidedByOrder, at,
                 {.message = fmt::format("{} and {} match the same text with different results",
                                         context.GetRuleName(loser.rule), conflicting_rule),
                  .hint = fmt::format("without {} it gives {}; narrow one of the two{}",
                                      conflicting_rule, MakeWitness(without).outcome,
                                      context.MatchesFirst(loser.rule) ? "" : ", or set PRIORITY"),
                  .related = {context.MakeLabel(context.GetRuleLocation(winner.rule), "wins")},
                  .rule = context.GetRuleName(loser.rule),
                  .example = MakeWitness(trace)},
                 conflicting_rule);
}

void FindTies(LintContext& context) {
  for (size_t layer = 0; layer < context.tables.layers.size(); ++layer) {
    for (const ScannerKind kind : {ScannerKind::kText, ScannerKind::kComposition})
      FindScannerTies(context, GetScannerId(static_cast<LayerId>(layer), kind));
  }
}

void CheckNeverWins(LintContext& context, uint32_t rule,
                    const std::set<uint32_t>& conflicting_rules, const MatchTrace& example) {
  const RuleRecord& record = context.tables.rules[rule];
  const Location at = context.GetRuleLocation(rule);
  if (!context.ShouldReport(DiagnosticCode::kNeverWins, at) || record.pass > 1 ||
      conflicting_rules.contains(rule))
    return;
  Diagnostic diagnostic{.hint = "remove it, or let it match something that the others do not",
                        .rule = context.GetRuleName(rule),
                        .example = MakeWitness(example)};
  std::vector<uint32_t> patterns;
  std::vector<std::string> names;
  for (const uint32_t conflicting_rule : conflicting_rules) {
    if (!IsUnconditional(context, conflicting_rule, rule)) return;
    patterns.push_back(GetExtraction(context.tables, conflicting_rule));
    names.push_back(context.GetRuleName(conflicting_rule));
    diagnostic.related.push_back(
        context.MakeLabel(context.GetRuleLocation(conflicting_rule), "wins instead"));
  }
  if (!IsCoveredBy(context.unit, GetExtraction(context.tables, rule), patterns)) return;
  diagnostic.message = fmt::format("{} never wins: every text that it matches is won by {}",
                                   diagnostic.rule, fmt::join(names, " or "));
  context.Report(DiagnosticCode::kNeverWins, at, std::move(diagnostic));
}

}  // namespace timesmith
