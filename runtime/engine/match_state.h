// The memory that a matcher works in, and the operations that the engines share.
//
// Note: matching. Every rule and named pattern is a routine. Run at a position, a routine returns
// a list with one result for each position where it can end, holding the first way to get there
// that a backtracking search finds. A caller goes on from each result in turn. So a pattern is
// compiled once however often it is used, ambiguity inside it never multiplies in its callers, and
// the longest match of a rule does not depend on the order of alternatives.
//
// Results, capture marks and backtracking frames are all records in one array, linked by index and
// never freed during an attempt. The size of that array is therefore the step budget, and the
// interpreter and the JIT run out of it at exactly the same point.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "runtime/base/span.h"
#include "runtime/pack/tables.h"

namespace timesmith {

class MatchInput;

// Note: long matches. A rule first runs in a window of kShortMatchBytes on each side of its start.
// If the run hits an edge of that window, it is repeated in one of kMaxMatchBytes. If it hits an
// edge again, the document is reported as incomplete.
inline constexpr uint32_t kShortMatchBytes = 1000;
inline constexpr uint32_t kMaxMatchBytes = 32'000;

// The bytes that a space in a lookbehind contributes to RoutineRecord::max_bytes.
inline constexpr uint32_t kLookbehindSpaceBytes = 8;

// Likewise for a token and a lookup. A lookbehind may miss a longer one.
inline constexpr uint32_t kLookbehindTokenBytes = 48;
inline constexpr uint32_t kLookbehindLookupBytes = 128;

// The records that one attempt of one rule may use.
inline constexpr uint32_t kStepBudget = 1 << 16;

//            link             tag              position   extra
//   result:  the next result  the alternative  its end    its last mark
//   mark:    the mark before  MarkTag          where      the result of the call that it closes
//   frame:   the frame below  where to resume  from where the last mark
//
// The frame of a call holds the result to try next instead of a position. Index 0 means none.
struct Record {
  uint32_t link;
  uint32_t tag;
  uint32_t position;
  uint32_t extra;
};

constexpr uint32_t MarkTag(uint32_t slot, bool closes) { return 2 * slot + (closes ? 1 : 0); }

// JIT-compiled code knows this layout.
struct MatchState {
  // The window of the text that the attempt may see. Positions count from its start.
  const char* text = nullptr;
  Record* records = nullptr;
  uint32_t size = 0;
  uint32_t used = 1;
  const PackTables* tables = nullptr;
  // The text that the window is part of. If it is null, no token or lookup matches.
  const MatchInput* input = nullptr;
  // Set when the attempt has tried to read past that edge of the window.
  bool hit_start = false;
  bool hit_end = false;

  // The list that AddResult has last extended, which spares it a search through a long list.
  struct ResultList {
    uint32_t head = 0;
    uint32_t tail = 0;
    uint32_t min_end = 0;
    uint32_t max_end = 0;
  } last_list;

  std::string_view window() const { return {text, size}; }
  bool exhausted() const { return used >= kStepBudget; }

  // Returns 0 once the budget is spent.
  uint32_t Add(Record record) {
    if (exhausted()) return 0;
    records[used] = record;
    return used++;
  }
};

struct Capture {
  Span span;
  // Of the routine that was called, if any.
  uint32_t result = 0;
};

// The last time that `slot` was filled on the way to `mark`.
std::optional<Capture> FindCapture(const MatchState& state, uint32_t mark, uint32_t slot);

// The operations below are called from JIT-compiled code too. Those that consume text return the
// new position, or kNoMatch.
inline constexpr uint32_t kNoMatch = kNoIndex;

// Appends a result unless the list has one with this end. Returns the head of the list.
uint32_t AddResult(MatchState* state, uint32_t head, uint32_t alternative, uint32_t end,
                   uint32_t mark);

uint32_t HasResultEndingAt(const MatchState* state, uint32_t head, uint32_t end);
uint32_t MatchCharacter(MatchState* state, const CodeRange* ranges, uint32_t count,
                        uint32_t position);
uint32_t MatchBackreference(MatchState* state, uint32_t mark, uint32_t slot, uint32_t position);
uint32_t MatchToken(MatchState* state, uint32_t first_test, uint32_t test_count, uint32_t position);
uint32_t MatchSeparator(MatchState* state, uint32_t position);
uint32_t MatchLookup(MatchState* state, uint32_t type, uint32_t position);
uint32_t IsAtWordEdge(MatchState* state, uint32_t position);

// Returns the frame below the topmost one that has this tag, starting from `frame`.
uint32_t CutFrames(const MatchState* state, uint32_t frame, uint32_t tag);

// How far before `position` a lookbehind may start: `max_bytes`, extended over long runs of white
// space, and at most `position`.
uint32_t GetLookbehindDistance(MatchState* state, uint32_t position, uint32_t max_bytes);

// Runs the word list whose trie starts at `root`. The longest result comes first.
uint32_t MatchWords(MatchState* state, uint32_t root, uint32_t position);

}  // namespace timesmith
