#pragma once

#include <antlr4-runtime.h>

#include <memory>
#include <string>
#include <vector>

#include "compiler/parse/syntax.h"
#include "runtime/text/unicode.h"

namespace timesmith {

// Parsers and later stages recurse, so nesting is limited.
inline constexpr int kMaxNesting = 64;

// An error that ends the parsing of one pattern or value.
struct SyntaxError : std::exception {
  SyntaxError(Location where, std::string what, std::string fix_hint)
      : at(where), message(std::move(what)), hint(std::move(fix_hint)) {}

  Location at;
  std::string message;
  std::string hint;
};

// A lexer and parser over one piece of a source file. The parser stops at its first error.
template <class Lexer, class Parser>
class AntlrSession {
 public:
  AntlrSession(const std::string& text, Location at)
      : text_(text), at_(at), input_(text), lexer_(&input_), tokens_(&lexer_), parser_(&tokens_) {
    // ANTLR counts characters, and locations count bytes.
    for (uint32_t position = 0; position < text.size(); NextCodePoint(text, position)) {
      offsets_.push_back(position);
    }
    offsets_.push_back(static_cast<uint32_t>(text.size()));
    lexer_.removeErrorListeners();
    parser_.removeErrorListeners();
    parser_.setErrorHandler(std::make_shared<Bail>(*this));
    parser_.template getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
    tokens_.fill();
  }

  // Thrown by the parser. The token that does not fit is `offender`.
  struct Mismatch : std::exception {
    Mismatch(const antlr4::Token* token, antlr4::misc::IntervalSet expected_tokens)
        : offender(token), expected(std::move(expected_tokens)) {}

    const antlr4::Token* offender;
    antlr4::misc::IntervalSet expected;
  };

  Parser& parser() { return parser_; }
  antlr4::CommonTokenStream& tokens() { return tokens_; }

  Location GetLocation(const antlr4::Token* token) const { return Between(token, token); }
  Location GetLocation(const antlr4::ParserRuleContext* node) const {
    return Between(node->start, node->stop == nullptr ? node->start : node->stop);
  }

  Lexeme GetLexeme(const antlr4::Token* token) const {
    const Location at = GetLocation(token);
    return {text_.substr(at.span.begin - at_.span.begin, at.span.size()), at};
  }

 private:
  class Bail : public antlr4::DefaultErrorStrategy {
   public:
    explicit Bail(AntlrSession& session) : session_(session) {}

    void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& e) override {
      throw Mismatch(e.getOffendingToken(), session_.parser_.getExpectedTokens());
    }
    antlr4::Token* recoverInline(antlr4::Parser* parser) override {
      throw Mismatch(parser->getCurrentToken(), parser->getExpectedTokens());
    }
    void sync(antlr4::Parser* /*parser*/) override {}

   private:
    AntlrSession& session_;
  };

  Location Between(const antlr4::Token* first, const antlr4::Token* last) const {
    const auto offset = [this](size_t index) {
      return offsets_[std::min(index, offsets_.size() - 1)];
    };
    const uint32_t begin = offset(first->getStartIndex());
    return at_.Part(begin, std::max(begin, offset(last->getStopIndex() + 1)) - begin);
  }

  const std::string& text_;
  Location at_;
  std::vector<uint32_t> offsets_;
  antlr4::ANTLRInputStream input_;
  Lexer lexer_;
  antlr4::CommonTokenStream tokens_;
  Parser parser_;
};

}  // namespace timesmith
