// Every choice first looks at the next byte and goes only to the branches that can start with it,
// so most choices leave no backtracking frame. Where several are left, it looks at one byte more.
#include "compiler/lower/bytecode.h"

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/lower/shared_tables.h"
#include "runtime/engine/match_state.h"
#include "runtime/pack/dispatch.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Kind = PatternNode::Kind;
using Op = Instruction::Op;

using Label = uint32_t;

bool IsSingle(CodeRange range) { return range.first == range.last; }

// For two characters that differ in one bit of their last byte, as the cases of many letters do:
// that bit. Otherwise 0.
char32_t FindDifferingBit(std::span<const CodeRange> ranges) {
  if (ranges.size() != 2 || !std::ranges::all_of(ranges, IsSingle)) return 0;
  const uint32_t bit = ranges[0].first ^ ranges[1].first;
  return std::has_single_bit(bit) && bit < (ranges[1].first < 0x80 ? 0x80U : 0x40U) ? bit : 0;
}

class RoutineWriter {
 public:
  RoutineWriter(TableBuilder& tables, SharedTables& shared) : tables_(tables), shared_(shared) {}

  // Returns the routines that it calls.
  std::vector<uint32_t> Write(RoutineRecord& routine, bool stops_at_first) {
    const size_t first_target = tables_.jump_targets.size();
    const ByteSet anything = ByteSet().set();
    const auto alternatives = Part(tables_.alternatives, routine.alternatives);
    std::vector<Branch> branches;
    for (const AlternativeRecord& alternative : alternatives)
      branches.push_back(
          {NewLabel(), shared_.Next(alternative.pattern, anything), alternative.pattern});
    ByteTable first_bytes{};
    for (const Branch& branch : branches) {
      for (size_t byte = 0; byte < first_bytes.size(); ++byte)
        first_bytes[byte] |= branch.starts[byte] ? 1 : 0;
    }
    routine.first_bytes = shared_.Intern(first_bytes);
    Choose(branches);
    for (uint32_t i = 0; i < alternatives.size(); ++i) {
      Bind(branches[i].target);
      Emit(alternatives[i].pattern, anything);
      code_.push_back({Op::kAccept, i, stops_at_first ? 1U : 0U});
    }
    ResolveLabels(first_target);
    routine.code = Append(tables_.code, code_);
    return std::move(callees_);
  }

 private:
  struct Branch {
    Label target;
    ByteSet starts;
    // What it starts with, if that is known.
    uint32_t pattern = kNoIndex;
  };
  using Chains = std::map<std::vector<Label>, Label>;

  Label NewLabel() { return Add(addresses_, kNoIndex); }
  void Bind(Label label) { addresses_[label] = static_cast<uint32_t>(code_.size()); }

  void ResolveLabels(size_t first_target) {
    for (Instruction& instruction : code_) {
      if (instruction.op == Op::kJump || instruction.op == Op::kSplit || instruction.op == Op::kCut)
        instruction.a = addresses_[instruction.a];
      if (instruction.op == Op::kSplit) instruction.b = addresses_[instruction.b];
    }
    for (uint32_t& target : std::span(tables_.jump_targets).subspan(first_target))
      target = addresses_[target];
  }

  // Returns code that tries each of `targets` in turn.
  Label Chain(std::span<const Label> targets, Chains& chains) {
    Label rest = targets.empty() ? kNoIndex : targets.back();
    for (size_t length = targets.empty() ? 0 : 2; length <= targets.size(); ++length) {
      const std::span<const Label> tail = targets.last(length);
      const auto [cached, is_new] = chains.try_emplace({tail.begin(), tail.end()});
      if (is_new) {
        Bind(cached->second = NewLabel());
        code_.push_back(tail.empty() ? Instruction{Op::kFail}
                                     : Instruction{Op::kSplit, tail[0], rest});
      }
      rest = cached->second;
    }
    return rest;
  }

  // Returns a kDispatch that goes, for each byte, to what `target_of` gives for the branches that
  // can have that byte. It is asked once for each set of branches.
  template <class TargetOf>
  Label Dispatch(std::span<const Branch> branches, uint32_t flag, TargetOf target_of) {
    const Label label = NewLabel();
    Bind(label);
    const uint32_t dispatch = Add(code_, {Op::kDispatch});
    ByteSet any;
    // Where a byte has other branches than the one before it.
    ByteSet changes;
    for (const Branch& branch : branches) {
      any |= branch.starts;
      changes |= branch.starts ^ branch.starts << 1;
    }
    ByteTable table{};
    std::vector<Label> targets;
    std::map<std::vector<Label>, uint8_t> entries;
    std::vector<Label> viable;
    for (size_t byte = 0; byte < table.size(); ++byte) {
      if (byte > 0 && !changes[byte]) {
        table[byte] = table[byte - 1];
        continue;
      }
      viable.clear();
      for (size_t i = 0; any[byte] && i < branches.size(); ++i) {
        if (branches[i].starts[byte]) viable.push_back(branches[i].target);
      }
      // Fewer than 256 can differ, since no branch distinguishes the bytes that UTF-8 never has.
      const auto [entry, is_new] = entries.try_emplace(viable, targets.size());
      if (is_new) targets.push_back(target_of(viable, byte));
      table[byte] = entry->second;
    }
    code_[dispatch].a = shared_.Intern(table);
    code_[dispatch].b = Append(tables_.jump_targets, targets).first | flag;
    return label;
  }

  // The code of the first branch must follow at once.
  void Choose(std::span<const Branch> branches) {
    constexpr size_t kMinBranchesForSecondByte = 4;
    if (branches.size() == 1) return;
    Chains chains;
    const auto chain = [&](const std::vector<Label>& viable, size_t /*byte*/) {
      return Chain(viable, chains);
    };
    Dispatch(branches, 0, [&](const std::vector<Label>& viable, size_t byte) {
      if (viable.size() < kMinBranchesForSecondByte) return chain(viable, byte);
      std::vector<Branch> by_second;
      for (const Branch& branch : branches) {
        if (!branch.starts[byte]) continue;
        by_second.push_back({branch.target, branch.pattern == kNoIndex
                                                ? ByteSet().set()
                                                : shared_.Second(branch.pattern)});
      }
      const auto is_like_first = [&](const Branch& b) { return b.starts == by_second[0].starts; };
      return std::ranges::all_of(by_second, is_like_first)
                 ? chain(viable, byte)
                 : Dispatch(by_second, kOnSecondByte, chain);
    });
  }

  void EmitCharacter(const PatternNode& node) {
    const auto ranges = Part(tables_.ranges, node.items);
    if (ranges.size() == 1 && IsSingle(ranges[0])) {
      std::string bytes;
      AppendUtf8(bytes, ranges[0].first);
      for (const char byte : bytes) code_.push_back({Op::kByte, static_cast<uint8_t>(byte)});
    } else if (const char32_t bit = FindDifferingBit(ranges); bit != 0) {
      std::string bytes;
      AppendUtf8(bytes, ranges[1].first);
      for (const char byte : bytes) code_.push_back({Op::kByte, static_cast<uint8_t>(byte)});
      code_.back().b = bit;
    } else if (!ranges.empty() && ranges.back().last >= 0x80) {
      code_.push_back({Op::kCharacter, node.items.first, node.items.count});
    } else {
      ByteTable table{};
      for (const CodeRange range : ranges)
        std::fill(&table[range.first], &table[range.last + 1], 1);
      code_.push_back({Op::kByteSet, shared_.Intern(table)});
    }
  }

  void EmitSequence(std::span<const uint32_t> children, ByteSet follow) {
    std::vector<ByteSet> follows(children.size());
    for (size_t i = children.size(); i-- > 0;) {
      follows[i] = follow;
      follow = shared_.Next(children[i], follow);
    }
    for (size_t i = 0; i < children.size(); ++i) Emit(children[i], follows[i]);
  }

  // The first frame delimits those of the body. What follows the body must not influence its
  // choices.
  void EmitAtomic(std::span<const uint32_t> children) {
    const Label body = NewLabel();
    const Label failure = NewLabel();
    code_.push_back({Op::kSplit, body, failure});
    Bind(failure);
    code_.push_back({Op::kFail});
    Bind(body);
    EmitSequence(children, ByteSet().set());
    code_.push_back({Op::kCut, failure});
  }

  void EmitChoice(std::span<const uint32_t> children, const ByteSet& follow) {
    std::vector<Branch> branches;
    for (const uint32_t child : children)
      branches.push_back({NewLabel(), shared_.Next(child, follow), child});
    Choose(branches);
    const Label end = NewLabel();
    for (size_t i = 0; i < children.size(); ++i) {
      Bind(branches[i].target);
      Emit(children[i], follow);
      if (i + 1 < children.size()) code_.push_back({Op::kJump, end});
    }
    Bind(end);
  }

  void EmitRepeat(const PatternNode& node, const ByteSet& follow) {
    const ByteSet after_body =
        node.max_count > 1 ? shared_.Next(node.operand, follow) | follow : follow;
    const Branch leave{NewLabel(), follow};
    const auto choose = [&](Label again) {
      const Branch enter{again, shared_.Next(node.operand, follow)};
      Choose(node.flag != 0 ? std::array{leave, enter} : std::array{enter, leave});
    };
    Label round = kNoIndex;
    const uint32_t rounds =
        node.max_count == kUnbounded ? std::max(node.min_count, 1U) : node.max_count;
    for (uint32_t i = 0; i < rounds; ++i) {
      round = NewLabel();
      if (i >= node.min_count) choose(round);
      Bind(round);
      Emit(node.operand, after_body);
    }
    if (node.max_count == kUnbounded) choose(round);
    Bind(leave.target);
  }

  void EmitCall(Op op, const PatternNode& node) {
    callees_.push_back(node.operand);
    code_.push_back({op, node.operand, node.flag});
  }

  void Emit(uint32_t pattern, const ByteSet& follow) {
    const PatternNode& node = tables_.patterns[pattern];
    const bool marks = node.slot != kNoIndex && node.kind != Kind::kBackreference;
    if (marks) code_.push_back({Op::kMark, MarkTag(node.slot, false)});
    switch (node.kind) {
      case Kind::kCharacter:
        EmitCharacter(node);
        break;
      case Kind::kSequence:
        if (IsAtomic(node)) {
          EmitAtomic(Part(tables_.pattern_children, node.items));
        } else {
          EmitSequence(Part(tables_.pattern_children, node.items), follow);
        }
        break;
      case Kind::kChoice:
        EmitChoice(Part(tables_.pattern_children, node.items), follow);
        break;
      case Kind::kRepeat:
        EmitRepeat(node, follow);
        break;
      case Kind::kCapture:
        Emit(node.operand, follow);
        break;
      case Kind::kCall:
        EmitCall(Op::kCall, node);
        break;
      case Kind::kLookahead:
        EmitCall(Op::kLookahead, node);
        break;
      case Kind::kLookbehind:
        EmitCall(Op::kLookbehind, node);
        break;
      case Kind::kWordEdge:
        code_.push_back({Op::kWordEdge, 0, node.flag});
        break;
      case Kind::kBackreference:
        code_.push_back({Op::kBackreference, node.slot});
        break;
      case Kind::kToken:
        code_.push_back({Op::kToken, node.items.first, node.items.count});
        break;
      case Kind::kSeparator:
        code_.push_back({Op::kSeparator});
        break;
      case Kind::kLookup:
        code_.push_back({Op::kLookup, node.operand});
        break;
    }
    if (marks)
      code_.push_back({Op::kMark, MarkTag(node.slot, true), node.kind == Kind::kCall ? 1U : 0U});
  }

  TableBuilder& tables_;
  SharedTables& shared_;
  std::vector<Instruction> code_;
  std::vector<uint32_t> addresses_;
  std::vector<uint32_t> callees_;
};

}  // namespace

void GenerateBytecode(Program& program) {
  TableBuilder& tables = program.tables();
  SharedTables shared(program);
  std::vector<uint32_t> pending;
  for (const RuleRecord& rule : tables.rules) {
    Append(pending, RoutineWriter(tables, shared)
                        .Write(tables.routines[rule.routine], rule.matching == Matching::kFirst));
  }
  while (!pending.empty()) {
    RoutineRecord& routine = tables.routines[pending.back()];
    pending.pop_back();
    if (routine.code.count > 0 || routine.word_trie != kNoIndex) continue;
    Append(pending, RoutineWriter(tables, shared).Write(routine, false));
  }
}

}  // namespace timesmith
