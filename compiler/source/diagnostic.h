#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/diagnostic_code.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

// A position in a rule file. Lines and columns count from 1, and columns count code points.
struct SourcePosition {
  std::string file;
  uint32_t line = 1;
  uint32_t column = 1;
  std::string line_text;
  // The length of the range, in code points.
  uint32_t width = 1;
};

struct LabelledPosition {
  SourcePosition position;
  std::string label;
};

// A document that reproduces a warning when it is tagged.
struct Witness {
  Document document;
  // The result, as DescribeResult formats it.
  std::string outcome;
};

struct Diagnostic {
  DiagnosticCode code = DiagnosticCode::kSyntax;
  SourcePosition position;
  std::string message;
  std::string hint;
  // Empty for the default label of `code`.
  std::string label;
  std::vector<LabelledPosition> related;
  // The rule that it is about, or empty.
  std::string rule;
  std::optional<Witness> example;
  // A warning that the user has made an error.
  bool is_denied = false;

  bool is_error() const { return code < kFirstWarning || is_denied; }
  std::string_view severity() const { return is_error() ? "error" : "warning"; }
  std::string_view GetLabel() const {
    return label.empty() ? GetDiagnosticInfo(code).label : label;
  }
};

// Sorts by file and position, and removes duplicates.
void SortDiagnostics(std::vector<Diagnostic>& diagnostics);

// "[text] TYPE value name=value by rule" for each, or "nothing".
std::string DescribeAnnotations(std::span<const Annotation> annotations, std::string_view text);

// "TYPE(role=[text], …) name=value by rule". The arguments are indices in `annotations`.
std::string DescribeLink(const Link& link, std::span<const Annotation> annotations,
                         std::string_view text);

// The annotations and then the links, or "nothing".
std::string DescribeResult(const AnnotationStore& result, std::string_view text);

// In quotes and on one line, with the middle of a long text elided.
std::string QuoteExcerpt(std::string_view text);

// The message, each source line with its part underlined and labelled, the example and the hint.
std::string Render(const Diagnostic& diagnostic);
std::string Render(std::span<const Diagnostic> diagnostics);

// "did you mean …?" if one of `candidates` is close to `name`, and otherwise `fallback`.
std::string Suggest(std::string_view name, std::span<const std::string> candidates,
                    std::string fallback);

}  // namespace timesmith
