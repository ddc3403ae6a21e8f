#include "compiler/check/reference_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "runtime/temporal/values/temporal_values.h"

namespace timesmith {

uint32_t ReferenceChecker::Fail(Location at, std::string message, std::string hint) {
  context_.sources.Report(DiagnosticCode::kTypeMismatch, at, std::move(message), std::move(hint));
  return program_.AddValue({}, ValueType::kError, at);
}

bool ReferenceChecker::IsLookup(const RegexSyntax& node) const {
  if (node.kind != RegexSyntax::Kind::kAnnotation) return false;
  const std::optional<uint32_t> type = context_.schema.FindType(node.text, node.at);
  return type && !context_.patterns.IsPlaceholderType(*type);
}

bool ReferenceChecker::IsReference(const ValueSyntax& value) const {
  if (value.kind == ValueSyntax::Kind::kName) {
    if (!captures_.Has(value.text))
      return std::ranges::contains(roles_, value.text, &AttributeSchema::name);
    const std::vector<const RegexSyntax*> nodes = captures_.PeekReferences(value.text);
    return !nodes.empty() &&
           std::ranges::all_of(nodes, [this](const RegexSyntax* node) { return IsLookup(*node); });
  }
  if (value.kind != ValueSyntax::Kind::kCall) return false;
  if (value.text == "??") return IsReference(value.arguments[0]) && IsReference(value.arguments[1]);
  // `next` is also a function of one argument.
  return FromName<Selector>(kSelectorNames, value.text) &&
         (value.text != "next" || value.arguments.size() == 2) &&
         !std::ranges::contains(context_.patterns.LookupNames(), value.text);
}

uint32_t ReferenceChecker::CheckLookup(const RegexSyntax& annotation, Location at) {
  const uint32_t type = *context_.schema.FindType(annotation.text, annotation.at);
  return program_.AddValue(
      {ValueNode::Kind::kCapturedReference, captures_.ValueSlot(annotation), {type}},
      ValueType::kAnnotation, at, GetBit(type));
}

uint32_t ReferenceChecker::AddFallback(uint32_t first, uint32_t second, Location at) {
  if (program_.GetValueType(first) == ValueType::kError) return first;
  if (program_.GetValueType(second) == ValueType::kError) return second;
  const auto builtin = std::ranges::find(GetBuiltins(), "??", &Builtin::name);
  return program_.AddValue(
      {ValueNode::Kind::kCall, static_cast<uint32_t>(builtin - GetBuiltins().begin()),
       Append(program_.tables().value_arguments, std::array{first, second})},
      ValueType::kAnnotation, at, program_.GetTargetTypes(first) | program_.GetTargetTypes(second));
}

// Returns 0 after a reported error.
TypeSet ReferenceChecker::CheckSelectedTypes(const ValueSyntax& types) {
  if (types.kind == ValueSyntax::Kind::kCall && types.text == "or") {
    const TypeSet left = CheckSelectedTypes(types.arguments[0]);
    const TypeSet right = CheckSelectedTypes(types.arguments[1]);
    return left == 0 || right == 0 ? 0 : left | right;
  }
  const auto type = types.kind == ValueSyntax::Kind::kName
                        ? context_.schema.FindType(types.text, types.at)
                        : std::nullopt;
  if (!type) {
    context_.sources.Report(
        DiagnosticCode::kUnknownName, types.at,
        fmt::format("there is no annotation type `{}`", types.text),
        Suggest(types.text, context_.schema.ListTypeNames(), "name types as in `DATE or TIME`"));
    return 0;
  }
  if (!context_.patterns.IsPlaceholderType(*type)) return GetBit(*type);
  Fail(types.at,
       fmt::format("{} is in this rule's own layer, which is not finished yet", types.text),
       "select it in a LINK rule, or move one of the two types to another LAYER");
  return 0;
}

uint32_t ReferenceChecker::CheckSelector(const ValueSyntax& call, bool allows_all) {
  const Selector selector = *FromName<Selector>(kSelectorNames, call.text);
  const auto scope =
      call.arguments.size() == 2 && call.arguments[1].kind == ValueSyntax::Kind::kName
          ? FromName<Scope>(kScopeNames, call.arguments[1].text)
          : std::nullopt;
  if (!scope || scope == Scope::kParagraph) {
    return Fail(
        call.at, fmt::format("`{}` takes annotation types and a scope", call.text),
        fmt::format(
            "write `{}(DATE or TIME, sentence)`; the scopes are clause, sentence and document",
            call.text));
  }
  if (selector == Selector::kAll && !allows_all) {
    return Fail(call.at, "`all` can only be the whole value of a link's role",
                "use `nearest`, `previous` or `next` for one annotation");
  }
  const TypeSet types = CheckSelectedTypes(call.arguments[0]);
  context_.patterns.AddReferencedTypes(types);
  return program_.AddValue({ValueNode::Kind::kSelection,
                            static_cast<uint32_t>(selector),
                            {types, static_cast<uint32_t>(*scope)}},
                           types == 0 ? ValueType::kError : ValueType::kAnnotation, call.at, types);
}

uint32_t ReferenceChecker::Check(const ValueSyntax& value, bool allows_all) {
  if (value.kind == ValueSyntax::Kind::kCall) {
    if (value.text != "??") return CheckSelector(value, allows_all);
    const uint32_t first = Check(value.arguments[0]);
    return AddFallback(first, Check(value.arguments[1]), value.at);
  }
  if (!captures_.Has(value.text)) {
    const auto role = std::ranges::find(roles_, value.text, &AttributeSchema::name);
    return program_.AddValue({ValueNode::Kind::kRole, static_cast<uint32_t>(role - roles_.begin())},
                             ValueType::kAnnotation, value.at, role->target_types);
  }
  const auto lookups = captures_.ListReferences(value.text, value.at);
  if (!lookups) return program_.AddValue({}, ValueType::kError, value.at);
  uint32_t reference = CheckLookup(*lookups->front(), value.at);
  for (const RegexSyntax* other : std::span(*lookups).subspan(1))
    reference = AddFallback(reference, CheckLookup(*other, value.at), value.at);
  return reference;
}

uint32_t ReferenceChecker::AddValueOf(uint32_t reference, Location at) {
  TypeSet types = program_.GetTargetTypes(reference);
  if (types == 0) return program_.AddValue({}, ValueType::kError, at);
  const TypeSchema& first = context_.schema.GetType(std::countr_zero(types));
  for (; types != 0; types &= types - 1) {
    const TypeSchema& other = context_.schema.GetType(std::countr_zero(types));
    if (other.value_type == first.value_type) continue;
    return Fail(
        at,
        fmt::format("this may be a {}, whose value is {}, or a {}, whose value is {}", first.name,
                    GetTypeName(first.value_type), other.name, GetTypeName(other.value_type)),
        "use a separate capture or role for each, or read `text(…)`");
  }
  return program_.AddValue({ValueNode::Kind::kReferencedValue, reference}, first.value_type, at);
}

uint32_t ReferenceChecker::AddAttributeOf(uint32_t reference, const ValueSyntax& member) {
  std::optional<AttributeSchema> merged;
  for (TypeSet types = program_.GetTargetTypes(reference); types != 0; types &= types - 1) {
    const TypeSchema& type = context_.schema.GetType(std::countr_zero(types));
    const auto attribute = std::ranges::find(type.attributes, member.text, &AttributeSchema::name);
    if (attribute == type.attributes.end() || (merged && merged->type != attribute->type)) {
      return Fail(
          member.at,
          fmt::format("{} has no attribute `{}`{}", type.name, member.text,
                      attribute == type.attributes.end() ? "" : " of the same type as the others"),
          "declare it in the TYPE of each annotation that this can be");
    }
    if (!merged) merged = *attribute;
    merged->target_types |= attribute->target_types;
  }
  if (!merged) return program_.AddValue({}, ValueType::kError, member.at);
  const uint32_t attribute = program_.AddValue(
      {ValueNode::Kind::kReferencedAttribute, reference, program_.Intern(member.text)},
      merged->type, member.at, merged->target_types);
  // Its target may be in a layer that only the owner's layer uses.
  context_.patterns.AddReferencedTypes(merged->target_types);
  return merged->type == ValueType::kAnnotation ? AddValueOf(attribute, member.at) : attribute;
}

}  // namespace timesmith
