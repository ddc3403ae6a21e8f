#pragma once

#include <set>
#include <vector>

#include "compiler/unit.h"

namespace timesmith {

struct CheckOptions {
  // Also report on parent packs and the standard library.
  bool includes_inherited = false;
  std::set<DiagnosticCode> allowed;
  // These become errors, unless they are allowed here or by a comment.
  std::set<DiagnosticCode> denied;
};

// The compiler's diagnostics and, if the pack compiles, those of the analyses, by position.
std::vector<Diagnostic> CheckPack(const CompilationUnit& unit, const CheckOptions& options = {});

}  // namespace timesmith
