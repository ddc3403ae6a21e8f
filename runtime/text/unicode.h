// UTF-8 and the character classes that decide word boundaries. Text must be valid UTF-8
// except where a parameter is named `bytes`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace timesmith {

inline constexpr char32_t kLastCodePoint = 0x10FFFF;

// Composition rules see each earlier annotation as one of these noncharacters, by its type.
inline constexpr char32_t kFirstPlaceholder = 0xFDD0;
inline constexpr uint32_t kPlaceholderCount = 32;
inline constexpr uint32_t kPlaceholderBytes = 3;

constexpr bool IsPlaceholder(char32_t c) { return c - kFirstPlaceholder < kPlaceholderCount; }
constexpr bool IsContinuationByte(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }
constexpr bool IsAscii(char byte) { return static_cast<uint8_t>(byte) < 0x80; }
constexpr bool IsAsciiDigit(char32_t c) { return c - '0' < 10; }
constexpr bool IsAsciiSpace(char32_t c) { return c == ' ' || c - '\t' < 5; }

inline constexpr std::array<bool, 0x80> kAsciiWordCharacters = [] {
  std::array<bool, 0x80> table{};
  for (char32_t c = 0; c < table.size(); ++c)
    table[c] = (c | 0x20) - 'a' < 26 || IsAsciiDigit(c) || c == '_';
  return table;
}();
constexpr bool IsAsciiWord(char32_t c) { return c < 0x80 && kAsciiWordCharacters[c]; }

// The spaces outside ASCII, as ranges.
inline constexpr std::array<std::pair<char32_t, char32_t>, 7> kWideSpaces = {{{0xA0, 0xA0},
                                                                              {0x1680, 0x1680},
                                                                              {0x180E, 0x180E},
                                                                              {0x2000, 0x200A},
                                                                              {0x202F, 0x202F},
                                                                              {0x205F, 0x205F},
                                                                              {0x3000, 0x3000}}};

constexpr bool IsSpace(char32_t c) {
  if (c < 0x80) return IsAsciiSpace(c);
  return std::ranges::any_of(kWideSpaces,
                             [c](auto range) { return range.first <= c && c <= range.second; });
}

constexpr uint32_t Utf8Length(char32_t c) {
  return 1 + (c >= 0x80 ? 1 : 0) + (c >= 0x800 ? 1 : 0) + (c >= 0x10000 ? 1 : 0);
}

// Reads the character at `position` and moves past it.
inline char32_t NextCodePoint(std::string_view text, uint32_t& position) {
  const auto lead = static_cast<uint8_t>(text[position++]);
  if (lead < 0x80) return lead;
  int trailing = 1 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  char32_t c = lead & (0x3F >> trailing);
  for (; trailing > 0; --trailing) c = c << 6 | (static_cast<uint8_t>(text[position++]) & 0x3F);
  return c;
}

inline char32_t CodePointAt(std::string_view text, uint32_t position) {
  return NextCodePoint(text, position);
}

inline char32_t CodePointBefore(std::string_view text, uint32_t position) {
  --position;
  while (IsContinuationByte(text[position])) --position;
  return CodePointAt(text, position);
}

// The nearest start of a character at or before `position`, or the end of the text.
inline uint32_t RoundDownToCodePoint(std::string_view text, size_t position) {
  if (position >= text.size()) return static_cast<uint32_t>(text.size());
  while (IsContinuationByte(text[position])) --position;
  return static_cast<uint32_t>(position);
}

void AppendUtf8(std::string& out, char32_t c);
size_t CountCodePoints(std::string_view text);
size_t CountUtf16Units(std::string_view text);
// Replaces each run of white space with one ASCII space.
std::string CollapseWhitespace(std::string_view text);
// Removes the first line and its end, which may be LF, CRLF or CR, and returns the line.
std::string_view TakeLine(std::string_view& bytes);
// Changes only ASCII letters.
std::string ToLowercase(std::string_view bytes);
std::string_view Trim(std::string_view text);

// The position of the first byte at or after `from` that is not ASCII, or the size of the text.
size_t SkipAscii(std::string_view text, size_t from);

// Letters, marks, decimal digits and the underscore: the \w of the rule language.
inline constexpr std::string_view kWordCharacterSet = R"([\p{L}\p{M}\p{Nd}_])";
bool IsWordCharacter(char32_t c);

// Whether the character's script is written without spaces between words.
bool IsWrittenWithoutSpaces(char32_t c);

// Throws an Error with the position of the first byte that is not UTF-8.
void RequireUtf8(std::string_view bytes);

// The offset of the first byte that is not UTF-8, or the size of the text.
size_t ValidUtf8Length(std::string_view bytes);

// Replaces invalid UTF-8 with U+FFFD, for example to display a file name.
std::string ReplaceInvalidUtf8(std::string_view bytes);

std::string_view StripByteOrderMark(std::string_view text);

}  // namespace timesmith
