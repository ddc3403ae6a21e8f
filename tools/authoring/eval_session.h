#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "eval/report/report.h"
#include "tools/authoring/harness.h"

namespace timesmith {

struct EvalJob {
  GoldRequest gold;
  TaggingOptions tagging;
  // Another tagger's output to score in place of a pack, or empty.
  std::filesystem::path system;
  // Also score the gold's types that `system` never uses, as between two annotators.
  bool scores_all_types = false;
  ValueMatch match = ValueMatch::kExact;
  uint64_t seed = 1;

  // What the report has besides the scores. Its grouping, measures and tolerance are those of
  // `layout`.
  Report layout;
  std::optional<ErrorFilter> error_filter;
  bool confidence = false;
  bool missed_shapes = false;
  bool rules = false;
  bool cross_domain = false;

  // What to compare with: at most one of a baseline file and a git revision.
  std::filesystem::path baseline;
  std::string revision;
};

// The line of a baseline that says how it was scored.
std::string FormatOptionsLine(ValueMatch match, const ResourceOptions& resources);

// Gold that is read once, and can be scored again as the rules change.
class EvalSession {
 public:
  // Documents that cannot be read or scored go to `on_failure`. Throws an Error if there is no
  // gold.
  EvalSession(const Installation& installation, EvalJob job, const FailureHandler& on_failure);

  // Reads the rules as they are now. Throws an Error if they do not compile, or if the gold has no
  // annotation of a type that is scored.
  Run Score();

  // Whether Score would now use other rules than it last did. Throws as Score does.
  bool RulesHaveChanged() const;

  // `run` is the last result of Score, and must outlive the report.
  Report MakeReport(const Run& run);

  std::string FormatBaseline(const Run& run) const;
  std::vector<std::string> ListWarnings() const;

 private:
  bool needs_kinds() const;
  std::optional<Comparison> CompareWithEarlier(const Run& run) const;
  Table ScoreAcrossDomains() const;
  void RequireScoredGold(const Run& run) const;

  const Installation& installation_;
  EvalJob job_;
  FailureHandler on_failure_;
  // Null if saved output is scored.
  std::unique_ptr<TaggerPool> pool_;
  bool has_scored_ = false;
  // Those of reading the gold; and those together with the ones of the last run.
  Omissions gold_omissions_;
  Omissions omissions_;
  std::vector<GoldDocument> gold_;
  // Set if drafts were excluded.
  std::optional<std::string> drafts_warning_;
  // Set if the baseline predates some measures.
  std::optional<std::string> baseline_warning_;
  Harness harness_;
};

}  // namespace timesmith
