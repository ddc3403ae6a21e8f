// Each cause needs both a shape in the pattern and a count that shows it to matter on this text.
#include "tools/authoring/profile/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <set>

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

// A class with this many characters is taken to match most words.
constexpr uint32_t kWideClass = 20;
constexpr uint32_t kLongRepeat = 20;
constexpr uint64_t kManyBacktracks = 200;
constexpr uint64_t kManyCandidates = 20;
// One count dominates another at this ratio.
constexpr uint64_t kDominanceRatio = 10;
constexpr size_t kMaxQuoteLength = 60;

class CauseFinder {
 public:
  CauseFinder(const CompilationUnit& unit, const StepCounts& counts, uint32_t rule, Cost& cost)
      : unit_(unit),
        tables_(unit.result.pack->tables()),
        rule_(tables_.rules[rule]),
        scan_(counts.scans[rule]),
        body_(GetRuleBody(unit.program.tables(), rule).pattern),
        cost_(cost) {
    const auto calls = counts.root.callees.find(rule_.routine);
    if (calls != counts.root.callees.end()) calls_ = &calls->second;
  }

  bool Backtracks() {
    if (cost_.backtracks < kManyBacktracks || cost_.worst_steps < kDominanceRatio * kManyBacktracks)
      return false;
    const auto is_repeat = [](const PatternNode& node) { return IsLongRepeat(node); };
    const auto nested = Find(body_, [&](const PatternNode& node) {
      return IsLongRepeat(node) && Find(node.operand, is_repeat);
    });
    return nested &&
           SetCause(fmt::format("{} nests one repetition in another, so one text can be divided in "
                                "many ways, and each "
                                "is tried",
                                Quote(*nested)),
                    "put a required separator between the iterations, as in `\\w+( \\w+)*`, "
                    "or move the inner part into a PATTERN, which yields one result for each end "
                    "position");
  }

  bool StartsAnywhere(uint64_t text_bytes) {
    const std::optional<uint32_t> start = FindWideStart(body_);
    return start && kDominanceRatio * scan_.steps >= text_bytes &&
           SetCause(
               fmt::format("starts with {}, so it is tried at every word", Quote(*start)),
               "start with its rarest word and test what comes before with `(?<=…)`, or list the "
               "words that may come first in a PATTERN");
  }

  bool HasLongGap() {
    const auto gap = Find(body_, [&](const PatternNode& node) {
      return IsLongRepeat(node) && IsWide(node.operand) && ContainsCharacter(node.operand, ' ');
    });
    return gap && cost_.worst_steps > kManyBacktracks &&
           SetCause(
               fmt::format("{} spans several words, so every attempt reads far ahead", Quote(*gap)),
               "bound the gap, as in `( \\w+){0,3}`, or match the two ends apart and join them in "
               "a later PASS");
  }

  bool MostlyFails() {
    const uint64_t tried = calls_ == nullptr ? 0 : calls_->calls;
    if (tried < kManyCandidates || tried < kDominanceRatio * cost_.matches) return false;
    const std::string counted = fmt::format("{} of {} attempts fail", tried - cost_.matches, tried);
    if (2 * calls_->matches > tried) {
      return (rule_.condition != kNoIndex || rule_.constraints.count > 0) &&
             SetCause(counted + " only after matching, at its condition or part of speech",
                      "narrow the pattern itself, so that the scanner skips these positions");
    }
    const auto unseen = Find(body_, [](const PatternNode& node) {
      return node.kind == Kind::kLookahead || node.kind == Kind::kLookbehind ||
             node.kind == Kind::kBackreference;
    });
    return unseen &&
           SetCause(fmt::format("{}, since the scanner cannot test {}", counted, Quote(*unseen)),
                    "make required context part of the match, and exclude it from the "
                    "annotation with OFFSET");
  }

  bool CallsPatternRepeatedly() {
    if (calls_ == nullptr || calls_->calls < kManyCandidates) return false;
    return std::ranges::any_of(calls_->callees, [&](const auto& callee) {
      const auto& [routine, count] = callee;
      const std::string_view name = GetPatternName(tables_, routine);
      return !name.empty() && 2 * count.steps > cost_.steps &&
             count.calls >= kDominanceRatio * calls_->calls &&
             SetCause(
                 fmt::format("calls `%{}` {} times for each attempt", name,
                             count.calls / calls_->calls),
                 "write the pattern once, outside the choices or optional parts that repeat it");
    });
  }

 private:
  using Test = std::function<bool(const PatternNode&)>;

  static bool IsLongRepeat(const PatternNode& node) {
    return node.kind == Kind::kRepeat && node.max_count >= kLongRepeat;
  }

  bool SetCause(std::string cause, std::string advice) {
    cost_.cause = std::move(cause);
    cost_.advice = std::move(advice);
    return true;
  }

  std::string Quote(uint32_t pattern) const {
    const std::string_view text = unit_.sources.GetText(unit_.program.GetPatternSource(pattern));
    return text.size() > kMaxQuoteLength || text.empty() ? "a part of it"
                                                         : fmt::format("`{}`", text);
  }

  std::span<const CodeRange> GetRanges(uint32_t pattern) const {
    const PatternNode& node = tables_.patterns[pattern];
    return Part(tables_.ranges, node.kind == Kind::kCharacter ? node.items : Slice());
  }

  bool IsWide(uint32_t pattern) const {
    const PatternNode& node = tables_.patterns[pattern];
    if (node.kind == Kind::kToken) return node.items.count == 0;
    uint32_t count = 0;
    for (const CodeRange range : GetRanges(pattern)) count += range.last - range.first + 1;
    return count >= kWideClass;
  }

  bool ContainsCharacter(uint32_t pattern, char32_t c) const {
    return std::ranges::any_of(
        GetRanges(pattern), [c](CodeRange range) { return range.first <= c && c <= range.last; });
  }

  std::vector<uint32_t> ListChildren(const PatternNode& node) const {
    std::vector<uint32_t> parts;
    if (node.kind == Kind::kSequence || node.kind == Kind::kChoice) {
      Append(parts, Part(tables_.pattern_children, node.items));
    } else if (node.kind == Kind::kRepeat || node.kind == Kind::kCapture) {
      parts.push_back(node.operand);
    } else if (node.kind == Kind::kCall) {
      for (const AlternativeRecord& alternative :
           Part(tables_.alternatives, tables_.routines[node.operand].alternatives)) {
        if (alternative.pattern != kNoIndex) parts.push_back(alternative.pattern);
      }
    }
    return parts;
  }

  // Goes through the patterns that it calls too, each once.
  std::optional<uint32_t> Find(uint32_t root, const Test& test) const {
    std::set<uint32_t> seen = {root};
    for (std::vector<uint32_t> pending = {root}; !pending.empty();) {
      const uint32_t pattern = pending.back();
      pending.pop_back();
      if (test(tables_.patterns[pattern])) return pattern;
      for (const uint32_t part : ListChildren(tables_.patterns[pattern])) {
        if (seen.insert(part).second) pending.push_back(part);
      }
    }
    return std::nullopt;
  }

  std::optional<uint32_t> FindWideStart(uint32_t pattern) const {
    const PatternNode& node = tables_.patterns[pattern];
    if (IsWide(node.kind == Kind::kRepeat ? node.operand : pattern)) return pattern;
    for (const uint32_t part : ListChildren(node)) {
      if (const std::optional<uint32_t> start = FindWideStart(part)) return start;
      if (node.kind == Kind::kSequence && unit_.program.GetFacts(part).min_bytes > 0) break;
    }
    return std::nullopt;
  }

  const CompilationUnit& unit_;
  const PackTables& tables_;
  const RuleRecord& rule_;
  const ScanCount& scan_;
  const CallCount* calls_ = nullptr;
  uint32_t body_;
  Cost& cost_;
};

}  // namespace

void FindCause(const CompilationUnit& unit, const StepCounts& counts, uint32_t rule,
               uint64_t text_bytes, Cost& cost) {
  CauseFinder finder(unit, counts, rule, cost);
  static_cast<void>(finder.Backtracks() || finder.StartsAnywhere(text_bytes) ||
                    finder.HasLongGap() || finder.MostlyFails() || finder.CallsPatternRepeatedly());
}

std::string_view GetPatternName(const PackTables& tables, uint32_t routine) {
  std::string_view name = tables.String(tables.routines[routine].name);
  constexpr std::string_view kPrefix = "pattern.";
  if (!name.starts_with(kPrefix)) return {};
  name.remove_prefix(kPrefix.size());
  return name.contains('.') ? std::string_view() : name;
}

}  // namespace timesmith
