// Words as text and as patterns of the rule language. Lengths count code points.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

bool HasLetter(std::string_view text);
bool HasDigit(std::string_view text);
bool HasUppercase(std::string_view text);
// Whether any of its letters is of a script that is written without spaces.
bool IsUnspaced(std::string_view text);
bool HasHangul(std::string_view text);
bool IsRightToLeft(std::string_view text);
// Whether none of its letters has a title case.
bool IsCaseless(std::string_view text);

// A pattern for one letter of an ending.
inline constexpr std::string_view kEndingLetter = R"([\p{Ll}\p{Lo}\p{M}])";

// Devanagari's equivalent of the period after an abbreviation.
inline constexpr std::string_view kAbbreviationSign = "\u0970";

// The runs of `text` between spaces.
std::vector<std::string> SplitWords(std::string_view text);

std::string GetFirstLetters(std::string_view text, size_t count);
std::string GetCommonPrefix(std::string_view a, std::string_view b);
std::string RemoveAccents(std::string_view text);
// Also removes the abbreviation sign of Devanagari.
std::string RemoveFinalPeriod(std::string_view text);
// Removes one final vowel of an alphabet, or one final combining mark.
std::string RemoveFinalVowel(std::string_view word);

// `word` without the final letters that an ending most likely replaces.
std::string GuessStem(std::string_view word);

// A pattern that matches `text`, with its periods and parenthesized letters optional.
std::string MakePattern(std::string_view text);
// Like MakePattern, but each hyphen may be a space, and the spaces that writers omit are optional:
// all in a script with syllable blocks or without spaces, and otherwise the one after a first word
// of one or two letters.
std::string MakeJoinedPattern(std::string_view text);

// Alternatives that together match `patterns`, each short enough for one line. Common prefixes are
// factored out.
std::vector<std::string> FactorPatterns(const std::vector<std::string>& patterns);

}  // namespace timesmith
