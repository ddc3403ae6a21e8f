// Finds candidates with the pack's DFA, in sweeps over a block of text. The first lists the offsets
// where a token may start. Each of the next moves all of them a few bytes on, and drops those at
// which the DFA has died. None of these has a branch that depends on the text, and their steps do
// not wait for each other, which is what makes them fast. The few offsets that are left are walked
// to the end.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "runtime/engine/engine.h"
#include "runtime/engine/long_scan.h"
#include "runtime/engine/token_scanner.h"
#include "runtime/text/byte_masks.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr uint32_t kBlockBytes = 4096;
// How far the sweeps take each offset.
constexpr uint32_t kSweptBytes = 21;

// The offsets of a block that may still start a match, and the state that each has reached.
struct Lanes {
  static constexpr uint32_t kSlack = 16;

  std::array<uint16_t, kBlockBytes + kSlack> offsets;
  std::array<uint16_t, kBlockBytes + kSlack> states;
};

// Which bytes may start a match. It may say yes too often, since Walk asks the input again.
class StartFinder {
 public:
  StartFinder(const MatchInput& input, uint32_t position)
      : ascii_joins_(input.may_start_in_words() ? 0 : kAll),
        wide_joins_(input.has_input_tokenization() ? 0 : kAll),
        at_spaces_(input.may_start_at_spaces() ? kAll : 0),
        after_ascii_(position > 0 && IsAsciiWord(input.text()[position - 1]) ? 1 : 0) {}

  // Give it the bytes in order.
  [[gnu::always_inline]] uint64_t FindStarts(const char* bytes) {
    const uint64_t ascii = ComputeBlockMask(bytes, kAsciiWord);
    const uint64_t spaces = ComputeBlockMask(bytes, kAsciiSpace);
    const uint64_t after_ascii = ascii << 1 | std::exchange(after_ascii_, ascii >> 63);
    uint64_t excluded = (spaces & ~at_spaces_) | ((ascii | spaces) & after_ascii & ascii_joins_);
    uint64_t after_wide = std::exchange(after_wide_, 0);
    if (ComputeBlockMask(bytes, kOutsideAscii) == 0) return ~excluded;

    const uint64_t wide = ComputeBlockMask(bytes, kTwoByteLetter) & wide_joins_;
    after_wide |= wide << 2;
    after_wide_ = wide >> 62;
    // HeidelTime's tokenizer can cut a clitic off after such a letter.
    excluded |= (wide & (after_ascii | after_wide)) | (ascii & after_wide & ~at_spaces_);
    return ~(excluded | ComputeBlockMask(bytes, kContinuation));
  }

 private:
  static constexpr uint64_t kAll = ~uint64_t{0};

  uint64_t ascii_joins_;
  uint64_t wide_joins_;
  uint64_t at_spaces_;
  uint64_t after_ascii_;
  uint64_t after_wide_ = 0;
};

// Writes a fixed number of offsets, some of them spare, since a loop of the exact length would be
// mispredicted.
[[gnu::always_inline]] inline uint32_t ListBits(uint64_t bits, uint32_t origin, uint16_t* offsets) {
  const uint32_t count = std::popcount(bits);
  do {
#pragma GCC unroll 16
    for (uint32_t i = 0; i < Lanes::kSlack; ++i) {
      *offsets++ = origin + std::countr_zero(bits);
      bits &= bits - 1;
    }
  } while (bits != 0);
  return count;
}

// Takes the lanes through `kCount` bytes from `kFrom` bytes after their offsets, and returns how
// many live. One that reaches an accepting state stays in it.
template <uint32_t kFrom, uint32_t kCount>
[[gnu::always_inline]] inline uint32_t Advance(const ScannerView& dfa, const char* text,
                                               Lanes& lanes, uint32_t count) {
  const uint32_t start = dfa.start();
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const size_t offset = lanes.offsets[i];
    size_t state = kFrom == 0 ? start : lanes.states[i];
#pragma GCC unroll 8
    for (uint32_t step = 0; step < kCount; ++step)
      state = dfa.NextUntilAccepting(state, text[offset + kFrom + step]);
    lanes.offsets[kept] = offset;
    lanes.states[kept] = state;
    kept += state != 0 ? 1 : 0;
  }
  return kept;
}

TIMESMITH_FOR_EACH_PROCESSOR
uint32_t FilterStarts(const ScannerView& dfa, StartFinder finder, const char* text, uint32_t size,
                      Lanes& lanes) {
  uint32_t count = 0;
  for (uint32_t origin = 0; origin < size; origin += kMaskBytes) {
    const uint64_t inside = ~uint64_t{0} >> (kMaskBytes - std::min(size - origin, kMaskBytes));
    count += ListBits(finder.FindStarts(text + origin) & inside, origin, &lanes.offsets[count]);
  }
  count = Advance<0, 3>(dfa, text, lanes, count);
  count = Advance<3, 4>(dfa, text, lanes, count);
  count = Advance<7, 6>(dfa, text, lanes, count);
  return Advance<13, kSweptBytes - 13>(dfa, text, lanes, count);
}

// Keeps one candidate for each rule among those from `first` on. The longest must come first.
void Accept(std::span<const AcceptedRule> rules, Span walked, bool at_boundary, uint32_t limit,
            size_t first, std::vector<Candidate>& candidates) {
  size_t earlier = candidates.size() - first;
  for (const AcceptedRule accepted : rules) {
    if (!at_boundary && accepted.open_ended == 0) continue;
    const std::span earlier_candidates = std::span(candidates).subspan(first, earlier);
    auto same = std::ranges::find(earlier_candidates, accepted.rule, &Candidate::rule);
    if (accepted.open_ended == 0) {
      if (same == earlier_candidates.end()) candidates.push_back({walked, accepted.rule});
    } else if (same == earlier_candidates.end()) {
      candidates.insert(candidates.begin() + static_cast<ptrdiff_t>(first),
                        {{walked.begin, limit}, accepted.rule});
      ++earlier;
    } else {
      same->max_span.end = limit;
      std::rotate(earlier_candidates.begin(), same, same + 1);
    }
  }
}

// An accepting state, and the position at which a walk was in it.
struct Stop {
  uint32_t state;
  uint32_t end;
};

// The way that the last long walk took. A rule that starts like `.*` keeps the walk from every
// word alive as far as a match can reach. But such walks soon fall into step, and from there on one
// can take over the stops of another, so the text is read once and not a hundred times.
class Trail {  // NOLINT(*-member-init): the rings are written before they are read.
 public:
  uint32_t end() const { return end_; }
  uint32_t end_state() const { return states_[end_ % kRing]; }
  // `position` is before the end, and no more than kShortMatchBytes before it.
  bool Passes(uint32_t position, uint32_t state) const {
    return position >= begin_ && states_[position % kRing] == state;
  }

  void Restart(uint32_t position, uint32_t state) {
    begin_ = end_ = position;
    states_[position % kRing] = state;
    stop_count_ = 0;
  }

  void Extend(const ScannerView& dfa, const char* text, uint32_t limit) {
    uint32_t position = end_;
    for (uint32_t state = states_[position % kRing]; state != 0 && position < limit;) {
      state = dfa.Next(state, text[position++]);
      states_[position % kRing] = state;
      if (state >= dfa.first_accepting()) stops_[stop_count_++ % kRing] = {state, position};
    }
    end_ = position;
  }

  // The last first.
  template <class Visitor>
  void ForEachStopAfter(uint32_t position, Visitor visit) const {
    for (uint32_t i = stop_count_; i > 0 && stops_[(i - 1) % kRing].end > position; --i)
      visit(stops_[(i - 1) % kRing]);
  }

 private:
  static constexpr uint32_t kRing = std::bit_ceil(kShortMatchBytes + 1);

  uint32_t begin_ = 0;
  uint32_t end_ = 0;
  uint32_t stop_count_ = 0;
  std::array<uint16_t, kRing> states_;
  std::array<Stop, kRing> stops_;
};

// Reading far ahead avoids reporting a limit where no match exists. The factor keeps the total work
// linear in the size of the text.
uint32_t GetMaxScanPosition(Span starts, uint32_t text_size) {
  constexpr uint64_t kReadAheadFactor = 64;
  const uint64_t position = starts.end + kMaxMatchBytes + kReadAheadFactor * starts.size();
  return static_cast<uint32_t>(std::min<uint64_t>(position, text_size));
}

// Give it the starts in order. The DFA has reached `state` at `position` without accepting.
void Walk(const ScannerView& dfa, const MatchInput& input, uint32_t start, uint32_t position,
          uint32_t state, Trail& trail, LongScan& long_scan, std::vector<Candidate>& candidates) {
  std::array<Stop, kShortMatchBytes + 1> stops;  // NOLINT(*-member-init): written before read.
  size_t count = 0;
  const char* text = input.text().data();
  const uint32_t limit = std::min(input.size(), start + kShortMatchBytes);
  const uint32_t first_accepting = dfa.first_accepting();
  const auto step = [&] {
    state = dfa.Next(state, text[position++]);
    stops[count] = {state, position};
    count += state >= first_accepting ? 1 : 0;
  };
  if (state >= first_accepting) stops[count++] = {state, position};
  const uint32_t alone = std::min(limit, start + kSweptBytes);
  while (state != 0 && position < alone) step();
  while (state != 0 && position < trail.end() && !trail.Passes(position, state)) step();
  if ((count == 0 && state == 0) || !input.IsBoundary(start)) return;

  const size_t first = candidates.size();
  const auto accept = [&](Stop stop) {
    Accept(dfa.GetAcceptedRules(stop.state), {start, stop.end}, input.IsBoundary(stop.end), limit,
           first, candidates);
  };
  if (state != 0) {
    if (position >= trail.end()) trail.Restart(position, state);
    trail.Extend(dfa, text, limit);
    trail.ForEachStopAfter(position, accept);
  }
  while (count > 0) accept(stops[--count]);
  if (state != 0 && trail.end_state() != 0 && limit < input.size()) [[unlikely]]
    long_scan.AddCandidates({start, limit}, trail.end_state(), first, candidates);
}

void ScanWithDfa(const ScannerView& dfa, const MatchInput& input, Span starts,
                 std::vector<Candidate>& candidates) {
  Trail trail;
  LongScan long_scan(dfa, input, GetMaxScanPosition(starts, input.size()));
  if (starts.size() == 1) {
    if (input.may_start_at_spaces() || !IsAsciiSpace(input.text()[starts.begin]))
      Walk(dfa, input, starts.begin, starts.begin, dfa.start(), trail, long_scan, candidates);
    return;
  }
  Lanes lanes;                     // NOLINT(*-member-init): written before read.
  PaddedText<kBlockBytes> padded;  // NOLINT(*-member-init)
  for (uint32_t begin = starts.begin; begin < starts.end; begin += kBlockBytes) {
    const uint32_t size = std::min(starts.end - begin, kBlockBytes);
    const uint32_t count =
        FilterStarts(dfa, {input, begin}, padded.At(input.text(), begin, size), size, lanes);
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t start = begin + lanes.offsets[i];
      const bool goes_on =
          lanes.states[i] < dfa.first_accepting() && start + kSweptBytes <= input.size();
      Walk(dfa, input, start, goes_on ? start + kSweptBytes : start,
           goes_on ? lanes.states[i] : dfa.start(), trail, long_scan, candidates);
    }
  }
}

}  // namespace

void MergeCandidates(std::vector<Candidate>& candidates, size_t first, size_t middle) {
  std::ranges::inplace_merge(candidates.begin() + static_cast<ptrdiff_t>(first),
                             candidates.begin() + static_cast<ptrdiff_t>(middle), candidates.end(),
                             InDocumentOrder, &Candidate::max_span);
}

void Engine::Scan(const MatchInput& input, ScannerId scanner, Span starts,
                  std::vector<Candidate>& candidates) const {
  const ScannerView& dfa = GetScanner(scanner);
  const size_t first = candidates.size();
  if (dfa.start() != 0) ScanWithDfa(dfa, input, starts, candidates);
  if (dfa.record().token_gates.count == 0) return;
  const size_t middle = candidates.size();
  ScanTokens(Part(pack_.tables().token_gates, dfa.record().token_gates), input, starts, candidates);
  MergeCandidates(candidates, first, middle);
}

}  // namespace timesmith
