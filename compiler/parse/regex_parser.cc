#include <ExtractionLexer.h>
#include <ExtractionParser.h>
#include <fmt/core.h>

#include <charconv>

#include "compiler/parse/antlr_session.h"
#include "compiler/parse/character_class.h"
#include "compiler/parse/token_parser.h"

namespace timesmith {
namespace {

using Grammar = timesmith_grammar::ExtractionParser;
using Session = AntlrSession<timesmith_grammar::ExtractionLexer, Grammar>;
using Kind = RegexSyntax::Kind;

constexpr uint32_t kMaxRepeat = 100;

RegexSyntax MakeParentNode(Kind kind, Location at, RegexSyntax child, bool flag = false) {
  RegexSyntax node{.kind = kind, .at = at, .flag = flag};
  node.children.push_back(std::move(child));
  return node;
}

// The name in %Name, %{Name}, \k<name> or (?<name>.
std::string ExtractName(std::string_view token) {
  const size_t bracket = token.find_first_of("{<");
  if (bracket == std::string_view::npos) return std::string(token.substr(1));
  return std::string(token.substr(bracket + 1, token.size() - bracket - 2));
}

RegexSyntax MakeClassNode(std::string_view text, Location at) {
  try {
    CharacterClass parsed = ParseCharacterClass(text);
    RegexSyntax node{.kind = Kind::kClass,
                     .at = at,
                     .text = std::move(parsed.listed),
                     .ranges = std::move(parsed.ranges)};
    if (!parsed.has_space) return node;
    RegexSyntax choice = MakeParentNode(Kind::kChoice, at, std::move(node));
    choice.children.push_back({.kind = Kind::kSpace, .at = at});
    return choice;
  } catch (const CharacterClassError& error) {
    throw SyntaxError(
        at, error.what(),
        R"(the escapes are \d \w \s \p{…} and their uppercase negations, \h \b \B \n \r \t \uXXXX \x{…})");
  }
}

RegexSyntax MakeStemNode(std::string_view text, Location at) {
  if (text.size() == 2 && text[0] == '%' && text[1] >= '1' && text[1] <= '9')
    return {.kind = Kind::kStem, .at = at, .min_count = static_cast<uint32_t>(text[1] - '0')};
  if (text.empty() || text.find_first_of(R"(\|()[]{?*+.^$%@)") != std::string_view::npos) {
    throw SyntaxError(at, "a stem must be plain text",
                      "write %{Name:stem} or %{Name:stem,stem}, and put any choice in the pattern");
  }
  return {Kind::kText, at, std::string(text)};
}

// %{Name:stem,stem}. It lies in a sequence and has no number, since it captures nothing.
RegexSyntax MakeInflectionNode(std::string_view token, Location at) {
  const size_t colon = token.find(':');
  RegexSyntax reference{Kind::kReference, at, std::string(token.substr(2, colon - 2))};
  for (size_t begin = colon + 1, end = 0; begin < token.size(); begin = end + 1) {
    end = token.find_first_of(",}", begin);
    reference.children.push_back(
        MakeStemNode(Trim(token.substr(begin, end - begin)), at.Part(begin, end - begin + 1)));
  }
  return MakeParentNode(Kind::kSequence, at, std::move(reference));
}

class RegexBuilder {
 public:
  explicit RegexBuilder(const Lexeme& source) : session_(source.text, source.at) {}

  RegexSyntax Build() {
    CheckParentheses();
    try {
      return ReadChoice(*session_.parser().pattern()->choice());
    } catch (const Session::Mismatch& mismatch) {
      const Lexeme lexeme = session_.GetLexeme(mismatch.offender);
      std::string message = fmt::format("did not expect `{}` here", lexeme.text);
      if (mismatch.offender->getType() == Grammar::QUANTIFIER) {
        message = fmt::format("`{}` has nothing to repeat", lexeme.text);
      } else if (lexeme.text == "[") {
        message = "this `[` is not closed";
      }
      throw SyntaxError(
          lexeme.at, message,
          fmt::format("write `\\{}` for the character itself", lexeme.text.substr(0, 1)));
    }
  }

 private:
  // Done ahead of the parser, which could only say that the pattern ends too early.
  void CheckParentheses() {
    std::vector<Location> open;
    for (const antlr4::Token* token : session_.tokens().getTokens()) {
      const Lexeme lexeme = session_.GetLexeme(token);
      if (token->getType() == Grammar::GROUP_OPEN) open.push_back(lexeme.at);
      if (lexeme.text == ")" && !open.empty()) open.pop_back();
      if (open.size() > kMaxNesting) {
        throw SyntaxError(lexeme.at, fmt::format("groups nest more than {} deep", kMaxNesting),
                          "move the inner part into a PATTERN");
      }
    }
    if (!open.empty()) {
      throw SyntaxError(open.back(), "this `(` is not closed",
                        "add a `)`, or write `\\(` for the character itself");
    }
  }

  RegexSyntax ReadChoice(Grammar::ChoiceContext& node) {
    RegexSyntax choice{.kind = Kind::kChoice, .at = session_.GetLocation(&node)};
    for (auto* sequence_node : node.sequence()) {
      RegexSyntax sequence{.kind = Kind::kSequence, .at = session_.GetLocation(sequence_node)};
      for (auto* item : sequence_node->item()) ReadItem(*item, sequence.children);
      choice.children.push_back(sequence.children.size() == 1 ? std::move(sequence.children[0])
                                                              : std::move(sequence));
    }
    return choice.children.size() == 1 ? std::move(choice.children[0]) : std::move(choice);
  }

  void ReadItem(Grammar::ItemContext& item, std::vector<RegexSyntax>& sequence) {
    RegexSyntax node = item.group() != nullptr ? ReadGroup(*item.group()) : ReadAtom(item.start);
    if (item.QUANTIFIER() == nullptr) {
      sequence.push_back(std::move(node));
      return;
    }
    if (item.start->getType() == Grammar::TEXT) {
      const uint32_t last = RoundDownToCodePoint(node.text, node.text.size() - 1);
      sequence.push_back({Kind::kText, node.at.Part(0, last), node.text.substr(0, last)});
      node.text.erase(0, last);
    }
    const Location at = session_.GetLocation(&item);
    const Lexeme quantifier = session_.GetLexeme(item.stop);
    RegexSyntax repeat = MakeParentNode(Kind::kRepeat, at, std::move(node));
    ReadQuantifier(quantifier, repeat);
    const bool is_possessive = quantifier.text.size() > 1 && quantifier.text.ends_with('+');
    sequence.push_back(is_possessive ? MakeParentNode(Kind::kSequence, at, std::move(repeat), true)
                                     : std::move(repeat));
  }

  static void ReadQuantifier(const Lexeme& quantifier, RegexSyntax& repeat) {
    const std::string_view text = quantifier.text;
    repeat.flag = text.size() > 1 && text.ends_with('?');
    repeat.min_count = text[0] == '+' ? 1 : 0;
    repeat.max_count = text[0] == '?' ? 1 : kUnbounded;
    if (text[0] != '{') return;
    const auto read = [&](const char* from, uint32_t& count) {
      count = kMaxRepeat + 1;
      return std::from_chars(from, text.end(), count).ptr;
    };
    const char* rest = read(text.data() + 1, repeat.min_count);
    if (rest[0] == '}') repeat.max_count = repeat.min_count;
    if (rest[0] == ',' && rest[1] != '}') read(rest + 1, repeat.max_count);
    const uint32_t largest = repeat.max_count == kUnbounded ? repeat.min_count : repeat.max_count;
    if (repeat.min_count > repeat.max_count || largest > kMaxRepeat || repeat.max_count == 0) {
      throw SyntaxError(quantifier.at, fmt::format("invalid repetition count `{}`", text),
                        fmt::format("write {{min,max}}, with max from 1 to {}", kMaxRepeat));
    }
  }

  RegexSyntax ReadGroup(Grammar::GroupContext& node) {
    const std::string open = session_.GetLexeme(node.start).text;
    const Location at = session_.GetLocation(&node);
    const bool captures = open == "(" || (open.starts_with("(?<") && open.ends_with('>'));
    const uint32_t number = captures ? ++group_count_ : 0;
    RegexSyntax body = ReadChoice(*node.choice());
    if (open == "(?:") return body;
    if (open == "(?>") return MakeParentNode(Kind::kSequence, at, std::move(body), true);

    RegexSyntax group = MakeParentNode(Kind::kGroup, at, std::move(body), open.ends_with('!'));
    if (captures) {
      group.number = number;
      if (open != "(") group.text = ExtractName(open);
    } else if (open.ends_with("i:")) {
      group.kind = Kind::kLetterCase;
      group.letter_case = open == "(?i:" ? LetterCase::kIgnore : LetterCase::kExact;
    } else {
      group.kind = open.starts_with("(?<") ? Kind::kLookbehind : Kind::kLookahead;
    }
    return group;
  }

  RegexSyntax ReadAtom(const antlr4::Token* token) {
    const auto [text, at] = session_.GetLexeme(token);
    switch (token->getType()) {
      case Grammar::SPACES:
        return {Kind::kSpace, at};
      case Grammar::REFERENCE:
        return {.kind = Kind::kReference,
                .at = at,
                .text = ExtractName(text),
                .number = ++group_count_};
      case Grammar::INFLECTION:
        return MakeInflectionNode(text, at);
      case Grammar::STEM:
        return MakeStemNode(text, at);
      case Grammar::ANNOTATION:
        return {.kind = Kind::kAnnotation,
                .at = at,
                .text = ExtractName(text),
                .number = ++group_count_};
      case Grammar::TOKEN:
        return ParseTokenPattern({text, at});
      case Grammar::BACKREFERENCE:
        return {Kind::kBackreference, at, ExtractName(text)};
      case Grammar::SPECIAL:
        if (text == ".") return MakeClassNode(R"([^\r\n])", at);
        return MakeParentNode(text == "^" ? Kind::kLookbehind : Kind::kLookahead, at,
                              MakeClassNode(R"([^\r\n])", at), true);
      case Grammar::ESCAPE:
        if (text == "\\b" || text == "\\B")
          return {.kind = Kind::kWordEdge, .at = at, .flag = text == "\\B"};
        return MakeClassNode(text, at);
      case Grammar::CLASS:
        return MakeClassNode(text, at);
      default:
        return {Kind::kText, at, text};
    }
  }

  Session session_;
  uint32_t group_count_ = 0;
};

}  // namespace

std::optional<RegexSyntax> ParseRegex(const Lexeme& source, SourceSet& sources) {
  try {
    // The lexer would read to the end for each of them.
    const size_t tail = source.text.rfind(']') + 1;
    if (std::count(source.text.begin() + static_cast<ptrdiff_t>(tail), source.text.end(), '[') >
        kMaxNesting)
      throw SyntaxError(source.at, "the pattern has too many unclosed `[`", "end a class with `]`");
    return RegexBuilder(source).Build();
  } catch (const SyntaxError& error) {
    sources.Report(DiagnosticCode::kBadPattern, error.at, error.message, error.hint);
    return std::nullopt;
  }
}

}  // namespace timesmith
