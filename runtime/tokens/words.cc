#include "runtime/tokens/words.h"

#include <bit>

#include "runtime/text/boundaries.h"
#include "runtime/text/byte_masks.h"
#include "runtime/text/letter_case.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Longer runs of letters or of spaces are split, so that finding one word has a bounded cost.
constexpr uint32_t kMaxRunLength = 64;

// Whether the character `c` at `position` belongs to no word.
[[gnu::always_inline]] inline bool IsGap(std::string_view text, uint32_t position, char32_t c) {
  if (IsSpace(c)) return true;
  const uint32_t next = position + Utf8Length(c);
  return IsApostropheMark(c) && position > 0 && next < text.size() &&
         !IsSpace(CodePointBefore(text, position)) && JoinsWords(CodePointAt(text, next));
}

constexpr auto kNotAsciiWord = [](const char* at) { return ~kAsciiWord(at); };

uint32_t FindRunEnd(std::string_view text, uint32_t position) {
  const size_t limit = std::min<size_t>(text.size(), position + kMaxRunLength);
  position = FindByte(text, position, limit, kNotAsciiWord);
  for (uint32_t next = position; position < limit && JoinsWords(NextCodePoint(text, next));)
    position = next;
  return position;
}

uint32_t FindRunStart(std::string_view text, uint32_t position) {
  const uint32_t limit = position - std::min(position, kMaxRunLength);
  position = FindByteBack(text, limit, position, kNotAsciiWord);
  while (position > limit) {
    const char32_t c = CodePointBefore(text, position);
    if (!JoinsWords(c)) break;
    position -= Utf8Length(c);
  }
  return position;
}

uint32_t AddCharacterToKey(uint32_t key, char32_t lowercase) {
  return MixHash(key, IsAsciiDigit(lowercase) ? '0' : lowercase);
}

}  // namespace

Span FindWordAfter(std::string_view text, uint32_t position) {
  // Most words are short, ASCII, and at most one space away.
  if (position + kVectorBytes < text.size()) {
    const uint32_t gap = text[position] == ' ' ? 1 : 0;
    const uint32_t size = std::countr_one(ToBitMask(kAsciiWord(&text[position])) >> gap);
    const Span word{position + gap, position + gap + size};
    if (size > 0 && gap + size < kVectorBytes && IsAscii(text[word.end])) return word;
  }
  const size_t limit = std::min<size_t>(text.size(), position + kMaxRunLength);
  for (int line_ends = 0; position < limit && line_ends < 2;) {
    const uint32_t begin = position;
    const char32_t c = NextCodePoint(text, position);
    if (!IsGap(text, begin, c))
      return {begin, JoinsWords(c) ? FindRunEnd(text, position) : position};
    line_ends += c == '\n' ? 1 : 0;
  }
  return {};
}

Span FindWordBefore(std::string_view text, uint32_t position) {
  if (position >= kVectorBytes) {
    const uint32_t gap = text[position - 1] == ' ' ? 1 : 0;
    const uint32_t size = std::countl_one(ToBitMask(kAsciiWord(&text[position - kVectorBytes]))
                                          << (kVectorBytes + gap));
    const Span word{position - gap - size, position - gap};
    if (size > 0 && gap + size < kVectorBytes && IsAscii(text[word.begin - 1])) return word;
  }
  const uint32_t limit = position - std::min(position, kMaxRunLength);
  for (int line_ends = 0; position > limit && line_ends < 2;) {
    const uint32_t end = position;
    const char32_t c = CodePointBefore(text, end);
    position -= Utf8Length(c);
    if (!IsGap(text, position, c))
      return {JoinsWords(c) ? FindRunStart(text, position) : position, end};
    line_ends += c == '\n' ? 1 : 0;
  }
  return {};
}

Span FindWordAt(std::string_view text, uint32_t position) {
  if (position == 0 || text[position - 1] == ' ') return FindWordAfter(text, position);
  const bool is_in_run = position < text.size() && JoinsWords(CodePointAt(text, position));
  return FindWordAfter(text, is_in_run ? FindRunStart(text, position) : position);
}

Spelling ComputeSpelling(std::string_view text, Span word) {
  if (word.empty()) return {};
  uint32_t key = 0;
  uint32_t shape = 0;
  if (word.begin > 0 && text[word.begin - 1] != ' ' &&
      IsApostropheMark(CodePointBefore(text, word.begin))) {
    shape = Spelling::kAfterApostrophe;
  }
  for (uint32_t position = word.begin; position < word.end;) {
    if (const char32_t byte = static_cast<uint8_t>(text[position]); byte - 'a' < 26) [[likely]] {
      key = MixHash(key, byte);
      ++position;
      continue;
    }
    const bool is_first = position == word.begin;
    const char32_t c = NextCodePoint(text, position);
    const char32_t lowercase = ToLowercaseCodePoint(c);
    if (lowercase != c) shape |= is_first ? Spelling::kUppercaseFirst : Spelling::kUppercaseLater;
    if (IsAsciiDigit(c)) shape |= Spelling::kDigit;
    key = AddCharacterToKey(key, lowercase);
  }
  return {key, shape};
}

AffixKeys ComputePrefixKeys(std::string_view word) {
  AffixKeys keys{};
  uint32_t position = 0;
  for (size_t count = 1; count < keys.size(); ++count) {
    keys[count] = position == word.size()
                      ? keys[count - 1]
                      : AddCharacterToKey(keys[count - 1],
                                          ToLowercaseCodePoint(NextCodePoint(word, position)));
  }
  return keys;
}

AffixKeys ComputeSuffixKeys(std::string_view word) {
  AffixKeys keys{};
  auto position = static_cast<uint32_t>(word.size());
  for (size_t count = 1; count < keys.size(); ++count) {
    keys[count] = keys[count - 1];
    if (position == 0) continue;
    position = RoundDownToCodePoint(word, position - 1);
    keys[count] = AddCharacterToKey(keys[count], ToLowercaseCodePoint(CodePointAt(word, position)));
  }
  return keys;
}

}  // namespace timesmith
