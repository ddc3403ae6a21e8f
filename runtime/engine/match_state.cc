#include "runtime/engine/match_state.h"

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/engine/match_input.h"
#include "runtime/text/boundaries.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

struct WordMatch {
  uint32_t end;
  uint32_t entry;
};

void FindWords(MatchState& state, uint32_t node, uint32_t position, std::vector<WordMatch>& words) {
  const TrieNode& here = state.tables->trie_nodes[node];
  if (here.entry != kNoIndex) words.push_back({position, here.entry});
  if (position == state.size) {
    state.hit_end = true;
    return;
  }
  char32_t c = NextCodePoint(state.window(), position);
  if (IsAsciiSpace(c)) {
    c = ' ';
    while (position < state.size && IsAsciiSpace(state.text[position])) ++position;
  }
  const auto edges = Part(state.tables->trie_edges, here.edges);
  auto edge = std::ranges::lower_bound(edges, c, {}, &TrieEdge::character);
  for (; edge != edges.end() && edge->character == c; ++edge) {
    FindWords(state, edge->target, position, words);
  }
}

// Probes one pair of bytes in each stretch that a run of kLookbehindSpaceBytes would cover.
bool MayHaveLongSpaceRun(const char* text, uint32_t begin, uint32_t end) {
  constexpr uint32_t kStride = kLookbehindSpaceBytes - 1;
  for (uint32_t position = begin + kStride; position < end; position += kStride) {
    if (IsAsciiSpace(text[position]) && IsAsciiSpace(text[position - 1])) return true;
  }
  return false;
}

uint32_t GetWindowOffset(const MatchState& state) {
  return static_cast<uint32_t>(state.text - state.input->text().data());
}

uint32_t SkipSpaces(MatchState& state, uint32_t position) {
  while (position < state.size && IsAsciiSpace(state.text[position])) ++position;
  if (position == state.size) state.hit_end = true;
  return position;
}

// Converts an end in the input, or kNoIndex, to a position in the window.
uint32_t ToWindowEnd(MatchState& state, uint32_t input_end) {
  if (input_end == kNoIndex) return kNoMatch;
  const uint32_t end = input_end - GetWindowOffset(state);
  if (end > state.size) state.hit_end = true;
  return end > state.size ? kNoMatch : end;
}

}  // namespace

uint32_t MatchToken(MatchState* state, uint32_t first_test, uint32_t test_count,
                    uint32_t position) {
  if (state->input == nullptr) return kNoMatch;
  const uint32_t begin = GetWindowOffset(*state) + SkipSpaces(*state, position);
  return ToWindowEnd(*state, state->input->MatchToken(begin, {first_test, test_count}));
}

uint32_t MatchSeparator(MatchState* state, uint32_t position) {
  const uint32_t end = SkipSpaces(*state, position);
  if (end > position) return end;
  return state->input != nullptr && state->input->IsBoundary(GetWindowOffset(*state) + end)
             ? end
             : kNoMatch;
}

uint32_t MatchLookup(MatchState* state, uint32_t type, uint32_t position) {
  if (state->input == nullptr) return kNoMatch;
  return ToWindowEnd(*state, state->input->MatchAnnotation(GetWindowOffset(*state) + position,
                                                           static_cast<TypeId>(type)));
}

std::optional<Capture> FindCapture(const MatchState& state, uint32_t mark, uint32_t slot) {
  const Record* records = state.records;
  while (mark != 0 && records[mark].tag != MarkTag(slot, true)) mark = records[mark].link;
  if (mark == 0) return std::nullopt;
  const Record& close = records[mark];
  while (mark != 0 && records[mark].tag != MarkTag(slot, false)) mark = records[mark].link;
  if (mark == 0) return std::nullopt;
  return Capture{{records[mark].position, close.position}, close.extra};
}

uint32_t AddResult(MatchState* state, uint32_t head, uint32_t alternative, uint32_t end,
                   uint32_t mark) {
  MatchState::ResultList list = state->last_list;
  if (head == 0 || head != list.head || (list.min_end <= end && end <= list.max_end)) {
    list = {head, 0, end, end};
    for (uint32_t result = head; result != 0; result = state->records[result].link) {
      const uint32_t other_end = state->records[result].position;
      if (other_end == end) return head;
      list = {head, result, std::min(list.min_end, other_end), std::max(list.max_end, other_end)};
    }
  }
  const uint32_t added = state->Add({0, alternative, end, mark});
  if (added == 0) return head;
  (head == 0 ? head : state->records[list.tail].link) = added;
  state->last_list = {head, added, std::min(list.min_end, end), std::max(list.max_end, end)};
  return head;
}

uint32_t HasResultEndingAt(const MatchState* state, uint32_t head, uint32_t end) {
  while (head != 0 && state->records[head].position != end) head = state->records[head].link;
  return head;
}

uint32_t MatchCharacter(MatchState* state, const CodeRange* ranges, uint32_t count,
                        uint32_t position) {
  if (position == state->size) {
    state->hit_end = true;
    return kNoMatch;
  }
  // A lookbehind tries every byte as a start.
  if (IsContinuationByte(state->text[position])) return kNoMatch;
  const char32_t c = NextCodePoint(state->window(), position);
  const std::span<const CodeRange> all(ranges, count);
  // Most are the two cases of a letter, or start with the ASCII that the text has.
  if (count > 1 && c <= all[1].last)
    return c >= all[1].first || (all[0].first <= c && c <= all[0].last) ? position : kNoMatch;
  const auto range = std::ranges::lower_bound(all, c, {}, &CodeRange::last);
  return range != all.end() && range->first <= c ? position : kNoMatch;
}

uint32_t MatchBackreference(MatchState* state, uint32_t mark, uint32_t slot, uint32_t position) {
  const std::optional<Capture> capture = FindCapture(*state, mark, slot);
  if (!capture) return kNoMatch;
  const std::string_view earlier = capture->span.In(state->window());
  if (earlier.size() > state->size - position) state->hit_end = true;
  return state->window().substr(position).starts_with(earlier) ? position + capture->span.size()
                                                               : kNoMatch;
}

uint32_t IsAtWordEdge(MatchState* state, uint32_t position) {
  if (position > 0 && position < state->size) {
    const char before = state->text[position - 1];
    const char after = state->text[position];
    if (IsAscii(before) && IsAscii(after)) return IsAsciiWord(before) != IsAsciiWord(after) ? 1 : 0;
  }
  if (position < state->size && IsContinuationByte(state->text[position])) return 0;
  if (position == state->size) state->hit_end = true;
  return IsWordEdge(state->window(), position) ? 1 : 0;
}

uint32_t CutFrames(const MatchState* state, uint32_t frame, uint32_t tag) {
  while (frame != 0 && state->records[frame].tag != tag) frame = state->records[frame].link;
  return frame == 0 ? 0 : state->records[frame].link;
}

uint32_t GetLookbehindDistance(MatchState* state, uint32_t position, uint32_t max_bytes) {
  if (max_bytes >= position) return position;
  if (!MayHaveLongSpaceRun(state->text, position - max_bytes, position)) return max_bytes;
  uint32_t start = position - 1;
  for (uint32_t remaining = max_bytes - 1; remaining > 0 && start > 0; --start) {
    if (!IsAsciiSpace(state->text[start - 1]) || !IsAsciiSpace(state->text[start])) --remaining;
  }
  if (start == 0) state->hit_start = true;
  return position - start;
}

uint32_t MatchWords(MatchState* state, uint32_t root, uint32_t position) {
  if (position < state->size && IsContinuationByte(state->text[position])) return 0;
  std::vector<WordMatch> words;
  FindWords(*state, root, position, words);
  std::ranges::sort(words, [](WordMatch a, WordMatch b) {
    return a.end != b.end ? a.end > b.end : a.entry < b.entry;
  });
  uint32_t head = 0;
  for (const WordMatch word : words) head = AddResult(state, head, word.entry, word.end, 0);
  return head;
}

}  // namespace timesmith
