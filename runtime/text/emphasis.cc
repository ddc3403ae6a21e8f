#include "runtime/text/emphasis.h"

#include <algorithm>

#include "runtime/text/boundaries.h"
#include "runtime/text/sentences.h"
#include "runtime/text/typography.h"

namespace timesmith {
namespace {

constexpr uint32_t kMaxDelimiterLength = 3;
// These two bound the search for a partner, which skips the delimiters of nested emphasis.
constexpr uint32_t kMaxEmphasisBytes = 500;
constexpr int kMaxRunsSearched = 5;

bool IsAtEdgeOfEmphasis(Span run, char32_t outside, char32_t inside) {
  return run.size() <= kMaxDelimiterLength && !IsAsciiSpace(inside) &&
         (outside == '_' || !JoinsWords(outside));
}

bool CanOpenEmphasis(std::string_view text, Span run) {
  return IsAtEdgeOfEmphasis(run, GetFoldedCodePointBefore(text, run.begin),
                            GetFoldedCodePoint(text, run.end));
}

bool CanCloseEmphasis(std::string_view text, Span run) {
  return IsAtEdgeOfEmphasis(run, GetFoldedCodePoint(text, run.end),
                            GetFoldedCodePointBefore(text, run.begin));
}

bool IsInOneParagraph(std::string_view text, Span span) {
  return FindParagraphEnd(text, span) == span.end;
}

bool HasClosingRun(std::string_view text, Span opener) {
  const std::string_view window = text.substr(0, size_t{opener.end} + kMaxEmphasisBytes);
  Span run = opener;
  for (int i = 0; i < kMaxRunsSearched; ++i) {
    const size_t next = window.find(text[opener.begin], run.end);
    if (next == std::string_view::npos) break;
    run = FindMarkRun(window, static_cast<uint32_t>(next));
    if (CanCloseEmphasis(text, run)) return IsInOneParagraph(text, {opener.end, run.begin});
  }
  return false;
}

bool HasOpeningRun(std::string_view text, Span closer) {
  const char mark = text[closer.begin];
  const uint32_t limit = closer.begin - std::min(closer.begin, kMaxEmphasisBytes);
  Span run = closer;
  for (int i = 0; i < kMaxRunsSearched; ++i) {
    const std::string_view window = Span{limit, run.begin}.In(text);
    const size_t last = window.rfind(mark);
    if (last == std::string_view::npos) break;
    // If the run starts the window, npos wraps to 0.
    run = {limit + static_cast<uint32_t>(window.find_last_not_of(mark, last) + 1),
           limit + static_cast<uint32_t>(last + 1)};
    if (CanOpenEmphasis(text, run)) return IsInOneParagraph(text, {run.end, closer.begin});
  }
  return false;
}

}  // namespace

Span FindMarkRun(std::string_view text, uint32_t position) {
  const size_t end = std::min(text.find_first_not_of(text[position], position), text.size());
  return {position, static_cast<uint32_t>(end)};
}

bool IsEmphasisDelimiter(std::string_view text, Span run) {
  return (CanOpenEmphasis(text, run) && HasClosingRun(text, run)) ||
         (CanCloseEmphasis(text, run) && HasOpeningRun(text, run));
}

}  // namespace timesmith
