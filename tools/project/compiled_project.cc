#include "tools/project/compiled_project.h"

#include <algorithm>

#include "runtime/base/error.h"

namespace timesmith {

bool IsCurrent(const CompilationUnit& unit, const SourceProvider& sources) {
  return std::ranges::all_of(unit.sources.files(), [&](const SourceFile& file) {
    return sources.IsUnchanged(file.name, file.bytes);
  });
}

CompiledProject CompiledProject::CompileWithUnused(const Installation& installation,
                                                   const std::string& name,
                                                   ResourceOptions options) {
  options.keeps_unused = true;
  CompiledProject pack(installation, name, options);
  if (pack.unit_->result.pack || !pack.unit_->is_translated) return pack;
  options.keeps_unused = false;
  CompiledProject used_only(installation, name, options);
  used_only.excludes_unused_ = true;
  return used_only;
}

const CompilationUnit& CompiledProject::GetValidUnit() const {
  if (unit_->result.pack) return *unit_;
  std::vector<Diagnostic> errors = unit_->result.diagnostics;
  std::erase_if(errors, [](const Diagnostic& diagnostic) { return !diagnostic.is_error(); });
  throw Error(ErrorCode::kInvalidRules, "the pack has errors\n\n{}", Render(errors));
}

bool CompiledProject::HasChanged(const SourceProvider& sources) const {
  return sources.Identity() != sources_->Identity() || !IsCurrent(*unit_, sources);
}

}  // namespace timesmith
