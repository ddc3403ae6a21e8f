#include "compiler/jit/jit_engine.h"

#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <future>
#include <thread>

#include "compiler/jit/code_unit.h"
#include "compiler/jit/codegen.h"
#include "runtime/base/error.h"
#include "runtime/base/hash.h"

namespace timesmith {
namespace {

namespace orc = llvm::orc;

constexpr std::string_view kCacheKind = "native";

void Check(llvm::Error error) {
  if (error)
    throw Error(ErrorCode::kInternal, "JIT compilation failed: {}",
                llvm::toString(std::move(error)))
        .WithHint("try --engine vm");
}

template <class T>
T GetValueOrThrow(llvm::Expected<T> result) {
  Check(result.takeError());
  return std::move(*result);
}

// The matchers only compare and branch, so code for the base instruction set is as fast as any,
// and a build directory or a cache can move between machines.
orc::JITTargetMachineBuilder MakeTargetBuilder() {
  static const bool kInitialised =
      !llvm::InitializeNativeTarget() && !llvm::InitializeNativeTargetAsmPrinter();
  if (!kInitialised)
    throw Error(ErrorCode::kUnsupported, "LLVM cannot generate code for this processor")
        .WithHint("try --engine vm");
  orc::JITTargetMachineBuilder target{llvm::Triple(llvm::sys::getProcessTriple())};
  target.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  target.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  return target;
}

std::string MakeCacheKey(const CodeUnit& unit) {
  return LLVM_VERSION_STRING + llvm::sys::getProcessTriple() + unit.description;
}

// An entry is the object followed by its hash, so that corrupt code is never run.
std::optional<std::string> FindCachedObject(const CodeUnit& unit, const Cache& cache) {
  const size_t key_size = ContentKey("").size();
  for (const SharedBytes& entry : cache.Find(kCacheKind, MakeCacheKey(unit))) {
    const std::string_view object = entry.view.substr(0, entry.view.size() - key_size);
    if (entry.view.substr(object.size()) == ContentKey(object)) return std::string(object);
  }
  return std::nullopt;
}

std::string CompileObject(const PackTables& tables, const CodeUnit& unit, const Cache& cache) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::TargetMachine> machine =
      GetValueOrThrow(MakeTargetBuilder().createTargetMachine());
  const std::unique_ptr<llvm::Module> module = GenerateModule(context, tables, unit.routines);
  module->setDataLayout(machine->createDataLayout());
  std::string object = GetValueOrThrow(orc::SimpleCompiler(*machine)(*module))->getBuffer().str();
  cache.Store(kCacheKind, MakeCacheKey(unit), object + ContentKey(object));
  return object;
}

std::vector<std::string> LoadOrCompileObjects(const PackTables& tables, const Cache& cache) {
  const std::vector<CodeUnit> units = SplitIntoUnits(tables);
  std::vector<std::string> objects(units.size());
  std::vector<size_t> missing;
  for (size_t i = 0; i < units.size(); ++i) {
    objects[i] = FindCachedObject(units[i], cache).value_or("");
    if (objects[i].empty()) missing.push_back(i);
  }
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < missing.size(); i = next++) {
      objects[missing[i]] = CompileObject(tables, units[missing[i]], cache);
    }
  };
  std::vector<std::future<void>> workers;
  for (size_t i = 1; i < std::min<size_t>(missing.size(), std::thread::hardware_concurrency());
       ++i) {
    workers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& worker : workers) worker.get();
  return objects;
}

class JitEngine : public Engine {
 public:
  JitEngine(Pack compiled, const Cache& cache) : Engine(std::move(compiled)) {
    const PackTables& tables = pack().tables();
    jit_ = GetValueOrThrow(orc::LLJITBuilder()
                               .setJITTargetMachineBuilder(MakeTargetBuilder())
                               .setPlatformSetUp(orc::setUpInactivePlatform)
                               .setLinkProcessSymbolsByDefault(false)
                               .create());
    orc::SymbolMap runtime;
    for (const RuntimeFunction& function : ListRuntimeFunctions()) {
      runtime[jit_->mangleAndIntern(function.name)] = {orc::ExecutorAddr(function.address),
                                                       llvm::JITSymbolFlags::Exported};
    }
    Check(jit_->getMainJITDylib().define(orc::absoluteSymbols(std::move(runtime))));
    const std::vector<std::string> objects = LoadOrCompileObjects(tables, cache);
    for (const std::string& object : objects) {
      Check(jit_->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)));
    }
    for (const RuleRecord& rule : tables.rules) {
      const std::string_view name = tables.String(tables.routines[rule.routine].name);
      rules_.push_back(GetValueOrThrow(jit_->lookup(name)).toPtr<NativeRoutine>());
    }
    if (std::getenv("TIMESMITH_PERF_MAP") != nullptr) WritePerfMap(objects);
  }

  uint32_t Match(uint32_t rule, Span max_span, MatchState& state) const override {
    return rules_[rule](&state, max_span.begin);
  }

 private:
  // Linux's perf looks in this file for the names of generated functions.
  void WritePerfMap(const std::vector<std::string>& objects) const {
    std::ofstream map(fmt::format("/tmp/perf-{}.map", getpid()), std::ios::app);
    for (const std::string& object : objects) {
      const auto file =
          GetValueOrThrow(llvm::object::ObjectFile::createELFObjectFile({object, ""}));
      for (const llvm::object::ELFSymbolRef symbol : file->symbols()) {
        if (symbol.getELFType() != llvm::ELF::STT_FUNC) continue;
        const std::string_view name = GetValueOrThrow(symbol.getName());
        map << fmt::format("{:x} {:x} {}\n", GetValueOrThrow(jit_->lookup(name)).getValue(),
                           symbol.getSize(), name);
      }
    }
  }

  std::unique_ptr<orc::LLJIT> jit_;
  std::vector<NativeRoutine> rules_;
};

}  // namespace

std::shared_ptr<const Engine> MakeJitEngine(Pack pack, const Cache& cache) {
  return std::make_shared<JitEngine>(std::move(pack), cache);
}

bool IsJitCached(const Pack& pack, const Cache& cache) {
  return std::ranges::all_of(SplitIntoUnits(pack.tables()), [&](const CodeUnit& unit) {
    return FindCachedObject(unit, cache).has_value();
  });
}

}  // namespace timesmith
