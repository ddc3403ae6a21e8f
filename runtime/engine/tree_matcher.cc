#include "runtime/engine/tree_matcher.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>
#include <vector>

namespace timesmith {
namespace {

class TreeMatcher {
 public:
  // One way to have matched so far: its end, and its last capture mark.
  struct Path {
    uint32_t position = 0;
    uint32_t mark = 0;
  };
  // In the order in which a backtracking search finds them.
  using Paths = std::vector<Path>;

  explicit TreeMatcher(MatchState& state) : state_(state), tables_(*state.tables) {}

  uint32_t MatchRoutine(uint32_t routine, uint32_t position) {
    const RoutineRecord& record = tables_.routines[routine];
    if (record.word_trie != kNoIndex) return MatchWords(&state_, record.word_trie, position);
    uint32_t results = 0;
    const auto alternatives = Part(tables_.alternatives, record.alternatives);
    for (uint32_t i = 0; i < alternatives.size(); ++i) {
      for (const Path path : Match(alternatives[i].pattern, {position}))
        results = AddResult(&state_, results, i, path.position, path.mark);
    }
    return results;
  }

 private:
  using NodeKind = PatternNode::Kind;

  static Paths MoveTo(Path path, uint32_t position) {
    return position == kNoMatch ? Paths() : Paths{{position, path.mark}};
  }
  static Paths KeepIf(Path path, bool condition) { return condition ? Paths{path} : Paths(); }

  Path AddMark(Path path, uint32_t slot, bool closes, uint32_t result = 0) {
    if (slot != kNoIndex)
      path.mark = state_.Add({path.mark, MarkTag(slot, closes), path.position, result});
    return path;
  }

  Paths MatchSequence(const PatternNode& node, Path start) {
    Paths paths = {start};
    for (const uint32_t child : Part(tables_.pattern_children, node.items)) {
      Paths extended;
      std::set<std::pair<uint32_t, uint32_t>> seen;
      for (const Path path : paths) {
        for (const Path next : Match(child, path)) {
          if (seen.emplace(next.position, next.mark).second) extended.push_back(next);
        }
      }
      paths = std::move(extended);
    }
    if (IsAtomic(node) && !paths.empty()) paths.resize(1);
    return paths;
  }

  // A depth-first search with its own stack, since a repetition may cover thousands of characters.
  Paths MatchRepeat(const PatternNode& node, Path start) {
    struct Task {
      Path path;
      uint32_t count;
      bool is_result;
    };
    Paths paths;
    std::set<std::tuple<uint32_t, uint32_t, uint32_t>> visited;
    for (std::vector<Task> stack = {{start, 0, false}}; !stack.empty() && !state_.exhausted();) {
      const auto [path, count, is_result] = stack.back();
      stack.pop_back();
      if (is_result) paths.push_back(path);
      if (is_result || !visited.emplace(path.position, path.mark, count).second) continue;
      const bool may_stop = count >= node.min_count;
      if (may_stop && node.flag == 0) stack.push_back({path, count, true});
      const Paths longer = count < node.max_count ? Match(node.operand, path) : Paths();
      const uint32_t next_count = may_stop && node.max_count == kUnbounded ? count : count + 1;
      for (const Path next : longer | std::views::reverse)
        stack.push_back({next, next_count, false});
      if (may_stop && node.flag != 0) stack.push_back({path, count, true});
    }
    return paths;
  }

  Paths MatchCall(const PatternNode& node, Path start) {
    Paths paths;
    const uint32_t mark = AddMark(start, node.slot, false).mark;
    for (uint32_t result = MatchRoutine(node.operand, start.position); result != 0;
         result = state_.records[result].link)
      paths.push_back(AddMark({state_.records[result].position, mark}, node.slot, true, result));
    return paths;
  }

  bool LooksBehind(uint32_t routine, uint32_t position) {
    const uint32_t max_distance =
        GetLookbehindDistance(&state_, position, std::max(tables_.routines[routine].max_bytes, 1U));
    return std::ranges::any_of(
        std::views::iota(position - max_distance, position + 1), [&](uint32_t start) {
          return HasResultEndingAt(&state_, MatchRoutine(routine, start), position) != 0;
        });
  }

  Paths Match(uint32_t pattern, Path path) {
    const PatternNode& node = tables_.patterns[pattern];
    const uint32_t position = path.position;
    const bool is_negated = node.flag != 0;
    Paths paths;
    switch (node.kind) {
      case NodeKind::kCharacter:
        return MoveTo(path, MatchCharacter(&state_, tables_.ranges.data() + node.items.first,
                                           node.items.count, position));
      case NodeKind::kSequence:
        return MatchSequence(node, path);
      case NodeKind::kChoice:
        for (const uint32_t child : Part(tables_.pattern_children, node.items))
          paths.append_range(Match(child, path));
        return paths;
      case NodeKind::kRepeat:
        return MatchRepeat(node, path);
      case NodeKind::kCapture:
        for (const Path inner : Match(node.operand, AddMark(path, node.slot, false)))
          paths.push_back(AddMark(inner, node.slot, true));
        return paths;
      case NodeKind::kCall:
        return MatchCall(node, path);
      case NodeKind::kLookahead:
        return KeepIf(path, (MatchRoutine(node.operand, position) != 0) != is_negated);
      case NodeKind::kLookbehind:
        return KeepIf(path, LooksBehind(node.operand, position) != is_negated);
      case NodeKind::kWordEdge:
        return KeepIf(path, (IsAtWordEdge(&state_, position) != 0) != is_negated);
      case NodeKind::kBackreference:
        return MoveTo(path, MatchBackreference(&state_, path.mark, node.slot, position));
      case NodeKind::kToken:
        return MoveTo(path, MatchToken(&state_, node.items.first, node.items.count, position));
      case NodeKind::kSeparator:
        return MoveTo(path, MatchSeparator(&state_, position));
      case NodeKind::kLookup:
        return MoveTo(path, MatchLookup(&state_, node.operand, position));
    }
    return paths;
  }

  MatchState& state_;
  const PackTables& tables_;
};

}  // namespace

uint32_t MatchTree(MatchState& state, uint32_t routine, uint32_t position) {
  return TreeMatcher(state).MatchRoutine(routine, position);
}

}  // namespace timesmith
