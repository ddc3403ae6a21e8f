#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "eval/corpus/gold.h"
#include "eval/scorers/measures.h"

namespace timesmith {

// A system's output for one gold document. It points into itself and the gold, so it is move-only.
struct ScoredDocument {
  ScoredDocument(const GoldDocument& gold_document, AnnotationStore output,
                 std::shared_ptr<const ScoringPlan> scoring_plan);
  ScoredDocument(ScoredDocument&&) = default;
  ScoredDocument& operator=(ScoredDocument&&) = default;
  ~ScoredDocument() = default;

  std::string_view text() const { return gold->document.text; }

  const GoldDocument* gold;
  // With spans in the gold text. It may have types that `plan` does not score.
  AnnotationStore system;
  // As in TaggingResult. Empty for saved output.
  std::vector<Span> fragments;
  std::shared_ptr<const ScoringPlan> plan;
  std::vector<AlignedPair> aligned_pairs;
  // An entry for each type of `plan`.
  CountsByType counts;
};

// One system over the gold, in the gold's order.
struct Run {
  std::vector<ScoredDocument> documents;
  // The types that the system can produce, whether or not the gold annotates them.
  TypeCatalog catalog;
  // True for a baseline whose format could not record other types than TIMEX3.
  bool is_timex_only = false;
  // "file:line", by the name of the rule and the language of the documents that it ran on.
  std::map<std::pair<std::string, std::string>, std::string> rule_locations;
  // Owns the rule names that the annotations point to.
  std::vector<std::shared_ptr<const void>> owners;

  CountsByType ComputeTotals() const;
  // The report names of the types that are scored in some document, except TIMEX3.
  std::vector<std::string> ListOtherTypes() const;

  // Empty if the rule is unknown.
  std::string FindRuleLocation(const std::string& rule, const ScoredDocument& document) const;
  // The distinct locations in all languages, separated by commas.
  std::string FormatRuleLocations(const std::string& rule) const;
};

// Decides what to score in each corpus, which is a directory or a file with several documents.
// A type or attribute is scored where `catalog` has it and the corpus annotates it. TIMEX3 is also
// scored in a corpus that annotates no type of `catalog`, if another corpus annotates TIMEX3 or no
// corpus annotates anything.
class Scorer {
 public:
  Scorer(TypeCatalog catalog, std::span<const GoldDocument> gold, ValueMatch match);

  // `gold` is one of the constructor's documents. Threads may call this concurrently.
  ScoredDocument Score(const GoldDocument& gold, AnnotationStore output) const;

  // A run without documents.
  Run MakeRun() const { return {.catalog = catalog_}; }

 private:
  TypeCatalog catalog_;
  std::map<std::string, std::shared_ptr<const ScoringPlan>> plans_by_corpus_;
};

// Adds the gold and the output that `run` does not score.
void CountUnscoredItems(const Run& run, Omissions& omissions);

// A message for each gold attribute that must be the id of an annotation and is not.
std::vector<std::string> ListDanglingReferences(const Run& run);

}  // namespace timesmith
