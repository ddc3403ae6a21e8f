#include "compiler/explain/pattern_walk.h"

#include <algorithm>
#include <unordered_set>

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

bool IsLookaround(const PatternNode& node) {
  return node.kind == Kind::kLookahead || node.kind == Kind::kLookbehind;
}

bool ExtendPath(const PackTables& tables, uint32_t node, uint32_t target,
                std::unordered_set<uint32_t>& seen_routines, std::vector<uint32_t>& path) {
  const PatternNode& record = tables.patterns[node];
  path.push_back(node);
  if (node == target) return true;
  if (!IsLookaround(record) &&
      (record.kind != Kind::kCall || seen_routines.insert(record.operand).second)) {
    for (const uint32_t part : ListChildren(tables, node)) {
      if (ExtendPath(tables, part, target, seen_routines, path)) return true;
    }
  }
  path.pop_back();
  return false;
}

bool ValueReadsLayers(const PackTables& tables, uint32_t value) {
  if (value == kNoIndex) return false;
  const ValueNode& node = tables.values[value];
  const auto reads_layers = [&](uint32_t child) { return ValueReadsLayers(tables, child); };
  switch (node.kind) {
    case ValueNode::Kind::kCall:
      return std::ranges::any_of(Part(tables.value_arguments, node.items), reads_layers);
    case ValueNode::Kind::kLookup:
      return reads_layers(node.items.first);
    case ValueNode::Kind::kCapturedValue:
      return std::ranges::any_of(
          Part(tables.alternatives, tables.routines[node.items.first].alternatives), reads_layers,
          &AlternativeRecord::value);
    default:
      return node.kind >= ValueNode::Kind::kCapturedToken;
  }
}

}  // namespace

std::vector<uint32_t> ListAlternatives(const PackTables& tables, uint32_t routine) {
  const RoutineRecord& record = tables.routines[routine];
  std::vector<uint32_t> patterns;
  if (record.word_trie != kNoIndex) return patterns;
  for (const AlternativeRecord& alternative : Part(tables.alternatives, record.alternatives))
    patterns.push_back(alternative.pattern);
  return patterns;
}

std::vector<uint32_t> ListChildren(const PackTables& tables, uint32_t pattern) {
  const PatternNode& node = tables.patterns[pattern];
  switch (node.kind) {
    case Kind::kSequence:
    case Kind::kChoice: {
      const auto children = Part(tables.pattern_children, node.items);
      return {children.begin(), children.end()};
    }
    case Kind::kRepeat:
    case Kind::kCapture:
      return {node.operand};
    case Kind::kCall:
    case Kind::kLookahead:
    case Kind::kLookbehind:
      return ListAlternatives(tables, node.operand);
    default:
      return {};
  }
}

std::vector<uint32_t> ListDescendants(const PackTables& tables, uint32_t pattern) {
  std::vector<uint32_t> nodes = {pattern};
  std::vector<bool> seen(tables.patterns.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (IsLookaround(tables.patterns[nodes[i]])) continue;
    for (const uint32_t part : ListChildren(tables, nodes[i])) {
      if (!seen[part]) nodes.push_back(part);
      seen[part] = true;
    }
  }
  return nodes;
}

std::vector<uint32_t> FindPath(const PackTables& tables, uint32_t root, uint32_t target) {
  std::unordered_set<uint32_t> seen_routines;
  std::vector<uint32_t> path;
  ExtendPath(tables, root, target, seen_routines, path);
  return path;
}

bool IsContextFree(const PackTables& tables, uint32_t pattern) {
  return std::ranges::none_of(ListDescendants(tables, pattern), [&](uint32_t node) {
    const PatternNode& record = tables.patterns[node];
    return IsLookaround(record) || IsAtomic(record) || record.kind == Kind::kWordEdge ||
           record.kind == Kind::kBackreference || record.kind == Kind::kToken ||
           record.kind == Kind::kSeparator || record.kind == Kind::kLookup;
  });
}

bool DependsOnLayers(const PackTables& tables, uint32_t rule) {
  const RuleRecord& record = tables.rules[rule];
  const auto reads_layers = [&](uint32_t value) { return ValueReadsLayers(tables, value); };
  return record.reads_layers != 0 || record.scope != Scope::kParagraph || IsLinkRule(record) ||
         reads_layers(record.condition) ||
         reads_layers(
             tables.alternatives[tables.routines[record.routine].alternatives.first].value) ||
         std::ranges::any_of(Part(tables.attributes, record.attributes), reads_layers,
                             &AttributeRecord::value);
}

bool Includes(std::span<const CodeRange> ranges, char32_t c) {
  const auto range = std::ranges::lower_bound(ranges, c, {}, &CodeRange::last);
  return range != ranges.end() && range->first <= c;
}

bool IsSpaceRun(const PackTables& tables, uint32_t pattern) {
  const PatternNode& node = tables.patterns[pattern];
  if (node.kind != Kind::kRepeat || node.min_count != 1) return false;
  const PatternNode& body = tables.patterns[node.operand];
  if (body.kind != Kind::kCharacter) return false;
  const auto ranges = Part(tables.ranges, body.items);
  return ranges.size() >= 2 && ranges[0] == CodeRange{'\t', '\r'} &&
         ranges[1] == CodeRange{' ', ' '} && (ranges.size() == 2 || ranges[2].first >= 0x80);
}

std::string_view GetSourceName(const PackTables& tables, uint32_t routine) {
  std::string_view name = tables.String(tables.routines[routine].name);
  name.remove_prefix(name.find('.') + 1);
  return name.substr(0, name.find('.'));
}

}  // namespace timesmith
