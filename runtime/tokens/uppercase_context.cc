#include "runtime/tokens/uppercase_context.h"

#include <unicode/uchar.h>

#include "runtime/text/letter_case.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/words.h"

namespace timesmith {
namespace {

// 0 if the text has a lowercase letter.
int CountLettersIfUppercase(std::string_view text) {
  int count = 0;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    if (c < 0x80 ? c - 'a' < 26 : u_islower(static_cast<UChar32>(c)) != 0) return 0;
    count += ToLowercaseCodePoint(c) != c ? 1 : 0;
  }
  return count;
}

}  // namespace

std::optional<LowercaseContext> LowercaseUppercaseContext(std::string_view text, Span word) {
  constexpr int kNeighbourCount = 2;
  const int word_letter_count = CountLettersIfUppercase(word.In(text));
  if (word_letter_count == 0) return std::nullopt;
  Span window = word;
  for (int i = 0; i < kNeighbourCount; ++i) {
    if (const Span left = FindWordBefore(text, window.begin); !left.empty())
      window.begin = left.begin;
    if (const Span right = FindWordAfter(text, window.end); !right.empty()) window.end = right.end;
  }
  if (CountLettersIfUppercase(window.In(text)) <= word_letter_count) return std::nullopt;
  LowercaseContext context;
  AppendLowercase(context.text, Span{window.begin, word.begin}.In(text));
  context.word.begin = static_cast<uint32_t>(context.text.size());
  AppendLowercase(context.text, word.In(text));
  context.word.end = static_cast<uint32_t>(context.text.size());
  AppendLowercase(context.text, Span{word.end, window.end}.In(text));
  return context;
}

}  // namespace timesmith
