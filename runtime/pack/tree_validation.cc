// Validates patterns, values and tries. The compiler writes a pattern or value after all that it
// refers to, and a trie node before its children, so checking that order rules out cycles.
#include <algorithm>
#include <optional>
#include <vector>

#include "runtime/pack/validation.h"

namespace timesmith::validation {
namespace {

// Well above what the compiler accepts, since it counts in another way.
constexpr uint64_t kMaxPatternNodes = 1 << 25;
constexpr uint64_t kMaxValueNodes = 1 << 15;

// The sizes of the nodes of one table that have been validated so far.
class SizeTable {
 public:
  SizeTable(std::string_view name, size_t routine_count)
      : name_(name), routine_sizes_(routine_count) {}

  std::string_view name() const { return name_; }
  void Append(TreeSize size) { sizes_.push_back(size); }

  TreeSize GetEarlierSize(uint32_t node) const {
    Require(node < sizes_.size(), name_);
    return sizes_[node];
  }

  // Calls `measure` only the first time for each routine.
  template <class Function>
  TreeSize GetRoutineSize(const PackTables& tables, uint32_t routine, Function measure) {
    Require(routine < routine_sizes_.size(), name_);
    std::optional<TreeSize>& cached = routine_sizes_[routine];
    if (!cached) cached = measure(tables, tables.routines[routine], *this);
    return *cached;
  }

 private:
  std::string_view name_;
  std::vector<TreeSize> sizes_;
  std::vector<std::optional<TreeSize>> routine_sizes_;
};

TreeSize MeasureRoutine(const PackTables& tables, const RoutineRecord& record,
                        const SizeTable& sizes) {
  TreeSize size;
  if (record.word_trie == kNoIndex) {
    for (const AlternativeRecord& alternative : Part(tables.alternatives, record.alternatives))
      size.AddChild(sizes.GetEarlierSize(alternative.pattern));
  }
  return size;
}

TreeSize MeasureNode(const PackTables& tables, const PatternNode& node, SizeTable& sizes) {
  using NodeKind = PatternNode::Kind;
  TreeSize size;
  switch (node.kind) {
    case NodeKind::kCharacter:
      Require(IsInRange(node.items, tables.ranges), sizes.name());
      break;
    case NodeKind::kSequence:
    case NodeKind::kChoice:
      Require(IsInRange(node.items, tables.pattern_children), sizes.name());
      for (const uint32_t child : Part(tables.pattern_children, node.items))
        size.AddChild(sizes.GetEarlierSize(child));
      break;
    case NodeKind::kRepeat:
    case NodeKind::kCapture:
      size.AddChild(sizes.GetEarlierSize(node.operand));
      break;
    case NodeKind::kCall:
    case NodeKind::kLookahead:
    case NodeKind::kLookbehind:
      size.AddChild(sizes.GetRoutineSize(tables, node.operand, MeasureRoutine));
      break;
    case NodeKind::kToken:
      Require(IsInRange(node.items, tables.token_tests), sizes.name());
      break;
    case NodeKind::kLookup:
      Require(node.operand < tables.types.size(), sizes.name());
      break;
    default:
      Require(node.kind <= NodeKind::kLookup, sizes.name());
  }
  return size;
}

// One evaluation takes only one alternative.
TreeSize MeasureLargestAlternative(const PackTables& tables, const RoutineRecord& record,
                                   const SizeTable& sizes) {
  TreeSize largest;
  for (const AlternativeRecord& alternative : Part(tables.alternatives, record.alternatives)) {
    if (alternative.value == kNoIndex) continue;
    const TreeSize size = sizes.GetEarlierSize(alternative.value);
    largest = {std::max(largest.node_count, size.node_count), std::max(largest.depth, size.depth)};
  }
  return largest;
}

TreeSize MeasureNode(const PackTables& tables, const ValueNode& node, SizeTable& sizes) {
  using NodeKind = ValueNode::Kind;
  TreeSize size;
  switch (node.kind) {
    case NodeKind::kCall:
      Require(IsInRange(node.items, tables.value_arguments), sizes.name());
      for (const uint32_t argument : Part(tables.value_arguments, node.items))
        size.AddChild(sizes.GetEarlierSize(argument));
      break;
    case NodeKind::kCapturedValue:
      size.AddChild(sizes.GetRoutineSize(tables, node.items.first, MeasureLargestAlternative));
      break;
    case NodeKind::kLookup:
      Require(node.operand < tables.lookup_tables.size(), sizes.name());
      size.AddChild(sizes.GetEarlierSize(node.items.first));
      break;
    case NodeKind::kCapturedReference:
      Require(node.items.first < tables.types.size(), sizes.name());
      break;
    case NodeKind::kRole:
      Require(node.operand < kMaxRoleCount, sizes.name());
      break;
    case NodeKind::kSelection:
      Require(node.operand < kSelectorNames.size() && node.items.count < kScopeNames.size(),
              sizes.name());
      break;
    case NodeKind::kPrecedes:
      size.AddChild(sizes.GetEarlierSize(node.items.first));
      [[fallthrough]];
    default:
      Require(node.kind <= NodeKind::kPrecedes, sizes.name());
      if (node.kind >= NodeKind::kReferencedValue)
        size.AddChild(sizes.GetEarlierSize(node.operand));
  }
  return size;
}

template <class Node>
SizeTable ValidateNodes(const PackTables& tables, std::span<const Node> nodes,
                        std::string_view table_name, uint64_t max_node_count) {
  SizeTable sizes(table_name, tables.routines.size());
  for (const Node& node : nodes) {
    const TreeSize size = MeasureNode(tables, node, sizes);
    Require(size.IsWithin(max_node_count), table_name);
    sizes.Append(size);
  }
  return sizes;
}

void ValidateTries(const PackTables& tables) {
  constexpr std::string_view kName = "word lists";
  struct ParentEdge {
    uint32_t parent = kNoIndex;
    uint32_t depth = 0;
  };
  std::vector<ParentEdge> links(tables.trie_nodes.size());
  for (uint32_t node = 0; node < links.size(); ++node) {
    Require(IsInRange(tables.trie_nodes[node].edges, tables.trie_edges), kName);
    const auto edges = Part(tables.trie_edges, tables.trie_nodes[node].edges);
    Require(links[node].depth <= kMaxDepth &&
                std::ranges::adjacent_find(edges, std::greater_equal()) == edges.end(),
            kName);
    for (const TrieEdge edge : edges) {
      Require(edge.target > node && edge.target < links.size(), kName);
      ParentEdge& link = links[edge.target];
      Require(link.parent == kNoIndex || link.parent == node, kName);
      link = {node, links[node].depth + 1};
    }
  }
}

}  // namespace

void ValidateTrees(const PackTables& tables) {
  SizeTable pattern_sizes = ValidateNodes(tables, tables.patterns, "patterns", kMaxPatternNodes);
  for (uint32_t routine = 0; routine < tables.routines.size(); ++routine)
    pattern_sizes.GetRoutineSize(tables, routine, MeasureRoutine);
  ValidateNodes(tables, tables.values, "values", kMaxValueNodes);
  ValidateTries(tables);
}

}  // namespace timesmith::validation
