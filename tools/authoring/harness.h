#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "eval/scorers/run.h"
#include "tools/project/tagger_pool.h"

namespace timesmith {

// Runs packs and other taggers' output over one set of gold documents, which must outlive its runs.
class Harness {
 public:
  Harness(std::span<const GoldDocument> gold, ValueMatch match, FailureHandler on_failure)
      : gold_(gold), match_(match), on_failure_(std::move(on_failure)) {}

  // With a domain, every document is tagged as if it were of that one.
  Run RunPack(TaggerPool& pool, std::string_view domain = {}) const;

  // Scores a SavedOutput. The scored types are those that occur in it, and with `scores_all_types`
  // also those of the gold. A document that is missing or has another text is reported, and counts
  // as all missed. Documents that only `output` has are added to `omissions`, unless that is null.
  Run RunSaved(const std::filesystem::path& output, const GoldOptions& options,
               Omissions* omissions = nullptr, bool scores_all_types = false) const;

  // For each rule that contributed to `run`: the totals that the pack would give without it.
  std::map<std::string, CountsByType> ComputeAblatedTotals(TaggerPool& pool, const Run& run) const;

 private:
  std::span<const GoldDocument> gold_;
  ValueMatch match_;
  FailureHandler on_failure_;
};

// Sets the explicitness of dates and times from the built-in pack's result for their text alone, so
// that gold and any system are classified alike.
void ClassifyExpressions(TaggerPool::Worker& built_in, const Document& document,
                         std::vector<Annotation>& annotations);

}  // namespace timesmith
