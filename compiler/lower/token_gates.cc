#include "compiler/lower/token_gates.h"

#include <algorithm>
#include <map>

#include "compiler/check/token_checker.h"

namespace timesmith {
namespace {

// Appends the tests of the tokens that a nonempty match of `pattern` can start with. Fails if it
// can start with anything else.
bool FindLeadingTests(const Program& program, uint32_t pattern, std::vector<Slice>& tests) {
  using enum PatternNode::Kind;
  const TableBuilder& tables = program.tables();
  const PatternNode& node = tables.patterns[pattern];
  switch (node.kind) {
    case kToken:
      tests.push_back(node.items);
      return node.items.count > 0;
    case kSequence:
    case kChoice:
      for (const uint32_t child : Part(tables.pattern_children, node.items)) {
        if (!FindLeadingTests(program, child, tests)) return false;
        if (node.kind == kSequence && program.GetFacts(child).min_bytes > 0) break;
      }
      return true;
    case kRepeat:
    case kCapture:
      return FindLeadingTests(program, node.operand, tests);
    case kCall:
      return std::ranges::all_of(
          Part(tables.alternatives, tables.routines[node.operand].alternatives),
          [&](const AlternativeRecord& alternative) {
            return alternative.pattern != kNoIndex &&
                   FindLeadingTests(program, alternative.pattern, tests);
          });
    default:
      // No match starts with white space, so a separator at its start is empty.
      return node.kind == kLookahead || node.kind == kLookbehind || node.kind == kWordEdge ||
             node.kind == kSeparator;
  }
}

struct GateLeaf {
  TokenGate gate;
  // The test that inner nodes merge.
  TokenTest key;
};

void AddGateTree(Program& program, std::span<const GateLeaf> leaves) {
  constexpr size_t kMaxChildCount = 4;
  TableBuilder& tables = program.tables();
  if (leaves.size() == 1) {
    tables.token_gates.push_back(leaves[0].gate);
    return;
  }
  std::vector<std::string> values;
  for (const GateLeaf& leaf : leaves) {
    for (const StringRef value : Part(tables.token_values, leaf.key.values))
      values.emplace_back(tables.String(value));
  }
  const TokenTest test = MakeTokenTest(program, leaves[0].key.field, std::move(values));
  const uint32_t root = Add(tables.token_gates, {{Add(tables.token_tests, test), 1}});
  const size_t child_size = (leaves.size() + kMaxChildCount - 1) / kMaxChildCount;
  for (size_t i = 0; i < leaves.size(); i += child_size)
    AddGateTree(program, leaves.subspan(i, std::min(child_size, leaves.size() - i)));
  tables.token_gates[root].descendant_count =
      static_cast<uint32_t>(tables.token_gates.size() - root - 1);
}

}  // namespace

Slice BuildTokenGates(Program& program, std::vector<NumberedPattern>& patterns) {
  TableBuilder& tables = program.tables();
  const auto first = static_cast<uint32_t>(tables.token_gates.size());
  std::map<TokenField, std::vector<GateLeaf>> leaves_by_field;
  std::erase_if(patterns, [&](NumberedPattern rule) {
    std::vector<Slice> leading;
    if (!program.GetFacts(rule.pattern).has_token ||
        !FindLeadingTests(program, rule.pattern, leading))
      return false;
    for (const Slice slice : leading) {
      const auto tests = Part(tables.token_tests, slice);
      const auto key = std::ranges::find_if(tests, [](const TokenTest& test) {
        return test.is_negated == 0 && test.field != TokenField::kFeature;
      });
      if (key == tests.end()) {
        tables.token_gates.push_back({slice, rule.rule});
      } else {
        leaves_by_field[key->field].push_back({{slice, rule.rule}, *key});
      }
    }
    return true;
  });
  for (const auto& [field, leaves] : leaves_by_field) AddGateTree(program, leaves);
  return {first, static_cast<uint32_t>(tables.token_gates.size() - first)};
}

}  // namespace timesmith
