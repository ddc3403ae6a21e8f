// The comments that suppress warnings. `// allow: name, name` covers the rule that it is in, or
// else the declaration or alternative that it ends or precedes. `// allow-file: name` covers its
// file.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/unit.h"

namespace timesmith {

class WarningSuppressions {
 public:
  explicit WarningSuppressions(const CompilationUnit& unit);

  // Whether a comment covers its position or a related position.
  bool Suppresses(const Diagnostic& diagnostic) const;

  // About the comments that name no warning.
  const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  static constexpr uint32_t kWholeFile = 0;

  void Read(const SourceSet& sources, const FileSyntax& file, Location comment);

  std::set<std::tuple<DiagnosticCode, std::string, uint32_t>> allowed_lines_;
  std::vector<Diagnostic> errors_;
};

}  // namespace timesmith
