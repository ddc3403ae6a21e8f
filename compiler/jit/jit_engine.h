#pragma once

#include <memory>

#include "compiler/cache.h"
#include "runtime/engine/engine.h"

namespace timesmith {

// Compiles the pack's bytecode to machine code with LLVM. The routines of each rule file make one
// object, cached by its content and the architecture, so an edit recompiles only the file it is in.
// Throws an Error if LLVM cannot generate or load code here.
std::shared_ptr<const Engine> MakeJitEngine(Pack pack, const Cache& cache);

// Whether MakeJitEngine would find all the code in the cache, and so be quick.
bool IsJitCached(const Pack& pack, const Cache& cache);

}  // namespace timesmith
