// Patterns and tables that no rule uses, and types that no rule produces.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/lint/lint_context.h"

namespace timesmith {
namespace {

class Uses {
 public:
  explicit Uses(const Declarations& declared) : declared_(declared) {
    for (const RuleSyntax* rule : declared.rules) {
      for (const AttributeSyntax& attribute : rule->attributes) {
        if (attribute.regex) Visit(*attribute.regex);
        if (attribute.value) Visit(*attribute.value);
      }
    }
  }

  const std::set<std::string>& patterns() const { return patterns_; }
  const std::set<std::string>& functions() const { return functions_; }

 private:
  void Visit(const RegexSyntax& regex) {
    for (const RegexSyntax& child : regex.children) Visit(child);
    if (regex.kind != RegexSyntax::Kind::kReference || !patterns_.insert(regex.text).second) return;
    for (const PatternSyntax* part : declared_.patterns.at(regex.text).parts) {
      for (const AlternativeSyntax& alternative : part->alternatives) {
        Visit(alternative.regex);
        if (alternative.value) Visit(*alternative.value);
      }
    }
  }

  void Visit(const ValueSyntax& value) {
    if (value.kind == ValueSyntax::Kind::kCall) functions_.insert(value.text);
    for (const ValueSyntax& argument : value.arguments) Visit(argument);
  }

  const Declarations& declared_;
  std::set<std::string> patterns_;
  std::set<std::string> functions_;
};

}  // namespace

void FindUnusedNames(LintContext& context) {
  const Declarations& declared = context.unit.declared;
  const Uses uses(declared);
  std::vector<std::string> inherited;
  for (const std::string& name : uses.patterns()) {
    if (!context.unit.sources.IsOwn(declared.patterns.at(name).parts.back()->name.at))
      inherited.push_back(name);
  }
  // A library is there to offer more than one pack needs.
  const auto report = [&](std::string_view noun, const Lexeme& name, std::string hint) {
    if (!context.unit.sources.IsOwn(name.at)) return;
    context.Report(DiagnosticCode::kUnusedName, name.at,
                   {.message = fmt::format("no rule uses the {} {}", noun, name.text),
                    .hint = std::move(hint)});
  };
  for (const auto& [name, pattern] : declared.patterns) {
    if (!uses.patterns().contains(name))
      report("pattern", pattern.parts[0]->name, Suggest(name, inherited, "use it, or remove it"));
  }
  std::set<std::string> tables = uses.functions();
  for (const uint32_t table : context.tables.table_lists)
    tables.insert(context.unit.lookup_names.at(table));
  for (const auto& [name, table] : declared.tables) {
    if (!tables.contains(name)) report("table", table->name, "use it, or remove it");
  }
}

void FindUnusedTypes(LintContext& context) {
  const auto check_types = [&](const std::vector<TypeDeclaration>& types, RuleKind kind,
                               std::string_view key) {
    for (uint32_t type = 0; type < types.size(); ++type) {
      const TypeSyntax& syntax = *types[type].syntax;
      const auto produces_type = [&](const RuleRecord& rule) {
        return rule.kind == kind && rule.type == type;
      };
      // Rules produce the TIMEX3 types without naming them.
      if (syntax.element || !context.unit.sources.IsOwn(syntax.name.at) ||
          context.unit.is_translated || std::ranges::any_of(context.tables.rules, produces_type))
        continue;
      context.Report(DiagnosticCode::kUnusedType, syntax.name.at,
                     {.message = fmt::format("no rule produces {}", syntax.name.text),
                      .hint = fmt::format(R"(add a rule with {}="{}", or remove the declaration)",
                                          key, syntax.name.text)});
    }
  };
  check_types(context.unit.declared.types, RuleKind::kPositive, "TYPE");
  check_types(context.unit.declared.link_types, RuleKind::kLink, "LINK");
}

}  // namespace timesmith
