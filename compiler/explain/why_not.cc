#include "compiler/explain/why_not.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "compiler/explain/pattern_walk.h"
#include "compiler/explain/tracer.h"

namespace timesmith {
namespace {

Expectation MakeExpectation(const CompilationUnit& unit, uint32_t pattern) {
  const PatternNode& node = unit.program.tables().patterns[pattern];
  const Location at = unit.program.GetPatternSource(pattern);
  const std::string_view written = unit.sources.GetText(at);
  Expectation expectation{Trim(written).empty() ? "a space" : '`' + std::string(written) + '`',
                          unit.sources.GetPosition(at)};
  if (node.kind == PatternNode::Kind::kCall)
    expectation.definition = unit.sources.GetPosition(unit.program.GetRoutineSource(node.operand));
  return expectation;
}

// How far before the selection an attempt may start.
constexpr uint32_t kMaxLeadingBytes = 80;

struct RuleProgress {
  // In the document's text.
  Span span;
  // The text of the span follows it.
  std::string_view verdict = "its first element matches nowhere in the text";
  std::set<uint32_t> expected;
  bool is_complete = false;
  uint32_t distance = 0;
  // Where `expected` failed, in the input.
  uint32_t frontier = kNoIndex;
};

class RuleTracer {
 public:
  RuleTracer(const CompilationUnit& unit, const MatchInput& input, Span selection)
      : unit_(unit),
        tables_(unit.result.pack->tables()),
        input_(input),
        selection_(selection),
        runner_(tables_) {
    runner_.set_input(&input);
    const std::string_view text = input.text();
    for (uint32_t end = 0; end < text.size();) {
      const uint32_t start = end;
      NextCodePoint(text, end);
      const Span source = ToSource({start, end});
      if (source.begin >= selection.end) break;
      if (source.end + kMaxLeadingBytes > selection.begin && input.IsBoundary(start) &&
          !IsAsciiSpace(text[start]))
        starts_.push_back(start);
    }
  }

  WhyNot Trace(uint32_t rule) {
    best_ = {};
    near_misses_.clear();
    for (const uint32_t start : starts_) TraceFrom(GetExtraction(tables_, rule), start);
    WhyNot why_not{.verdict = std::string(best_.verdict),
                   .progress = best_.span,
                   .is_complete = best_.is_complete,
                   .distance = best_.distance};
    for (const uint32_t pattern : best_.expected) {
      // A pattern that a language has left empty is omitted, unless it is the only one.
      if (unit_.program.GetFacts(pattern).min_bytes == kUnbounded && !why_not.expected.empty())
        continue;
      Expectation next = MakeExpectation(unit_, pattern);
      if (!std::ranges::contains(why_not.expected, next.text, &Expectation::text))
        why_not.expected.push_back(std::move(next));
    }
    why_not.token_failures = ListTokenFailures();
    return why_not;
  }

 private:
  Span ToSource(Span span) const {
    return span.empty() ? Span() : input_.folded().ToSource(input_.ToFolded(span));
  }

  static void AddTokenFailure(const TokenFailure& failure, std::vector<std::string>& descriptions) {
    constexpr size_t kMaxTokenFailures = 5;
    if (descriptions.size() < kMaxTokenFailures &&
        !std::ranges::contains(descriptions, failure.description))
      descriptions.push_back(failure.description);
  }

  // Those where the best attempt stopped, and then the near misses of all attempts.
  std::vector<std::string> ListTokenFailures() const {
    std::vector<std::string> descriptions;
    const uint32_t position = best_.frontier == kNoIndex
                                  ? kNoIndex
                                  : TrimSpan(input_.text(), {best_.frontier, input_.size()}).begin;
    for (const uint32_t pattern : best_.expected) {
      if (tables_.patterns[pattern].kind != PatternNode::Kind::kToken) continue;
      if (const auto failure = ExplainTokenFailure(unit_, input_, pattern, position))
        AddTokenFailure(*failure, descriptions);
    }
    for (const std::string& description : near_misses_)
      AddTokenFailure({description}, descriptions);
    return descriptions;
  }

  void KeepIfBest(RuleProgress progress) {
    const auto get_rank = [this](const RuleProgress& candidate) {
      return std::tuple(CountSharedBytes(candidate.span, selection_), candidate.is_complete,
                        candidate.span.size());
    };
    if (!progress.span.Overlaps(selection_)) return;
    if (get_rank(progress) > get_rank(best_)) best_ = std::move(progress);
  }

  // The largest of `ends` that is a token boundary, or else `start`.
  uint32_t FindLongestEnd(const std::vector<uint32_t>& ends, uint32_t start) const {
    for (const uint32_t end : ends) {
      if (input_.IsBoundary(end)) start = std::max(start, end);
    }
    return start;
  }

  // Of the conditions that failed on any branch, those that prevent a match of `span`.
  std::set<uint32_t> FindBlockingConditions(std::string_view text, uint32_t pattern, Span span,
                                            const std::set<uint32_t>& failed) {
    std::set<uint32_t> enforced;
    std::set<uint32_t> blocking;
    for (const uint32_t condition : failed) {
      enforced.insert(condition);
      Tracer tracer(runner_, text);
      tracer.EnforceOnly(enforced);
      if (!tracer.Covers(pattern, span)) blocking.insert(enforced.extract(condition));
    }
    return blocking;
  }

  // Returns whether conditions prevent a match that would end after `matched_end`.
  bool TraceConditions(std::string_view text, uint32_t pattern, uint32_t start,
                       uint32_t matched_end) {
    Tracer lenient(runner_, text);
    lenient.EnforceOnly({});
    const Span span{start, FindLongestEnd(lenient.FindEnds(pattern, start), start)};
    if (span.end <= matched_end) return false;
    KeepIfBest({ToSource(span), "a lookaround or an exclusion forbids",
                FindBlockingConditions(text, pattern, span, lenient.failed_conditions()), true, 1});
    return true;
  }

  void TraceFrom(uint32_t pattern, uint32_t start) {
    // A longer match needs no trace, since the tagger reports it.
    const std::string_view whole = input_.text();
    const std::string_view text =
        whole.substr(0, RoundDownToCodePoint(whole, size_t{start} + kShortMatchBytes));
    Tracer tracer(runner_, text);
    const std::vector<uint32_t> ends = tracer.FindEnds(pattern, start);
    for (const auto& [token_pattern, position] : tracer.failed_tokens()) {
      const auto failure = ExplainTokenFailure(unit_, input_, token_pattern, position);
      if (failure && failure->is_near_miss) AddTokenFailure(*failure, near_misses_);
    }
    const Span match{start, FindLongestEnd(ends, start)};
    if (!match.empty()) {
      // If the tagger tried this match, the caller replaces the verdict with the real outcome.
      KeepIfBest({ToSource(match),
                  input_.IsUnbroken(match) ? "its pattern matches, but the matcher did not confirm"
                                           : "it would cross a paragraph or sentence break in",
                  {},
                  true});
    }
    if (!tracer.failed_conditions().empty() && TraceConditions(text, pattern, start, match.end))
      return;
    const uint32_t reached = std::max(start, tracer.frontier());
    const uint32_t longest = ends.empty() ? start : std::ranges::max(ends);
    if (longest > match.end && longest >= reached) {
      KeepIfBest(
          {ToSource({start, longest}), "it matches, but not up to a token boundary:", {}, true, 2});
    } else if (reached > start) {
      KeepIfBest(
          {ToSource({start, reached}), "it stops after", tracer.expected(), false, 0, reached});
    } else if (best_.span.empty() && best_.expected.empty()) {
      best_.expected = tracer.expected();
    }
  }

  const CompilationUnit& unit_;
  const PackTables& tables_;
  const MatchInput& input_;
  Span selection_;
  RoutineRunner runner_;
  std::vector<uint32_t> starts_;
  RuleProgress best_;
  std::vector<std::string> near_misses_;
};

}  // namespace

uint32_t CountSharedBytes(Span a, Span b) {
  return a.Overlaps(b) ? std::min(a.end, b.end) - std::max(a.begin, b.begin) : 0;
}

std::vector<WhyNot> TraceRules(const CompilationUnit& unit, std::span<const uint32_t> rules,
                               const MatchInput& input, Span selection) {
  RuleTracer tracer(unit, input, selection);
  std::vector<WhyNot> traces;
  traces.reserve(rules.size());
  for (const uint32_t rule : rules) traces.push_back(tracer.Trace(rule));
  return traces;
}

}  // namespace timesmith
