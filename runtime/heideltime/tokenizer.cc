#include "runtime/heideltime/tokenizer.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <bit>

#include "runtime/text/byte_masks.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::u32string_view kOpening = U"[¿¡{('`\"‚„†‡‹‘’“”•–—›»«";
constexpr std::u32string_view kClosing = U"]}'`\"),;:!?%‚„…†‡‰‹‘’“”•–—›»«";
constexpr std::u32string_view kQuotes = U"'`\"‘’“”»«";

// Longer than any markup tag or clitic is likely to be; it keeps the search for one linear.
constexpr uint32_t kMaxTagLength = 2000;
constexpr uint32_t kMaxCliticLength = 12;

template <const std::u32string_view& kSet>
bool IsAmong(char32_t c) {
  static constexpr std::array<bool, 0x80> kAscii = [] {
    std::array<bool, 0x80> table{};
    for (const char32_t mark : kSet) {
      if (mark < table.size()) table[mark] = true;
    }
    return table;
  }();
  return c < kAscii.size() ? kAscii[c] : kSet.contains(c);
}

bool IsAsciiLetter(char c) { return IsAsciiWord(c) && !IsAsciiDigit(c) && c != '_'; }

constexpr auto kCommaOrPeriod = [](const char* at) { return (LoadBytes(at) | 2) == '.'; };
static_assert((',' | 2) == '.');

class Tokenizer {
 public:
  Tokenizer(std::string_view text, PackRegexes& regexes, std::vector<Span>& tokens)
      : text_(text),
        size_(static_cast<uint32_t>(text.size())),
        regexes_(regexes),
        tokens_(tokens) {}

  TIMESMITH_FOR_EACH_PROCESSOR
  void Run() {
    for (uint32_t position = 0; position < size_;) {
      const auto byte = static_cast<uint8_t>(text_[position]);
      position = byte >= 0xE0 ? ReadPiece(position, position) : ReadWords(position);
    }
  }

 private:
  // Most words have only letters, and a space after them. Takes those that come next, then the
  // piece that is not such a word, and returns where to go on from.
  [[gnu::always_inline]] uint32_t ReadWords(uint32_t origin) {
    PaddedText<kMaskBytes> padded;  // NOLINT(*-member-init)
    const char* bytes = padded.At(text_, origin, kMaskBytes);
    uint64_t words = ComputeBlockMask(bytes, kAsciiWord);
    if (ComputeBlockMask(bytes, kOutsideAscii) != 0) {
      const uint64_t second_bytes = ComputeBlockMask(bytes, kTwoByteLetter) << 1;
      words |= second_bytes | second_bytes >> 1;
    }
    const uint64_t spaces = ComputeBlockMask(bytes, kAsciiSpace);
    // A comma or period between a word and a space is a token, unless the word may be an initial.
    const uint64_t marks =
        ComputeBlockMask(bytes, kCommaOrPeriod) & words << 1 & words << 2 & spaces >> 1;
    const uint64_t handled = words | spaces | marks;
    const uint64_t plain = handled & ~(handled + 1);
    uint64_t starts = ((words & ~(words << 1)) | marks) & plain;
    uint64_t ends = (words | marks) << 1 & ~words & plain;
    for (; ends != 0; starts &= starts - 1, ends &= ends - 1)
      tokens_.push_back({origin + std::countr_zero(starts), origin + std::countr_zero(ends)});
    const uint32_t end = origin + std::countr_one(plain);
    const uint32_t begin = starts == 0 ? end : origin + std::countr_zero(starts);
    return end == origin + kMaskBytes && begin > origin ? begin : ReadPiece(begin, end);
  }

  char At(uint32_t position) const { return position < size_ ? text_[position] : '\0'; }

  // The end of what stands apart from both neighbours at `position`, or 0.
  uint32_t FindStandaloneTokenEnd(uint32_t position, char32_t c) {
    if (c == '.') return At(position + 1) == '.' && At(position + 2) == '.' ? position + 3 : 0;
    if (c == '<') {
      const size_t close = text_.substr(position + 1, kMaxTagLength).find_first_of("<>\n");
      return close != std::string_view::npos && At(position + 1 + close) == '>'
                 ? position + close + 2
                 : 0;
    }
    if (c < 0x80) return 0;
    const bool stands_alone =
        IsWrittenWithoutSpaces(c) || (c >= 0x3001 && u_ispunct(static_cast<UChar32>(c)) != 0);
    return stands_alone ? position + Utf8Length(c) : 0;
  }

  // Reads on to the next position where the text is split. Returns where to go on from.
  uint32_t ReadPiece(uint32_t begin, uint32_t position) {
    while (position < size_) {
      const uint32_t here = position;
      const char32_t c = NextCodePoint(text_, position);
      if (IsSpace(c)) {
        AddPiece({begin, here});
        return position;
      }
      if (const uint32_t end = FindStandaloneTokenEnd(here, c)) {
        AddPiece({begin, here});
        tokens_.push_back({here, end});
        return end;
      }
      const bool in_number = IsAsciiDigit(At(position)) || At(position) == '.';
      if (c == ';' || c == '!' || c == '?' || ((c == '.' || c == ',' || c == ':') && !in_number))
        break;
    }
    AddPiece({begin, position});
    return position;
  }

  void AddPiece(Span piece) {
    if (piece.empty()) return;
    while (piece.size() > Utf8Length(CodePointAt(text_, piece.begin)) &&
           IsAmong<kOpening>(CodePointAt(text_, piece.begin))) {
      const uint32_t begin = piece.begin;
      NextCodePoint(text_, piece.begin);
      tokens_.push_back({begin, piece.begin});
    }
    while (const uint32_t length = GetClosingMarkLength(piece)) {
      suffixes_.push_back({piece.end - length, piece.end});
      piece.end -= length;
    }
    const auto may_attach = [](const char* at) {
      return (LoadBytes(at) == '\'') | (LoadBytes(at) == '-');
    };
    if (FindByte(text_, piece.begin, piece.end, may_attach) < piece.end) SplitClitics(piece);
    tokens_.push_back(piece);
    for (; !suffixes_.empty(); suffixes_.pop_back()) tokens_.push_back(suffixes_.back());
  }

  uint32_t GetClosingMarkLength(Span piece) const {
    const char32_t last = CodePointBefore(text_, piece.end);
    if (piece.size() == Utf8Length(last)) return 0;
    const bool ends_initial = piece.size() == 2 && IsAsciiLetter(text_[piece.begin]);
    return IsAmong<kClosing>(last) || (last == '.' && !ends_initial) ? Utf8Length(last) : 0;
  }

  void SplitClitics(Span& word) {
    for (uint32_t end = word.begin + 1; end < std::min(word.end, word.begin + kMaxCliticLength);
         ++end) {
      if (text_[end - 1] != '\'' ||
          !regexes_.Matches(PolicyPattern::kLeadingClitics, Span{word.begin, end}.In(text_)))
        continue;
      tokens_.push_back({word.begin, end});
      word.begin = end;
    }
    for (uint32_t begin = word.end - 1; begin > word.begin && word.end - begin < kMaxCliticLength;
         --begin) {
      const bool may_start = text_[begin] == '\'' || text_[begin] == '-' ||
                             (IsAscii(text_[begin]) && At(begin + 1) == '\'');
      if (!may_start ||
          !regexes_.Matches(PolicyPattern::kTrailingClitics, Span{begin, word.end}.In(text_)))
        continue;
      suffixes_.push_back({begin, word.end});
      word.end = begin;
    }
  }

  std::string_view text_;
  uint32_t size_;
  PackRegexes& regexes_;
  std::vector<Span>& tokens_;
  std::vector<Span> suffixes_;
};

// By the first byte of a token. No mark that ends a sentence comes before Armenian's, or among the
// Chinese characters.
constexpr std::array<bool, 256> kMayEndSentence = [] {
  std::array<bool, 256> table{};
  for (const char c : {'.', ':', '!', '?'}) table[c] = true;
  for (size_t lead = 0xD6; lead < table.size(); ++lead) table[lead] = lead < 0xE4 || lead > 0xE9;
  return table;
}();

bool EndsSentence(std::string_view text, std::span<const Span> tokens, size_t i) {
  constexpr size_t kMaxAbbreviationLength = 5;
  const std::string_view token = tokens[i].In(text);
  if (!IsAscii(token[0]))
    return u_hasBinaryProperty(static_cast<UChar32>(CodePointAt(token, 0)), UCHAR_S_TERM) != 0;
  if (token.find_first_not_of(".:!?") != std::string_view::npos) return false;

  const std::string_view after = text.substr(tokens[i].end, 3);
  const bool initial_follows = after.size() == 3 && after[0] == ' ' && after[1] >= 'A' &&
                               after[1] <= 'Z' && (after[2] == '.' || after[2] == '-');
  if (initial_follows || i == 0) return !initial_follows;
  const std::string_view before = tokens[i - 1].In(text);
  const auto next = static_cast<UChar32>(CodePointAt(text, tokens[i + 1].begin));
  if (std::ranges::all_of(before, IsAsciiDigit))
    return token == "." && before.size() == 4 && u_isupper(next) != 0;
  return token != "." || !IsAsciiDigit(next) || CountCodePoints(before) > kMaxAbbreviationLength;
}

// HeidelTime takes any quote after an ASCII full stop for one.
bool IsClosingQuote(std::string_view text, Span stop, Span next) {
  return next.size() <= 3 && IsAmong<kQuotes>(CodePointAt(text, next.begin)) &&
         (IsAscii(text[stop.begin]) || stop.end == next.begin);
}

std::vector<Span> SplitSentences(std::string_view text, std::span<const Span> tokens) {
  const auto may_end = [text](Span token) {
    return !token.empty() && kMayEndSentence[static_cast<uint8_t>(text[token.begin])];
  };
  std::vector<Span> sentences;
  for (size_t first = 0, i = 0; i < tokens.size(); ++i) {
    const std::span rest = tokens.subspan(i, tokens.size() - i - 1);
    i += std::ranges::find_if(rest, may_end) - rest.begin();
    if (i + 1 < tokens.size() && (tokens[i + 1].empty() || !EndsSentence(text, tokens, i)))
      continue;
    if (i + 1 < tokens.size() && IsClosingQuote(text, tokens[i], tokens[i + 1])) ++i;
    sentences.push_back({tokens[first].begin, tokens[i].end});
    first = i + 1;
  }
  return sentences;
}

}  // namespace

void CompleteTokenization(std::string_view text, PackRegexes& regexes, Tokenization& tokenization) {
  if (tokenization.tokens.empty()) Tokenizer(text, regexes, tokenization.tokens).Run();
  if (tokenization.sentences.empty())
    tokenization.sentences = SplitSentences(text, tokenization.tokens);
}

}  // namespace timesmith
