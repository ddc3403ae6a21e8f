#include <RuleFileLexer.h>
#include <RuleFileParser.h>
#include <fmt/format.h>

#include "compiler/parse/antlr_session.h"
#include "compiler/parse/contextual_keywords.h"
#include "compiler/parse/declaration_keywords.h"

namespace timesmith {
namespace {

using FileGrammar = timesmith_grammar::RuleFileParser;
using FileSession = AntlrSession<timesmith_grammar::RuleFileLexer, FileGrammar>;

bool StartsDeclaration(size_t token) {
  return IsDeclarationKeyword(token) || token == antlr4::Token::EOF;
}

Lexeme Slice(const Lexeme& whole, std::string_view part) {
  return {std::string(part), whole.at.Part(part.data() - whole.text.data(), part.size())};
}

Lexeme Unquote(const Lexeme& lexeme) {
  const std::string_view text = lexeme.text;
  const bool quoted = text.size() >= 2 && text.starts_with('"') && text.ends_with('"');
  return quoted ? Slice(lexeme, text.substr(1, text.size() - 2)) : lexeme;
}

// Without the equals sign, and the comma that may separate it from the next attribute.
Lexeme GetTextAfterEquals(const Lexeme& lexeme) {
  std::string_view text = Trim(std::string_view(lexeme.text).substr(1));
  if (text.ends_with(',')) text.remove_suffix(1);
  return Slice(lexeme, Trim(text));
}

std::string_view Describe(const antlr4::misc::IntervalSet& expected) {
  if (expected.contains(size_t{FileGrammar::RULENAME})) return "a declaration or an attribute";
  if (expected.contains(size_t{FileGrammar::STRING})) return "a string in double quotes";
  if (expected.contains(size_t{FileGrammar::DATE})) return "an ISO date";
  if (expected.contains(size_t{FileGrammar::NAME})) return "a name";
  if (expected.contains(size_t{FileGrammar::VALUE})) return "`=` and a value";
  if (expected.contains(size_t{FileGrammar::PATTERN})) return "`PATTERN`";
  return {};
}

std::string_view GetSyntaxHint(size_t keyword) {
  switch (keyword) {
    case FileGrammar::IMPORT:
    case FileGrammar::EXTENDS:
    case FileGrammar::DISABLE:
      return R"(write IMPORT "stdlib/name", EXTENDS "language" or DISABLE "rule")";
    case FileGrammar::SETTING:
      return "write SETTING name = value";
    case FileGrammar::TYPE:
      return "write TYPE NAME -> Text (attribute, attribute: Number)";
    case FileGrammar::LAYER:
      return "write LAYER name, or LAYER name USES other, other";
    case FileGrammar::LINK:
      return "write LINK NAME (role: TYPE, role: TYPE|TYPE?, attribute: Text)";
    case FileGrammar::DOMAIN:
      return "write DOMAIN name";
    case FileGrammar::EXTEND:
    case FileGrammar::PATTERN:
      return R"(write PATTERN Name, then a line for each alternative: "regex" = value)";
    case FileGrammar::WORDS:
      return R"(write WORDS Name FROM "file.tsv")";
    case FileGrammar::TABLE:
      return R"(write TABLE name, then a line for each entry: "key" = "value")";
    case FileGrammar::RULENAME:
      return R"(write RULENAME="name", EXTRACTION="regex", NORM_VALUE="value"; a quote inside a string is \")";
    default:
      return "a declaration starts with RULENAME=, PATTERN, WORDS, TABLE, TYPE, LINK, LAYER, "
             "DOMAIN, SETTING, IMPORT, EXTENDS or DISABLE, and a comment with //";
  }
}

class RuleFileBuilder {
 public:
  RuleFileBuilder(uint32_t file, SourceSet& sources)
      : sources_(sources), text_(sources.GetFileText(file)), session_(text_, {file, {}}) {}

  FileSyntax Build() {
    antlr4::CommonTokenStream& tokens = session_.tokens();
    for (const antlr4::Token* token : tokens.getTokens()) {
      if (token->getType() == FileGrammar::COMMENT)
        file_.comments.push_back(session_.GetLocation(token));
    }
    MarkContextualKeywords(tokens);
    while (tokens.LA(1) != antlr4::Token::EOF) ReadDeclaration();
    return std::move(file_);
  }

 private:
  void ReadDeclaration() {
    antlr4::CommonTokenStream& tokens = session_.tokens();
    const size_t start = tokens.index();
    const size_t keyword = tokens.LA(1);
    try {
      session_.parser().setContext(nullptr);
      session_.parser().setState(antlr4::atn::ATNState::INVALID_STATE_NUMBER);
      FileGrammar::DeclarationContext* declaration = session_.parser().declaration();
      const bool complete = StartsDeclaration(tokens.LA(1));
      if (!complete) ReportUnexpected(tokens.LT(1), {}, keyword);
      Add(*declaration, !complete);
    } catch (const FileSession::Mismatch& mismatch) {
      ReportUnexpected(mismatch.offender, Describe(mismatch.expected), keyword);
      tokens.seek(start);
      KeepNameOfBroken();
      if (keyword == FileGrammar::EXTEND && tokens.LA(2) != antlr4::Token::EOF) tokens.consume();
      tokens.consume();
    }
    while (!StartsDeclaration(tokens.LA(1))) tokens.consume();
  }

  void KeepNameOfBroken() {
    antlr4::CommonTokenStream& tokens = session_.tokens();
    const bool is_pattern =
        tokens.LA(1) == FileGrammar::PATTERN || tokens.LA(1) == FileGrammar::WORDS;
    if (is_pattern && tokens.LA(2) == FileGrammar::NAME) {
      file_.patterns.push_back({.name = Read(tokens.LT(2)), .broken = true});
    } else if (tokens.LA(1) == FileGrammar::RULENAME && tokens.LA(2) == FileGrammar::STRING) {
      file_.rules.push_back({.name = Unquote(Read(tokens.LT(2))), .broken = true});
    }
  }

  void ReportUnexpected(const antlr4::Token* token, std::string_view expected, size_t keyword) {
    const Lexeme lexeme = Read(token);
    if (token->getType() == FileGrammar::UNCLOSED_STRING) {
      sources_.Report(DiagnosticCode::kSyntax, lexeme.at, "this string is not closed",
                      "end it with \", or with \\ to continue on the next line");
      return;
    }
    const std::string what =
        token->getType() == antlr4::Token::EOF
            ? "the end of the file"
            : fmt::format("`{}`", lexeme.text.substr(0, lexeme.text.find('\n')));
    const bool is_curly = lexeme.text == "“" || lexeme.text == "”" || lexeme.text == "„";
    std::string_view hint = is_curly ? "strings take straight quotes: \"" : GetSyntaxHint(keyword);
    if (token->getType() == FileGrammar::OTHER && !is_curly && !IsAscii(lexeme.text[0])) {
      hint = "outside strings, names take only ASCII letters, digits and `_`";
    }
    sources_.Report(DiagnosticCode::kSyntax, lexeme.at,
                    expected.empty() ? fmt::format("did not expect {} here", what)
                                     : fmt::format("expected {}, found {}", expected, what),
                    std::string(hint));
  }

  Lexeme Read(const antlr4::Token* token) const { return session_.GetLexeme(token); }
  Lexeme Read(antlr4::tree::TerminalNode* node) const { return Read(node->getSymbol()); }
  std::optional<Lexeme> ReadOptional(const antlr4::Token* token) const {
    return token == nullptr ? std::nullopt : std::optional(Read(token));
  }

  std::vector<Lexeme> ReadAll(const std::vector<antlr4::Token*>& tokens) const {
    std::vector<Lexeme> lexemes;
    lexemes.reserve(tokens.size());
    for (const antlr4::Token* token : tokens) lexemes.push_back(Read(token));
    return lexemes;
  }

  std::vector<FieldSyntax> ReadFields(FileGrammar::FieldsContext* node) const {
    std::vector<FieldSyntax> fields;
    if (node == nullptr) return fields;
    for (auto* field : node->field())
      fields.push_back({Read(field->name), ReadAll(field->types), field->optional != nullptr});
    return fields;
  }

  std::string GetCurrentLayer() const {
    return file_.layers.empty() ? "" : file_.layers.back().name.text;
  }

  void Add(FileGrammar::DeclarationContext& node, bool broken) {
    if (auto* directive = node.directive()) {
      const size_t keyword = directive->keyword->getType();
      auto* list = keyword == FileGrammar::IMPORT ? &file_.imports : &file_.disabled_rules;
      if (keyword == FileGrammar::EXTENDS) list = &file_.parents;
      list->push_back(Unquote(Read(directive->STRING())));
    } else if (auto* setting = node.setting()) {
      file_.settings.push_back(
          {Read(setting->NAME()), Unquote(GetTextAfterEquals(Read(setting->VALUE())))});
    } else if (auto* type = node.typeDeclaration()) {
      file_.types.push_back({Read(type->name), ReadOptional(type->valueType),
                             ReadFields(type->fields()), ReadOptional(type->element),
                             GetCurrentLayer()});
    } else if (auto* link = node.linkDeclaration()) {
      file_.link_types.push_back({.name = Read(link->NAME()),
                                  .fields = ReadFields(link->fields()),
                                  .layer = GetCurrentLayer()});
    } else if (auto* layer = node.layerDeclaration()) {
      file_.layers.push_back(
          {Read(layer->name), ReadAll(layer->used), !layer->ON_DEMAND().empty()});
    } else if (auto* domain = node.domainDeclaration()) {
      file_.domains.push_back(Read(domain->NAME()));
    } else if (auto* words = node.wordsDeclaration()) {
      file_.patterns.push_back(
          {.name = Read(words->NAME()), .word_file = Unquote(Read(words->STRING()))});
    } else if (auto* table = node.tableDeclaration()) {
      AddTable(*table);
    } else if (auto* pattern = node.patternDeclaration()) {
      AddPattern(*pattern, broken);
    } else {
      RuleSyntax rule{.name = Unquote(Read(node.ruleDeclaration()->STRING())),
                      .extends = node.ruleDeclaration()->EXTEND() != nullptr,
                      .broken = broken,
                      .layer = GetCurrentLayer()};
      for (auto* child : node.ruleDeclaration()->attribute())
        rule.attributes.push_back(ReadAttribute(*child));
      file_.rules.push_back(std::move(rule));
    }
  }

  void AddTable(FileGrammar::TableDeclarationContext& node) {
    TableSyntax& table = file_.tables.emplace_back(TableSyntax{.name = Read(node.NAME())});
    const std::vector<antlr4::tree::TerminalNode*> values = node.VALUE();
    for (auto* key : node.STRING()) {
      table.entries.emplace_back(Unquote(Read(key)),
                                 Unquote(GetTextAfterEquals(Read(values[table.entries.size()]))));
    }
  }

  void AddPattern(FileGrammar::PatternDeclarationContext& node, bool broken) {
    PatternSyntax pattern{.name = Read(node.name),
                          .extends = node.EXTEND() != nullptr,
                          .value_type = ReadOptional(node.valueType),
                          .broken = broken};
    for (auto* child : node.alternative()) {
      std::optional<RegexSyntax> regex = ParseRegex(Unquote(Read(child->STRING())), sources_);
      std::optional<ValueSyntax> value;
      if (child->VALUE() != nullptr)
        value = ParseValue(GetTextAfterEquals(Read(child->VALUE())), sources_);
      if (regex && (value || child->VALUE() == nullptr)) {
        pattern.alternatives.push_back({*std::move(regex), std::move(value)});
      } else {
        pattern.broken = true;
      }
    }
    file_.patterns.push_back(std::move(pattern));
  }

  AttributeSyntax ReadAttribute(FileGrammar::AttributeContext& node) {
    const Lexeme key = Read(node.ATTRIBUTE());
    AttributeSyntax attribute{
        .name = Slice(key, Trim(std::string_view(key.text).substr(0, key.text.size() - 1))),
        .text = Unquote(Read(node.text))};
    for (auto* clause : node.clause()) {
      const std::string keyword = Read(clause->keyword).text;
      auto* target = keyword == "AT" ? &attribute.creation_time : &attribute.domain;
      if (keyword == "TAGS") target = &attribute.tags;
      *target = Unquote(Read(clause->argument));
    }
    if (node.VALUE() != nullptr) attribute.expected = GetTextAfterEquals(Read(node.VALUE()));

    const std::string& name = attribute.name.text;
    if (name == "EXTRACTION" || name == "FAST_CHECK")
      attribute.regex = ParseRegex(attribute.text, sources_);
    if (name.starts_with("NORM_") || name == "WHERE" || name == "OFFSET" || name == "INTERVAL") {
      attribute.value = ParseValue(attribute.text, sources_);
    }
    return attribute;
  }

  SourceSet& sources_;
  std::string text_;
  FileSession session_;
  FileSyntax file_;
};

}  // namespace

FileSyntax ParseRuleFile(uint32_t file, SourceSet& sources) {
  return RuleFileBuilder(file, sources).Build();
}

std::string Unescape(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      result += text[i];
      continue;
    }
    ++i;
    if (text[i] == '\r' || text[i] == '\n') {
      while (i + 1 < text.size() && IsAsciiSpace(text[i + 1])) ++i;
    } else {
      // Any other backslash stands for itself.
      const size_t escape = std::string_view("nt\"\\").find(text[i]);
      result += escape == std::string_view::npos ? text.substr(i - 1, 2)
                                                 : std::string_view("\n\t\"\\").substr(escape, 1);
    }
  }
  return result;
}

}  // namespace timesmith
