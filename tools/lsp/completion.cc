// Offers names based on the text before the cursor, since a half-typed declaration has no syntax
// tree.
#include <re2/re2.h>

#include "compiler/check/rule_attributes.h"
#include "compiler/check/value_checker.h"
#include "compiler/explain/token_details.h"
#include "compiler/lint/probe.h"
#include "runtime/io/inputs.h"
#include "runtime/pack/model_tables.h"
#include "runtime/temporal/values/temporal_values.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/schema_text.h"

namespace timesmith::lsp {
namespace {

// The protocol's CompletionItemKind.
enum class ItemKind : uint8_t {
  kFunction = 3,
  kVariable = 6,
  kClass = 7,
  kModule = 9,
  kProperty = 10,
  kKeyword = 14,
  kConstant = 21
};

constexpr Names<13> kDeclarationKeywords = {"RULENAME", "PATTERN", "WORDS",  "TABLE",   "TYPE",
                                            "LINK",     "LAYER",   "DOMAIN", "SETTING", "IMPORT",
                                            "EXTENDS",  "EXTEND",  "DISABLE"};
// The schema gives the other NORM_ keys.
constexpr Names<17> kRuleAttributeKeys = {
    "EXTRACTION", "NORM_VALUE",     "TYPE",     "LINK",     "SCOPE",         "OFFSET",
    "WHERE",      "POS_CONSTRAINT", "DOMAIN",   "PRIORITY", "PASS",          "IMPLICIT",
    "TENSE",      "MARK",           "IF_TENSE", "EXAMPLE",  "COUNTEREXAMPLE"};
constexpr std::array kFieldValueTypes = {
    ValueType::kText,     ValueType::kNumber, ValueType::kBoolean,   ValueType::kTime,
    ValueType::kDuration, ValueType::kSet,    ValueType::kCoordinate};

class Completer {
 public:
  explicit Completer(const Request& request)
      : request_(request),
        unit_(request.project.unit()),
        schema_(unit_.schema.schema()),
        cursor_(request.GetCursorOffset()),
        before_(request.text.substr(0, cursor_)),
        line_(before_.substr(before_.rfind('\n') + 1)) {}

  Json Complete() {
    if (!MatchPrefix(R"(^\s*//.*())") && !CompleteTokenPattern() && !CompleteReference() &&
        !CompleteDeclaration() && !CompleteAttributeValue())
      CompleteKeyword();
    return std::move(items_);
  }

 private:
  // Each Complete function returns whether the cursor is in its context.
  bool CompleteTokenPattern() {
    // A brace after `%`, `@` or an escape such as `\p` does not start a token.
    static const RE2 kOpenToken(R"((%|@|\\[pPx]?)?\{ *(?:[A-Za-z](?:\\.|[^{}"\\])*)?$)");
    static const RE2 kTest(R"((\w+)!?=\S*$)");
    std::string sigil;
    if (!RE2::PartialMatch(line_, kOpenToken, &sigil) || !sigil.empty()) return false;
    MatchPrefix(R"((\w*))");
    const CompiledProject* valid = request_.project.last_valid.get();
    ModelVocabulary vocabulary;
    if (valid != nullptr)
      vocabulary = ReadModelVocabulary(valid->unit().result.pack.value().tables());
    std::string field;
    if (!RE2::PartialMatch(line_.substr(line_.rfind('{')), kTest, &field)) {
      AddAll(kTokenFieldNames, ItemKind::kProperty);
      AddAll(ListKeys(vocabulary.features), ItemKind::kProperty);
    }
    if (field == "pos") AddAll(kCategories, ItemKind::kConstant);
    if (field == "tag" && valid != nullptr) AddAll(ListTags(valid->unit()), ItemKind::kConstant);
    AddAll(vocabulary.features[field], ItemKind::kConstant);
    return true;
  }

  bool CompleteReference() {
    if (MatchPrefix(R"(%\{?(\w*))")) {
      AddPatterns(false);
    } else if (MatchPrefix(R"((?:@\{?|\bTYPE=")(\w*))")) {
      AddTypes();
    } else {
      return false;
    }
    return true;
  }

  bool CompleteDeclaration() {
    if (MatchPrefix(R"(^\s*(?:EXTEND )?PATTERN +(\w*))")) {
      AddPatterns(true);
    } else if (MatchPrefix(R"(^\s*IMPORT +"([\w/]*))")) {
      AddModules();
    } else if (MatchPrefix(R"(^\s*SETTING +([\w.]*))")) {
      AddAll(SettingNames(unit_.settings.domain_names), ItemKind::kProperty);
    } else if (MatchPrefix(R"-((?:DISABLE +|EXTEND +RULENAME=)"([\w-]*))-")) {
      for (const RuleSyntax* rule : unit_.declared.rules) Add(rule->name.text, ItemKind::kFunction);
    } else if (MatchPrefix(R"(^\s*LAYER +(?:.*\bUSES +(?:\w+ *, *)*)?(\w*))")) {
      for (size_t i = 0; i < schema_.layers.size(); ++i)
        Add(schema_.layers[i].name, ItemKind::kModule,
            FormatLayer(schema_, static_cast<LayerId>(i)));
    } else if (MatchPrefix(R"(^\s*LAYER +\w.* (\w*))")) {
      AddAll(Names<2>{"USES", "ON_DEMAND"}, ItemKind::kKeyword);
    } else if (MatchPrefix(R"(^\s*(?:TYPE|LINK) +\w+.*(?:->|[:|]) *(\w*))")) {
      for (const ValueType type : kFieldValueTypes) Add(GetTypeName(type), ItemKind::kClass);
      if (line_.contains(':')) AddTypes();
    } else {
      return false;
    }
    return true;
  }

  bool CompleteAttributeValue() {
    if (MatchPrefix(R"(\bLINK="(\w*))")) {
      for (const LinkTypeSchema& type : schema_.link_types)
        Add(type.name, ItemKind::kClass, FormatLinkType(schema_, type));
    } else if (MatchPrefix(R"(\bSCOPE="(\w*))")) {
      AddScopesExcept(Scope::kDocument);
    } else if (MatchPrefix(R"((?:\bDOMAIN="[\w, ]*?|" +(?:AT \S+ +)?IN +)(\w*))")) {
      AddAll(unit_.settings.domain_names, ItemKind::kConstant);
    } else if (MatchPrefix(R"(\b(?:nearest|previous|next|all)\([\w ]+, *(\w*))")) {
      AddScopesExcept(Scope::kParagraph);
    } else if (MatchPrefix(R"(\b(?:nearest|previous|all)\((?:\w+ or )*(\w*))")) {
      AddTypes();
    } else if (MatchPrefix(R"((?:(?:NORM_\w+|WHERE|OFFSET)="[^"]*?|)"
                           R"(^\s*(?:PATTERN[^"]*)?"(?:[^"\\]|\\.)*" *=.*?)(\w*))")) {
      AddValueNames();
      // `next` is both a selector and a function of a time.
      if (MatchPrefix(R"(\bnext\((?:\w+ or )*(\w*))")) AddTypes();
    } else {
      return false;
    }
    return true;
  }

  void CompleteKeyword() {
    if (MatchPrefix(R"((?:^\s+|", +)([A-Z_]*))")) {
      AddAll(kRuleAttributeKeys, ItemKind::kProperty);
      for (const auto& [field, is_role] : ListRuleFields())
        Add(GetAttributeKey(field->name), ItemKind::kProperty,
            FormatField(schema_, *field, is_role));
    } else if (MatchPrefix("^([A-Z]*)")) {
      AddAll(kDeclarationKeywords, ItemKind::kKeyword);
    }
  }

  // Matches the end of the line before the cursor. The one group of `pattern` is the part of the
  // name that has been typed, which the items replace.
  bool MatchPrefix(const std::string& pattern) {
    std::string typed;
    if (!RE2::PartialMatch(line_, pattern + '$', &typed)) return false;
    range_ = MakeRange(request_.text, {cursor_ - static_cast<uint32_t>(typed.size()), cursor_});
    return true;
  }

  void Add(std::string_view name, ItemKind kind, const std::string& documentation = "") {
    if (!offered_.emplace(name).second) return;
    items_.push_back({{"label", name},
                      {"kind", Index(kind)},
                      {"textEdit", {{"range", range_}, {"newText", name}}}});
    if (!documentation.empty()) items_.back()["documentation"] = documentation;
  }

  void AddAll(const auto& names, ItemKind kind) {
    for (const auto& name : names) Add(name, kind);
  }

  void AddTypes() {
    for (const TypeSchema& type : schema_.types)
      Add(type.name, ItemKind::kClass, FormatType(schema_, *schema_.FindType(type.name)));
  }

  void AddScopesExcept(Scope excluded) {
    for (const std::string_view name : kScopeNames) {
      if (name != kScopeNames[Index(excluded)]) Add(name, ItemKind::kConstant);
    }
  }

  // A new definition is most often of something that the library or a parent leaves to the pack.
  void AddPatterns(bool only_inherited) {
    for (const NameUse& use : request_.project.names) {
      if (use.kind == NameKind::kPattern && use.is_definition &&
          !(only_inherited && unit_.sources.IsOwn(use.at)))
        Add(use.name, ItemKind::kClass, ReadCommentAbove(unit_.sources, use.at));
    }
  }

  void AddModules() {
    for (InputFile& file :
         ListFiles(request_.workspace.installation().data_directory() / "stdlib")) {
      if (file.path.extension() == kRuleFileExtension)
        Add("stdlib/" + file.relative.replace_extension().native(), ItemKind::kModule);
    }
  }

  // The source of the rule at the cursor, up to the next rule. Empty if there is none.
  std::string GetRuleText() const {
    const size_t begin = before_.rfind("RULENAME");
    if (begin == std::string::npos) return "";
    return request_.text.substr(begin, request_.text.find("RULENAME", cursor_) - begin);
  }

  // Each with whether it is a role. A rule without TYPE or LINK has those of the TIMEX3 types.
  std::vector<std::pair<const AttributeSchema*, bool>> ListRuleFields() const {
    static const RE2 kResultType(R"(\b(TYPE|LINK) *= *"(\w+))");
    std::string key;
    std::string name;
    RE2::PartialMatch(GetRuleText(), kResultType, &key, &name);
    std::vector<std::pair<const AttributeSchema*, bool>> fields;
    const auto add_fields = [&](const std::vector<AttributeSchema>& declared, bool is_role) {
      for (const AttributeSchema& field : declared) fields.emplace_back(&field, is_role);
    };
    if (const LinkTypeSchema* link = key == "LINK" ? schema_.FindLinkType(name) : nullptr) {
      add_fields(link->roles, true);
      add_fields(link->attributes, false);
    }
    for (const TypeSchema& type : schema_.types) {
      if (key.empty() ? type.is_timex : key == "TYPE" && &type == schema_.FindType(name))
        add_fields(type.attributes, false);
    }
    return fields;
  }

  void AddValueNames() {
    static const RE2 kCapture(R"((?:[%@]\{?|\(\?<)([A-Za-z]\w*))");
    const bool is_alternative = !line_.contains("=\"");
    const size_t rule = before_.rfind("RULENAME");
    re2::StringPiece rest = is_alternative || rule == std::string::npos
                                ? re2::StringPiece(line_)
                                : re2::StringPiece(before_).substr(rule);
    for (std::string name; RE2::FindAndConsume(&rest, kCapture, &name);)
      Add(name, ItemKind::kVariable);
    for (const auto& [field, is_role] : ListRuleFields()) {
      if (is_role && !is_alternative)
        Add(field->name, ItemKind::kVariable, FormatField(schema_, *field, true));
    }
    AddAll(ListKeys(unit_.declared.tables), ItemKind::kFunction);
    for (const Builtin& builtin : GetBuiltins()) {
      if (IsAsciiWord(builtin.name[0]))
        Add(builtin.name, builtin.parameter_count > 0 ? ItemKind::kFunction : ItemKind::kConstant);
    }
    for (const auto& [name, signature] : kSpecialFormSignatures)
      Add(name, ItemKind::kFunction, std::string(signature));
    AddAll(kUnitNames, ItemKind::kConstant);
    AddAll(TextConstants(), ItemKind::kConstant);
  }

  const Request& request_;
  const CompilationUnit& unit_;
  const Schema& schema_;
  uint32_t cursor_;
  std::string before_;
  std::string line_;
  Json range_;
  Json items_ = Json::array();
  std::set<std::string> offered_;
};

}  // namespace

Json HandleCompletion(const Request& request) { return Completer(request).Complete(); }

}  // namespace timesmith::lsp
