// The part of the HTML report that leads from each rule to its errors.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "eval/report/report.h"

namespace timesmith {

std::string EscapeHtml(std::string_view text);

// The id of the element that shows `pair` in its document.
std::string MakeErrorId(const Run& run, const ScoredDocument& document, const AlignedPair& pair);

class ErrorsByRule {
 public:
  // `run` must outlive this object.
  explicit ErrorsByRule(const Run& run);

  // The table of MakeRulesTable with sortable columns, and a link from each rule to its part of
  // FormatErrors.
  std::string FormatRuleTable(const Table& rules) const;

  // Each rule's errors in context, worst rule first. Held-out errors are only counted.
  std::string FormatErrors() const;

 private:
  struct Group {
    // Of its heading.
    std::string id;
    std::vector<std::pair<const ScoredDocument*, const AlignedPair*>> errors;
  };

  std::string FormatGroup(const std::string& rule, const Group& group) const;

  const Run& run_;
  // The empty name has the errors that no rule made, such as missed expressions.
  std::map<std::string, Group> groups_;
};

}  // namespace timesmith
