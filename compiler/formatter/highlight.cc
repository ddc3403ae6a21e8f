#include "compiler/formatter/highlight.h"

#include <RuleFileLexer.h>
#include <RuleFileParser.h>
#include <re2/re2.h>

#include "compiler/parse/antlr_session.h"
#include "compiler/parse/contextual_keywords.h"
#include "compiler/parse/declaration_keywords.h"

namespace timesmith {
namespace {

using Grammar = timesmith_grammar::RuleFileParser;

class Highlighter {
 public:
  explicit Highlighter(const std::string& text) : text_(text) {}

  std::vector<HighlightSpan> Run() {
    AntlrSession<timesmith_grammar::RuleFileLexer, Grammar> session(text_, {});
    MarkContextualKeywords(session.tokens());
    for (const antlr4::Token* token : session.tokens().getTokens()) {
      const Span span = session.GetLocation(token).span;
      AddToken(token->getType(), span);
      if (token->getType() != Grammar::COMMENT) previous_word_ = span.In(text_);
    }
    return std::move(spans_);
  }

 private:
  void Add(Span span, HighlightKind kind) {
    while (!span.empty()) {
      const auto end = static_cast<uint32_t>(
          span.begin + std::min<size_t>(span.In(text_).find_first_of("\r\n"), span.size()));
      if (end > span.begin) spans_.push_back({{span.begin, end}, kind});
      span.begin = end + 1;
    }
  }

  // Each group of `parts` has the kind at its index in `kinds`, and the text between them `rest`.
  template <size_t N>
  void AddParts(Span span, const RE2& parts, const std::array<HighlightKind, N>& kinds,
                std::optional<HighlightKind> rest) {
    std::array<re2::StringPiece, N + 1> groups;
    for (size_t from = span.begin;
         parts.Match(text_, from, span.end, RE2::UNANCHORED, groups.data(), N + 1);) {
      from = groups[0].data() - text_.data() + groups[0].size();
      for (size_t i = 0; i < N; ++i) {
        if (groups[i + 1].empty()) continue;
        const auto begin = static_cast<uint32_t>(groups[i + 1].data() - text_.data());
        if (rest) Add({span.begin, begin}, *rest);
        span.begin = begin + static_cast<uint32_t>(groups[i + 1].size());
        Add({begin, span.begin}, kinds[i]);
      }
    }
    if (rest) Add(span, *rest);
  }

  void AddRegex(Span span) {
    static const RE2 kToken(
        R"(\\[pPx]\{|\\.|[%@]\{|\[(?:\\.|[^\]\\])+\]|(\{ *(?:[A-Za-z](?:\\.|[^}\\])*)?\}))");
    static const RE2 kTokenParts(R"(\\.|([{}|])|([A-Za-z][\w\[\]]*)(!?=))");
    std::array<re2::StringPiece, 2> groups;
    for (size_t from = span.begin;
         kToken.Match(text_, from, span.end, RE2::UNANCHORED, groups.data(), groups.size());) {
      const auto begin = static_cast<uint32_t>(groups[0].data() - text_.data());
      from = begin + groups[0].size();
      if (groups[1].empty()) continue;
      AddPlainRegex({span.begin, begin});
      span.begin = static_cast<uint32_t>(from);
      AddParts(
          {begin, span.begin}, kTokenParts,
          std::array{HighlightKind::kKeyword, HighlightKind::kProperty, HighlightKind::kKeyword},
          HighlightKind::kString);
    }
    AddPlainRegex(span);
  }

  // For a part without token patterns.
  void AddPlainRegex(Span span) {
    static const RE2 kParts(
        R"(\\.|(%[A-Za-z]\w*|%\{[A-Za-z]\w*\}?|%\d)|(@\{?[A-Za-z]\w*\}?)|\(\?<(\w+)>)");
    AddParts(span, kParts,
             std::array{HighlightKind::kPattern, HighlightKind::kType, HighlightKind::kVariable},
             HighlightKind::kRegex);
  }

  void AddValue(Span span) {
    static const RE2 kParts(
        R"(('[^']*')|([A-Za-z_]\w*)\(|\b(and|or|not|REMOVE)\b|([A-Za-z_]\w*)|(\d+(?:\.\d+)?))");
    AddParts(span, kParts,
             std::array{HighlightKind::kString, HighlightKind::kFunction, HighlightKind::kKeyword,
                        HighlightKind::kVariable, HighlightKind::kNumber},
             std::nullopt);
  }

  HighlightKind GetNameKind() const {
    switch (keyword_) {
      case Grammar::PATTERN:
      case Grammar::WORDS:
        return HighlightKind::kPattern;
      case Grammar::LAYER:
      case Grammar::DOMAIN:
        return HighlightKind::kNamespace;
      case Grammar::TYPE:
      case Grammar::LINK:
        return previous_word_ == "(" || previous_word_ == "," ? HighlightKind::kProperty
                                                              : HighlightKind::kType;
      default:
        return HighlightKind::kVariable;
    }
  }

  void AddToken(size_t type, Span span) {
    const std::string_view word = span.In(text_);
    if (IsDeclarationKeyword(type)) {
      keyword_ = type;
      attribute_ = {};
      Add(span, HighlightKind::kKeyword);
    } else if (type == Grammar::ATTRIBUTE) {
      attribute_ = word.substr(0, word.find_first_of(" \t="));
      Add(span, HighlightKind::kProperty);
    } else if (type == Grammar::STRING || type == Grammar::UNCLOSED_STRING) {
      AddString(span);
    } else if (type == Grammar::VALUE) {
      keyword_ == Grammar::PATTERN ? AddValue(span)
                                   : Add({span.begin + 1, span.end}, HighlightKind::kString);
    } else if (type == Grammar::NAME) {
      Add(span, GetNameKind());
    } else if (type == Grammar::COMMENT || type == Grammar::DATE) {
      Add(span, type == Grammar::DATE ? HighlightKind::kNumber : HighlightKind::kComment);
    } else if (word == "AT" || word == "IN" || word == "TAGS" || word == "FROM" || word == "AS" ||
               type == Grammar::USES || type == Grammar::ON_DEMAND) {
      Add(span, HighlightKind::kKeyword);
    }
  }

  void AddString(Span span) {
    if (keyword_ == Grammar::PATTERN || attribute_ == "EXTRACTION" || attribute_ == "FAST_CHECK")
      return AddRegex(span);
    if (attribute_.starts_with("NORM_") || attribute_ == "WHERE" || attribute_ == "OFFSET")
      return AddValue(span);
    Add(span, HighlightKind::kString);
  }

  const std::string& text_;
  std::vector<HighlightSpan> spans_;
  size_t keyword_ = 0;
  std::string_view attribute_;
  std::string_view previous_word_;
};

}  // namespace

std::vector<HighlightSpan> HighlightRules(const std::string& text) {
  return Highlighter(text).Run();
}

}  // namespace timesmith
