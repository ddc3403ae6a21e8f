#include "compiler/jit/listing.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/jit/codegen.h"

namespace timesmith {

std::string FormatLlvmIr(const PackTables& tables, uint32_t routine) {
  llvm::LLVMContext context;
  std::string text;
  llvm::raw_string_ostream out(text);
  const std::unique_ptr<llvm::Module> module = GenerateModule(context, tables, {&routine, 1});
  for (const llvm::Function& function : *module) {
    if (!function.isDeclaration()) function.print(out);
  }
  return text;
}

}  // namespace timesmith
