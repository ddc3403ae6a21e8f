#include "runtime/temporal/resolver/text_layout.h"

#include <algorithm>

namespace timesmith {
namespace {

constexpr std::string_view kLineSpace = " \t\r";

// The last character of `text` other than space within a line. A line break if there is none.
char GetLastVisibleCharacter(std::string_view text) {
  const size_t index = text.find_last_not_of(kLineSpace);
  return index == std::string_view::npos ? '\n' : text[index];
}

}  // namespace

bool HasParagraphBreak(std::string_view text, Span span) {
  constexpr size_t kMaxParagraphLength = 4000;
  if (span.begin >= std::min<size_t>(span.end, text.size())) return false;
  text = text.substr(span.begin, span.size());
  if (text.size() > kMaxParagraphLength) return true;
  for (size_t end = text.find('\n'); end != std::string_view::npos;
       end = text.find('\n', end + 1)) {
    if (std::string_view("\n.!?\"").contains(GetLastVisibleCharacter(text.substr(0, end))))
      return true;
  }
  return false;
}

bool IsInHeading(std::string_view text, uint32_t position) {
  constexpr size_t kMaxHeadingLength = 80;
  if (position >= text.size()) return false;
  const size_t rest_length = text.substr(position, kMaxHeadingLength + 1).find('\n');
  if (rest_length == std::string_view::npos) return false;
  const size_t end = position + rest_length;
  const size_t next_line = text.find_first_not_of(kLineSpace, end + 1);
  if (next_line == std::string_view::npos || text[next_line] != '\n') return false;
  if (GetLastVisibleCharacter(text.substr(0, end)) == '.') return false;

  const size_t window_begin = end - std::min(end, kMaxHeadingLength + 1);
  const size_t previous_end = text.substr(window_begin, end - window_begin).rfind('\n');
  if (previous_end == std::string_view::npos) return end <= kMaxHeadingLength;
  return GetLastVisibleCharacter(text.substr(0, window_begin + previous_end)) == '\n';
}

}  // namespace timesmith
