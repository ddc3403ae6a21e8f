#include "compiler/parse/character_class.h"

#include <fmt/core.h>
#include <unicode/uniset.h>

#include <charconv>
#include <map>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using icu::UnicodeSet;

// ICU goes through all of Unicode for each property, so the sets are kept.
UnicodeSet FromIcuPattern(std::string_view pattern) {
  thread_local std::map<std::string, UnicodeSet, std::less<>> cache;
  if (const auto it = cache.find(pattern); it != cache.end()) return it->second;
  UErrorCode status = U_ZERO_ERROR;
  UnicodeSet set(icu::UnicodeString::fromUTF8(pattern), status);
  if (U_FAILURE(status) != 0)
    throw CharacterClassError(fmt::format("`{}` is not a Unicode property", pattern));
  cache.emplace(pattern, set);
  return set;
}

UnicodeSet MakeSingletonSet(char32_t c) {
  return {static_cast<UChar32>(c), static_cast<UChar32>(c)};
}

class ClassReader {
 public:
  explicit ClassReader(std::string_view text) : text_(text) {}

  CharacterClass Read() {
    CharacterClass result;
    UnicodeSet set = Skip('[') ? ReadBrackets(result) : ReadMember();
    set.remove(0xD800, 0xDFFF);
    for (int32_t i = 0; i < set.getRangeCount(); ++i) {
      result.ranges.push_back(
          {static_cast<char32_t>(set.getRangeStart(i)), static_cast<char32_t>(set.getRangeEnd(i))});
    }
    return result;
  }

 private:
  bool Skip(char c) {
    if (position_ == text_.size() || text_[position_] != c) return false;
    ++position_;
    return true;
  }

  UnicodeSet ReadBrackets(CharacterClass& result) {
    text_.remove_suffix(1);
    const bool negated = Skip('^');
    UnicodeSet set;
    while (position_ < text_.size()) {
      if (Skip(' ')) {
        result.has_space = true;
        continue;
      }
      if (Skip('['))
        throw CharacterClassError(
            "character classes cannot be nested; write `\\[` for the bracket");
      const UnicodeSet first = ReadMember();
      const bool is_range = position_ + 1 < text_.size() && Skip('-');
      set.addAll(is_range ? Range(first, ReadMember()) : first);
      if (!negated && !is_range && first.size() == 1)
        AppendUtf8(result.listed, static_cast<char32_t>(first.charAt(0)));
    }
    if (!negated) return set;
    if (result.has_space) set.add('\t', '\r').add(' ');
    result.has_space = false;
    return set.complement();
  }

  static UnicodeSet Range(const UnicodeSet& first, const UnicodeSet& last) {
    if (first.size() != 1 || last.size() != 1 || first.charAt(0) > last.charAt(0)) {
      throw CharacterClassError(
          "invalid character range: both ends must be single characters, in ascending order");
    }
    return {first.charAt(0), last.charAt(0)};
  }

  std::string_view ReadUpTo(size_t end) {
    if (end >= text_.size()) throw CharacterClassError("incomplete escape sequence");
    const std::string_view read = text_.substr(position_, end + 1 - position_);
    position_ = static_cast<uint32_t>(end + 1);
    return read;
  }

  static UnicodeSet FromHex(std::string_view digits) {
    uint32_t c = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), c, 16);
    if (error != std::errc() || end != digits.end() || c > kLastCodePoint) {
      throw CharacterClassError(fmt::format("`{}` is not a valid hexadecimal code point", digits));
    }
    return MakeSingletonSet(c);
  }

  UnicodeSet ReadMember() {
    if (!Skip('\\')) return MakeSingletonSet(NextCodePoint(text_, position_));
    const char32_t c = NextCodePoint(text_, position_);
    if (!IsAsciiWord(c)) return MakeSingletonSet(c);
    if (c == 'D' || c == 'W' || c == 'S' || c == 'P') return ReadSet(c | 0x20).complement();
    return ReadSet(c);
  }

  UnicodeSet ReadSet(char32_t letter) {
    switch (letter) {
      case 'd':
        return {'0', '9'};
      case 'w':
        return FromIcuPattern(kWordCharacterSet);
      case 's':
        return UnicodeSet('\t', '\r').add(' ');
      case 'h': {
        UnicodeSet spaces = ReadSet('s');
        for (const auto& [first, last] : kWideSpaces)
          spaces.add(static_cast<UChar32>(first), static_cast<UChar32>(last));
        return spaces;
      }
      case 'n':
        return MakeSingletonSet('\n');
      case 'r':
        return MakeSingletonSet('\r');
      case 't':
        return MakeSingletonSet('\t');
      case 'p':
        return FromIcuPattern(fmt::format("\\p{}", ReadUpTo(text_.find('}', position_))));
      case 'u':
        return FromHex(ReadUpTo(position_ + 3));
      case 'x': {
        const std::string_view braced =
            ReadUpTo(Skip('{') ? text_.find('}', position_) : text_.size());
        return FromHex(braced.substr(0, braced.size() - 1));
      }
      default:
        throw CharacterClassError(
            fmt::format("`\\{}` is not an escape", static_cast<char>(letter)));
    }
  }

  std::string_view text_;
  uint32_t position_ = 0;
};

}  // namespace

CharacterClass ParseCharacterClass(std::string_view text) { return ClassReader(text).Read(); }

}  // namespace timesmith
