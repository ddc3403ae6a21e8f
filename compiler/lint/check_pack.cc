#include "compiler/lint/check_pack.h"

#include "compiler/lint/lint_context.h"
#include "compiler/lint/suppressions.h"

namespace timesmith {

std::vector<Diagnostic> CheckPack(const CompilationUnit& unit, const CheckOptions& options) {
  std::vector<Diagnostic> diagnostics = unit.result.diagnostics;
  if (unit.result.pack) {
    LintContext context(unit, options.includes_inherited);
    for (const auto run_analysis :
         {FindTypos, CheckTokenPatterns, FindUnusedNames, FindUnusedTypes,
          FindUnreachableAlternatives, FindCostlyRules, CheckSampledRules, CheckInvariance})
      run_analysis(context);
    Append(diagnostics, context.TakeDiagnostics());
  }
  const WarningSuppressions suppressions(unit);
  Append(diagnostics, suppressions.errors());
  std::erase_if(diagnostics, [&](const Diagnostic& diagnostic) {
    return !diagnostic.is_error() &&
           (options.allowed.contains(diagnostic.code) || suppressions.Suppresses(diagnostic));
  });
  for (Diagnostic& diagnostic : diagnostics)
    diagnostic.is_denied = options.denied.contains(diagnostic.code);
  SortDiagnostics(diagnostics);
  return diagnostics;
}

}  // namespace timesmith
