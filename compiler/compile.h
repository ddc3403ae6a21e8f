#pragma once

#include <optional>
#include <vector>

#include "compiler/check/example.h"
#include "compiler/lower/scanner_tables.h"
#include "compiler/source/diagnostic.h"
#include "compiler/source/source_provider.h"
#include "runtime/pack/pack.h"

namespace timesmith {

struct CompileOptions {
  size_t max_scanner_states = kDefaultScannerStates;
};

struct Compilation {
  // Set unless there are errors.
  std::optional<Pack> pack;
  std::vector<Diagnostic> diagnostics;
  std::vector<Example> examples;
};

// Compiles the pack in kRootDirectory, and finds all its errors in one run. Throws an Error only
// if there is no pack there or a file cannot be read.
Compilation Compile(const SourceProvider& provider, const CompileOptions& options = {});

}  // namespace timesmith
