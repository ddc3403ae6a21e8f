#include "compiler/check/value_checker.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "compiler/check/reference_checker.h"
#include "runtime/temporal/values/temporal_values.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using ValueKind = ValueNode::Kind;

// Bounds the time and the stack of an evaluation.
constexpr uint32_t kMaxValueSize = 10'000;

// The values of TIMEX3's mod and quant. As names, and not quoted text, their spelling is checked.
constexpr Names<15> kTextConstants = {"BEFORE",    "AFTER",     "ON_OR_BEFORE",  "ON_OR_AFTER",
                                      "LESS_THAN", "MORE_THAN", "EQUAL_OR_LESS", "EQUAL_OR_MORE",
                                      "START",     "MID",       "END",           "APPROX",
                                      "EVERY",     "EACH",      "SOME"};

constexpr Names<4> kTokenFunctionNames = {"lemma", "pos", "tag", "feature"};

// The result of calling `builtin` with these types, if it takes them.
std::optional<ValueType> FindResultType(const Builtin& builtin,
                                        std::span<const ValueType> arguments) {
  if (arguments.size() != builtin.parameter_count) return std::nullopt;
  std::optional<ValueType> generic = ValueType::kAny;
  for (size_t i = 0; i < arguments.size() && generic; ++i) {
    if (builtin.parameters[i] == ValueType::kAny) {
      generic = CommonType(*generic, arguments[i]);
    } else if (!CommonType(builtin.parameters[i], arguments[i])) {
      return std::nullopt;
    }
  }
  return generic && builtin.result != ValueType::kAny ? builtin.result : generic;
}

std::string FormatSignature(std::string_view name, std::span<const ValueType> types) {
  std::vector<std::string_view> names(types.size());
  std::ranges::transform(types, names.begin(), GetTypeName);
  const bool is_operator = !IsAsciiWord(name[0]) || name == "and" || name == "or";
  if (is_operator && types.size() == 2) return fmt::format("`{} {} {}`", names[0], name, names[1]);
  return types.empty() ? fmt::format("`{}`", name)
                       : fmt::format("`{}({})`", name, fmt::join(names, ", "));
}

class ValueChecker {
 public:
  ValueChecker(const CheckContext& context, Captures& captures,
               std::span<const AttributeSchema> roles)
      : context_(context),
        program_(context.program),
        captures_(captures),
        references_(context, captures, roles) {}

  uint32_t Check(const ValueSyntax& value) {
    // Each side of `??` is checked alone, so that the two may differ in kind.
    if (value.text != "??" && references_.IsReference(value))
      return references_.AddValueOf(references_.Check(value), value.at);
    switch (value.kind) {
      case ValueSyntax::Kind::kNumber:
        return AddNumber(value);
      case ValueSyntax::Kind::kText:
        return AddText(value);
      case ValueSyntax::Kind::kName:
        return CheckName(value);
      case ValueSyntax::Kind::kMember:
        return CheckMember(value);
      default:
        return CheckCall(value);
    }
  }

 private:
  uint32_t AddErrorNode(Location at) { return program_.AddValue({}, ValueType::kError, at); }

  uint32_t Fail(DiagnosticCode code, Location at, std::string message, std::string hint) {
    context_.sources.Report(code, at, std::move(message), std::move(hint));
    return AddErrorNode(at);
  }

  uint32_t AddNumber(const ValueSyntax& value) {
    const bool fits_double = value.text.size() <= std::numeric_limits<double>::digits10;
    return program_.AddValue(
        {.items = fits_double ? StringRef() : program_.Intern(value.text), .number = value.number},
        ValueType::kNumber, value.at);
  }

  uint32_t AddText(const ValueSyntax& value) {
    return program_.AddValue({.kind = ValueKind::kText, .items = program_.Intern(value.text)},
                             ValueType::kText, value.at);
  }

  uint32_t AddCapturedText(const std::string& name, Location at) {
    if (name == "0")
      return program_.AddValue({.kind = ValueKind::kMatchedText}, ValueType::kText, at);
    const std::optional<uint32_t> slot = captures_.SpanSlot(name, at);
    if (!slot) return AddErrorNode(at);
    return program_.AddValue({.kind = ValueKind::kCapturedText, .operand = *slot}, ValueType::kText,
                             at);
  }

  uint32_t AddCapturedValue(const RegexSyntax& reference, Location at) {
    if (references_.IsLookup(reference))
      return references_.AddValueOf(references_.CheckLookup(reference, at), at);
    const uint32_t slot = captures_.ValueSlot(reference);
    if (reference.kind == RegexSyntax::Kind::kAnnotation) {
      const std::optional<uint32_t> type = context_.schema.FindType(reference.text, reference.at);
      if (!type) return AddErrorNode(at);
      return program_.AddValue({.kind = ValueKind::kAnnotation, .operand = slot},
                               context_.schema.GetType(*type).value_type, at);
    }
    const CheckedPattern* pattern = context_.patterns.Find(reference.text, reference.at);
    if (pattern == nullptr) return AddErrorNode(at);
    return program_.AddValue(
        {.kind = ValueKind::kCapturedValue, .operand = slot, .items = {pattern->routine}},
        pattern->type, at);
  }

  // At most one of the references has matched.
  template <class AddValue>
  uint32_t AddFirstMatched(const std::vector<const RegexSyntax*>& references,
                           const ValueSyntax& name, AddValue add_value) {
    uint32_t result = add_value(*references[0]);
    for (size_t i = 1; i < references.size(); ++i) {
      const uint32_t other = add_value(*references[i]);
      if (!CommonType(program_.GetValueType(result), program_.GetValueType(other))) {
        return Fail(DiagnosticCode::kTypeMismatch, name.at,
                    fmt::format("`{}` may be {} or {}", name.text,
                                GetTypeName(program_.GetValueType(result)),
                                GetTypeName(program_.GetValueType(other))),
                    "give the alternatives different names");
      }
      result = AddCall("??", {result, other}, name.at);
    }
    return result;
  }

  uint32_t CheckName(const ValueSyntax& name) {
    if (captures_.Has(name.text)) {
      const auto references = captures_.ListReferences(name.text, name.at);
      if (!references) return AddErrorNode(name.at);
      if (references->empty()) return AddCapturedText(name.text, name.at);
      return AddFirstMatched(*references, name,
                             [&](const RegexSyntax& r) { return AddCapturedValue(r, name.at); });
    }
    if (name.text == "text") return AddCapturedText("0", name.at);
    if (std::ranges::contains(kTextConstants, name.text)) return AddText(name);
    if (const std::optional<Unit> unit = FromName<Unit>(kUnitNames, name.text)) {
      return program_.AddValue({.kind = ValueKind::kUnit, .operand = static_cast<uint32_t>(*unit)},
                               ValueType::kUnit, name.at);
    }
    return AddCall(name.text, {}, name.at);
  }

  uint32_t CheckMember(const ValueSyntax& member) {
    const ValueSyntax& owner = member.arguments[0];
    if (references_.IsReference(owner))
      return references_.AddAttributeOf(references_.Check(owner), member);
    std::optional<std::vector<const RegexSyntax*>> references = std::vector<const RegexSyntax*>();
    if (owner.kind == ValueSyntax::Kind::kName)
      references = captures_.ListReferences(owner.text, owner.at);
    if (!references) return AddErrorNode(member.at);
    const auto find_attribute = [&](const RegexSyntax* reference) -> const AttributeSchema* {
      const std::optional<uint32_t> type = context_.schema.FindType(reference->text, reference->at);
      if (reference->kind != RegexSyntax::Kind::kAnnotation || !type) return nullptr;
      const std::vector<AttributeSchema>& attributes = context_.schema.GetType(*type).attributes;
      const auto attribute = std::ranges::find(attributes, member.text, &AttributeSchema::name);
      return attribute == attributes.end() ? nullptr : &*attribute;
    };
    if (references->empty() || std::ranges::contains(*references, nullptr, find_attribute)) {
      return Fail(
          DiagnosticCode::kUnknownName, member.at,
          fmt::format("there is no attribute `{}` here", member.text),
          fmt::format("only an annotation has attributes, as in `DATE.mod`; a call is `.{}()`",
                      member.text));
    }
    return AddFirstMatched(*references, owner, [&](const RegexSyntax& reference) {
      if (references_.IsLookup(reference))
        return references_.AddAttributeOf(references_.CheckLookup(reference, member.at), member);
      const ValueNode node{ValueKind::kAnnotationAttribute, captures_.ValueSlot(reference),
                           program_.Intern(member.text)};
      const AttributeSchema& attribute = *find_attribute(&reference);
      const uint32_t value =
          program_.AddValue(node, attribute.type, member.at, attribute.target_types);
      return attribute.type == ValueType::kAnnotation ? references_.AddValueOf(value, member.at)
                                                      : value;
    });
  }

  // `lemma(name)`, `pos(name)`, `tag(name)` and `feature(name, 'Tense')`.
  uint32_t CheckTokenFunction(const ValueSyntax& call) {
    const bool is_feature = call.text == "feature";
    const bool has_arguments = call.arguments.size() == (is_feature ? 2 : 1) &&
                               (!is_feature || call.arguments[1].kind == ValueSyntax::Kind::kText);
    if (has_arguments) {
      const ValueSyntax& owner = call.arguments[0];
      const StringRef field = program_.Intern(is_feature ? call.arguments[1].text : call.text);
      if (references_.IsReference(owner)) {
        return program_.AddValue({ValueKind::kReferencedToken, references_.Check(owner), field},
                                 ValueType::kText, call.at);
      }
      if (const std::optional<std::string> name = GetCaptureName(owner)) {
        const bool is_whole = name == "text" && !captures_.Has(*name);
        const std::optional<uint32_t> slot = captures_.SpanSlot(is_whole ? "0" : *name, owner.at);
        if (!slot) return AddErrorNode(call.at);
        return program_.AddValue({ValueKind::kCapturedToken, *slot, field}, ValueType::kText,
                                 call.at);
      }
    }
    return Fail(
        DiagnosticCode::kTypeMismatch, call.at,
        fmt::format("`{}` takes a capture{}", call.text, is_feature ? " and a feature's name" : ""),
        "write `lemma(verb)` or `feature(verb, 'Tense')` for a capture `(?<verb>…)`");
  }

  uint32_t CheckPrecedes(const ValueSyntax& call) {
    if (call.arguments.size() != 2 || !references_.IsReference(call.arguments[0]) ||
        !references_.IsReference(call.arguments[1])) {
      return Fail(DiagnosticCode::kTypeMismatch, call.at,
                  "`precedes` takes two finished annotations",
                  "name two roles of a link, or captures of another layer's annotations");
    }
    const uint32_t first = references_.Check(call.arguments[0]);
    return program_.AddValue({ValueKind::kPrecedes, first, {references_.Check(call.arguments[1])}},
                             ValueType::kBoolean, call.at);
  }

  uint32_t CheckCall(const ValueSyntax& call) {
    if (const std::optional<std::string> group = GetCaptureName(call))
      return AddCapturedText(*group, call.at);
    if (call.text == "text" && call.arguments.size() == 1) {
      const ValueSyntax& owner = call.arguments[0];
      const std::optional<std::string> name = GetCaptureName(owner);
      if (references_.IsReference(owner) && !(name && captures_.Has(*name))) {
        return program_.AddValue({ValueKind::kReferencedText, references_.Check(owner)},
                                 ValueType::kText, call.at);
      }
      if (name) return AddCapturedText(*name, owner.at);
    }
    const std::optional<uint32_t> table = context_.patterns.FindLookup(call.text);
    if (!table && std::ranges::contains(kTokenFunctionNames, call.text))
      return CheckTokenFunction(call);
    if (!table && call.text == "precedes") return CheckPrecedes(call);
    std::vector<uint32_t> arguments;
    arguments.reserve(call.arguments.size());
    for (const ValueSyntax& argument : call.arguments) arguments.push_back(Check(argument));
    if (!table) return AddCall(call.text, arguments, call.at);
    if (arguments.size() != 1 ||
        !CommonType(program_.GetValueType(arguments[0]), ValueType::kText)) {
      return Fail(DiagnosticCode::kTypeMismatch, call.at,
                  fmt::format("the table `{}` takes one Text", call.text),
                  "`text(name)` gives the text of a capture");
    }
    return program_.AddValue(
        {.kind = ValueKind::kLookup, .operand = *table, .items = {arguments[0]}}, ValueType::kText,
        call.at);
  }

  uint32_t AddCall(const std::string& name, const std::vector<uint32_t>& arguments, Location at) {
    std::vector<ValueType> types;
    types.reserve(arguments.size());
    for (const uint32_t argument : arguments) types.push_back(program_.GetValueType(argument));
    std::vector<std::string> forms;
    for (uint32_t i = 0; i < GetBuiltins().size(); ++i) {
      const Builtin& builtin = GetBuiltins()[i];
      if (builtin.name != name) continue;
      if (std::ranges::contains(types, ValueType::kError)) return AddErrorNode(at);
      if (const std::optional<ValueType> result = FindResultType(builtin, types)) {
        const Slice items = Append(program_.tables().value_arguments, arguments);
        return program_.AddValue({.kind = ValueKind::kCall, .operand = i, .items = items}, *result,
                                 at);
      }
      forms.push_back(
          FormatSignature(name, std::span(builtin.parameters).first(builtin.parameter_count)));
    }
    if (forms.empty()) return ReportUnknown(name, !arguments.empty(), at);
    const bool has_text = std::ranges::contains(types, ValueType::kText);
    return Fail(DiagnosticCode::kTypeMismatch, at,
                fmt::format("there is no {}", FormatSignature(name, types)),
                fmt::format("there is {}{}", fmt::join(forms, ", "),
                            has_text ? "; `number(…)` reads the digits in a Text" : ""));
  }

  uint32_t ReportUnknown(const std::string& name, bool is_function, Location at) {
    std::vector<std::string> names = context_.patterns.LookupNames();
    if (!is_function) {
      names = captures_.Names();
      names.insert(names.end(), kTextConstants.begin(), kTextConstants.end());
      names.insert(names.end(), kUnitNames.begin(), kUnitNames.end());
    }
    for (const Builtin& builtin : GetBuiltins()) {
      if (is_function == (builtin.parameter_count > 0)) names.emplace_back(builtin.name);
    }
    return Fail(
        DiagnosticCode::kUnknownName, at,
        fmt::format("there is no {} `{}`", is_function ? "function" : "capture or constant", name),
        Suggest(name, names,
                is_function ? "docs/values.md lists the functions"
                            : "a capture must occur in the pattern; text takes single quotes"));
  }

  const CheckContext& context_;
  Program& program_;
  Captures& captures_;
  ReferenceChecker references_;
};

}  // namespace

std::optional<ValueType> CommonType(ValueType a, ValueType b) {
  if (a == b || std::min(a, b) <= ValueType::kError) return std::max(a, b);
  return std::nullopt;
}

uint32_t CheckValue(const CheckContext& context, Captures& captures, const ValueSyntax& value,
                    std::span<const AttributeSchema> roles) {
  const uint32_t checked = ValueChecker(context, captures, roles).Check(value);
  if (context.program.GetValueSize(checked) <= kMaxValueSize) return checked;
  context.sources.Report(
      DiagnosticCode::kTooLarge, value.at,
      fmt::format("with the values of its patterns written out, this has more than {} parts",
                  kMaxValueSize),
      "a capture's value is computed again at each use, so use each fewer times");
  return context.program.AddValue({}, ValueType::kError, value.at);
}

uint32_t CheckAnnotationValue(const CheckContext& context, Captures& captures,
                              const ValueSyntax& value, const AttributeSchema& field,
                              std::span<const AttributeSchema> roles, bool allows_all) {
  const auto format_types = [&](TypeSet types) {
    return fmt::format("{}", fmt::join(context.schema.schema().ListTypeNames(types), " or "));
  };
  ReferenceChecker references(context, captures, roles);
  if (!references.IsReference(value)) {
    context.sources.Report(
        DiagnosticCode::kTypeMismatch, value.at,
        fmt::format("`{}` takes a finished annotation of type {}", field.name,
                    format_types(field.target_types)),
        "name a capture of `@TYPE`, or use a selector such as `nearest(DATE, sentence)`; outside a "
        "LINK rule, the type must be in another layer");
    return context.program.AddValue({}, ValueType::kError, value.at);
  }
  const uint32_t reference = references.Check(value, allows_all);
  const TypeSet other_types = context.program.GetTargetTypes(reference) & ~field.target_types;
  if (other_types != 0 && field.target_types != 0) {
    context.sources.Report(DiagnosticCode::kTypeMismatch, value.at,
                           fmt::format("`{}` takes {}, and this may be {}", field.name,
                                       format_types(field.target_types), format_types(other_types)),
                           "add the type to the field's declaration, as in `time: DATE|TIME`");
  }
  return reference;
}

std::span<const std::string_view> TextConstants() { return kTextConstants; }

}  // namespace timesmith
