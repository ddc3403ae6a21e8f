// Rules whose cost grows faster than the text, or that give the scanner nothing to look for.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/lint_context.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

constexpr uint32_t kRounds = 30;

std::string RepeatText(const std::string& text, uint32_t count) {
  std::string repeated;
  for (uint32_t i = 0; i < count; ++i) repeated += text;
  return repeated;
}

// Pumps one repetition, and counts the real matcher's steps at two lengths.
void CheckGrowth(LintContext& context, uint32_t rule, uint32_t repeat) {
  const Location at = context.GetPatternLocation(repeat);
  const std::vector<uint32_t> path =
      FindPath(context.tables, GetExtraction(context.tables, rule), repeat);
  std::vector<Sample> rounds =
      context.sampler.ListCovering(context.tables.patterns[repeat].operand);
  constexpr size_t kMaxTried = 6;
  rounds.resize(std::min(rounds.size(), kMaxTried));
  for (const Sample& round : rounds) {
    Sample sample;
    const auto count_steps = [&](uint32_t count) {
      sample = context.sampler.DrawThrough(path, RepeatText(round.text, count), false);
      return context.runner.CountSteps(sample.before + sample.text + sample.after,
                                       context.tables.rules[rule].routine,
                                       static_cast<uint32_t>(sample.before.size()));
    };
    if (round.text.empty() || round.text.size() * 2 * kRounds > kShortMatchBytes) continue;
    const uint64_t short_step_count = count_steps(kRounds);
    const uint64_t long_step_count = count_steps(2 * kRounds);
    const bool exceeds_budget = context.runner.state().exhausted();
    // Long runs of spaces are rare, and a square of them harmless.
    if (!exceeds_budget && (long_step_count < 3 * short_step_count || round.text == " ")) continue;
    const std::optional<Prober::Probe> probe = context.prober.Try(rule, sample);
    if (!probe || (exceeds_budget && probe->trace.result.exhausted_rule.empty())) continue;
    const std::string cost =
        exceeds_budget ? "exceeds the step budget on the example"
                       : fmt::format("takes {} steps on the example, and {} on one half as long",
                                     long_step_count, short_step_count);
    return context.Report(DiagnosticCode::kBacktracking, at,
                          {.message = fmt::format("{} {}", context.GetRuleName(rule), cost),
                           .hint = "put something required between the repetitions, so that each "
                                   "character can match in only one way",
                           .rule = context.GetRuleName(rule),
                           .example = MakeWitness(probe->trace)});
  }
}

void CheckStart(LintContext& context, uint32_t rule) {
  // No language has this word, so a rule that reads to its end would read any.
  constexpr std::string_view kNonsense = "qzxjvkwqzxjvkwqzxj";
  if (context.tables.rules[rule].pass > 1 || !context.IsReportable(context.GetRuleLocation(rule)))
    return;
  Tracer tracer(context.runner, kNonsense);
  tracer.FindEnds(GetExtraction(context.tables, rule), 0);
  if (tracer.frontier() < kNonsense.size()) return;
  const std::optional<Prober::Probe> probe =
      context.prober.Try(rule, context.sampler.DrawPlainest(GetExtraction(context.tables, rule)));
  const Location first = context.GetPatternLocation(*tracer.expected().begin());
  Diagnostic diagnostic{
      .message = fmt::format("{} can start with any word", context.GetRuleName(rule)),
      .hint = "start with the words that matter, and test what comes before with a lookbehind",
      .label = "has no literal prefix",
      .related = {context.MakeLabel(first, "matches any word")},
      .rule = context.GetRuleName(rule)};
  if (probe) diagnostic.example = MakeWitness(probe->trace);
  context.Report(DiagnosticCode::kSlowStart, context.GetRuleLocation(rule), std::move(diagnostic));
}

}  // namespace

void FindCostlyRules(LintContext& context) {
  for (const uint32_t rule : context.rules()) {
    // Steps are counted here without tokens and annotations. `profile` measures these rules.
    if (context.tables.rules[rule].reads_layers != 0) continue;
    CheckStart(context, rule);
    const size_t earlier = context.diagnostic_count();
    for (const uint32_t node : context.GetRuleNodes(rule)) {
      const PatternNode& record = context.tables.patterns[node];
      if (record.kind == Kind::kRepeat && record.max_count > 2 * kRounds &&
          !IsSpaceRun(context.tables, node) && context.diagnostic_count() == earlier &&
          context.ShouldReport(DiagnosticCode::kBacktracking, context.GetPatternLocation(node)))
        CheckGrowth(context, rule, node);
    }
  }
}

}  // namespace timesmith
