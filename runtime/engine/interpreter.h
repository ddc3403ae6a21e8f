// The bytecode interpreter. See "Note: matching".
#pragma once

#include <algorithm>
#include <utility>

#include "runtime/engine/match_state.h"
#include "runtime/pack/dispatch.h"

namespace timesmith {

// A tracer is a small handle that is told of all that the interpreter does. This one costs nothing.
struct NoTracer {
  void Enter(uint32_t /*routine*/) {}
  void Leave(uint32_t /*position*/, uint32_t /*results*/) {}
  void Step() {}
  void Backtrack() {}
};

// Runs any one routine, and returns its results.
template <class Tracer>
uint32_t Interpret(MatchState& state, uint32_t routine, uint32_t position, Tracer tracer);

// One run of one routine.
template <class Tracer>
class Activation {
 public:
  Activation(MatchState& state, const Instruction* code, uint32_t position, Tracer tracer)
      : state_(state), tables_(*state.tables), code_(code), position_(position), tracer_(tracer) {}

  uint32_t Run() {
    while (Execute(code_[next_++]) || Backtrack()) {
    }
    return results_;
  }

 private:
  using Op = Instruction::Op;

  uint32_t Call(uint32_t routine, uint32_t position) {
    return Interpret(state_, routine, position, tracer_);
  }

  bool LooksBehind(uint32_t routine) {
    const RoutineRecord& body = tables_.routines[routine];
    const uint32_t max_distance = body.max_bytes < kLookbehindSpaceBytes
                                      ? std::min(body.max_bytes, position_)
                                      : GetLookbehindDistance(&state_, position_, body.max_bytes);
    for (uint32_t back = body.min_bytes; back <= max_distance; ++back) {
      const uint32_t start = position_ - back;
      if (tables_.byte_tables[body.first_bytes][GetByte(start)] != 0 &&
          HasResultEndingAt(&state_, Call(routine, start), position_) != 0) {
        return true;
      }
    }
    return false;
  }

  uint32_t GetByte(uint32_t position) const {
    if (position < window_.size()) [[likely]]
      return static_cast<uint8_t>(window_[position]);
    state_.hit_end = true;
    return kEndOfText;
  }
  uint32_t NextByte(uint32_t ahead = 0) const { return GetByte(position_ + ahead); }

  // Goes through a whole run of kByte, which spares the others the way round the main loop.
  bool MatchLiteral(const Instruction* byte) {
    for (; (NextByte() | byte->b) == byte->a; ++byte, ++next_) {
      ++position_;
      if (byte[1].op != Op::kByte) return true;
      tracer_.Step();
    }
    return false;
  }

  bool MoveTo(uint32_t position) {
    position_ = position;
    return position != kNoMatch;
  }

  bool PushFrame(uint32_t resume, uint32_t position) {
    frame_ = state_.Add({frame_, resume, position, mark_});
    return frame_ != 0;
  }

  // Goes on from one result of a call, and leaves a frame for the others.
  bool TakeResult(uint32_t result) {
    if (result == 0) return false;
    called_ = result;
    position_ = state_.records[result].position;
    const uint32_t later = state_.records[result].link;
    return later == 0 || PushFrame(next_ | kResumesCall, later);
  }

  bool Backtrack() {
    if (frame_ == 0 || state_.exhausted()) return false;
    tracer_.Backtrack();
    const Record frame = state_.records[frame_];
    frame_ = frame.link;
    mark_ = frame.extra;
    next_ = frame.tag & ~kResumesCall;
    position_ = frame.position;
    return (frame.tag & kResumesCall) == 0 || TakeResult(frame.position);
  }

  // Returns false to backtrack.
  bool Execute(const Instruction& instruction) {
    tracer_.Step();
    const uint32_t a = instruction.a;
    const uint32_t b = instruction.b;
    switch (instruction.op) {
      case Op::kByte:
        return MatchLiteral(&instruction);
      case Op::kByteSet:
        return tables_.byte_tables[a][NextByte()] != 0 && MoveTo(position_ + 1);
      case Op::kCharacter:
        return MoveTo(MatchCharacter(&state_, tables_.ranges.data() + a, b, position_));
      case Op::kDispatch:
        next_ =
            tables_
                .jump_targets[GetFirstTarget(instruction) +
                              tables_.byte_tables[a][NextByte(GetLookaheadDistance(instruction))]];
        return true;
      case Op::kSplit:
        next_ = a;
        return PushFrame(b, position_);
      case Op::kJump:
        next_ = a;
        return true;
      case Op::kFail:
        return false;
      case Op::kMark:
        mark_ = state_.Add({mark_, a, position_, b != 0 ? called_ : 0});
        return mark_ != 0;
      case Op::kCall:
        return TakeResult(Call(a, position_));
      case Op::kLookahead:
        return (Call(a, position_) != 0) != (b != 0);
      case Op::kLookbehind:
        return LooksBehind(a) != (b != 0);
      case Op::kWordEdge:
        return IsAtWordEdge(&state_, position_) != b;
      case Op::kBackreference:
        return MoveTo(MatchBackreference(&state_, mark_, a, position_));
      case Op::kAccept:
        results_ = AddResult(&state_, results_, a, position_, mark_);
        if (b != 0) frame_ = 0;
        return false;
      case Op::kCut:
        frame_ = CutFrames(&state_, frame_, a);
        return true;
      case Op::kToken:
        return MoveTo(MatchToken(&state_, a, b, position_));
      case Op::kSeparator:
        return MoveTo(MatchSeparator(&state_, position_));
      case Op::kLookup:
        return MoveTo(MatchLookup(&state_, a, position_));
    }
    std::unreachable();
  }

  static constexpr uint32_t kResumesCall = 1U << 31;

  MatchState& state_;
  const PackTables& tables_;
  std::string_view window_ = state_.window();
  const Instruction* code_;
  uint32_t position_;
  [[no_unique_address]] Tracer tracer_;
  uint32_t next_ = 0;
  uint32_t frame_ = 0;
  uint32_t mark_ = 0;
  uint32_t called_ = 0;
  uint32_t results_ = 0;
};

template <class Tracer>
uint32_t Interpret(MatchState& state, uint32_t routine, uint32_t position, Tracer tracer) {
  const RoutineRecord& record = state.tables->routines[routine];
  tracer.Enter(routine);
  const uint32_t results =
      record.word_trie != kNoIndex
          ? MatchWords(&state, record.word_trie, position)
          : Activation(state, &state.tables->code[record.code.first], position, tracer).Run();
  tracer.Leave(position, results);
  return results;
}

}  // namespace timesmith
