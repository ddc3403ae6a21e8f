#include "runtime/engine/evaluator.h"

#include <algorithm>

#include "runtime/text/unicode.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {

Value Evaluator::EvaluateRoutine(uint32_t routine, const Capture& match) const {
  // Validation cannot tell which routine has filled a slot, so a corrupt pack may name another.
  const Slice alternatives = tables_.routines[routine].alternatives;
  if (match.result == 0 || state_.records[match.result].tag >= alternatives.count) return Invalid{};
  const uint32_t value =
      tables_.alternatives[alternatives.first + state_.records[match.result].tag].value;
  if (value == kNoIndex) return Invalid{};
  return Evaluate(value, match);
}

Value Evaluator::EvaluateCall(const ValueNode& node, const Capture& match) const {
  const Builtin& builtin = values_.builtins()[node.operand];
  const auto call = builtin.call;
  const auto argument = [&](uint32_t i) {
    return Evaluate(tables_.value_arguments[node.items.first + i], match);
  };
  if (builtin.control == Builtin::Control::kOtherwise) {
    Value first = argument(0);
    if (!HasValue(first)) first = call(std::array{std::move(first), argument(1)});
    return first;
  }
  if (builtin.control == Builtin::Control::kIf) {
    const Value condition = argument(0);
    if (const auto* holds = GetIf<bool>(condition)) return argument(*holds ? 1 : 2);
  }
  // Arrays of the exact size let the arguments be built in place.
  static_assert(Builtin::kMaxParameters == 3);
  switch (node.items.count) {
    case 0:
      return call({});
    case 1:
      return call(std::array{argument(0)});
    case 2:
      return call(std::array{argument(0), argument(1)});
    default:
      return call(std::array{argument(0), argument(1), argument(2)});
  }
}

bool Evaluator::IsTrue(uint32_t index, const Capture& match) const {
  const ValueNode& node = tables_.values[index];
  if (node.kind == ValueNode::Kind::kCall &&
      values_.builtins()[node.operand].control == Builtin::Control::kAnd) {
    return IsTrue(tables_.value_arguments[node.items.first], match) &&
           IsTrue(tables_.value_arguments[node.items.first + 1], match);
  }
  return Evaluate(index, match) == Value(true);
}

Value Evaluator::EvaluateLookup(const ValueNode& node, const Capture& match) const {
  Value argument = Evaluate(node.items.first, match);
  const auto* text = std::get_if<std::string>(&argument);
  if (text == nullptr) return argument;
  const bool is_single_word =
      std::ranges::all_of(*text, [](char c) { return IsAscii(c) && c > ' '; });
  const LookupEntry* entry = is_single_word
                                 ? regexes_.Find(node.operand, *text)
                                 : regexes_.Find(node.operand, CollapseWhitespace(*text));
  return entry == nullptr ? Value(Invalid{}) : std::string(tables_.String(entry->value));
}

Value Evaluator::GetTokenField(StringRef name, Span folded_span) const {
  TokenLayer* tokens = input_.tokens();
  const auto token = tokens == nullptr ? std::nullopt : tokens->FindToken(folded_span.begin);
  if (!token || token->begin >= folded_span.end) return Absent{};
  const std::string_view field_name = tables_.String(name);
  std::string text = tokens->GetField(
      *token, FromName<TokenField>(kTokenFieldNames, field_name).value_or(TokenField::kFeature),
      field_name);
  return text.empty() ? Value() : Value(std::move(text));
}

Value Evaluator::EvaluateCapture(const ValueNode& node, const Capture& capture) const {
  using enum ValueNode::Kind;
  if (node.kind == kCapturedValue) return EvaluateRoutine(node.items.first, capture);
  const Span span = ToInputSpan(capture.span);
  if (node.kind == kCapturedText) return std::string(input_.FoldedText(span));
  if (node.kind == kCapturedToken) return GetTokenField(node.items, input_.ToFolded(span));
  if (node.kind == kCapturedReference) {
    const AnnotationIndex* annotations = input_.annotations();
    const auto* entry =
        annotations == nullptr
            ? nullptr
            : annotations->Find(static_cast<TypeId>(node.items.first), input_.ToFolded(span).begin);
    return entry == nullptr ? Value(Invalid{}) : Value(entry->id);
  }

  const size_t index = earlier_.empty() ? 0 : input_.GetPlaceholderIndex(span.begin);
  if (index >= earlier_.size()) return Invalid{};
  const RuleMatch& part = earlier_[index];
  if (node.kind == kAnnotation) return part.value;
  const auto attribute =
      std::ranges::find(part.attributes, tables_.String(node.items), &MatchAttribute::name);
  return attribute == part.attributes.end() ? Value() : attribute->value;
}

Value Evaluator::EvaluateReference(const ValueNode& node, const Capture& match) const {
  using enum ValueNode::Kind;
  Value reference = Evaluate(node.operand, match);
  const auto* id = GetIf<AnnotationId>(reference);
  if (id == nullptr) return reference;
  const AnnotationIndex& annotations = *input_.annotations();
  const Annotation& annotation = annotations.GetAnnotation(*id);
  const Span span = annotations.GetSpan(*id);
  switch (node.kind) {
    case kReferencedValue:
      return values_.Parse(annotation.value_type, annotation.value);
    case kReferencedText:
      return std::string(span.In(input_.folded().text()));
    case kReferencedToken:
      return GetTokenField(node.items, span);
    case kReferencedAttribute: {
      const auto attribute =
          std::ranges::find(annotation.attributes, tables_.String(node.items), &Attribute::name);
      if (attribute == annotation.attributes.end()) return Absent{};
      if (attribute->type == ValueType::kAnnotation) return attribute->target;
      return values_.Parse(attribute->type, attribute->value);
    }
    default: {
      Value other = Evaluate(node.items.first, match);
      const auto* other_id = GetIf<AnnotationId>(other);
      if (other_id == nullptr) return other;
      return span.end <= annotations.GetSpan(*other_id).begin;
    }
  }
}

std::vector<AnnotationId> Evaluator::Select(const ValueNode& node, const Capture& match) const {
  if (input_.annotations() == nullptr) return {};
  std::vector<AnnotationId> excluded;
  for (size_t i = 0; roles_ != nullptr && i < roles_->size(); ++i) {
    if (const std::optional<AnnotationId> id = (*roles_)[i]) excluded.push_back(*id);
  }
  const Span span = input_.ToFolded(TrimSpan(input_.text(), ToInputSpan(match.span)));
  const AnnotationIndex::Query query{node.items.first, span,
                                     input_.FindScope(static_cast<Scope>(node.items.count), span),
                                     excluded};
  const auto selector = static_cast<Selector>(node.operand);
  if (selector == Selector::kAll) return input_.annotations()->SelectAll(query);
  const std::optional<AnnotationId> id = input_.annotations()->Select(selector, query);
  return id ? std::vector{*id} : std::vector<AnnotationId>();
}

std::vector<AnnotationId> Evaluator::EvaluateRole(uint32_t node, const Capture& match) const {
  if (tables_.values[node].kind == ValueNode::Kind::kSelection)
    return Select(tables_.values[node], match);
  const Value value = Evaluate(node, match);
  const auto* id = GetIf<AnnotationId>(value);
  return id != nullptr ? std::vector{*id} : std::vector<AnnotationId>();
}

Value Evaluator::Evaluate(uint32_t index, const Capture& match) const {
  using enum ValueNode::Kind;
  const ValueNode& node = tables_.values[index];
  switch (node.kind) {
    case kNumber: {
      const Number::Result number = node.items.count == 0
                                        ? Number::FromDouble(node.number)
                                        : Number::Parse(tables_.String(node.items));
      return number ? Value(*number) : Value(Invalid{});
    }
    case kText:
      return std::string(tables_.String(node.items));
    case kUnit:
      return values_.MakeUnit(node.operand);
    case kCall:
      return EvaluateCall(node, match);
    case kLookup:
      return EvaluateLookup(node, match);
    case kMatchedText:
      return std::string(input_.FoldedText(ToInputSpan(match.span)));
    case kRole: {
      const auto id = roles_ == nullptr ? std::nullopt : (*roles_)[node.operand];
      return id ? Value(*id) : Value();
    }
    case kSelection: {
      const std::vector<AnnotationId> ids = Select(node, match);
      return ids.empty() ? Value() : Value(ids[0]);
    }
    default: {
      if (node.kind >= kReferencedValue) return EvaluateReference(node, match);
      const auto capture = FindCapture(state_, state_.records[match.result].extra, node.operand);
      return capture ? EvaluateCapture(node, *capture) : Value();
    }
  }
}

}  // namespace timesmith
