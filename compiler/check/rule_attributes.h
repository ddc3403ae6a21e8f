#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "compiler/check/captures.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// Whether it is an EXAMPLE, a DRAFT_EXAMPLE or a COUNTEREXAMPLE.
bool IsExample(const AttributeSyntax& attribute);

// NORM_NAME for the attribute or role `name`.
std::string GetAttributeKey(std::string name);

// The attributes of one rule, except its examples. The checker takes those that the rule may have,
// and any that remain are errors.
class RuleAttributes {
 public:
  // Reports repeated attributes.
  RuleAttributes(const CheckContext& context, const RuleSyntax& syntax);

  // All of these return null or nothing if the rule does not have the attribute.
  const AttributeSyntax* Take(const std::string& key);
  // Also reports that, with `hint`.
  const AttributeSyntax* Require(const std::string& key, std::string hint);
  std::optional<int> TakeInteger(const std::string& key, int min_value, int max_value);

  template <class Enum, class NameList>
  std::optional<Enum> ReadName(const AttributeSyntax& attribute, std::string_view name,
                               const NameList& names, std::string_view noun) const {
    const auto entry = std::ranges::find(names, name);
    if (entry != names.end()) return static_cast<Enum>(entry - names.begin());
    Report(DiagnosticCode::kBadAttribute, attribute.text.at,
           fmt::format("`{}` is not a {}", name, noun),
           fmt::format("the {}s are {}", noun, fmt::join(names, ", ")));
    return std::nullopt;
  }

  // A bit for each name in the attribute's list.
  template <class NameList>
  std::optional<uint32_t> TakeNames(const std::string& key, const NameList& valid_names,
                                    std::string_view noun) {
    const AttributeSyntax* attribute = Take(key);
    if (attribute == nullptr) return std::nullopt;
    uint32_t bits = 0;
    std::istringstream names(attribute->text.text + ',');
    for (std::string name; std::getline(names, name, ',');) {
      if (const auto index = ReadName<size_t>(*attribute, Trim(name), valid_names, noun))
        bits |= 1U << *index;
    }
    return bits;
  }

  // Reports those that have not been taken. Without `is_type_known`, any NORM_ attribute may be
  // valid, so only its value is checked.
  void ReportUnused(Captures& captures, bool is_type_known);
  void IgnoreUnused() { unused_.clear(); }

 private:
  void Report(DiagnosticCode code, Location at, std::string message, std::string hint) const {
    context_.sources.Report(code, at, std::move(message), std::move(hint));
  }

  const CheckContext& context_;
  const RuleSyntax& syntax_;
  std::map<std::string, const AttributeSyntax*> unused_;
  std::vector<std::string> allowed_keys_;
};

}  // namespace timesmith
