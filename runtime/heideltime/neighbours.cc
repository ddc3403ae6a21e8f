#include "runtime/heideltime/neighbours.h"

#include <algorithm>
#include <bit>

#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

constexpr uint32_t kLetters = 26;
constexpr uint32_t kWideClasses = 32;

// The lower half of the classes is for ASCII. The two cases of most letters share one.
uint32_t GetCharacterClass(char32_t c) {
  if (c >= 0x80) return kWideClasses + c % kWideClasses;
  if (const uint32_t letter = (c | 0x20) - 'a'; letter < kLetters) return letter;
  if (IsAsciiDigit(c)) return kLetters;
  return IsAsciiSpace(c) ? kLetters + 1 : kLetters + 2 + c % 4;
}

uint64_t GetCharacterClasses(std::span<const CodeRange> ranges) {
  uint64_t classes = 0;
  for (const CodeRange range : ranges) {
    const char32_t last =
        std::min<char32_t>(range.last, std::max<char32_t>(range.first, 0x80) + kWideClasses);
    for (char32_t c = range.first; c <= last; ++c) classes |= uint64_t{1} << GetCharacterClass(c);
  }
  return classes;
}

}  // namespace

void Neighbours::Link(uint64_t before, uint64_t after, Followers& followers) {
  for (; before != 0; before &= before - 1) followers[std::countr_zero(before)] |= after;
}

Neighbours::Ends Neighbours::MergeEnds(Ends a, Ends b) {
  return {a.first | b.first, a.last | b.last, a.may_be_empty || b.may_be_empty};
}

Neighbours::Ends Neighbours::AllowAnyFollower(Followers& followers) {
  followers.fill(~uint64_t{0});
  return {followers[0], followers[0]};
}

Neighbours::Ends Neighbours::Add(uint32_t pattern, Followers& followers) {
  const PatternNode& node = tables_.patterns[pattern];
  Ends ends;
  switch (node.kind) {
    case Kind::kCharacter:
      ends.first = GetCharacterClasses(Part(tables_.ranges, node.items));
      return {ends.first, ends.first, false};
    case Kind::kSequence:
      for (const uint32_t child : Part(tables_.pattern_children, node.items)) {
        const Ends next = Add(child, followers);
        Link(ends.last, next.first, followers);
        ends = {ends.first | (ends.may_be_empty ? next.first : 0),
                next.last | (next.may_be_empty ? ends.last : 0),
                ends.may_be_empty && next.may_be_empty};
      }
      return ends;
    case Kind::kChoice:
      ends.may_be_empty = false;
      for (const uint32_t child : Part(tables_.pattern_children, node.items))
        ends = MergeEnds(ends, Add(child, followers));
      return ends;
    case Kind::kRepeat:
      ends = Add(node.operand, followers);
      if (node.max_count > 1) Link(ends.last, ends.first, followers);
      return {ends.first, ends.last, ends.may_be_empty || node.min_count == 0};
    case Kind::kCapture:
      return Add(node.operand, followers);
    case Kind::kCall: {
      const Summary& callee = GetSummary(node.operand);
      for (size_t i = 0; i < followers.size(); ++i) followers[i] |= callee.followers[i];
      return callee.ends;
    }
    case Kind::kBackreference:
      return AllowAnyFollower(followers);
    default:
      return ends;
  }
}

const Neighbours::Summary& Neighbours::GetSummary(uint32_t routine) {
  std::unique_ptr<Summary>& cached = summaries_[routine];
  if (cached != nullptr) return *cached;
  cached = std::make_unique<Summary>();
  Summary& summary = *cached;
  const RoutineRecord& record = tables_.routines[routine];
  if (record.word_trie != kNoIndex) {
    summary.ends = AllowAnyFollower(summary.followers);
    return summary;
  }
  summary.ends.may_be_empty = false;
  for (const AlternativeRecord& alternative : Part(tables_.alternatives, record.alternatives))
    summary.ends = MergeEnds(summary.ends, Add(alternative.pattern, summary.followers));
  return summary;
}

uint32_t Neighbours::FindEarliestStart(uint32_t routine, std::string_view text, Span before) {
  const Summary& summary = GetSummary(routine);
  uint32_t earliest = before.end;
  uint32_t after = GetCharacterClass(CodePointAt(text, before.end));
  for (uint32_t position = before.end; position > before.begin;) {
    const char32_t c = CodePointBefore(text, position);
    if ((summary.followers[GetCharacterClass(c)] >> after & 1) == 0) break;
    position -= Utf8Length(c);
    after = GetCharacterClass(c);
    if ((summary.ends.first >> after & 1) != 0) earliest = std::max(position, before.begin);
  }
  return earliest;
}

}  // namespace timesmith
