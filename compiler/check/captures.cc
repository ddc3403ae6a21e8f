#include "compiler/check/captures.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Syntax = RegexSyntax::Kind;

bool IsReference(const RegexSyntax& node) {
  return node.kind == Syntax::kReference || node.kind == Syntax::kAnnotation;
}

bool IsGroupNumber(const std::string& name) { return IsAsciiDigit(name[0]); }

// The references that `node` is or chooses among; none if it holds anything else.
std::vector<const RegexSyntax*> FindReferences(const RegexSyntax& node) {
  if (IsReference(node)) return {&node};
  if (node.kind == Syntax::kGroup && !node.text.empty() &&
      node.children[0].kind != Syntax::kGroup) {
    return FindReferences(node.children[0]);
  }
  std::vector<const RegexSyntax*> references;
  if (node.kind == Syntax::kChoice && std::ranges::all_of(node.children, IsReference)) {
    for (const RegexSyntax& child : node.children) references.push_back(&child);
  }
  return references;
}

// The maximum number of `targets` that one match of `node` can pass through, loops aside.
size_t CountOnOnePath(const RegexSyntax& node, const std::set<const RegexSyntax*>& targets) {
  size_t max_count = 0;
  for (const RegexSyntax& child : node.children) {
    const size_t count = CountOnOnePath(child, targets);
    max_count = node.kind == Syntax::kChoice ? std::max(max_count, count) : max_count + count;
  }
  return max_count + targets.count(&node);
}

}  // namespace

Captures::Captures(const CheckContext& context, const RegexSyntax& regex)
    : context_(context), regex_(regex) {
  named_["0"].nodes = {&regex};
  Collect(regex, {});
}

void Captures::Collect(const RegexSyntax& node, Surroundings surroundings) {
  const auto add = [&](const std::string& name) {
    Named& named = named_[name];
    // Of two with one name, the one that can be used is meant.
    if (surroundings.lookaround && !named.nodes.empty()) return;
    if (named.in_lookaround) named = {};
    named.nodes.push_back(&node);
    named.in_lookaround = surroundings.lookaround;
    named.in_loop = named.in_loop || surroundings.loop;
  };
  if (node.number != 0) add(std::to_string(node.number));
  if (node.number != 0 && !node.text.empty() && !(IsReference(node) && surroundings.renamed))
    add(node.text);

  if (node.kind == Syntax::kGroup) surroundings.renamed = !FindReferences(node).empty();
  if (node.kind == Syntax::kRepeat && node.max_count > 1) surroundings.loop = true;
  if (node.kind == Syntax::kLookahead || node.kind == Syntax::kLookbehind)
    surroundings.lookaround = true;
  for (const RegexSyntax& child : node.children) Collect(child, surroundings);
}

std::vector<std::string> Captures::Names() const {
  std::vector<std::string> names = ListKeys(named_);
  std::erase_if(names, IsGroupNumber);
  return names;
}

Captures::Named* Captures::Find(const std::string& name, Location use) {
  const auto fail = [&](std::string message, std::string hint) {
    context_.sources.Report(DiagnosticCode::kBadCapture, use, std::move(message), std::move(hint));
    return nullptr;
  };
  const auto entry = named_.find(name);
  if (entry == named_.end() && IsGroupNumber(name)) {
    return fail(
        fmt::format("there is no group {}: the pattern has {}", name,
                    named_.size() - Names().size() - 1),
        "each `(` and each reference counts as one; a name, as in `(?<day>…)`, saves counting");
  }
  if (entry == named_.end()) {
    return fail(
        fmt::format("there is no capture `{}`", name),
        Suggest(name, Names(), fmt::format("name a part of the pattern with `(?<{}>…)`", name)));
  }
  if (entry->second.in_lookaround) {
    return fail(fmt::format("`{}` is inside a lookaround, which captures nothing", name),
                "match it as ordinary context, and exclude it from the annotation with OFFSET");
  }
  const std::vector<const RegexSyntax*>& nodes = entry->second.nodes;
  if (nodes.size() > 1 && CountOnOnePath(regex_, {nodes.begin(), nodes.end()}) > 1) {
    return fail(fmt::format("`{}` occurs more than once in a match", name),
                "give each its own name, as in `(?<first>%Day)-(?<last>%Day)`");
  }
  return &entry->second;
}

std::optional<uint32_t> Captures::SpanSlot(const std::string& name, Location use) {
  Named* named = Find(name, use);
  if (named == nullptr) return std::nullopt;
  if (named->slot != kNoIndex) return named->slot;
  named->slot = slot_count_++;
  for (const RegexSyntax* node : named->nodes) span_slots_[node].push_back(named->slot);
  return named->slot;
}

std::optional<std::vector<const RegexSyntax*>> Captures::ListReferences(const std::string& name,
                                                                        Location use) {
  const Named* named = Find(name, use);
  if (named == nullptr) return std::nullopt;
  std::vector<const RegexSyntax*> references = PeekReferences(name);
  if (references.empty() || !named->in_loop) return references;
  context_.sources.Report(DiagnosticCode::kBadCapture, use,
                          fmt::format("`{}` is repeated, so it has no single value", name),
                          "write out the repetitions and name each, or use `text(…)` for the last");
  return std::nullopt;
}

std::vector<const RegexSyntax*> Captures::PeekReferences(const std::string& name) const {
  std::vector<const RegexSyntax*> all;
  for (const RegexSyntax* node : named_.at(name).nodes) {
    std::vector<const RegexSyntax*> references = FindReferences(*node);
    if (references.empty()) return references;
    all.append_range(references);
  }
  return all;
}

uint32_t Captures::ValueSlot(const RegexSyntax& reference) {
  const auto [slot, is_new] = value_slots_.try_emplace(&reference, slot_count_);
  if (is_new) ++slot_count_;
  return slot->second;
}

std::vector<uint32_t> Captures::SpanSlotsAt(const RegexSyntax& node) const {
  const auto entry = span_slots_.find(&node);
  return entry == span_slots_.end() ? std::vector<uint32_t>() : entry->second;
}

uint32_t Captures::ValueSlotAt(const RegexSyntax& node) const {
  const auto entry = value_slots_.find(&node);
  return entry == value_slots_.end() ? kNoIndex : entry->second;
}

bool Captures::EndsBefore(const std::string& name, uint32_t position) const {
  const std::vector<const RegexSyntax*>& nodes = named_.at(name).nodes;
  return nodes.size() == 1 && nodes[0]->at.span.end <= position;
}

std::optional<std::string> GetCaptureName(const ValueSyntax& value) {
  if (value.kind == ValueSyntax::Kind::kName) return value.text;
  const bool is_group = value.kind == ValueSyntax::Kind::kCall && value.text == "group" &&
                        value.arguments.size() == 1 &&
                        value.arguments[0].kind == ValueSyntax::Kind::kNumber;
  return is_group ? std::optional(value.arguments[0].text) : std::nullopt;
}

}  // namespace timesmith
