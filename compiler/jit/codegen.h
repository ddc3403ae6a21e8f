#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/engine/match_state.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace timesmith {

// Each routine becomes a function of its name and this type.
using NativeRoutine = uint32_t (*)(MatchState* state, uint32_t position);

struct RuntimeFunction {
  std::string_view name;
  uintptr_t address;
};

// What the generated code calls in the runtime.
std::vector<RuntimeFunction> ListRuntimeFunctions();

// Translates bytecode to LLVM IR, instruction by instruction, with the interpreter's meaning.
std::unique_ptr<llvm::Module> GenerateModule(llvm::LLVMContext& context, const PackTables& tables,
                                             std::span<const uint32_t> routines);

}  // namespace timesmith
