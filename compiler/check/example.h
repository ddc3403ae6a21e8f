#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/parse/syntax.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

// An EXAMPLE or COUNTEREXAMPLE of a rule.
struct Example {
  std::string rule;
  SourcePosition position;
  // It is from a parent pack, whose behaviour this pack may have changed on purpose.
  bool is_inherited = false;
  bool is_counterexample = false;
  Document document;
  // One for each pair of brackets, in the order in which they open. An empty type is not compared.
  // Values are as written: every attribute has ValueType::kText, and an attribute that holds an
  // annotation has a bracket number, which counts from 1.
  std::vector<Annotation> expected;
  // Their arguments are indices in `expected`, and their roles are in the order written.
  std::vector<Link> expected_links;
};

// Reports syntax errors to `sources`. The caller validates the name of the domain.
std::optional<Example> ReadExample(const AttributeSyntax& attribute,
                                   const std::optional<CalendarPeriod>& default_time,
                                   SourceSet& sources);

}  // namespace timesmith
