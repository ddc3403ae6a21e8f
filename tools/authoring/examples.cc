#include "tools/authoring/examples.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/explain/match_trace.h"
#include "tools/authoring/explanation_reports.h"
#include "tools/project/cancellation.h"

namespace timesmith {
namespace {

// Whether the example lists something with this span and value.
bool IsListed(const Example& example, const Annotation& actual) {
  return std::ranges::any_of(example.expected, [&](const Annotation& expected) {
    return expected.span == actual.span && expected.value == actual.value;
  });
}

void AddCauses(const CompilationUnit& unit, Tagger& tagger, const Example& example,
               Diagnostic& failure) {
  constexpr size_t kMaxLabels = 4;
  const Explanation explanation =
      Explain(unit, tagger, example.document, FindRule(tagger.pack(), example.rule));
  const WhyNot& why_not = explanation.why_not.value();
  const auto is_own = [&](const ExplainedMatch& match) {
    return match.derivation.name == example.rule;
  };
  if (std::ranges::none_of(explanation.matches, is_own) &&
      std::ranges::none_of(explanation.links, is_own, &ExplainedLink::match)) {
    failure.hint += '\n' + DescribeProgress(why_not, example.document.text);
    for (const std::string& token_failure : why_not.token_failures)
      failure.hint += '\n' + token_failure;
    for (const Expectation& expectation : why_not.expected) {
      if (expectation.definition && failure.related.size() < kMaxLabels)
        failure.related.push_back({*expectation.definition, "no alternative matches"});
    }
  }
  const AnnotationStore relevant =
      CompareExample(tagger.pack(), example, explanation.result).relevant;
  for (const ExplainedMatch& match : explanation.matches) {
    if (match.annotation && !example.is_counterexample && !is_own(match) &&
        std::ranges::contains(relevant.annotations, match.annotation->rule, &Annotation::rule) &&
        !IsListed(example, *match.annotation) && failure.related.size() < kMaxLabels)
      failure.related.push_back({match.derivation.position, "gives " + match.annotation->value});
  }
}

}  // namespace

ExampleRun EvaluateExample(Tagger& tagger, const Example& example) {
  const Pack& pack = tagger.pack();
  EnableAllLayers(tagger);
  MatchTrace trace = TraceMatches(tagger, example.document);
  ExampleRun run{.result = std::move(trace.result), .match_status = "it has no match"};
  run.comparison = CompareExample(pack, example, run.result);
  for (uint32_t max_length = 0; const TriedMatch& match : trace.matches) {
    if (pack.RuleName(match.rule()) != example.rule) continue;
    run.rule_contributed = run.rule_contributed || match.won;
    if (match.whole.size() > max_length) run.match_status = DescribeMatchStatus(pack, match);
    max_length = std::max(max_length, match.whole.size());
  }
  return run;
}

std::optional<Diagnostic> RunExample(Tagger& tagger, const Example& example) {
  const ExampleRun run = EvaluateExample(tagger, example);
  const std::string& difference = run.comparison.difference;
  if (example.is_counterexample ? !run.rule_contributed
                                : run.rule_contributed && difference.empty())
    return std::nullopt;
  Diagnostic failure{.code = DiagnosticCode::kFailedExample,
                     .position = example.position,
                     .hint = "the pack gives " + DescribeResult(run.result, example.document.text),
                     .rule = example.rule};
  if (example.is_counterexample) {
    failure.message = fmt::format("the rule {} matches its counterexample", example.rule);
    return failure;
  }
  if (difference.empty()) {
    failure.message =
        fmt::format("the rule {} does not contribute to the result of its example", example.rule);
  } else {
    failure.message = fmt::format("an example of {} has a different result", example.rule);
    failure.hint = run.rule_contributed ? "if the actual result is correct, run `test --update`"
                                        : "the difference is";
    failure.hint += difference;
  }
  if (!run.rule_contributed)
    failure.hint += fmt::format("\nrule {}: {}", example.rule, run.match_status);
  return failure;
}

bool ExampleFilter::Accepts(std::string_view rule) const {
  return names.empty() ||
         std::ranges::any_of(names, [&](const std::string& name) { return rule.contains(name); });
}

TestResult RunExamples(const CompilationUnit& unit, const ExampleFilter& filter,
                       const std::stop_token& stop) {
  const Pack& pack = unit.result.pack.value();
  Tagger tagger(MakeCancellable(MakeVmEngine(pack), stop));
  TestResult result;
  for (const Example& example : unit.result.examples) {
    if (!filter.Accepts(example)) continue;
    ++result.examples;
    if (std::optional<Diagnostic> failure = RunExample(tagger, example))
      AddCauses(unit, tagger, example, result.failures.emplace_back(*std::move(failure)));
  }
  return result;
}

}  // namespace timesmith
