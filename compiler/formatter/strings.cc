#include "compiler/formatter/strings.h"

#include <ValueLexer.h>
#include <ValueParser.h>

#include "compiler/parse/antlr_session.h"

namespace timesmith {

std::string FormatValue(const std::string& value, size_t indent) {
  using Tokens = timesmith_grammar::ValueParser;
  AntlrSession<timesmith_grammar::ValueLexer, Tokens> session(value, {});
  std::string text;
  uint32_t end = 0;
  bool binds_next = true;
  bool follows_operand = false;
  for (const antlr4::Token* token : session.tokens().getTokens()) {
    if (token->getType() == antlr4::Token::EOF) break;
    const auto [word, at] = session.GetLexeme(token);
    const bool binds =
        word == ")" || word == "," || word == "." || (word == "(" && follows_operand);
    if (value.find('\n', end) < at.span.begin && !text.empty()) {
      text += " \\\n" + std::string(indent, ' ');
    } else if (!binds && !binds_next) {
      text += ' ';
    }
    text += word;
    end = at.span.end;
    binds_next = word == "(" || word == "." || (word == "-" && !follows_operand);
    follows_operand = word == ")" || token->getType() == Tokens::NAME ||
                      token->getType() == Tokens::NUMBER || token->getType() == Tokens::TEXT;
  }
  return text;
}

std::string FormatContinuations(std::string_view text, size_t indent) {
  std::string formatted;
  bool in_class = false;
  bool in_braces = false;
  for (size_t i = 0; i < text.size(); ++i) {
    formatted += text[i];
    if (text[i] == '[' || text[i] == ']') in_class = text[i] == '[';
    if (!in_class && (text[i] == '{' || text[i] == '}')) in_braces = text[i] == '{';
    if (text[i] != '\\' || i + 1 == text.size()) continue;
    formatted += text[++i];
    // In a class or a token pattern, the indentation is significant.
    if (text[i] != '\n' || in_class || in_braces) continue;
    i = std::min(text.find_first_not_of(" \t", i + 1), text.size()) - 1;
    formatted.append(indent, ' ');
  }
  return formatted;
}

}  // namespace timesmith
