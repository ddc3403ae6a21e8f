#pragma once

#include <string>
#include <vector>

#include "runtime/base/names.h"
#include "runtime/base/span.h"

namespace timesmith {

enum class HighlightKind : uint8_t {
  kKeyword,
  kProperty,
  kComment,
  kString,
  kRegex,
  kPattern,
  kType,
  kFunction,
  kVariable,
  kNumber,
  kNamespace,
};
// As the Language Server Protocol names them.
inline constexpr Names<11> kHighlightKindNames = {"keyword",  "property", "comment",  "string",
                                                  "regexp",   "class",    "type",     "function",
                                                  "variable", "number",   "namespace"};

struct HighlightSpan {
  Span span;
  HighlightKind kind = HighlightKind::kKeyword;
};

// In order, without overlaps and never across a line end. The file may have syntax errors.
std::vector<HighlightSpan> HighlightRules(const std::string& text);

}  // namespace timesmith
