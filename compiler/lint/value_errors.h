// Matches that are dropped, or that get a malformed value, through an error in their rule.
#pragma once

#include <map>
#include <set>

#include "compiler/lint/lint_context.h"

namespace timesmith {

class ValueErrorChecker {
 public:
  explicit ValueErrorChecker(LintContext& context) : context_(context) {}

  void Examine(const MatchTrace& trace, const TriedMatch& match);

  // Texts of the rule in which a capture takes text that is missing from its table. Where the
  // capture has few enough texts, all are tried.
  std::vector<Sample> ListSamplesWithoutKeys(uint32_t rule);

  // The missing keys are reported together, here.
  void Finish();

 private:
  struct MissingKeys {
    std::vector<std::string> keys;
    Diagnostic diagnostic;
  };

  void RecordMissingKey(const MatchTrace& trace, const TriedMatch& match);
  void ReportBadArgument(const MatchTrace& trace, const TriedMatch& match);
  void ReportAbsentGroup(const MatchTrace& trace, const TriedMatch& match);
  void CheckMod(const MatchTrace& trace, const TriedMatch& match);
  void CheckForm(const MatchTrace& trace, const TriedMatch& match);
  const std::vector<std::string>& ListTextsWithoutKey(uint32_t pattern, uint32_t table);
  Diagnostic MakeDiagnostic(const MatchTrace& trace, const TriedMatch& match, std::string message,
                            std::string hint) const;

  LintContext& context_;
  // By the node of the lookup.
  std::map<uint32_t, MissingKeys> missing_;
  // Each table with the shapes of the keys that are known to be missing.
  std::set<std::pair<uint32_t, std::string>> reported_keys_;
  // By pattern or routine, and table.
  std::map<std::tuple<bool, uint32_t, uint32_t>, std::vector<std::string>> texts_without_key_;
};

}  // namespace timesmith
