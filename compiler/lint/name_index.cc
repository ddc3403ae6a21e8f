#include "compiler/lint/name_index.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "compiler/check/rule_attributes.h"
#include "compiler/check/settings.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

class Indexer {
 public:
  Indexer(const Declarations& declared, const SourceSet& sources)
      : declared_(declared), sources_(sources) {}

  std::vector<NameUse> Run() {
    for (const FileSyntax& file : declared_.files) {
      for (const LayerSyntax& layer : file.layers) Visit(layer);
      for (const Lexeme& domain : file.domains) Add(NameKind::kDomain, domain, true);
      for (const TypeSyntax& type : file.types) Visit(type, NameKind::kType);
      for (const TypeSyntax& type : file.link_types) Visit(type, NameKind::kLinkType);
      for (const TableSyntax& table : file.tables) Add(NameKind::kTable, table.name, true);
      for (const Lexeme& rule : file.disabled_rules) Add(NameKind::kRule, rule);
      for (const PatternSyntax& pattern : file.patterns) Visit(pattern);
      for (const RuleSyntax& rule : file.rules) Visit(rule);
      for (const SettingSyntax& setting : file.settings) Visit(setting);
    }
    return std::move(uses_);
  }

 private:
  static std::vector<Lexeme> ListNames(const Lexeme& lexeme, const RE2& pattern) {
    std::vector<Lexeme> names;
    re2::StringPiece rest = lexeme.text;
    for (re2::StringPiece name; RE2::FindAndConsume(&rest, pattern, &name);)
      names.push_back(
          {std::string(name), lexeme.at.Part(name.data() - lexeme.text.data(), name.size())});
    return names;
  }

  void Add(NameKind kind, const Lexeme& name, bool is_definition = false) {
    uses_.push_back({kind, name.text, name.at, is_definition,
                     kind == NameKind::kCapture ? scope_ : Location()});
  }

  // The first occurrence of the name in what is written at `at`, from `skipped` bytes on.
  Lexeme FindName(Location at, const std::string& name, size_t skipped) const {
    const size_t offset = sources_.GetText(at).find(name, skipped);
    return {name, offset == std::string_view::npos ? at : at.Part(offset, name.size())};
  }

  static const TypeSyntax* FindTypeSyntax(const std::vector<TypeDeclaration>& types,
                                          std::string_view name) {
    const auto type = std::ranges::find_last(
        types, name, [](const TypeDeclaration& declared) -> std::string_view {
          return declared.syntax->name.text;
        });
    return type.empty() ? nullptr : type.front().syntax;
  }

  void AddField(const TypeSyntax& type, const Lexeme& name, bool is_definition = false) {
    uses_.push_back({NameKind::kField, name.text, name.at, is_definition, type.name.at});
  }

  bool IsRole(std::string_view name) const {
    return link_type_ != nullptr &&
           std::ranges::any_of(link_type_->fields,
                               [&](const FieldSyntax& field) { return field.name.text == name; });
  }

  void Visit(const LayerSyntax& layer) {
    Add(NameKind::kLayer, layer.name, true);
    for (const Lexeme& used : layer.used_layers) Add(NameKind::kLayer, used);
  }

  void Visit(const TypeSyntax& type, NameKind kind) {
    Add(kind, type.name, true);
    for (const FieldSyntax& field : type.fields) {
      AddField(type, field.name, true);
      for (const Lexeme& target : field.types) {
        if (FindTypeSyntax(declared_.types, target.text) != nullptr) Add(NameKind::kType, target);
      }
    }
  }

  void Visit(const SettingSyntax& setting) {
    if (setting.name.text == kTagTablesSetting || setting.name.text == kCueTablesSetting) {
      for (const Lexeme& table : ListNames(setting.value, R"((\w+))")) Add(NameKind::kTable, table);
    }
    for (const Lexeme* domain : declared_.domains) {
      if (setting.name.text.starts_with(domain->text + '.'))
        return Add(NameKind::kDomain, FindName(setting.name.at, domain->text, 0));
    }
  }

  // The types and link types in what follows the `=` of an example.
  void VisitExpectation(const Lexeme& entries) {
    // The first word of an entry is a type if `(` or a value follows it.
    static const RE2 kEntryStart(
        R"('[^']*'|(?:^|;)\s*([A-Za-z]\w*)(\s*\(|\s+'[^']*'|\s+[^\s;']+))");
    re2::StringPiece rest = entries.text;
    for (re2::StringPiece name, next; RE2::FindAndConsume(&rest, kEntryStart, &name, &next);) {
      const std::string_view second_word = Trim({next.data(), next.size()});
      if (name.empty() || (second_word.contains('=') && !second_word.starts_with('\''))) continue;
      Add(second_word == "(" ? NameKind::kLinkType : NameKind::kType,
          {std::string(name), entries.at.Part(name.data() - entries.text.data(), name.size())});
    }
  }

  // The NORM_ keys of the rule that set a field of its TYPE or LINK.
  void VisitFieldKeys(const RuleSyntax& rule) {
    const AttributeSyntax* type_name = rule.FindAttribute("TYPE");
    const TypeSyntax* type =
        type_name == nullptr ? link_type_ : FindTypeSyntax(declared_.types, type_name->text.text);
    if (type == nullptr) return;
    for (const FieldSyntax& field : type->fields) {
      const std::string key = GetAttributeKey(field.name.text);
      if (const AttributeSyntax* attribute = rule.FindAttribute(key))
        AddField(*type, {field.name.text, attribute->name.at});
    }
  }

  void Visit(const AttributeSyntax& attribute) {
    const std::string& key = attribute.name.text;
    if (attribute.value) Visit(*attribute.value);
    if (attribute.regex && key != "EXTRACTION") Visit(*attribute.regex);
    if (attribute.domain) Add(NameKind::kDomain, *attribute.domain);
    if (attribute.expected) VisitExpectation(*attribute.expected);
    if (key == "TYPE") Add(NameKind::kType, attribute.text);
    if (key == "LINK") Add(NameKind::kLinkType, attribute.text);
    if (key == "DOMAIN") {
      for (const Lexeme& name : ListNames(attribute.text, R"((\w+))")) Add(NameKind::kDomain, name);
    } else if (key == "POS_CONSTRAINT") {
      for (const Lexeme& name : ListNames(attribute.text, R"((\w+)[^:]*:[^:]*:)")) UseCapture(name);
    }
  }

  // The first argument of a selector, such as `DATE or TIME`.
  void VisitSelectedTypes(const ValueSyntax& types) {
    if (types.kind == ValueSyntax::Kind::kName) Add(NameKind::kType, {types.text, types.at});
    for (const ValueSyntax& argument : types.arguments) VisitSelectedTypes(argument);
  }

  void StartScope(const RegexSyntax& regex) {
    captures_.clear();
    scope_ = regex.at;
    Visit(regex);
  }

  void UseCapture(const Lexeme& name) {
    const auto capture = captures_.find(name.text);
    if (capture == captures_.end() && IsRole(name.text)) return AddField(*link_type_, name);
    Add(capture == captures_.end() ? NameKind::kFunction : capture->second, name);
  }

  void Visit(const PatternSyntax& pattern) {
    Add(NameKind::kPattern, pattern.name, !pattern.extends);
    for (const AlternativeSyntax& alternative : pattern.alternatives) {
      StartScope(alternative.regex);
      if (alternative.value) Visit(*alternative.value);
    }
  }

  void Visit(const RuleSyntax& rule) {
    Add(NameKind::kRule, rule.name, !rule.extends);
    captures_.clear();
    const AttributeSyntax* link = rule.FindAttribute("LINK");
    link_type_ = link == nullptr ? nullptr : FindTypeSyntax(declared_.link_types, link->text.text);
    for (const AttributeSyntax& attribute : rule.attributes) {
      if (attribute.regex && attribute.name.text == "EXTRACTION") StartScope(*attribute.regex);
    }
    for (const AttributeSyntax& attribute : rule.attributes) Visit(attribute);
    VisitFieldKeys(rule);
    link_type_ = nullptr;
  }

  void Visit(const RegexSyntax& node) {
    using Syntax = RegexSyntax::Kind;
    if (node.kind == Syntax::kGroup && !node.text.empty()) {
      Add(captures_[node.text] = NameKind::kCapture, FindName(node.at, node.text, 1), true);
      // A capture with the name of a role sets that role.
      if (IsRole(node.text)) AddField(*link_type_, FindName(node.at, node.text, 1));
    } else if (node.kind == Syntax::kReference || node.kind == Syntax::kAnnotation) {
      const NameKind kind = node.kind == Syntax::kReference ? NameKind::kPattern : NameKind::kType;
      captures_.try_emplace(node.text, kind);
      Add(kind, FindName(node.at, node.text, 1));
    } else if (node.kind == Syntax::kBackreference && captures_.contains(node.text)) {
      UseCapture(FindName(node.at, node.text, 2));
    }
    for (const TokenTestSyntax& test : node.token_tests) Add(NameKind::kTokenField, test.field);
    for (const RegexSyntax& child : node.children) Visit(child);
  }

  void Visit(const ValueSyntax& value) {
    if (value.kind == ValueSyntax::Kind::kName) UseCapture({value.text, value.at});
    if (value.kind == ValueSyntax::Kind::kCall) {
      const bool is_method =
          !value.arguments.empty() && !sources_.GetText(value.at).starts_with(value.text + '(');
      Add(declared_.tables.contains(value.text) ? NameKind::kTable : NameKind::kFunction,
          FindName(value.at, value.text,
                   is_method ? value.arguments[0].at.span.end - value.at.span.begin : 0));
    }
    const bool is_selector = value.kind == ValueSyntax::Kind::kCall &&
                             value.arguments.size() == 2 &&
                             std::ranges::contains(kSelectorNames, value.text);
    if (is_selector) return VisitSelectedTypes(value.arguments[0]);
    for (const ValueSyntax& argument : value.arguments) Visit(argument);
  }

  const Declarations& declared_;
  const SourceSet& sources_;
  std::vector<NameUse> uses_;
  // What the names in a value stand for.
  std::map<std::string, NameKind> captures_;
  Location scope_;
  // That of the rule being visited, or null.
  const TypeSyntax* link_type_ = nullptr;
};

}  // namespace

std::vector<NameUse> IndexNames(const Declarations& declared, const SourceSet& sources) {
  return Indexer(declared, sources).Run();
}

}  // namespace timesmith
