#include "runtime/text/fold.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <optional>

#include "runtime/text/byte_masks.h"
#include "runtime/text/emphasis.h"
#include "runtime/text/typography.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr char32_t kReplacementCharacter = 0xFFFD;
constexpr char32_t kNonJoiner = 0x200C;
constexpr char32_t kJoiner = 0x200D;
constexpr char32_t kHyphen = 0x2010;
constexpr char32_t kNukta = 0x093C;
constexpr char32_t kWideComma = 0xFF0C;

const icu::Normalizer2& GetNfcNormalizer() {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::Normalizer2* const kComposer = icu::Normalizer2::getNFCInstance(status);
  return *kComposer;
}

bool JoinsPrevious(char32_t c) {
  constexpr char32_t kFirstCombiningMark = 0x300;
  return c >= kFirstCombiningMark &&
         GetNfcNormalizer().hasBoundaryBefore(static_cast<UChar32>(c)) == 0;
}

// The vowel points of Hebrew and Arabic, which most texts omit. The tatweel and the Devanagari
// nukta go with them.
std::string RemoveVowelPoints(std::string_view text) {
  constexpr uint8_t kFirstClass = 10;
  constexpr uint8_t kLastClass = 35;
  std::string kept;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    const uint8_t combining_class = u_getCombiningClass(static_cast<UChar32>(c));
    if (c != kTatweel && c != kNukta &&
        (combining_class < kFirstClass || combining_class > kLastClass))
      AppendUtf8(kept, c);
  }
  return kept;
}

// Composes the marks that start at `position` with the character at `base`. Returns their end.
uint32_t ComposeMarks(std::string_view text, uint32_t base, uint32_t position, RewrittenText& out) {
  // Reordering marks is quadratic in their number, and no language stacks this many.
  constexpr uint32_t kMaxBytes = 128;
  while (position < text.size() && position - base < kMaxBytes) {
    const char32_t c = CodePointAt(text, position);
    if (c != kTatweel && !JoinsPrevious(c)) break;
    NextCodePoint(text, position);
  }
  const Span cluster{base, position};
  const std::string composed = RemoveVowelPoints(ComposeAccents(cluster.In(text)));
  if (composed != cluster.In(text)) out.Replace(cluster, composed);
  return position;
}

// Counts up to four, from `position` on.
int CountDigitsAfter(std::string_view text, uint32_t position) {
  int count = 0;
  while (count < 4 && position < text.size() &&
         IsAsciiDigit(FoldTypography(NextCodePoint(text, position))))
    ++count;
  return count;
}

// As in "o`clock", "two weeks` time", "`s avonds" and "the `90s". But two together quote, as does
// the one in "`15 people died'", and Markdown's `30s` is no decade.
bool IsApostrophe(std::string_view text, Span backtick) {
  constexpr size_t kMaxCodeLength = 200;
  const char32_t before = GetFoldedCodePointBefore(text, backtick.begin);
  const char32_t after = GetFoldedCodePoint(text, backtick.end);
  if (before == '`' || after == '`') return false;
  if (IsWordCharacter(before)) return true;
  const std::string_view rest = text.substr(backtick.end, kMaxCodeLength);
  const size_t next = rest.find('`');
  const bool opens_code = next != std::string_view::npos &&
                          !IsWordCharacter(GetFoldedCodePoint(text, backtick.end + next + 1));
  const bool is_decade = IsAsciiDigit(after) && rest.substr(1).starts_with("0s");
  return !opens_code && (is_decade || u_isalpha(static_cast<UChar32>(after)) != 0);
}

// Joiners belong to the spelling of Persian and of most Indic scripts, and they build emoji. In
// Devanagari they only choose a glyph.
bool IsRedundantJoiner(std::string_view text, Span span) {
  bool touches_word = false;
  for (const char32_t c :
       {GetFoldedCodePointBefore(text, span.begin), GetFoldedCodePoint(text, span.end)}) {
    if (!IsWordCharacter(c)) continue;
    const auto has_script = [c](UScriptCode script) {
      return uscript_hasScript(static_cast<UChar32>(c), script) != 0;
    };
    if (!IsAsciiDigit(c) && !has_script(USCRIPT_LATIN) && !has_script(USCRIPT_DEVANAGARI))
      return false;
    touches_word = true;
  }
  return touches_word;
}

bool IsBetweenDigits(std::string_view text, Span span) {
  return IsAsciiDigit(GetFoldedCodePointBefore(text, span.begin)) &&
         CountDigitsAfter(text, span.end) > 0;
}

// As in "12,500", but not in "2020,500" or "3:30,500".
bool IsThousandsSeparator(std::string_view text, Span comma) {
  uint32_t begin = comma.begin;
  for (int i = 0; i < 3 && IsAsciiDigit(GetFoldedCodePointBefore(text, begin)); ++i)
    begin = RoundDownToCodePoint(text, begin - 1);
  const char32_t before = GetFoldedCodePointBefore(text, begin);
  return CountDigitsAfter(text, comma.end) == 3 && !IsAsciiDigit(before) && before != ':';
}

// The ligatures and the joined Arabic letters that text from a PDF has, and the raised letters of
// ordinals.
bool IsPresentationForm(char32_t c) {
  return (c >= 0xFB00 && c <= 0xFB06) || (c >= 0xFE80 && c <= 0xFEFC) ||
         std::u32string_view(U"ᵈᵉʰᵐⁿʳˢᵗ").contains(c);
}

std::string DecomposePresentationForm(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string letters;
  icu::StringByteSink<std::string> sink(&letters);
  icu::Normalizer2::getNFKCInstance(status)->normalizeUTF8(0, text, sink, nullptr, status);
  return letters;
}

bool IsDevanagari(char32_t c) { return c >= 0x0900 && c < 0x0980; }

// Devanagari has several spellings of one word: with or without a nukta, and with a candrabindu,
// an anusvara or a nasal consonant before a stop. Returns the end of what it folded at `span`, or
// 0.
uint32_t FoldDevanagari(std::string_view text, char32_t c, Span span, RewrittenText& out) {
  constexpr std::string_view kAnusvara = "\u0902";
  constexpr std::string_view kVirama = "\u094D";
  constexpr char32_t kCandrabindu = 0x0901;
  if (c == kCandrabindu) {
    out.Replace(span, kAnusvara);
    return span.end;
  }
  // These letters include a nukta.
  if (c >= 0x0958 && c <= 0x095F) return ComposeMarks(text, span.begin, span.end, out);
  const uint32_t end = span.end + kVirama.size();
  if (!std::u32string_view(U"ङञणनम").contains(c) || end >= text.size() ||
      !text.substr(span.end).starts_with(kVirama)) {
    return 0;
  }
  // The four stops of a class precede its nasal. Loanwords have न before those of ण too.
  const char32_t stop = CodePointAt(text, end);
  const bool is_same_class =
      (stop < c && stop >= c - 4) || (c == U'न' && (stop == U'ट' || stop == U'ड'));
  if (!is_same_class) return 0;
  out.Replace({span.begin, end}, kAnusvara);
  return end;
}

// Tokenized text and some typists put a space there. Before a digit, removing it would join two
// numbers.
bool PrecedesComma(std::string_view text, Span space) {
  return text.substr(space.end).starts_with(',') &&
         !IsAsciiDigit(GetFoldedCodePoint(text, space.end + 1));
}

Span ExtendOverPrecedingSpaces(std::string_view text, Span span, uint32_t min_begin) {
  while (span.begin > min_begin && text[span.begin - 1] == ' ') --span.begin;
  return span;
}

// Returns the end of the run.
uint32_t FoldMarkRun(std::string_view text, uint32_t position, RewrittenText& out) {
  const Span run = FindMarkRun(text, position);
  if (IsEmphasisDelimiter(text, run)) out.Replace(run, "");
  return run.end;
}

// Folds the character `c` at `span` if its neighbours decide how, or if it becomes several. It may
// take neighbours with it, but none before `folded_end`. Returns where it ends; 0 if it did
// nothing.
uint32_t FoldInContext(std::string_view text, char32_t c, Span span, uint32_t folded_end,
                       Dehyphenator* dehyphenator, RewrittenText& out) {
  if (c == kWideComma && IsBetweenDigits(text, span) && !IsThousandsSeparator(text, span)) {
    // It has its space built in, without which two numbers would read as one.
    out.Replace(span, ", ");
  } else if (c == kTatweel && IsBetweenDigits(text, span)) {
    out.Replace(span, "-");
  } else if (c == kTatweel && span.begin > folded_end && !IsAscii(text[span.begin - 1])) {
    // It goes with its letter, so that an extent that ends there covers it.
    return ComposeMarks(text, RoundDownToCodePoint(text, span.begin - 1), span.begin, out);
  } else if (const std::optional<LineBreakHyphen> line_break = FindLineBreakHyphen(text, c, span)) {
    const bool is_dash =
        c != '-' && c != kHyphen && line_break->kind == LineBreakHyphen::Kind::kHyphen;
    span = line_break->gap;
    const std::string_view joint =
        ResolveLineBreakHyphen(text, *line_break, is_dash ? nullptr : dehyphenator);
    if (joint != span.In(text)) out.Replace(span, joint);
  } else if (c == '\n') {
    span = {span.end, FindNextLineStart(text, span.begin)};
    if (!span.empty()) out.Replace(span, "");
  } else if ((c == kNonJoiner || c == kJoiner) && IsRedundantJoiner(text, span)) {
    out.Replace(span, "");
  } else if (c == '`' && IsApostrophe(text, span)) {
    out.Replace(span, "'");
  } else if (IsEmphasisMark(c)) {
    return FoldMarkRun(text, span.begin, out);
  } else if (IsSpace(c) && PrecedesComma(text, span)) {
    out.Replace(ExtendOverPrecedingSpaces(text, span, folded_end), "");
  } else if (IsPresentationForm(c)) {
    out.Replace(span, DecomposePresentationForm(span.In(text)));
  } else {
    return 0;
  }
  return span.end;
}

// A backtick, an emphasis mark, a hyphen that may end a line, a space before a comma, or the end of
// a line before a quoted one.
constexpr auto kAsciiMayBeFolded = [](const char* at) {
  const ByteVector bytes = LoadBytes(at);
  const ByteVector next = LoadBytes(at + 1);
  // Signed bytes compare in one instruction.
  return InRange(bytes, '_', '`') | (bytes == '*') |
         ((bytes == '-') & (reinterpret_cast<ByteFlags>(next) <= ' ')) |
         ((bytes == ' ') & (next == ',')) | ((bytes == '\n') & (next == '>'));
};

// Skips whole blocks that have only ASCII, and none of those.
TIMESMITH_FOR_EACH_PROCESSOR
size_t SkipPlainAscii(std::string_view text, size_t from) {
  for (; from + kMaskBytes < text.size(); from += kMaskBytes) {
    ByteFlags stops{};
#pragma GCC unroll 4
    for (size_t i = 0; i < kMaskBytes; i += kVectorBytes) {
      const char* at = text.data() + from + i;
      stops |= reinterpret_cast<ByteFlags>(LoadBytes(at)) | kAsciiMayBeFolded(at);
    }
    if (ToBitMask(stops < 0) != 0) break;
  }
  return from;
}

// Adds the first bytes of characters outside ASCII, but for the common letters, which stay as they
// are.
constexpr auto kMayBeFolded = [](const char* at) {
  const ByteVector lead = LoadBytes(at);
  const ByteVector next = LoadBytes(at + 1);
  const ByteFlags latin = InRange(lead, 0xC3, 0xC9) | ((lead == 0xE1) & InRange(next, 0xB8, 0xBB));
  const ByteFlags greek_or_cyrillic = InRange(lead, 0xCE, 0xD1);
  const ByteFlags arabic =
      ((lead == 0xD8) & (next >= 0xA0)) | ((lead == 0xD9) & InRange(next, 0x81, 0x8A));
  const ByteFlags han_or_hangul = InRange(lead, 0xE4, 0xE9) | InRange(lead, 0xEB, 0xED);
  return ((lead >= 0xC0) & ~(latin | greek_or_cyrillic | arabic | han_or_hangul)) |
         kAsciiMayBeFolded(at);
};
constexpr auto kMayBePlaceholder = ByteIn(0xEF, 0xEF);

uint32_t SkipUnchanged(std::string_view text, size_t position, Folding folding) {
  // After one non-ASCII character, another usually follows soon.
  constexpr size_t kChunkBytes = 256;
  for (size_t end = position; position == end && position < text.size();) {
    position =
        folding == Folding::kNone ? SkipAscii(text, position) : SkipPlainAscii(text, position);
    end = std::min(text.size(), position + kChunkBytes);
    position = folding == Folding::kNone ? FindByte(text, position, end, kMayBePlaceholder)
                                         : FindByte(text, position, end, kMayBeFolded);
  }
  return static_cast<uint32_t>(position);
}

}  // namespace

std::string ComposeAccents(std::string_view text) {
  std::string composed;
  icu::StringByteSink<std::string> sink(&composed);
  UErrorCode status = U_ZERO_ERROR;
  GetNfcNormalizer().normalizeUTF8(0, text, sink, nullptr, status);
  return composed;
}

void Fold(std::string_view text, Folding folding, RewrittenText& out, Dehyphenator* dehyphenator) {
  out.Start(text);
  const bool typography = folding == Folding::kTypography;
  uint32_t folded_end = 0;
  uint32_t position = 0;
  while ((position = SkipUnchanged(text, position, folding)) < text.size()) {
    const uint32_t begin = position;
    const char32_t c = NextCodePoint(text, position);
    const Span span{begin, position};
    const auto fold_in_context = [&] {
      return IsDevanagari(c) ? FoldDevanagari(text, c, span, out)
                             : FoldInContext(text, c, span, folded_end, dehyphenator, out);
    };
    if (const uint32_t end = typography ? fold_in_context() : 0) {
      folded_end = position = end;
      continue;
    }
    char32_t folded = typography ? FoldTypography(c) : c;
    if (IsPlaceholder(c)) folded = kReplacementCharacter;

    if (folded != c) {
      std::string replacement;
      if (folded != kDropped) AppendUtf8(replacement, folded);
      out.Replace(span, replacement);
      folded_end = position;
    } else if (typography && JoinsPrevious(c)) {
      const uint32_t base = begin > folded_end ? RoundDownToCodePoint(text, begin - 1) : begin;
      folded_end = position = ComposeMarks(text, base, position, out);
    }
  }
  out.Finish();
}

std::string FoldText(std::string_view text, Folding folding) {
  RewrittenText folded;
  Fold(text, folding, folded);
  return std::string(folded.text());
}

}  // namespace timesmith
