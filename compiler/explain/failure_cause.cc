#include "compiler/explain/failure_cause.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/explain/value_text.h"
#include "runtime/engine/values/builtins.h"
#include "runtime/temporal/values/temporal_values.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using ValueKind = ValueNode::Kind;

class FailureCauseFinder {
 public:
  explicit FailureCauseFinder(const Evaluator& evaluator)
      : evaluator_(evaluator), state_(evaluator.state()), tables_(*state_.tables) {}

  uint32_t GetValueNode(uint32_t routine, const Capture& match) const {
    const uint32_t first = tables_.routines[routine].alternatives.first;
    return tables_.alternatives[first + state_.records[match.result].tag].value;
  }

  // The node has no value.
  FailureCause Find(uint32_t index, const Capture& match) const {
    const ValueNode& node = tables_.values[index];
    if (node.kind == ValueKind::kCall) return FindInCall(index, match);
    if (node.kind == ValueKind::kLookup) {
      const Value key = evaluator_.Evaluate(node.items.first, match);
      const auto* text = std::get_if<std::string>(&key);
      return text == nullptr
                 ? Find(node.items.first, match)
                 : FailureCause{FailureCause::Kind::kMissingKey, index, CollapseWhitespace(*text)};
    }
    if (node.kind >= ValueKind::kReferencedValue &&
        !HasValue(evaluator_.Evaluate(node.operand, match)))
      return Find(node.operand, match);
    // An empty role or selector is an intended filter.
    if (node.kind >= ValueKind::kRole) return {FailureCause::Kind::kFilter, index};
    const std::optional<Capture> capture = FindNodeCapture(node, match);
    if (!capture) return {FailureCause::Kind::kAbsentCapture, index};
    return node.kind == ValueKind::kCapturedValue
               ? Find(GetValueNode(node.items.first, *capture), *capture)
               : FailureCause{FailureCause::Kind::kFilter, index};
  }

 private:
  std::optional<Capture> FindNodeCapture(const ValueNode& node, const Capture& match) const {
    return FindCapture(state_, state_.records[match.result].extra, node.operand);
  }

  std::optional<uint32_t> FindSupplier(uint32_t index, const Capture& match) const {
    const ValueNode& node = tables_.values[index];
    if (node.kind == ValueKind::kCall && GetBuiltins()[node.operand].name == "??") {
      const auto sides = Part(tables_.value_arguments, node.items);
      return FindSupplier(sides[HasValue(evaluator_.Evaluate(sides[0], match)) ? 0 : 1], match);
    }
    const auto capture =
        node.kind == ValueKind::kCapturedValue ? FindNodeCapture(node, match) : std::nullopt;
    return capture ? std::optional(GetValueNode(node.items.first, *capture)) : std::nullopt;
  }

  FailureCause FindInCall(uint32_t index, const Capture& match) const {
    const ValueNode& node = tables_.values[index];
    const std::string_view name = GetBuiltins()[node.operand].name;
    const auto nodes = Part(tables_.value_arguments, node.items);
    std::vector<Value> values;
    for (const uint32_t argument : nodes) values.push_back(evaluator_.Evaluate(argument, match));
    if (name == "if" && HasValue(values[0]))
      return Find(nodes[values[0] == Value(true) ? 1 : 2], match);
    if (nodes.empty() || (name == "require" && values[1] == Value(false)))
      return {FailureCause::Kind::kFilter, index};

    const bool is_invalid = IsInvalid(evaluator_.Evaluate(index, match));
    const auto cause = std::ranges::find_if(values, is_invalid ? IsInvalid : IsAbsent);
    if (cause != values.end()) return Find(nodes[cause - values.begin()], match);
    const auto is_plain = [](const Value& value) {
      return !HasValue(value) || GetIf<bool>(value) != nullptr || GetIf<Number>(value) != nullptr ||
             GetIf<std::string>(value) != nullptr;
    };
    if (!is_invalid || !std::ranges::all_of(values, is_plain))
      return {FailureCause::Kind::kFilter, index};
    std::vector<std::string> shown(values.size());
    std::ranges::transform(values, shown.begin(), DescribeValue);
    return {FailureCause::Kind::kBadArgument, index,
            fmt::format("{}({})", name, fmt::join(shown, ", ")), FindSupplier(nodes[0], match)};
  }

  const Evaluator& evaluator_;
  const MatchState& state_;
  const PackTables& tables_;
};

}  // namespace

std::optional<FailureCause> FindFailureCause(const Attempt& attempt, Rejection rejection) {
  const FailureCauseFinder finder(attempt.evaluator);
  const auto evaluate = [&](uint32_t node) {
    return attempt.evaluator.Evaluate(node, attempt.match);
  };
  if (rejection == Rejection::kCondition && !HasValue(evaluate(attempt.rule.condition)))
    return finder.Find(attempt.rule.condition, attempt.match);
  if (rejection != Rejection::kValue) return std::nullopt;
  const uint32_t value = finder.GetValueNode(attempt.rule.routine, attempt.match);
  if (attempt.rule.kind == RuleKind::kPositive && !HasValue(evaluate(value)))
    return finder.Find(value, attempt.match);
  const PackTables& tables = *attempt.evaluator.state().tables;
  for (const AttributeRecord& attribute : Part(tables.attributes, attempt.rule.attributes)) {
    if (IsInvalid(evaluate(attribute.value))) return finder.Find(attribute.value, attempt.match);
  }
  return std::nullopt;
}

}  // namespace timesmith
