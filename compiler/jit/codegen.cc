// Each instruction becomes a basic block, and the interpreter's registers become variables that
// LLVM keeps in machine registers. Backtracking pops a frame and switches on where it resumes.
#include "compiler/jit/codegen.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>

#include "runtime/pack/dispatch.h"

namespace timesmith {
namespace {

using llvm::BasicBlock;
using Op = Instruction::Op;
using IrValue = llvm::Value*;

class RoutineGenerator {
 public:
  RoutineGenerator(llvm::Module& module, const PackTables& tables, const RoutineRecord& routine)
      : module_(module),
        tables_(tables),
        code_(Part(tables.code, routine.code)),
        ir_(module.getContext()) {
    function_ = llvm::cast<llvm::Function>(
        Declare(tables.String(routine.name), {ir_.getPtrTy(), ir_.getInt32Ty()}).getCallee());
    function_->addFnAttr(llvm::Attribute::NoUnwind);
    // A matcher runs briefly and seldom, so most of its time goes on fetching its code.
    function_->addFnAttr(llvm::Attribute::OptimizeForSize);
  }

  void Generate() {
    ir_.SetInsertPoint(NewBlock());
    state_ = function_->getArg(0);
    text_ = ir_.CreateLoad(ir_.getPtrTy(), StateField(offsetof(MatchState, text)));
    records_ = ir_.CreateLoad(ir_.getPtrTy(), StateField(offsetof(MatchState, records)));
    size_ = Load(StateField(offsetof(MatchState, size)));
    used_ = StateField(offsetof(MatchState, used));
    for (IrValue* variable : {&position_, &frame_, &mark_, &called_, &results_, &distance_}) {
      variables_.push_back(ir_.CreateAlloca(ir_.getInt32Ty()));
      Store(*variable = variables_.back(), Int(0));
    }
    Store(position_, function_->getArg(1));
    for (size_t i = 0; i < code_.size(); ++i) blocks_.push_back(NewBlock());
    ir_.CreateBr(blocks_[0]);

    GenerateBacktracking();
    FindJumpTargets();
    for (address_ = 0; address_ < code_.size(); ++address_) {
      ir_.SetInsertPoint(blocks_[address_]);
      GenerateInstruction(code_[address_]);
    }
    Simplify();
  }

 private:
  BasicBlock* NewBlock() { return BasicBlock::Create(ir_.getContext(), "", function_); }
  llvm::ConstantInt* Int(uint32_t value) { return ir_.getInt32(value); }
  IrValue Load(IrValue address) { return ir_.CreateLoad(ir_.getInt32Ty(), address); }
  void Store(IrValue address, IrValue value) { ir_.CreateStore(value, address); }
  IrValue StateField(size_t offset) {
    return ir_.CreateConstGEP1_64(ir_.getInt8Ty(), state_, offset);
  }
  IrValue Widen(IrValue index) { return ir_.CreateZExt(index, ir_.getInt64Ty()); }

  IrValue Field(IrValue record, size_t offset) {
    IrValue start = ir_.CreateGEP(llvm::ArrayType::get(ir_.getInt8Ty(), sizeof(Record)), records_,
                                  Widen(record));
    return ir_.CreateConstGEP1_64(ir_.getInt8Ty(), start, offset);
  }

  llvm::FunctionCallee Declare(std::string_view name, llvm::ArrayRef<llvm::Type*> parameters) {
    return module_.getOrInsertFunction(
        name, llvm::FunctionType::get(ir_.getInt32Ty(), parameters, false));
  }

  // The state is passed first.
  IrValue Call(std::string_view name, std::vector<IrValue> arguments) {
    arguments.insert(arguments.begin(), state_);
    std::vector<llvm::Type*> types(arguments.size());
    std::ranges::transform(arguments, types.begin(), &llvm::Value::getType);
    return ir_.CreateCall(Declare(name, types), arguments);
  }

  IrValue CallRoutine(uint32_t routine, IrValue position) {
    const RoutineRecord& callee = tables_.routines[routine];
    if (callee.word_trie != kNoIndex) return Call("MatchWords", {Int(callee.word_trie), position});
    return Call(tables_.String(callee.name), {position});
  }

  // Equal tables share one global, since LLVM keeps one constant for equal data.
  template <class T>
  IrValue Constant(std::span<const T> items) {
    const llvm::StringRef bytes(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    llvm::Constant* data = llvm::ConstantDataArray::getString(ir_.getContext(), bytes, false);
    for (llvm::GlobalVariable& global : module_.globals()) {
      if (global.getInitializer() == data) return &global;
    }
    auto* global = new llvm::GlobalVariable(module_, data->getType(), true,
                                            llvm::GlobalValue::PrivateLinkage, data);
    global->setAlignment(llvm::Align(alignof(T)));
    return global;
  }

  // Goes on in a new block if `condition` holds.
  void Require(IrValue condition, BasicBlock* otherwise) {
    BasicBlock* next = NewBlock();
    ir_.CreateCondBr(condition, next, otherwise);
    ir_.SetInsertPoint(next);
  }
  void Require(IrValue condition) { Require(condition, backtrack_); }

  IrValue HasBudget() { return ir_.CreateICmpULT(Load(used_), Int(kStepBudget)); }

  IrValue AddRecord(IrValue link, uint32_t tag, IrValue position, IrValue extra) {
    IrValue record = Load(used_);
    Require(ir_.CreateICmpULT(record, Int(kStepBudget)), finish_);
    Store(used_, ir_.CreateAdd(record, Int(1)));
    Store(Field(record, offsetof(Record, link)), link);
    Store(Field(record, offsetof(Record, tag)), Int(tag));
    Store(Field(record, offsetof(Record, position)), position);
    Store(Field(record, offsetof(Record, extra)), extra);
    return record;
  }

  // Returns the tag of the frame.
  uint32_t PushFrame(BasicBlock* resume, IrValue position) {
    const uint32_t tag = resumptions_->getNumCases();
    resumptions_->addCase(Int(tag), resume);
    Store(frame_, AddRecord(Load(frame_), tag, position, Load(mark_)));
    return tag;
  }

  void GenerateBacktracking() {
    ir_.SetInsertPoint(finish_ = NewBlock());
    ir_.CreateRet(Load(results_));
    ir_.SetInsertPoint(backtrack_ = NewBlock());
    IrValue frame = Load(frame_);
    Require(ir_.CreateIsNotNull(frame), finish_);
    Require(HasBudget(), finish_);
    Store(frame_, Load(Field(frame, offsetof(Record, link))));
    Store(position_, Load(Field(frame, offsetof(Record, position))));
    Store(mark_, Load(Field(frame, offsetof(Record, extra))));
    resumptions_ = ir_.CreateSwitch(Load(Field(frame, offsetof(Record, tag))), finish_);
  }

  // A block that sets MatchState::hit_end and goes on to `next`.
  BasicBlock* GetHitEndBlock(BasicBlock* next) {
    BasicBlock*& block = hit_end_blocks_[next];
    if (block != nullptr) return block;
    const llvm::IRBuilderBase::InsertPointGuard guard(ir_);
    ir_.SetInsertPoint(block = NewBlock());
    Store(StateField(offsetof(MatchState, hit_end)), ir_.getInt8(1));
    ir_.CreateBr(next);
    return block;
  }

  IrValue GetByte(IrValue position, BasicBlock* at_end) {
    Require(ir_.CreateICmpULT(position, size_), GetHitEndBlock(at_end));
    return ir_.CreateLoad(ir_.getInt8Ty(), ir_.CreateGEP(ir_.getInt8Ty(), text_, Widen(position)));
  }

  // Jumps to the target that the table gives for the byte. Most tables single out a few bytes, and
  // comparing with those spares the cache a line of the table.
  void BranchOn(IrValue byte, uint32_t table, llvm::ArrayRef<BasicBlock*> targets) {
    constexpr ptrdiff_t kMaxCompared = 32;
    const std::span entries = std::span(tables_.byte_tables[table]).first<kEndOfText>();
    const uint8_t usual = entries.back();
    const bool compares = std::ssize(entries) - std::ranges::count(entries, usual) <= kMaxCompared;
    IrValue key = compares ? byte
                           : ir_.CreateLoad(ir_.getInt8Ty(),
                                            ir_.CreateGEP(ir_.getInt8Ty(),
                                                          Constant<uint8_t>(entries), Widen(byte)));
    llvm::SwitchInst* choice = ir_.CreateSwitch(key, targets[usual]);
    for (size_t i = 0; i < (compares ? entries.size() : targets.size()); ++i) {
      const size_t entry = compares ? entries[i] : i;
      if (entry != usual) choice->addCase(ir_.getInt8(i), targets[entry]);
    }
  }

  // Goes on in a new block if the table marks the byte at `position`.
  void RequireByteIn(uint32_t table, IrValue position, BasicBlock* otherwise) {
    BasicBlock* next = NewBlock();
    const bool may_end = tables_.byte_tables[table][kEndOfText] != 0;
    BranchOn(GetByte(position, may_end ? next : otherwise), table, {otherwise, next});
    ir_.SetInsertPoint(next);
  }

  void FindJumpTargets() {
    is_target_.resize(code_.size());
    for (const Instruction& instruction : code_) {
      if (instruction.op == Op::kJump || instruction.op == Op::kSplit)
        is_target_[instruction.a] = true;
      if (instruction.op == Op::kSplit) is_target_[instruction.b] = true;
      if (instruction.op != Op::kDispatch) continue;
      for (const uint32_t target : GetDispatchTargets(tables_, instruction))
        is_target_[target] = true;
    }
  }

  // Takes a whole run of kByte, and compares it a few bytes at a time with one branch.
  void GenerateLiteral() {
    uint32_t count = 1;
    while (code_[address_ + count].op == Op::kByte && !is_target_[address_ + count]) ++count;
    IrValue position = Load(position_);
    IrValue end = ir_.CreateAdd(position, Int(count));
    Require(ir_.CreateICmpULE(end, size_), GetHitEndBlock(backtrack_));
    IrValue start = ir_.CreateGEP(ir_.getInt8Ty(), text_, Widen(position));
    const uint32_t width = std::bit_floor(std::min(count, 4U));
    IrValue difference = nullptr;
    for (uint32_t done = 0; done < count; done += width) {
      // The last piece may overlap the one before.
      const uint32_t offset = std::min(done, count - width);
      uint32_t expected = 0;
      uint32_t ignored = 0;
      for (uint32_t i = 0; i < width; ++i) {
        expected |= code_[address_ + offset + i].a << 8 * i;
        ignored |= code_[address_ + offset + i].b << 8 * i;
      }
      IrValue bytes = ir_.CreateAlignedLoad(ir_.getIntNTy(8 * width),
                                            ir_.CreateConstGEP1_64(ir_.getInt8Ty(), start, offset),
                                            llvm::Align(1));
      IrValue piece = ir_.CreateXor(ir_.CreateOr(bytes, ignored), expected);
      difference = difference == nullptr ? piece : ir_.CreateOr(difference, piece);
    }
    Require(ir_.CreateIsNull(difference));
    Store(position_, end);
    for (; count > 1; --count) llvm::IRBuilder<>(blocks_[++address_]).CreateUnreachable();
  }

  void GenerateByteSet(uint32_t table) {
    IrValue position = Load(position_);
    RequireByteIn(table, position, backtrack_);
    Store(position_, ir_.CreateAdd(position, Int(1)));
  }

  void GenerateDispatch(const Instruction& instruction) {
    std::vector<BasicBlock*> targets;
    for (const uint32_t target : GetDispatchTargets(tables_, instruction))
      targets.push_back(blocks_[target]);
    BasicBlock* at_end = targets[tables_.byte_tables[instruction.a][kEndOfText]];
    IrValue position = ir_.CreateAdd(Load(position_), Int(GetLookaheadDistance(instruction)));
    BranchOn(GetByte(position, at_end), instruction.a, targets);
  }

  void MoveTo(IrValue position) {
    Require(ir_.CreateICmpNE(position, Int(kNoMatch)));
    Store(position_, position);
  }

  void GenerateCall(uint32_t routine) {
    IrValue first = CallRoutine(routine, Load(position_));
    Require(ir_.CreateIsNotNull(first));
    // As in a frame, the position holds the result to take.
    Store(position_, first);
    BasicBlock* take = NewBlock();
    ir_.CreateBr(take);
    ir_.SetInsertPoint(take);
    IrValue result = Load(position_);
    Store(called_, result);
    Store(position_, Load(Field(result, offsetof(Record, position))));
    IrValue later = Load(Field(result, offsetof(Record, link)));
    Require(ir_.CreateIsNotNull(later), blocks_[address_ + 1]);
    PushFrame(take, later);
  }

  void GenerateLookbehind(const Instruction& instruction) {
    const RoutineRecord& body = tables_.routines[instruction.a];
    BasicBlock* on_match = blocks_[address_ + 1];
    BasicBlock* on_no_match = backtrack_;
    if (instruction.b != 0) std::swap(on_match, on_no_match);
    Store(distance_, Int(body.min_bytes));
    IrValue max_distance = Int(body.max_bytes);
    if (body.max_bytes >= kLookbehindSpaceBytes)
      max_distance = Call("GetLookbehindDistance", {Load(position_), max_distance});
    BasicBlock* loop = NewBlock();
    ir_.CreateBr(loop);
    ir_.SetInsertPoint(loop);
    IrValue distance = Load(distance_);
    IrValue position = Load(position_);
    Require(ir_.CreateAnd(ir_.CreateICmpULE(distance, max_distance),
                          ir_.CreateICmpULE(distance, position)),
            on_no_match);
    Store(distance_, ir_.CreateAdd(distance, Int(1)));
    IrValue start = ir_.CreateSub(position, distance);
    RequireByteIn(body.first_bytes, start, loop);
    IrValue results = CallRoutine(instruction.a, start);
    Require(ir_.CreateIsNotNull(results), loop);
    ir_.CreateCondBr(ir_.CreateIsNotNull(Call("HasResultEndingAt", {results, position})), on_match,
                     loop);
  }

  void RequireTruth(IrValue value, bool negated) {
    Require(negated ? ir_.CreateIsNull(value) : ir_.CreateIsNotNull(value));
  }

  void GenerateInstruction(const Instruction& instruction) {
    const uint32_t a = instruction.a;
    const uint32_t b = instruction.b;
    switch (instruction.op) {
      case Op::kByte:
        GenerateLiteral();
        break;
      case Op::kByteSet:
        GenerateByteSet(a);
        break;
      case Op::kCharacter:
        MoveTo(Call("MatchCharacter",
                    {Constant(Part(tables_.ranges, {a, b})), Int(b), Load(position_)}));
        break;
      case Op::kDispatch:
        return GenerateDispatch(instruction);
      case Op::kSplit:
        frame_tags_[b] = PushFrame(blocks_[b], Load(position_));
        [[fallthrough]];
      case Op::kJump:
        ir_.CreateBr(blocks_[a]);
        return;
      case Op::kAccept:
        Store(results_, Call("AddResult", {Load(results_), Int(a), Load(position_), Load(mark_)}));
        ir_.CreateBr(b != 0 ? finish_ : backtrack_);
        return;
      case Op::kFail:
        ir_.CreateBr(backtrack_);
        return;
      case Op::kMark:
        Store(mark_, AddRecord(Load(mark_), a, Load(position_), b != 0 ? Load(called_) : Int(0)));
        break;
      case Op::kCall:
        GenerateCall(a);
        break;
      case Op::kLookahead:
        RequireTruth(CallRoutine(a, Load(position_)), b != 0);
        break;
      case Op::kLookbehind:
        return GenerateLookbehind(instruction);
      case Op::kWordEdge:
        RequireTruth(Call("IsAtWordEdge", {Load(position_)}), b != 0);
        break;
      case Op::kBackreference:
        MoveTo(Call("MatchBackreference", {Load(mark_), Int(a), Load(position_)}));
        break;
      case Op::kCut:
        Store(frame_, Call("CutFrames", {Load(frame_), Int(frame_tags_[a])}));
        break;
      case Op::kToken:
        MoveTo(Call("MatchToken", {Int(a), Int(b), Load(position_)}));
        break;
      case Op::kSeparator:
        MoveTo(Call("MatchSeparator", {Load(position_)}));
        break;
      case Op::kLookup:
        MoveTo(Call("MatchLookup", {Int(a), Load(position_)}));
        break;
    }
    ir_.CreateBr(blocks_[address_ + 1]);
  }

  // LLVM's full pipeline takes several times as long, and finds little more in code like this.
  void Simplify() {
    llvm::EliminateUnreachableBlocks(*function_);
    for (BasicBlock& block : llvm::make_early_inc_range(*function_))
      llvm::MergeBlockIntoPredecessor(&block);
    llvm::DominatorTree dominators(*function_);
    llvm::PromoteMemToReg(variables_, dominators);
  }

  llvm::Module& module_;
  const PackTables& tables_;
  std::span<const Instruction> code_;
  llvm::IRBuilder<> ir_;
  llvm::Function* function_ = nullptr;
  std::vector<BasicBlock*> blocks_;
  std::vector<bool> is_target_;
  uint32_t address_ = 0;
  // By the address at which the frame resumes.
  std::map<uint32_t, uint32_t> frame_tags_;
  std::map<BasicBlock*, BasicBlock*> hit_end_blocks_;

  BasicBlock* backtrack_ = nullptr;
  BasicBlock* finish_ = nullptr;
  llvm::SwitchInst* resumptions_ = nullptr;

  IrValue state_ = nullptr;
  IrValue text_ = nullptr;
  IrValue records_ = nullptr;
  IrValue size_ = nullptr;
  IrValue used_ = nullptr;

  std::vector<llvm::AllocaInst*> variables_;
  IrValue position_ = nullptr;
  IrValue frame_ = nullptr;
  IrValue mark_ = nullptr;
  IrValue called_ = nullptr;
  IrValue results_ = nullptr;
  IrValue distance_ = nullptr;
};

template <class Function>
uintptr_t GetAddress(Function* function) {
  return reinterpret_cast<uintptr_t>(function);
}

}  // namespace

std::vector<RuntimeFunction> ListRuntimeFunctions() {
  return {{"AddResult", GetAddress(AddResult)},
          {"CutFrames", GetAddress(CutFrames)},
          {"GetLookbehindDistance", GetAddress(GetLookbehindDistance)},
          {"HasResultEndingAt", GetAddress(HasResultEndingAt)},
          {"IsAtWordEdge", GetAddress(IsAtWordEdge)},
          {"MatchBackreference", GetAddress(MatchBackreference)},
          {"MatchCharacter", GetAddress(MatchCharacter)},
          {"MatchLookup", GetAddress(MatchLookup)},
          {"MatchSeparator", GetAddress(MatchSeparator)},
          {"MatchToken", GetAddress(MatchToken)},
          {"MatchWords", GetAddress(MatchWords)}};
}

std::unique_ptr<llvm::Module> GenerateModule(llvm::LLVMContext& context, const PackTables& tables,
                                             std::span<const uint32_t> routines) {
  auto module = std::make_unique<llvm::Module>("matchers", context);
  for (const uint32_t routine : routines)
    RoutineGenerator(*module, tables, tables.routines[routine]).Generate();
  return module;
}

}  // namespace timesmith
