#include "compiler/check/rule_attributes.h"

#include <charconv>

#include "compiler/check/value_checker.h"

namespace timesmith {
namespace {

constexpr std::string_view kValuePrefix = "NORM_";

}  // namespace

bool IsExample(const AttributeSyntax& attribute) {
  return attribute.name.text == "EXAMPLE" || attribute.name.text == "DRAFT_EXAMPLE" ||
         attribute.name.text == "COUNTEREXAMPLE";
}

std::string GetAttributeKey(std::string name) {
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return std::string(kValuePrefix) + name;
}

RuleAttributes::RuleAttributes(const CheckContext& context, const RuleSyntax& syntax)
    : context_(context), syntax_(syntax) {
  const auto is_plain = [](char c) { return !IsAscii(c) || IsAsciiWord(c) || c == '-'; };
  if (syntax_.name.text.empty() || !std::ranges::all_of(syntax_.name.text, is_plain)) {
    Report(DiagnosticCode::kBadAttribute, syntax_.name.at, "this cannot name a rule",
           "use letters, digits, `_` and `-`");
  }
  for (const AttributeSyntax& attribute : syntax_.attributes) {
    if (IsExample(attribute)) continue;
    const std::string& key = attribute.name.text;
    if (!unused_.emplace(key, &attribute).second) {
      Report(DiagnosticCode::kDuplicateName, attribute.name.at,
             fmt::format("this rule already has {}", key),
             "remove one, or start a new rule with RULENAME=");
    }
    if (attribute.expected || attribute.creation_time || attribute.domain || attribute.tags) {
      Report(DiagnosticCode::kBadAttribute, attribute.name.at,
             fmt::format("{} takes only a string", key),
             "AT, IN, TAGS and `= value` belong after an EXAMPLE");
    }
  }
}

const AttributeSyntax* RuleAttributes::Take(const std::string& key) {
  allowed_keys_.push_back(key);
  const auto entry = unused_.extract(key);
  return entry ? entry.mapped() : nullptr;
}

const AttributeSyntax* RuleAttributes::Require(const std::string& key, std::string hint) {
  const AttributeSyntax* attribute = Take(key);
  if (attribute != nullptr || syntax_.broken) return attribute;
  const std::vector<std::string> expected = {key};
  for (const auto& [other, misspelt] : unused_) {
    if (Suggest(other, expected, "").empty()) continue;
    Report(DiagnosticCode::kBadAttribute, misspelt->name.at,
           fmt::format("there is no attribute {}", other), Suggest(other, expected, ""));
    unused_.erase(std::string(other));
    return nullptr;
  }
  Report(DiagnosticCode::kBadAttribute, syntax_.name.at, fmt::format("this rule has no {}", key),
         std::move(hint));
  return nullptr;
}

void RuleAttributes::ReportUnused(Captures& captures, bool is_type_known) {
  for (const auto& [key, attribute] : unused_) {
    if (!is_type_known && (key.starts_with(kValuePrefix) || key == "TYPE")) {
      if (attribute->value) CheckValue(context_, captures, *attribute->value);
      continue;
    }
    Report(DiagnosticCode::kBadAttribute, attribute->name.at,
           fmt::format("this rule cannot have {}", key),
           Suggest(key, allowed_keys_,
                   fmt::format("it can have {}, EXAMPLE and COUNTEREXAMPLE",
                               fmt::join(allowed_keys_, ", "))));
  }
}

std::optional<int> RuleAttributes::TakeInteger(const std::string& key, int min_value,
                                               int max_value) {
  const AttributeSyntax* attribute = Take(key);
  if (attribute == nullptr) return std::nullopt;
  const std::string_view text = Trim(attribute->text.text);
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= min_value && number <= max_value)
    return number;
  Report(DiagnosticCode::kBadAttribute, attribute->text.at,
         fmt::format("`{}` is not a valid {}", text, key),
         fmt::format("write a whole number from {} to {}", min_value, max_value));
  return std::nullopt;
}

}  // namespace timesmith
