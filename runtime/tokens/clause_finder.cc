#include "runtime/tokens/clause_finder.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// A comma, colon or semicolon, in any script.
bool IsClausePunctuation(char32_t c) {
  if (c < 0x80) return c == ',' || c == ';' || c == ':';
  return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_TERMINAL_PUNCTUATION) != 0 &&
         u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_S_TERM) == 0;
}

}  // namespace

bool ClauseFinder::StartsClause(Span previous, Span token) {
  const std::string_view text = fields_.text();
  const char32_t first = CodePointAt(text, token.begin);
  if (IsWordCharacter(first) && fields_.HasClauseCue(token)) return true;
  const char32_t mark = CodePointAt(text, previous.begin);
  if (IsWordCharacter(mark)) return false;
  // As in "3:30", "May 3, 2021" and "https://".
  const bool is_between_digits =
      IsAsciiDigit(first) && previous.begin > 0 && IsAsciiDigit(text[previous.begin - 1]);
  if (is_between_digits || (previous.end == token.begin && first == '/')) return false;
  return IsClausePunctuation(mark) ||
         (previous.end < token.begin && fields_.HasClauseCue(previous));
}

Span ClauseFinder::FindClause(Span sentence, uint32_t position) {
  if (sentence.empty()) return sentence;
  position = std::clamp(position, sentence.begin, sentence.end - 1);
  if (const std::optional<Span> cached = clauses_.Find(position)) return *cached;

  Span clause = sentence;
  const std::optional<Span> origin = tokens_.FindTokenBefore(position + 1);
  for (std::optional<Span> token = origin; token && token->begin > sentence.begin;) {
    const std::optional<Span> previous = tokens_.FindTokenBefore(token->begin);
    if (previous && StartsClause(*previous, *token)) {
      clause.begin = token->begin;
      break;
    }
    token = previous;
  }
  std::optional<Span> previous = origin;
  for (std::optional<Span> token = tokens_.FindToken(origin ? origin->end : position);
       token && token->begin < sentence.end; token = tokens_.FindToken(token->end)) {
    if (previous && StartsClause(*previous, *token)) {
      clause.end = token->begin;
      break;
    }
    previous = token;
  }
  return clauses_.Insert(clause);
}

}  // namespace timesmith
