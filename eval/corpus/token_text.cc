#include "eval/corpus/token_text.h"

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::u32string_view kClosing = U",.;:!?%)]}\u201D\u2026";
constexpr std::u32string_view kOpening = U"([{\u00BF\u00A1";

bool IsIn(std::u32string_view set, char32_t c) { return set.contains(c); }
bool IsApostrophe(char32_t c) { return c == '\'' || c == 0x2019; }

// Includes the punctuation and the full-width forms that go with such scripts.
bool NeedsNoSpace(char32_t c) {
  return IsWrittenWithoutSpaces(c) || (c >= 0x3001 && c <= 0x303F) || (c >= 0xFF01 && c <= 0xFF65);
}

bool IsOnlyClosing(std::string_view token) {
  for (uint32_t position = 0; position < token.size();) {
    if (!IsIn(kClosing, NextCodePoint(token, position))) return false;
  }
  return true;
}

// An elided word leans on the next one, and a clitic on the one before.
bool JoinsAtApostrophe(std::string_view text, std::string_view token) {
  const uint32_t last = RoundDownToCodePoint(text, text.size() - 1);
  if (last > 0 && IsApostrophe(CodePointAt(text, last)))
    return IsWordCharacter(CodePointBefore(text, last));
  uint32_t second = 0;
  if (!IsApostrophe(NextCodePoint(token, second)) || second == token.size()) return false;
  const char32_t next = CodePointAt(token, second);
  return IsWordCharacter(next) && !IsAsciiDigit(next);
}

bool AttachesWithoutSpace(std::string_view text, std::string_view token) {
  const char32_t before = CodePointBefore(text, static_cast<uint32_t>(text.size()));
  return NeedsNoSpace(before) || NeedsNoSpace(CodePointAt(token, 0)) || IsIn(kOpening, before) ||
         IsOnlyClosing(token) || JoinsAtApostrophe(text, token);
}

void SplitWord(std::string_view text, Span word, std::vector<Span>& tokens) {
  uint32_t closing = word.end;
  while (closing > word.begin && IsIn(kClosing, CodePointBefore(text, closing)))
    closing = RoundDownToCodePoint(text, closing - 1);
  uint32_t start = word.begin;
  for (uint32_t position = word.begin; position < word.end;) {
    const char32_t c = NextCodePoint(text, position);
    if (position >= closing || NeedsNoSpace(c) || IsIn(kOpening, c) ||
        NeedsNoSpace(CodePointAt(text, position))) {
      tokens.push_back({start, position});
      start = position;
    }
  }
}

}  // namespace

Span AppendToken(std::string& text, std::string_view token, bool starts_sentence) {
  if (!text.empty() && starts_sentence) {
    text += '\n';
  } else if (!text.empty() && !token.empty() && !AttachesWithoutSpace(text, token)) {
    text += ' ';
  }
  const auto begin = static_cast<uint32_t>(text.size());
  text += token;
  return {begin, static_cast<uint32_t>(text.size())};
}

std::vector<Span> SplitTokens(std::string_view text, Span span) {
  std::vector<Span> tokens;
  uint32_t start = span.begin;
  for (uint32_t position = span.begin; position < span.end;) {
    const uint32_t here = position;
    if (!IsSpace(NextCodePoint(text, position))) continue;
    SplitWord(text, {start, here}, tokens);
    start = position;
  }
  SplitWord(text, {start, span.end}, tokens);
  return tokens;
}

}  // namespace timesmith
