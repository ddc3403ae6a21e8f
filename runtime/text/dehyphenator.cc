#include "runtime/text/dehyphenator.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <string>

#include "runtime/text/typography.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// The text on the two sides of a gap.
struct GapContext {
  std::string_view before;
  std::string_view after;

  GapContext(std::string_view text, Span gap) {
    constexpr uint32_t kMaxDistance = 48;
    const uint32_t begin =
        RoundDownToCodePoint(text, gap.begin - std::min(gap.begin, kMaxDistance));
    before = Span{begin, gap.begin}.In(text);
    after = Span{gap.end, RoundDownToCodePoint(text, gap.end + kMaxDistance)}.In(text);
    // Ending at the next gap keeps a text that is full of them from being tagged many times over.
    for (const std::string_view other : {"-\n", "-\r", "- "}) {
      if (const size_t at = before.rfind(other); at != std::string_view::npos)
        before.remove_prefix(at + 1);
      after = after.substr(0, after.find(other));
    }
  }

  // Typesetters break neither numbers nor a word before an uppercase letter, as in "mid-May".
  bool MayBeOneWord() const {
    const auto last = static_cast<UChar32>(CodePointBefore(before, before.size()));
    const auto first = static_cast<UChar32>(CodePointAt(after, 0));
    return u_islower(first) != 0
               ? u_isalpha(last) != 0 && std::ranges::none_of(GetHead(), IsAsciiDigit)
               : u_isupper(first) != 0 && u_isupper(last) != 0;
  }

  // The two parts of the broken word.
  std::string_view GetHead() const {
    auto begin = static_cast<uint32_t>(before.size());
    while (begin > 0 && IsWordCharacter(CodePointBefore(before, begin)))
      begin = RoundDownToCodePoint(before, begin - 1);
    return before.substr(begin);
  }
  std::string_view GetTail() const {
    uint32_t end = 0;
    while (end < after.size() && IsWordCharacter(CodePointAt(after, end)))
      NextCodePoint(after, end);
    return after.substr(0, end);
  }
  std::string JoinParts() const { return std::string(GetHead()).append(GetTail()); }
};

// Where the expressions of one reading are relative to the gap.
struct Contact {
  bool across = false;
  bool before = false;
  bool after = false;
  bool after_tail = false;
};

Contact ComputeContact(std::string_view joint, const GapContext& words,
                       Dehyphenator& dehyphenator) {
  const size_t begin = words.before.size();
  const size_t end = begin + joint.size();
  Contact contact;
  for (const Span span :
       dehyphenator.FindExpressions(std::string(words.before).append(joint).append(words.after))) {
    contact.across = contact.across || (span.begin < begin && span.end > end);
    contact.before = contact.before || span.end == begin;
    contact.after = contact.after || span.begin == end;
    contact.after_tail = contact.after_tail || span.begin == end + words.GetTail().size() + 1;
  }
  return contact;
}

// As in "September-based", but not in "present-ation" or "May-or".
bool IsCompound(const GapContext& words, Contact contact, const Dehyphenator& dehyphenator) {
  if (contact.before && contact.after) return true;
  if (dehyphenator.IsInLexicon(words.JoinParts())) return false;
  return contact.before || contact.after ||
         (dehyphenator.IsInLexicon(words.GetHead()) && dehyphenator.IsInLexicon(words.GetTail()));
}

// A hyphen may stand for the end of a later word: "vrijdag- en zaterdagavond" has no "vrijdagen".
bool IsSuspended(const GapContext& words, LineBreakHyphen::Kind kind, Dehyphenator& dehyphenator) {
  constexpr size_t kMaxConjunctionLength = 2;
  const bool is_short = CountCodePoints(words.GetTail()) <= kMaxConjunctionLength;
  if (kind == LineBreakHyphen::Kind::kSpaced)
    return is_short || dehyphenator.IsInLexicon(words.GetTail()) ||
           ComputeContact("- ", words, dehyphenator).across;
  if (kind != LineBreakHyphen::Kind::kHyphen || !is_short ||
      dehyphenator.IsInLexicon(words.JoinParts()))
    return false;
  const Contact spaced = ComputeContact("- ", words, dehyphenator);
  return spaced.before && spaced.after_tail;
}

}  // namespace

uint32_t FindNextLineStart(std::string_view text, uint32_t position) {
  const auto get_quote_marks = [text](size_t start) {
    return text.substr(start, text.find_first_not_of("> ", start) - start);
  };
  const uint32_t next = position + 1;
  if (!text.substr(next).starts_with('>')) return next;
  const std::string_view before = get_quote_marks(text.substr(0, position).rfind('\n') + 1);
  const std::string_view marks = get_quote_marks(next);
  const bool has_same_depth = std::ranges::count(before, '>') == std::ranges::count(marks, '>');
  return has_same_depth ? next + static_cast<uint32_t>(marks.size()) : next;
}

std::optional<LineBreakHyphen> FindLineBreakHyphen(std::string_view text, char32_t c, Span mark) {
  // OCR gives it for a soft hyphen.
  constexpr char32_t kNotSign = 0x00AC;
  const bool is_soft = c == kSoftHyphen || c == kNotSign || c == kPdfHyphen;
  if ((!is_soft && FoldTypography(c) != '-') ||
      !IsWordCharacter(GetFoldedCodePointBefore(text, mark.begin)))
    return std::nullopt;
  uint32_t end = mark.end;
  int line_ends = 0;
  for (; end < text.size() && IsAsciiSpace(GetFoldedCodePoint(text, end));
       NextCodePoint(text, end)) {
    const char32_t space = GetFoldedCodePoint(text, end);
    const bool is_lone = space == '\r' || (space == '\f' && line_ends == 0);
    line_ends += space == '\n' || (is_lone && GetFoldedCodePoint(text, end + 1) != '\n') ? 1 : 0;
    if (text[end] == '\n') end = FindNextLineStart(text, end) - 1;
  }
  // Portuguese repeats the hyphen of a compound on the next line.
  if (c == '-' && line_ends == 1 && text.substr(end).starts_with('-') &&
      u_islower(static_cast<UChar32>(GetFoldedCodePoint(text, end + 1))) != 0)
    ++end;
  if (end == text.size() || !IsWordCharacter(GetFoldedCodePoint(text, end))) return std::nullopt;
  const Span gap{mark.begin, end};
  if (line_ends == 1)
    return LineBreakHyphen{
        gap, is_soft ? LineBreakHyphen::Kind::kSoftHyphen : LineBreakHyphen::Kind::kHyphen};
  return gap.In(text) == "- " ? std::optional(LineBreakHyphen{gap, LineBreakHyphen::Kind::kSpaced})
                              : std::nullopt;
}

std::string_view ResolveLineBreakHyphen(std::string_view text, LineBreakHyphen line_break,
                                        Dehyphenator* dehyphenator) {
  const bool is_spaced = line_break.kind == LineBreakHyphen::Kind::kSpaced;
  const std::string_view plain =
      is_spaced ? "- " : (line_break.kind == LineBreakHyphen::Kind::kHyphen ? "-" : "");
  const GapContext words(text, line_break.gap);
  if (!words.MayBeOneWord()) return is_spaced ? "- " : "-";
  if (dehyphenator == nullptr) return plain;
  if (ComputeContact("", words, *dehyphenator).across)
    return IsSuspended(words, line_break.kind, *dehyphenator) ? "- " : "";
  const Contact hyphen = ComputeContact("-", words, *dehyphenator);
  if (hyphen.across && !(is_spaced && ComputeContact("- ", words, *dehyphenator).across))
    return "-";
  if (line_break.kind != LineBreakHyphen::Kind::kHyphen) return plain;
  if (ComputeContact("- ", words, *dehyphenator).across) return "- ";
  return IsCompound(words, hyphen, *dehyphenator) ? "-" : "";
}

}  // namespace timesmith
