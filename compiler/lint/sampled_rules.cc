// Runs each rule on samples of its own pattern. See "Note: evidence".
#include <fmt/format.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/rule_conflicts.h"
#include "compiler/lint/value_errors.h"
#include "runtime/text/boundaries.h"
#include "runtime/text/sentences.h"

namespace timesmith {
namespace {

constexpr size_t kMaxCoveringTried = 600;
constexpr int kRandomDraws = 24;
// Before it is said that a rule never wins, or never matches.
constexpr int kConfirmationDraws = 400;
constexpr size_t kMaxTexts = 10'000;

// The first call or choice at which two derivations of one pattern differ.
const Trace* FindFirstDifference(const std::vector<Trace>& first, const std::vector<Trace>& other) {
  for (size_t i = 0; i < std::min(first.size(), other.size()); ++i) {
    if (first[i].pattern != other[i].pattern) break;
    if (first[i].taken != other[i].taken) return &first[i];
    if (const Trace* inner = FindFirstDifference(first[i].parts, other[i].parts)) return inner;
  }
  return nullptr;
}

class SampledRuleChecker {
 public:
  SampledRuleChecker(LintContext& context, ValueErrorChecker& value_errors, uint32_t rule)
      : context_(context),
        value_errors_(value_errors),
        rule_(rule),
        record_(context_.tables.rules[rule]),
        pattern_(GetExtraction(context_.tables, rule)),
        at_(context_.GetRuleLocation(rule)) {}

  void Run() {
    if (context_.unit.program.GetFacts(pattern_).min_bytes == kUnbounded) return ReportEmptyPart();
    if (context_.unit.program.GetFacts(pattern_).min_bytes > kMaxMatchBytes)
      return ReportNeverMatches(fmt::format("a match can have at most {} bytes", kMaxMatchBytes));
    if (record_.kind == RuleKind::kTenseCue) return;
    const std::vector<Sample> covering = context_.sampler.ListCovering(pattern_);
    const size_t stride = covering.size() / kMaxCoveringTried + 1;
    for (size_t i = 0; i < covering.size(); i += stride) Try(covering[i]);
    for (const Sample& sample : value_errors_.ListSamplesWithoutKeys(rule_)) Try(sample);
    for (int i = 0; i < kRandomDraws; ++i) Try(context_.sampler.DrawRandom(pattern_));
    if (!context_.IsReportable(at_) || DependsOnLayers(context_.tables, rule_)) return;
    TryExamples();
    for (int i = 0; i < kConfirmationDraws && !may_win_; ++i)
      Try(context_.sampler.DrawRandom(pattern_));
    if (may_win_) return;
    if (loss_) return CheckNeverWins(context_, rule_, conflicting_rules_, *loss_);
    const std::optional<std::vector<Sample>> all = context_.sampler.ListAll(pattern_, kMaxTexts);
    for (size_t i = 0; all && i < all->size() && !may_win_ && !loss_; ++i) Try((*all)[i]);
    if (all && !may_win_ && !loss_ && failure_) ReportNeverMatches("on the example, " + cause_);
  }

 private:
  void ReportEmptyPart() {
    Diagnostic diagnostic{.message = fmt::format("{} needs a pattern that has no alternatives",
                                                 context_.GetRuleName(rule_)),
                          .hint = "fill in the pattern, or remove the rule",
                          .rule = context_.GetRuleName(rule_)};
    for (const uint32_t node : context_.GetRuleNodes(rule_)) {
      if (diagnostic.related.empty() &&
          context_.tables.patterns[node].kind == PatternNode::Kind::kCall &&
          context_.unit.program.GetFacts(node).min_bytes == kUnbounded)
        diagnostic.related.push_back(
            context_.MakeLabel(context_.GetPatternLocation(node), "matches nothing"));
    }
    // Most rules of the standard library wait for a language to fill in their words.
    if (context_.unit.sources.IsOwn(at_))
      context_.Report(DiagnosticCode::kNeverMatches, at_, std::move(diagnostic));
  }

  void ReportNeverMatches(std::string cause) {
    context_.Report(
        DiagnosticCode::kNeverMatches, at_,
        {.message = fmt::format("{} gives no result for any text", context_.GetRuleName(rule_)),
         .hint = std::move(cause),
         .rule = context_.GetRuleName(rule_),
         .example = failure_ ? std::optional(MakeWitness(*failure_)) : std::nullopt});
  }

  void TryExamples() {
    for (const Example& example : context_.unit.result.examples) {
      if (may_win_ || example.rule != context_.pack.RuleName(rule_)) continue;
      for (const TriedMatch& match :
           TraceMatches(context_.prober.tagger(), example.document).matches)
        may_win_ = may_win_ || (match.rule() == rule_ && match.won);
    }
  }

  void Try(const Sample& sample) {
    // One text with annotations stands for many, so it is tried several times.
    if (record_.pass == 1 && !tried_.insert(sample.before + sample.text + sample.after).second)
      return;
    const std::optional<Prober::Probe> probe = context_.prober.Try(rule_, sample);
    if (!probe) {
      may_win_ = true;
      return;
    }
    const MatchTrace& trace = probe->trace;
    for (const TriedMatch& tried : trace.matches) {
      value_errors_.Examine(trace, tried);
      if (tried.rule() == rule_) CheckTie(context_, trace, tried);
      if (tried.rule() != rule_ ||
          (tried.rejection && tried.rejection != Rejection::kImpossibleDate &&
           tried.rejection != Rejection::kFragment))
        continue;
      may_win_ = may_win_ || !tried.winner;
      if (!tried.winner || tried.whole != probe->span) continue;
      conflicting_rules_.insert(tried.winner->rule);
      if (!loss_) loss_ = trace;
    }
    const TriedMatch* match = probe->FindMatch(rule_);
    if (match != nullptr && match->rejection == Rejection::kBoundary &&
        context_.MatchesFirst(rule_))
      CheckShortStop(*probe, match->whole);
    if (!may_win_ && (match == nullptr || match->rejection))
      RecordFailure(sample, probe->trace, match);
  }

  // A failure counts against the rule only if no other surroundings, tags or phrases would fix it.
  void RecordFailure(const Sample& sample, const MatchTrace& trace, const TriedMatch* match) {
    const std::string text = sample.before + sample.text + sample.after;
    const auto begin = static_cast<uint32_t>(sample.before.size());
    const Span span{begin, begin + static_cast<uint32_t>(sample.text.size())};
    Tracer tracer(context_.runner, text);
    std::string cause;
    if (!tracer.Covers(pattern_, span)) {
      if (!tracer.needs_context()) cause = "a lookaround or word edge contradicts the pattern";
    } else if (sample.text.starts_with(' ') && !context_.MatchesFirst(rule_)) {
      cause = "it starts with a space, which no match can";
    } else if (FindParagraphEnd(text, span) < span.end && !context_.MatchesFirst(rule_)) {
      cause = "it crosses a blank line, which no match can";
    } else if (match != nullptr && record_.pass == 1 && record_.check == kNoIndex &&
               match->rejection >= Rejection::kOffset) {
      cause = DescribeMatchStatus(context_.pack, *match);
    }
    may_win_ = cause.empty();
    if (failure_) return;
    failure_ = trace;
    cause_ = std::move(cause);
  }

  void CheckShortStop(const Prober::Probe& probe, Span taken) {
    const std::string& text = probe.trace.document.text;
    const auto is_whole = [&](const Annotation& annotation) {
      return annotation.span.Contains(probe.span);
    };
    if (taken.end >= probe.span.end || IsTokenBoundary(text, taken.end) ||
        std::ranges::any_of(probe.trace.result.annotations, is_whole) ||
        record_.kind != RuleKind::kPositive || record_.first_slot != kNoIndex)
      return;
    Tracer tracer(context_.runner, text);
    if (!tracer.Covers(pattern_, probe.span) || !tracer.Covers(pattern_, taken)) return;
    const std::vector<Trace> shorter = tracer.Derive(pattern_, taken);
    const Trace* fork = FindFirstDifference(shorter, tracer.Derive(pattern_, probe.span));
    if (fork == nullptr || fork->taken == kNoIndex) return;
    context_.Report(
        DiagnosticCode::kStopsShort, context_.GetPatternLocation(fork->taken),
        {.message = fmt::format("{} stops after {} and is discarded, although a later "
                                "alternative matches the whole word",
                                context_.GetRuleName(rule_), QuoteExcerpt(taken.In(text))),
         .hint = "put the longer alternative first, or end this one with \\b",
         .rule = context_.GetRuleName(rule_),
         .example = MakeWitness(probe.trace)});
  }

  LintContext& context_;
  ValueErrorChecker& value_errors_;
  uint32_t rule_;
  const RuleRecord& record_;
  uint32_t pattern_;
  Location at_;
  // It has won, or has failed in a way that proves nothing.
  bool may_win_ = false;
  std::set<std::string> tried_;
  std::set<uint32_t> conflicting_rules_;
  std::optional<MatchTrace> loss_;
  std::optional<MatchTrace> failure_;
  std::string cause_;
};

}  // namespace

void CheckSampledRules(LintContext& context) {
  // Its texts are the shortest, so they make the best examples.
  FindTies(context);
  ValueErrorChecker value_errors(context);
  for (const uint32_t rule : context.rules()) SampledRuleChecker(context, value_errors, rule).Run();
  value_errors.Finish();
}

}  // namespace timesmith
