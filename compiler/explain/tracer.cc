#include "compiler/explain/tracer.h"

#include <algorithm>
#include <utility>

#include "compiler/explain/pattern_walk.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/interpreter.h"
#include "runtime/text/boundaries.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;

bool ContainsEnd(const std::vector<uint32_t>& ends, uint32_t end) {
  return std::ranges::contains(ends, end);
}

void MergeEnds(std::vector<uint32_t>& ends, const std::vector<uint32_t>& more) {
  if (ends.empty()) {
    ends = more;
    return;
  }
  if (more.empty()) return;
  // Nested repeats have hundreds of ends, so a linear search for each would be too slow.
  const auto [min, max] = std::ranges::minmax(ends);
  std::vector<bool> is_present(max - min + 1);
  for (const uint32_t end : ends) is_present[end - min] = true;
  for (const uint32_t end : more) {
    if (end < min || end > max || !is_present[end - min]) ends.push_back(end);
  }
}

}  // namespace

RoutineRunner::RoutineRunner(const PackTables& tables)
    : records_(std::make_unique_for_overwrite<std::array<Record, kStepBudget>>()),
      state_{.records = records_->data(), .tables = &tables} {}

void RoutineRunner::Start(std::string_view text, uint32_t position) {
  state_.text = text.data();
  state_.size = RoundDownToCodePoint(text, size_t{position} + kMaxMatchBytes);
  state_.used = 1;
}

uint64_t RoutineRunner::CountSteps(std::string_view text, uint32_t routine, uint32_t position) {
  struct Counter : NoTracer {
    uint64_t* steps;
    void Step() const { ++*steps; }
  };
  uint64_t steps = 0;
  Start(text, position);
  Interpret(state_, routine, position, Counter{{}, &steps});
  return steps;
}

uint32_t RoutineRunner::Run(std::string_view text, uint32_t routine, uint32_t position) {
  Start(text, position);
  const uint32_t results = RunRoutine(state_, routine, position);
  return state_.exhausted() ? 0 : results;
}

uint32_t RoutineRunner::RunOver(std::string_view text, uint32_t routine, Span span) {
  uint32_t result = Run(text, routine, span.begin);
  while (result != 0 && state_.records[result].position != span.end)
    result = state_.records[result].link;
  return result;
}

void Tracer::Fail(uint32_t pattern, uint32_t position) {
  if (is_in_lookaround_) {
    needs_context_ = needs_context_ || position == text_.size();
    return;
  }
  if (position > frontier_) expected_.clear();
  frontier_ = std::max(frontier_, position);
  if (position == frontier_) expected_.insert(pattern);
}

std::vector<uint32_t> Tracer::FindRoutineEnds(uint32_t routine, uint32_t start) {
  const std::tuple key(routine, kNoIndex, start, is_in_lookaround_);
  if (const auto cached = cached_ends_.find(key); cached != cached_ends_.end())
    return cached->second;
  std::vector<uint32_t> ends;
  if (tables_.routines[routine].word_trie != kNoIndex) {
    const Record* records = runner_.state().records;
    for (uint32_t result = runner_.Run(text_, routine, start); result != 0;
         result = records[result].link)
      ends.push_back(records[result].position);
  }
  for (const uint32_t part : ListAlternatives(tables_, routine))
    MergeEnds(ends, FindEnds(part, start));
  return cached_ends_[key] = ends;
}

// A pattern that fails at its very start is named, and not all that it could begin with.
std::vector<uint32_t> Tracer::FindCallEnds(uint32_t pattern, uint32_t start) {
  const uint32_t frontier = frontier_;
  std::set<uint32_t> expected = start == frontier ? expected_ : std::set<uint32_t>();
  std::vector<uint32_t> ends = FindRoutineEnds(tables_.patterns[pattern].operand, start);
  if (!is_in_lookaround_ && frontier_ == start) expected_ = std::move(expected);
  if (ends.empty()) Fail(pattern, start);
  return ends;
}

std::vector<uint32_t> Tracer::FindSequenceEnds(std::span<const uint32_t> parts, uint32_t start) {
  std::vector<uint32_t> ends = {start};
  for (size_t i = 0; i < parts.size() && !ends.empty(); ++i) {
    std::vector<uint32_t> next;
    for (const uint32_t end : ends) MergeEnds(next, FindEnds(parts[i], end));
    ends = std::move(next);
  }
  return ends;
}

std::vector<uint32_t> Tracer::FindRepeatEnds(uint32_t pattern, uint32_t rounds, uint32_t start) {
  const PatternNode& node = tables_.patterns[pattern];
  if (node.max_count == kUnbounded) rounds = std::min(rounds, node.min_count);
  const std::tuple key(pattern, rounds, start, is_in_lookaround_);
  if (const auto cached = cached_ends_.find(key); cached != cached_ends_.end())
    return cached->second;
  std::vector<uint32_t> ends;
  const bool may_stop = rounds >= node.min_count;
  if (may_stop && node.flag != 0) ends.push_back(start);
  // A run of spaces that has begun is not waiting for more.
  const bool is_complete = may_stop && IsSpaceRun(tables_, pattern) &&
                           (start == text_.size() || !IsSpace(CodePointAt(text_, start)));
  if (rounds < node.max_count && !is_complete) {
    for (const uint32_t end : FindEnds(node.operand, start))
      MergeEnds(ends, FindRepeatEnds(pattern, rounds + 1, end));
  }
  if (may_stop && !ContainsEnd(ends, start)) ends.push_back(start);
  return cached_ends_[key] = ends;
}

bool Tracer::TestAssertion(const PatternNode& node, uint32_t position) {
  if (node.kind == Kind::kWordEdge) {
    needs_context_ = needs_context_ || position == 0 || position == text_.size();
    return IsWordEdge(text_, position) != (node.flag != 0);
  }
  const bool was_in_lookaround = std::exchange(is_in_lookaround_, true);
  bool has_match =
      node.kind == Kind::kLookahead && !FindRoutineEnds(node.operand, position).empty();
  if (node.kind == Kind::kLookbehind) {
    const uint32_t max_bytes = tables_.routines[node.operand].max_bytes;
    needs_context_ = needs_context_ || max_bytes > position;
    for (uint32_t start = position - std::min(position, max_bytes); start <= position && !has_match;
         ++start) {
      has_match = RoundDownToCodePoint(text_, start) == start &&
                  ContainsEnd(FindRoutineEnds(node.operand, start), position);
    }
  }
  is_in_lookaround_ = was_in_lookaround;
  return has_match != (node.flag != 0);
}

uint32_t Tracer::FindLayerNodeEnd(uint32_t pattern, uint32_t start) {
  const PatternNode& node = tables_.patterns[pattern];
  const MatchInput* input = runner_.state().input;
  const auto next = static_cast<uint32_t>(
      std::ranges::find_if_not(text_.substr(start), IsAsciiSpace) - text_.begin());
  if (node.kind == Kind::kSeparator && next > start) return next;
  if (input == nullptr) {
    needs_context_ = true;
    return kNoIndex;
  }
  if (node.kind == Kind::kSeparator) return input->IsBoundary(start) ? start : kNoIndex;
  const uint32_t end = node.kind == Kind::kToken
                           ? input->MatchToken(next, node.items)
                           : input->MatchAnnotation(start, static_cast<TypeId>(node.operand));
  if (end == kNoIndex && node.kind == Kind::kToken && !is_in_lookaround_)
    failed_tokens_.emplace(pattern, next);
  return end <= text_.size() ? end : kNoIndex;
}

std::vector<uint32_t> Tracer::FindEnds(uint32_t pattern, uint32_t start) {
  const PatternNode& node = tables_.patterns[pattern];
  std::vector<uint32_t> ends;
  switch (node.kind) {
    case Kind::kCharacter:
      if (uint32_t end = start; start < text_.size() && Includes(Part(tables_.ranges, node.items),
                                                                 NextCodePoint(text_, end)))
        return {end};
      break;
    case Kind::kSequence:
      ends = FindSequenceEnds(Part(tables_.pattern_children, node.items), start);
      if (IsAtomic(node) && ends.size() > 1) ends.resize(1);
      return ends;
    case Kind::kChoice:
      for (const uint32_t part : Part(tables_.pattern_children, node.items))
        MergeEnds(ends, FindEnds(part, start));
      return ends;
    case Kind::kRepeat:
      return FindRepeatEnds(pattern, 0, start);
    case Kind::kCapture:
      return FindEnds(node.operand, start);
    case Kind::kCall:
      return FindCallEnds(pattern, start);
    case Kind::kToken:
    case Kind::kSeparator:
    case Kind::kLookup:
      if (const uint32_t end = FindLayerNodeEnd(pattern, start); end != kNoIndex) return {end};
      break;
    case Kind::kBackreference:
      for (uint32_t end = start; end <= text_.size() && end - start <= kShortMatchBytes; ++end) {
        if (RoundDownToCodePoint(text_, end) == end) ends.push_back(end);
      }
      return ends;
    case Kind::kLookahead:
    case Kind::kLookbehind:
    case Kind::kWordEdge:
      if (TestAssertion(node, start)) return {start};
      if (!is_in_lookaround_) failed_conditions_.insert(pattern);
      if (!is_in_lookaround_ && enforced_conditions_ && !enforced_conditions_->contains(pattern))
        return {start};
  }
  Fail(pattern, start);
  return ends;
}

bool Tracer::Covers(uint32_t pattern, Span span) {
  return ContainsEnd(FindEnds(pattern, span.begin), span.end);
}

void Tracer::DeriveInto(uint32_t pattern, Span span, std::vector<Trace>& out) {
  const PatternNode& node = tables_.patterns[pattern];
  // Gives `part` the first span after which `rest` still reaches the end.
  const auto advance = [&](uint32_t part, auto rest) {
    for (const uint32_t end : FindEnds(part, span.begin)) {
      if (!ContainsEnd(rest(end), span.end)) continue;
      DeriveInto(part, {std::exchange(span.begin, end), end}, out);
      return true;
    }
    return false;
  };
  if (node.kind == Kind::kSequence) {
    const auto parts = Part(tables_.pattern_children, node.items);
    for (size_t i = 0; i < parts.size(); ++i)
      advance(parts[i], [&](uint32_t end) { return FindSequenceEnds(parts.subspan(i + 1), end); });
  } else if (node.kind == Kind::kRepeat) {
    for (uint32_t rounds = 1; !span.empty() || rounds <= node.min_count; ++rounds) {
      if (!advance(node.operand,
                   [&](uint32_t end) { return FindRepeatEnds(pattern, rounds, end); }))
        break;
    }
  } else if (node.kind == Kind::kCharacter) {
    if (IsPlaceholder(CodePointAt(text_, span.begin))) out.push_back({pattern, span});
  } else if (node.kind == Kind::kToken || node.kind == Kind::kLookup) {
    out.push_back({pattern, TrimSpan(text_, span)});
  } else if (node.kind < Kind::kLookahead) {
    Trace trace{pattern, span};
    const std::vector<uint32_t> parts = ListChildren(tables_, pattern);
    const auto taken =
        std::ranges::find_if(parts, [&](uint32_t part) { return Covers(part, span); });
    if (taken != parts.end()) DeriveInto(trace.taken = *taken, span, trace.parts);
    out.push_back(std::move(trace));
  }
}

std::vector<Trace> Tracer::Derive(uint32_t pattern, Span span) {
  std::vector<Trace> traces;
  DeriveInto(pattern, span, traces);
  return traces;
}

}  // namespace timesmith
