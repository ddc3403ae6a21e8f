#include <ValueLexer.h>
#include <ValueParser.h>
#include <fmt/core.h>

#include <charconv>

#include "compiler/parse/antlr_session.h"

namespace timesmith {
namespace {

using ValueGrammar = timesmith_grammar::ValueParser;
using ValueSession = AntlrSession<timesmith_grammar::ValueLexer, ValueGrammar>;
using ValueKind = ValueSyntax::Kind;

// Bounds the depth of the tree, however the value is written.
constexpr size_t kMaxTokens = 500;

ValueSyntax ReadLiteral(const Lexeme& literal) {
  const std::string_view text = literal.text;
  if (text.starts_with('\'')) {
    ValueSyntax quoted{ValueKind::kText, literal.at};
    for (size_t i = 1; i + 1 < text.size(); i += text[i] == '\'' ? 2 : 1) quoted.text += text[i];
    return quoted;
  }
  ValueSyntax number{ValueKind::kNumber, literal.at, literal.text};
  if (std::from_chars(text.begin(), text.end(), number.number).ec != std::errc())
    throw SyntaxError(literal.at, "this number has too many digits", "write fewer than 300");
  return number;
}

ValueSyntax ReadExpression(const ValueSession& session, ValueGrammar::ExpressionContext& node) {
  if (node.literal != nullptr) return ReadLiteral(session.GetLexeme(node.literal));
  ValueSyntax value{.kind = ValueKind::kCall, .at = session.GetLocation(&node)};
  for (auto* operand : node.expression())
    value.arguments.push_back(ReadExpression(session, *operand));
  if (node.op == nullptr && node.name == nullptr) return std::move(value.arguments[0]);

  value.text = session.GetLexeme(node.op != nullptr ? node.op : node.name).text;
  if (node.arguments() != nullptr) {
    for (auto* argument : node.arguments()->expression()) {
      value.arguments.push_back(ReadExpression(session, *argument));
    }
  } else if (node.name != nullptr) {
    value.kind = value.arguments.empty() ? ValueKind::kName : ValueKind::kMember;
  }
  return value;
}

}  // namespace

std::optional<ValueSyntax> ParseValue(const Lexeme& source, SourceSet& sources) {
  ValueSession session(source.text, source.at);
  if (session.tokens().size() > kMaxTokens) {
    sources.Report(DiagnosticCode::kTooLarge, source.at,
                   fmt::format("this value has more than {} tokens", kMaxTokens),
                   "move some of it into the values of patterns");
    return std::nullopt;
  }
  try {
    return ReadExpression(session, *session.parser().value()->expression());
  } catch (const SyntaxError& error) {
    sources.Report(DiagnosticCode::kTooLarge, error.at, error.message, error.hint);
    return std::nullopt;
  } catch (const ValueSession::Mismatch& mismatch) {
    const Lexeme lexeme = session.GetLexeme(mismatch.offender);
    sources.Report(DiagnosticCode::kSyntax, lexeme.at,
                   lexeme.text.empty()
                       ? "this value is not complete"
                       : fmt::format("did not expect `{}` in this value", lexeme.text),
                   "a value looks like `month(3) & day(Day)`; text in it takes single quotes");
    return std::nullopt;
  }
}

}  // namespace timesmith
