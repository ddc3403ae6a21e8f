#pragma once

#include "compiler/check/declarations.h"
#include "compiler/check/program.h"
#include "compiler/check/schema_table.h"
#include "compiler/check/settings.h"
#include "compiler/compile.h"

namespace timesmith {

// A compilation with all its stages kept, for tools that lead from the pack back to its sources.
// The provider must outlive it. Throws as Compile does.
struct CompilationUnit {
  explicit CompilationUnit(const SourceProvider& provider, const CompileOptions& options = {});
  CompilationUnit(const CompilationUnit&) = delete;
  CompilationUnit& operator=(const CompilationUnit&) = delete;
  ~CompilationUnit() = default;

  SourceSet sources;
  Declarations declared;
  Settings settings;
  SchemaTable schema;
  Program program;
  // By their indices in `lookup_tables`.
  std::map<uint32_t, std::string> lookup_names;
  // Its files were made from those of another syntax.
  bool is_translated = false;
  Compilation result;
};

}  // namespace timesmith
