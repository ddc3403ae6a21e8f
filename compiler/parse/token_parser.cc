#include "compiler/parse/token_parser.h"

#include <fmt/format.h>

#include "compiler/parse/antlr_session.h"

namespace timesmith {
namespace {

class TokenPatternParser {
 public:
  explicit TokenPatternParser(const Lexeme& source)
      : source_(source), text_(source.text), end_(text_.size() - 1) {}

  RegexSyntax Parse() {
    RegexSyntax token{.kind = RegexSyntax::Kind::kToken, .at = source_.at, .text = source_.text};
    for (SkipSpaces(); position_ < end_; SkipSpaces()) token.token_tests.push_back(ParseTest());
    return token;
  }

 private:
  // A backslash before white space continues the pattern on the next line.
  bool IsAtSpace() const {
    return IsAsciiSpace(text_[position_]) ||
           (text_[position_] == '\\' && IsAsciiSpace(text_[position_ + 1]));
  }

  void SkipSpaces() {
    while (position_ < end_ && IsAtSpace()) ++position_;
  }

  bool Skip(std::string_view expected) {
    const bool is_present = text_.substr(position_).starts_with(expected);
    if (is_present) position_ += expected.size();
    return is_present;
  }

  Location GetLocationFrom(size_t begin) const {
    return source_.at.Part(begin, std::max<size_t>(position_ - begin, 1));
  }

  TokenTestSyntax ParseTest() {
    const size_t begin = position_;
    while (IsAsciiWord(text_[position_])) ++position_;
    TokenTestSyntax test{
        {std::string(text_.substr(begin, position_ - begin)), GetLocationFrom(begin)}};
    SkipSpaces();
    test.is_negated = Skip("!=");
    if (test.field.text.empty() || (!test.is_negated && !Skip("="))) {
      throw SyntaxError(
          test.field.at, "a token test needs a field, `=` or `!=`, and a value",
          R"(write tests such as `{lemma=pay|spend pos=VERB}`, or `\{` for the character itself)");
    }
    do {
      SkipSpaces();
      test.values.push_back(ParseTestValue(test.field.text));
      SkipSpaces();
    } while (Skip("|"));
    return test;
  }

  Lexeme ParseTestValue(std::string_view field) {
    const size_t begin = position_;
    std::string value;
    for (; position_ < end_ && text_[position_] != '|' && !IsAtSpace(); ++position_) {
      if (text_[position_] == '\\') ++position_;
      value += text_[position_];
    }
    if (value.empty()) {
      throw SyntaxError(GetLocationFrom(begin),
                        fmt::format("the test of `{}` has an empty value", field),
                        R"(write a value after each `=` and `|`; `\|` is the character itself)");
    }
    return {value, GetLocationFrom(begin)};
  }

  const Lexeme& source_;
  std::string_view text_;
  size_t end_;
  size_t position_ = 1;
};

}  // namespace

RegexSyntax ParseTokenPattern(const Lexeme& source) { return TokenPatternParser(source).Parse(); }

}  // namespace timesmith
