#include "compiler/importers/cldr/spelling.h"

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <ranges>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kSpecial = R"(\|()[]{}?*+.^$%@")";
constexpr size_t kMaxAlternativeLength = 72;
constexpr size_t kMinSharedPrefixLength = 3;

template <class Test>
bool AnyCodePoint(std::string_view text, Test test) {
  for (uint32_t position = 0; position < text.size();) {
    if (test(static_cast<UChar32>(NextCodePoint(text, position)))) return true;
  }
  return false;
}

// The pattern for a character that writers omit or replace, or "" for any other character.
std::string_view GetVariantPattern(char32_t c) {
  switch (c) {
    case U'\u200C':  // zero-width non-joiner
      return R"([\u200C ]?)";
    case U'\u200D':  // zero-width joiner
      return R"(\u200D?)";
    case U'\u0654':  // hamza above
      return R"(\u0654?)";
    case U'\u0970':  // Devanagari abbreviation sign
      return "[\u0970.]?";
    case U'\u0219':  // Many keyboards have a cedilla in place of the comma below.
      return "[\u0219\u015F]";
    case U'\u021B':
      return "[\u021B\u0163]";
    default:
      return "";
  }
}

// The literal prefix that both patterns share.
std::string GetLiteralPrefix(std::string_view a, std::string_view b) {
  std::string shared = GetCommonPrefix(a, b);
  shared.resize(std::min(shared.size(), shared.find_first_of(kSpecial)));
  const auto is_repeated = [&](std::string_view pattern) {
    return pattern.substr(shared.size()).find_first_of("?*+{") == 0;
  };
  if (!shared.empty() && (is_repeated(a) || is_repeated(b)))
    shared.resize(RoundDownToCodePoint(shared, shared.size() - 1));
  return shared;
}

// Whether `general` has a shorter stem and the same ending, and so matches all that `special`
// matches.
bool Covers(std::string_view general, std::string_view special) {
  const size_t stem = general.find('%');
  if (general.contains('(')) return false;
  // An ending may be empty.
  if (general.ends_with("Ending") && !general.ends_with("AttestedEnding") &&
      special == general.substr(0, stem))
    return true;
  return stem != std::string_view::npos && stem > 0 && general.size() < special.size() &&
         special.starts_with(general.substr(0, stem)) && special.ends_with(general.substr(stem));
}

struct Group {
  std::string prefix;
  std::vector<std::string> members;

  std::string Format() const {
    if (members.size() == 1) return members[0];
    std::vector<std::string> rests;
    for (const std::string& member : members) {
      if (member != prefix) rests.push_back(member.substr(prefix.size()));
    }
    const bool is_optional = rests.size() < members.size();
    if (is_optional && rests.size() == 1 && CountCodePoints(rests[0]) == 1)
      return prefix + rests[0] + '?';
    return fmt::format("{}({}){}", prefix, fmt::join(rests, "|"), is_optional ? "?" : "");
  }

  bool TryAdd(const std::string& pattern) {
    Group grown{GetLiteralPrefix(members[0], pattern), members};
    grown.prefix.resize(std::min(grown.prefix.size(), prefix.size()));
    grown.members.push_back(pattern);
    const bool is_plain = (members[0] + pattern).find_first_of("|%") == std::string::npos;
    if (!is_plain || CountCodePoints(grown.prefix) < kMinSharedPrefixLength ||
        CountCodePoints(grown.Format()) > kMaxAlternativeLength) {
      return false;
    }
    *this = std::move(grown);
    return true;
  }
};

}  // namespace

bool HasLetter(std::string_view text) {
  return AnyCodePoint(text, [](UChar32 c) { return u_isUAlphabetic(c) != 0; });
}

bool HasDigit(std::string_view text) { return std::ranges::any_of(text, IsAsciiDigit); }

bool HasUppercase(std::string_view text) {
  return AnyCodePoint(text, [](UChar32 c) { return u_isupper(c) != 0; });
}

bool IsUnspaced(std::string_view text) { return AnyCodePoint(text, IsWrittenWithoutSpaces); }

bool HasHangul(std::string_view text) {
  return AnyCodePoint(text, [](UChar32 c) { return ublock_getCode(c) == UBLOCK_HANGUL_SYLLABLES; });
}

bool IsRightToLeft(std::string_view text) {
  return AnyCodePoint(text, [](UChar32 c) {
    return u_charDirection(c) == U_RIGHT_TO_LEFT || u_charDirection(c) == U_RIGHT_TO_LEFT_ARABIC;
  });
}

bool IsCaseless(std::string_view text) {
  return !AnyCodePoint(text, [](UChar32 c) { return u_isupper(u_totitle(c)) != 0; });
}

std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  for (const auto word : std::views::split(text, ' ')) {
    if (!word.empty()) words.emplace_back(std::string_view(word));
  }
  return words;
}

std::string GetFirstLetters(std::string_view text, size_t count) {
  uint32_t end = 0;
  for (; count > 0 && end < text.size(); --count) NextCodePoint(text, end);
  return std::string(text.substr(0, end));
}

std::string GetCommonPrefix(std::string_view a, std::string_view b) {
  const size_t size = std::ranges::mismatch(a, b).in1 - a.begin();
  return std::string(a.substr(0, RoundDownToCodePoint(a, size)));
}

std::string RemoveAccents(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* decomposer = icu::Normalizer2::getNFDInstance(status);
  std::string plain;
  for (uint32_t position = 0; position < text.size();) {
    const icu::UnicodeString letter(static_cast<UChar32>(NextCodePoint(text, position)));
    AppendUtf8(plain, decomposer->normalize(letter, status).char32At(0));
  }
  return plain;
}

std::string RemoveFinalPeriod(std::string_view text) {
  for (const std::string_view period : {std::string_view("."), kAbbreviationSign}) {
    if (text.ends_with(period)) return std::string(text.substr(0, text.size() - period.size()));
  }
  return std::string(text);
}

std::string RemoveFinalVowel(std::string_view word) {
  // Those of the Latin, Cyrillic, Greek, Armenian and Georgian alphabets, without accents.
  constexpr std::string_view kVowels = "aeiouyıаеиоуыэюяієαεηιουωաեէըիոօაეიოუ";
  if (word.empty()) return "";
  const std::string rest = GetFirstLetters(word, CountCodePoints(word) - 1);
  const std::string_view last = word.substr(rest.size());
  const bool is_mark =
      AnyCodePoint(last, [](UChar32 c) { return (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0; });
  return is_mark || kVowels.contains(RemoveAccents(last)) ? rest : std::string(word);
}

std::string GuessStem(std::string_view word) {
  const size_t length = CountCodePoints(word);
  if (length <= 3) return std::string(word);
  return GetFirstLetters(word, length - (length >= 8 ? 2 : 1));
}

std::string MakePattern(std::string_view text) {
  const bool has_option = std::ranges::count(text, '(') == 1 &&
                          std::ranges::count(text, ')') == 1 && text.find('(') < text.find(')');
  std::string pattern;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    if (c == '.' && text.substr(position).starts_with(' ') && HasLetter(text.substr(position))) {
      pattern += R"(\.? ?)";
      ++position;
    } else if (c == '.') {
      pattern += HasLetter(text) ? R"(\.?)" : R"(\.)";
    } else if (const std::string_view variants = GetVariantPattern(c); !variants.empty()) {
      pattern += variants;
    } else if (has_option && (c == '(' || c == ')')) {
      pattern += c == '(' ? R"((\(?)" : R"(\)?)?)";
    } else {
      if (c < 0x80 && kSpecial.contains(static_cast<char>(c))) pattern += '\\';
      AppendUtf8(pattern, c);
    }
  }
  return pattern;
}

std::string MakeJoinedPattern(std::string_view text) {
  const bool are_all_optional = IsUnspaced(text) || HasHangul(text);
  std::string pattern;
  size_t start = 0;
  for (size_t end = text.find_first_of(" -"); end != std::string_view::npos;
       start = end + 1, end = text.find_first_of(" -", start)) {
    const std::string_view word = text.substr(start, end - start);
    const bool is_short_first = start == 0 && end > 0 && CountCodePoints(word) <= 2;
    const bool is_optional =
        are_all_optional || word.ends_with('.') || (is_short_first && end + 1 < text.size());
    pattern += MakePattern(word) + (text[end] == '-' ? "[ -]" : is_optional ? " ?" : " ");
  }
  return pattern + MakePattern(text.substr(start));
}

std::vector<std::string> FactorPatterns(const std::vector<std::string>& patterns) {
  std::vector<Group> groups;
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(patterns,
                            [&](const std::string& other) { return Covers(other, pattern); }))
      continue;
    if (std::ranges::none_of(groups, [&](Group& group) { return group.TryAdd(pattern); }))
      groups.push_back({pattern, {pattern}});
  }
  std::vector<std::string> lines;
  for (const Group& group : groups) {
    const std::string written = group.Format();
    if (lines.empty() || CountCodePoints(lines.back() + written) >= kMaxAlternativeLength) {
      lines.push_back(written);
    } else {
      lines.back() += '|' + written;
    }
  }
  return lines;
}

}  // namespace timesmith
