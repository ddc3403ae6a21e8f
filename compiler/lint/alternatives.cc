// Alternatives that the ones before them leave nothing to match.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "compiler/explain/pattern_walk.h"
#include "compiler/lint/automata.h"
#include "compiler/lint/lint_context.h"

namespace timesmith {
namespace {

class AlternativeChecker {
 public:
  explicit AlternativeChecker(LintContext& context) : context_(context) {}

  // `routine` is the one that has these alternatives, if it is not a choice inside a pattern.
  void Check(const std::vector<uint32_t>& alternatives, uint32_t routine) {
    for (size_t i = 1; i < alternatives.size(); ++i) {
      const uint32_t alternative = alternatives[i];
      const std::span earlier = std::span(alternatives).first(i);
      if (!context_.ShouldReport(DiagnosticCode::kUnreachableAlternative,
                                 context_.GetPatternLocation(alternative)) ||
          context_.unit.program.GetFacts(alternative).min_bytes > kMaxMatchBytes)
        continue;
      // The automata only approximate tokens and lookups.
      if (const PatternFacts& facts = context_.unit.program.GetFacts(alternative);
          facts.has_token || facts.lookup_types != 0)
        continue;
      const std::string text = context_.sampler.DrawPlainest(alternative).text;
      if (FindEarlierMatch(text, earlier, routine) != kNoIndex && !HasStems(alternative))
        Prove(alternative, earlier, routine, text);
    }
  }

 private:
  // What these match depends on the user of their pattern.
  bool HasStems(uint32_t pattern) const {
    static const RE2 kStem("%[1-9]");
    return RE2::PartialMatch(
        std::string(context_.unit.sources.GetText(context_.GetPatternLocation(pattern))), kStem);
  }

  uint32_t FindEarlierMatch(const std::string& text, std::span<const uint32_t> earlier,
                            uint32_t routine) {
    const Span whole{0, static_cast<uint32_t>(text.size())};
    // The real matcher is far quicker where a pattern has hundreds of alternatives.
    if (routine != kNoIndex && context_.unit.settings.matching != Matching::kFirst) {
      const uint32_t result = context_.runner.RunOver(text, routine, whole);
      const uint32_t taken = context_.runner.state().records[result].tag;
      return result != 0 && taken < earlier.size() ? earlier[taken] : kNoIndex;
    }
    Tracer tracer(context_.runner, text);
    const auto earlier_match = std::ranges::find_if(earlier, [&](uint32_t candidate) {
      const PatternFacts& facts = context_.unit.program.GetFacts(candidate);
      return facts.min_bytes <= whole.end && facts.max_bytes >= whole.end &&
             tracer.Covers(candidate, whole);
    });
    return earlier_match == earlier.end() ? kNoIndex : *earlier_match;
  }

  void Prove(uint32_t alternative, std::span<const uint32_t> earlier, uint32_t routine,
             const std::string& text) {
    constexpr size_t kMaxLabels = 3;
    std::vector<uint32_t> earlier_matches;
    for (const Sample& sample : context_.sampler.ListCovering(alternative)) {
      const uint32_t earlier_match = FindEarlierMatch(sample.text, earlier, routine);
      if (earlier_match == kNoIndex) return;
      if (!std::ranges::contains(earlier_matches, earlier_match))
        earlier_matches.push_back(earlier_match);
    }
    const auto is_plain = [&](uint32_t earlier_match) {
      return IsContextFree(context_.tables, earlier_match) && !HasStems(earlier_match);
    };
    if (!std::ranges::all_of(earlier_matches, is_plain) ||
        !IsCoveredBy(context_.unit, alternative, earlier_matches))
      return;
    Diagnostic diagnostic{
        .message = fmt::format(
            "this alternative is never reached: {} all that it does, such as {}",
            earlier_matches.size() == 1 ? "an earlier one matches" : "earlier ones match",
            QuoteExcerpt(text)),
        .hint = "remove this alternative, or move it up if its value is the right one",
        .label =
            QuoteExcerpt(context_.unit.sources.GetText(context_.GetPatternLocation(alternative))) +
            " is never reached"};
    for (const uint32_t earlier_match :
         std::span(earlier_matches).first(std::min(earlier_matches.size(), kMaxLabels)))
      diagnostic.related.push_back(
          context_.MakeLabel(context_.GetPatternLocation(earlier_match), "matches first"));
    if (const auto reached = context_.FindWitnessRun(alternative, text)) {
      diagnostic.rule = context_.GetRuleName(reached->first);
      diagnostic.example = MakeWitness(reached->second.trace);
    }
    context_.Report(DiagnosticCode::kUnreachableAlternative,
                    context_.GetPatternLocation(alternative), std::move(diagnostic));
  }

  LintContext& context_;
};

}  // namespace

void FindUnreachableAlternatives(LintContext& context) {
  const PackTables& tables = context.tables;
  AlternativeChecker checker(context);
  for (uint32_t routine = 0; routine < tables.routines.size(); ++routine)
    checker.Check(ListAlternatives(tables, routine), routine);
  for (uint32_t pattern = 0; pattern < tables.patterns.size(); ++pattern) {
    if (tables.patterns[pattern].kind != PatternNode::Kind::kChoice) continue;
    // The compiler makes choices of its own, for letter case and for patterns that it writes out.
    const Location whole = context.GetPatternLocation(pattern);
    const std::vector<uint32_t> parts = ListChildren(tables, pattern);
    const auto is_written_inside = [&](uint32_t part) {
      const Location at = context.GetPatternLocation(part);
      return at.file == whole.file && at.span != whole.span && whole.span.Contains(at.span);
    };
    if (std::ranges::all_of(parts, is_written_inside)) checker.Check(parts, kNoIndex);
  }
}

}  // namespace timesmith
