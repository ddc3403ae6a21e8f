// Validates bytecode, for the interpreter and the JIT alike. A routine may call only earlier ones.
#include <algorithm>
#include <bit>
#include <unordered_set>
#include <vector>

#include "runtime/pack/dispatch.h"
#include "runtime/pack/validation.h"
#include "runtime/text/unicode.h"

namespace timesmith::validation {
namespace {

class BytecodeValidator {
 public:
  explicit BytecodeValidator(const PackTables& tables) : tables_(tables) {
    max_entries_.reserve(tables.byte_tables.size());
    for (const ByteTable& table : tables.byte_tables)
      max_entries_.push_back(std::ranges::max(table));
  }

  void Validate() {
    for (const RoutineRecord& routine : tables_.routines) {
      size_ = {.node_count = routine.code.count};
      if (routine.code.count > 0) ValidateRoutine(routine);
      routine_sizes_.push_back(size_);
    }
  }

 private:
  using Op = Instruction::Op;

  // With all calls expanded. A call that fails uses none of the step budget.
  static constexpr uint64_t kMaxInstructionCount = 1 << 30;

  static void Check(bool is_valid) { Require(is_valid, "instructions"); }

  static bool ConsumesContinuationByte(const Instruction& instruction) {
    return instruction.op == Op::kByte && IsContinuationByte(static_cast<char>(instruction.a));
  }

  // The name becomes a symbol in machine code, and must not collide with that of a function.
  bool IsNewSymbol(std::string_view name) {
    return (name.starts_with("rule.") || name.starts_with("pattern.") ||
            name.starts_with("check.")) &&
           !name.contains('\0') && names_.insert(name).second;
  }

  bool IsByteSet(uint32_t table) const {
    return table < max_entries_.size() && max_entries_[table] <= 1;
  }

  bool IsAsciiSet(uint32_t table) const {
    return IsByteSet(table) &&
           !std::ranges::contains(std::span(tables_.byte_tables[table]).subspan(0x80), uint8_t{1});
  }

  void ValidateRoutine(const RoutineRecord& routine) {
    Require(routine.word_trie == kNoIndex && IsByteSet(routine.first_bytes) &&
                IsNewSymbol(tables_.String(routine.name)),
            "routines");
    code_ = Part(tables_.code, routine.code);
    const Op last = code_.back().op;
    Check(last == Op::kAccept || last == Op::kFail || last == Op::kJump || last == Op::kSplit ||
          last == Op::kDispatch);
    for (const Instruction& instruction : code_) ValidateOperands(instruction, routine);
    Check(size_.IsWithin(kMaxInstructionCount));
    ValidateLiterals();
    ValidateProgress();
  }

  void ValidateTarget(uint32_t address) const {
    Check(address < code_.size() && !ConsumesContinuationByte(code_[address]));
  }

  Slice GetTargets(const Instruction& dispatch) const {
    return {GetFirstTarget(dispatch), max_entries_[dispatch.a] + 1U};
  }

  void ValidateCall(const Instruction& call) {
    Check(call.a < routine_sizes_.size());
    const RoutineRecord& callee = tables_.routines[call.a];
    Check(callee.code.count > 0 || (callee.word_trie != kNoIndex && call.op != Op::kLookbehind));
    size_.AddChild(routine_sizes_[call.a]);
  }

  void ValidateOperands(const Instruction& instruction, const RoutineRecord& routine) {
    const auto [op, a, b] = instruction;
    switch (op) {
      case Op::kByte:
        return Check(a < kEndOfText && b < (a < 0x80 ? 0x80U : 0x40U) && (a < 0xC0 || b == 0));
      case Op::kByteSet:
        return Check(IsAsciiSet(a));
      case Op::kCharacter:
        return Check(IsInRange({a, b}, tables_.ranges));
      case Op::kDispatch:
        Check(a < max_entries_.size() && IsInRange(GetTargets(instruction), tables_.jump_targets));
        for (const uint32_t target : Part(tables_.jump_targets, GetTargets(instruction)))
          ValidateTarget(target);
        return;
      case Op::kSplit:
        ValidateTarget(b);
        [[fallthrough]];
      case Op::kJump:
      case Op::kCut:
        return ValidateTarget(a);
      case Op::kCall:
      case Op::kLookahead:
      case Op::kLookbehind:
        return ValidateCall(instruction);
      case Op::kAccept:
        return Check(a < routine.alternatives.count);
      case Op::kToken:
        return Check(IsInRange({a, b}, tables_.token_tests));
      case Op::kLookup:
        return Check(a < tables_.types.size());
      default:
        Check(op <= Op::kLookup);
    }
  }

  // Runs of kByte spell whole characters, so no capture can split one.
  void ValidateLiterals() const {
    int pending_bytes = 0;
    for (const Instruction& instruction : code_) {
      Check(ConsumesContinuationByte(instruction) == (pending_bytes > 0));
      if (pending_bytes > 0) {
        --pending_bytes;
      } else if (instruction.op == Op::kByte && instruction.a >= 0xC0) {
        pending_bytes = std::countl_one(static_cast<uint8_t>(instruction.a)) - 1;
      }
    }
  }

  // Visits the addresses that can follow without any text or step budget being consumed.
  template <class Visitor>
  void ForEachFreeSuccessor(uint32_t address, Visitor visit) const {
    const Instruction& instruction = code_[address];
    switch (instruction.op) {
      case Op::kDispatch:
        std::ranges::for_each(Part(tables_.jump_targets, GetTargets(instruction)), visit);
        return;
      case Op::kJump:
        return visit(instruction.a);
      case Op::kLookahead:
      case Op::kLookbehind:
      case Op::kWordEdge:
      case Op::kBackreference:
      case Op::kCut:
      case Op::kSeparator:
        return visit(address + 1);
      default:
        return;
    }
  }

  // A topological sort, which shows that every loop consumes text or budget.
  void ValidateProgress() {
    in_degrees_.assign(code_.size(), 0);
    sorted_.clear();
    for (uint32_t address = 0; address < code_.size(); ++address)
      ForEachFreeSuccessor(address, [this](uint32_t next) { ++in_degrees_[next]; });
    for (uint32_t address = 0; address < code_.size(); ++address) {
      if (in_degrees_[address] == 0) sorted_.push_back(address);
    }
    for (size_t i = 0; i < sorted_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
      ForEachFreeSuccessor(sorted_[i], [this](uint32_t next) {
        if (--in_degrees_[next] == 0) sorted_.push_back(next);
      });
    }
    Check(sorted_.size() == code_.size());
  }

  const PackTables& tables_;
  // By byte table.
  std::vector<uint8_t> max_entries_;
  std::vector<TreeSize> routine_sizes_;
  std::unordered_set<std::string_view> names_;

  // Of the current routine.
  std::span<const Instruction> code_;
  TreeSize size_;
  std::vector<uint32_t> in_degrees_;
  std::vector<uint32_t> sorted_;
};

}  // namespace

void ValidateBytecode(const PackTables& tables) { BytecodeValidator(tables).Validate(); }

}  // namespace timesmith::validation
