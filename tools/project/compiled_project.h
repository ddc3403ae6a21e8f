#pragma once

#include <memory>
#include <string>

#include "compiler/unit.h"
#include "tools/project/installation.h"

namespace timesmith {

// Whether every file that it was compiled from is still the same.
bool IsCurrent(const CompilationUnit& unit, const SourceProvider& sources);

// A pack that is compiled without the cache, with its source locations. It may have errors.
class CompiledProject {
 public:
  explicit CompiledProject(std::unique_ptr<SourceProvider> sources,
                           const CompileOptions& options = {})
      : sources_(std::move(sources)),
        unit_(std::make_unique<CompilationUnit>(*sources_, options)) {}
  CompiledProject(const Installation& installation, const std::string& name,
                  const ResourceOptions& options = {})
      : CompiledProject(installation.OpenSources(name, options)) {}

  // For a HeidelTime directory, this also compiles the resources that no rule uses, unless they
  // have errors.
  static CompiledProject CompileWithUnused(const Installation& installation,
                                           const std::string& name, ResourceOptions options);
  bool excludes_unused() const { return excludes_unused_; }

  CompilationUnit& unit() const { return *unit_; }
  // Throws an Error with the diagnostics if the pack has errors.
  const CompilationUnit& GetValidUnit() const;

  // Whether a file that it was read from is different now.
  bool HasChanged(const SourceProvider& sources) const;

 private:
  std::unique_ptr<SourceProvider> sources_;
  std::unique_ptr<CompilationUnit> unit_;
  bool excludes_unused_ = false;
};

}  // namespace timesmith
