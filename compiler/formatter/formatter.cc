#include "compiler/formatter/formatter.h"

#include <RuleFileLexer.h>
#include <RuleFileParser.h>

#include <algorithm>
#include <utility>

#include "compiler/formatter/strings.h"
#include "compiler/parse/antlr_session.h"
#include "compiler/parse/contextual_keywords.h"
#include "compiler/parse/declaration_keywords.h"

namespace timesmith {
namespace {

using Grammar = timesmith_grammar::RuleFileParser;

constexpr size_t kIndent = 2;
constexpr size_t kWidth = 100;

struct Comment {
  std::string text;
  bool follows_blank = false;
  bool is_indented = false;
  // It was at the end of a line that has been split.
  bool is_moved = false;
};

// One line of the output: the start of a declaration, or an attribute, alternative or entry.
struct Line {
  std::vector<Comment> above;
  bool follows_blank = false;
  std::string text;
  std::string comment;
  // The offset of the source line that has its first token.
  size_t source_line_start = 0;
};

struct Declaration {
  size_t keyword = 0;
  std::vector<Line> lines;
};

size_t CountLastLineColumns(std::string_view text) {
  return CountCodePoints(text.substr(text.rfind('\n') + 1));
}

// Sorts the tokens of a valid file into lines.
class LineSplitter {
 public:
  explicit LineSplitter(const std::string& text) : text_(text) {}

  std::vector<Declaration> Split() {
    AntlrSession<timesmith_grammar::RuleFileLexer, Grammar> session(text_, {});
    MarkContextualKeywords(session.tokens());
    uint32_t end = 0;
    for (const antlr4::Token* token : session.tokens().getTokens()) {
      const auto [word, at] = session.GetLexeme(token);
      const auto breaks = std::count(text_.begin() + end, text_.begin() + at.span.begin, '\n');
      if (breaks > 0) source_line_start_ = text_.rfind('\n', at.span.begin - 1) + 1;
      follows_blank_ = breaks > 1;
      if (token->getType() == Grammar::COMMENT) {
        AddComment(std::string(Trim(word)), breaks == 0 && end > 0,
                   at.span.begin > source_line_start_);
      } else {
        Add(token->getType(), word);
      }
      end = at.span.end;
    }
    return std::move(declarations_);
  }

 private:
  Line& line() { return declarations_.back().lines.back(); }

  void StartLine() {
    declarations_.back().lines.push_back(
        {std::exchange(pending_, {}), follows_blank_, "", "", source_line_start_});
  }

  void AddComment(std::string text, bool ends_line, bool is_indented) {
    if (!ends_line) return pending_.push_back({std::move(text), follows_blank_, is_indented});
    // The comment applies to the whole line, so if that is split it moves above the first part.
    std::vector<Line>& lines = declarations_.back().lines;
    Line& first =
        *std::ranges::find_if(lines.begin(), lines.end() - 1, [this](const Line& candidate) {
          return candidate.source_line_start == source_line_start_;
        });
    if (&first == &line() && first.comment.empty()) {
      first.comment = std::move(text);
    } else {
      first.above.push_back(
          {std::move(text), std::exchange(first.follows_blank, false), false, true});
    }
  }

  void Add(size_t type, const std::string& word) {
    const bool is_keyword = IsDeclarationKeyword(type);
    if ((is_keyword && previous_ != Grammar::EXTEND) || type == antlr4::Token::EOF) {
      declarations_.emplace_back();
      StartLine();
    }
    size_t& keyword = declarations_.back().keyword;
    if (is_keyword) keyword = type;
    const bool lists = keyword == Grammar::PATTERN || keyword == Grammar::TABLE;
    if (type == Grammar::ATTRIBUTE || (lists && type == Grammar::STRING)) StartLine();
    if (type != antlr4::Token::EOF && (word != "," || keyword != Grammar::RULENAME))
      line().text += FormatToken(type, word, keyword);
    previous_ = type;
  }

  std::string FormatToken(size_t type, const std::string& word, size_t keyword) {
    const std::string& prefix = line().text;
    const bool follows_key = previous_ == Grammar::ATTRIBUTE || previous_ == Grammar::RULENAME;
    const bool binds = prefix.empty() || follows_key || prefix.ends_with('(') ||
                       prefix.ends_with('|') || word == "," || word == ")" || word == ":" ||
                       word == "|" || word == "?";
    const std::string space = binds ? "" : " ";
    if (type == Grammar::ATTRIBUTE || type == Grammar::RULENAME)
      return space + std::string(Trim(word.substr(0, word.size() - 1))) + '=';
    if (type == Grammar::VALUE) {
      const std::string value = '=' + FormatValueToken(word, keyword);
      const bool fits =
          kIndent + CountLastLineColumns(prefix) + 1 + CountLastLineColumns(value) < kWidth;
      return (fits || keyword != Grammar::RULENAME ? " " : '\n' + std::string(2 * kIndent, ' ')) +
             value;
    }
    if (type != Grammar::STRING || keyword == Grammar::TABLE) return space + word;
    const std::string inside = word.substr(1, word.size() - 2);
    const size_t indent = kIndent + CountLastLineColumns(prefix) + space.size() + 1;
    if (follows_key && (prefix.starts_with("NORM_") || prefix == "WHERE="))
      return '"' + FormatValue(inside, indent) + '"';
    const bool ignores_indent =
        keyword == Grammar::PATTERN || prefix == "EXTRACTION=" || prefix.ends_with("EXAMPLE=");
    return space + '"' + (ignores_indent ? FormatContinuations(inside, indent) : inside) + '"';
  }

  static std::string FormatValueToken(std::string_view word, size_t keyword) {
    word = Trim(word.substr(1));
    if (word.ends_with(',')) word = Trim(word.substr(0, word.size() - 1));
    // One comma at the end is a separator, so a value that ends in one needs two.
    const std::string value = keyword == Grammar::PATTERN
                                  ? FormatValue(std::string(word), 0)
                                  : std::string(word) + (word.ends_with(',') ? "," : "");
    return value.empty() ? "" : ' ' + value;
  }

  const std::string& text_;
  std::vector<Declaration> declarations_;
  std::vector<Comment> pending_;
  size_t previous_ = 0;
  size_t source_line_start_ = 0;
  bool follows_blank_ = false;
};

void JoinSingleAlternative(Declaration& declaration) {
  std::vector<Line>& lines = declaration.lines;
  if (declaration.keyword != Grammar::PATTERN || lines.size() != 2 || !lines[0].comment.empty() ||
      !lines[1].above.empty() || lines[1].text.contains('\n') ||
      CountLastLineColumns(lines[0].text) + 1 + CountLastLineColumns(lines[1].text) > kWidth)
    return;
  lines[0].text += ' ' + lines[1].text;
  lines[0].comment = lines[1].comment;
  lines.pop_back();
  std::vector<Comment>& above = lines[0].above;
  if (above.empty() || !above.back().is_moved || !lines[0].comment.empty()) return;
  lines[0].comment = above.back().text;
  lines[0].follows_blank = above.back().follows_blank;
  above.pop_back();
}

class DeclarationPrinter {
 public:
  std::string Print(std::vector<Declaration> declarations) {
    bool follows_block = false;
    for (Declaration& declaration : declarations) {
      JoinSingleAlternative(declaration);
      const bool is_block = declaration.lines.size() > 1;
      PrintHead(declaration.lines[0], follows_block, is_block);
      for (const Line& line : declaration.lines) {
        const size_t indent = &line == declaration.lines.data() ? 0 : kIndent;
        for (const Comment& comment : line.above)
          AppendLine(comment.text, indent, comment.follows_blank);
        const bool has_comma = declaration.keyword == Grammar::RULENAME &&
                               &line != &declaration.lines.back() && !line.text.ends_with(',');
        AppendLine(
            line.text + (has_comma ? "," : "") + (line.comment.empty() ? "" : "  " + line.comment),
            indent, line.follows_blank);
      }
      follows_block = is_block;
    }
    return std::move(out_);
  }

 private:
  // Comments that are indented under the block before stay with it. A blank line separates a block
  // from its neighbours.
  void PrintHead(Line& head, bool follows_block, bool is_block) {
    auto comment = head.above.begin();
    for (; follows_block && comment != head.above.end() && comment->is_indented; ++comment)
      AppendLine(comment->text, kIndent, comment->follows_blank);
    head.above.erase(head.above.begin(), comment);
    if (follows_block || is_block)
      (head.above.empty() ? head.follows_blank : head.above[0].follows_blank) = true;
  }

  void AppendLine(const std::string& text, size_t indent, bool follows_blank) {
    if (text.empty()) return;
    if (follows_blank && !out_.empty()) out_ += '\n';
    out_.append(indent, ' ').append(text) += '\n';
  }

  std::string out_;
};

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t match_offset = 0; (match_offset = text.find(from)) != std::string_view::npos;
       text.remove_prefix(match_offset + from.size()))
    result.append(text.substr(0, match_offset)).append(to);
  return result.append(text);
}

// With the byte-order mark and the line ends of the original.
std::string RestoreEncoding(std::string_view original, const std::string& text) {
  const size_t bom_size = original.size() - StripByteOrderMark(original).size();
  std::string_view line_end = original.contains("\r\n") ? "\r\n" : "\n";
  if (original.contains('\r') && !original.contains('\n')) line_end = "\r";
  return std::string(original.substr(0, bom_size)) + ReplaceAll(text, "\n", line_end);
}

}  // namespace

FormatResult FormatRules(const std::string& name, std::string_view bytes) {
  const MemorySources provider(std::map<std::string, std::string>{{name, std::string(bytes)}});
  SourceSet sources(provider);
  const uint32_t file = sources.Open(name).value();
  ParseRuleFile(file, sources);
  if (sources.has_errors()) return {std::nullopt, sources.diagnostics()};
  const std::string text = ReplaceAll(sources.GetFileText(file), "\r\n", "\n");
  return {RestoreEncoding(bytes, DeclarationPrinter().Print(LineSplitter(text).Split())), {}};
}

std::string FormatResource(std::string_view bytes, bool has_patterns) {
  std::string text;
  bool follows_blank = false;
  for (std::string_view rest = StripByteOrderMark(bytes); !rest.empty();) {
    std::string_view line = TakeLine(rest);
    if (!has_patterns || line.starts_with("//"))
      line = line.substr(0, line.find_last_not_of(" \t") + 1);
    if (!line.empty()) text.append(follows_blank && !text.empty() ? "\n" : "").append(line) += '\n';
    follows_blank = line.empty();
  }
  return RestoreEncoding(bytes, text);
}

bool IsResourceFile(const std::filesystem::path& file) {
  return file.extension() == ".txt" && file.filename().native().starts_with("resources_");
}

FormatResult FormatFile(const std::filesystem::path& file, std::string_view bytes) {
  if (!IsResourceFile(file)) return FormatRules(file, bytes);
  return {FormatResource(bytes, file.filename().native().starts_with("resources_repattern")), {}};
}

}  // namespace timesmith
