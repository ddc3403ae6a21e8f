// HeidelTime's behaviour as parts of a pipeline. The settings of a pack select among them: see
// runtime/stage_registry.cc.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "runtime/heideltime/sentence_matcher.h"
#include "runtime/heideltime/tag_classes.h"
#include "runtime/heideltime/template_resolver.h"
#include "runtime/pipeline/pipeline_stage.h"
#include "runtime/temporal/normalizer.h"

namespace timesmith {

// Runs the rules of `timex` under Matching::kFirst.
class SentenceMatchStage final : public PipelineStage {
 public:
  explicit SentenceMatchStage(Matcher& matcher)
      : PipelineStage(kTimexLayer, Phase::kMatch), matcher_(matcher), sentence_matcher_(matcher) {}
  void Run(DocumentState& state) override;
  void ReleaseMemory() override { tokenization_ = {}; }

 private:
  Span GetNextSentenceBlock(const MatchInput& input, uint32_t begin);

  Matcher& matcher_;
  SentenceMatcher sentence_matcher_;
  // Completed only for a document that has a candidate.
  Tokenization tokenization_;
  std::vector<Candidate> candidates_;
};

// TenseSource::kTags.
class TagTenseProvider final : public TenseProvider {
 public:
  explicit TagTenseProvider(PackRegexes& regexes) : tag_classes_(regexes) {}
  Tense Find(const MatchInput& input, Span expression) override;

 private:
  TagClasses tag_classes_;
};

// Resolves values in HeidelTime's notation, which a rule of any pack can give.
class HeidelTimeTemplates final : public TemplateEvaluator {
 public:
  void StartDocument(Resolver& resolver, std::string_view domain) override;
  bool Resolve(std::string_view text, const RuleRecord& rule,
               const std::function<Tense()>& find_tense, Annotation& annotation) override;

  void set_has_before_christ(bool has_before_christ) { has_before_christ_ = has_before_christ; }

 private:
  std::optional<TemplateResolver> templates_;
  bool has_before_christ_ = false;
};

// Tells the templates whether any match, even one that will lose, is a date before Christ.
class EraStage final : public PipelineStage {
 public:
  explicit EraStage(HeidelTimeTemplates& templates)
      : PipelineStage(kTimexLayer, Phase::kOverlaps), templates_(templates) {}
  void Run(DocumentState& state) override;

 private:
  HeidelTimeTemplates& templates_;
};

// The second round of Overlaps::kHeidelTime, on the resolved annotations.
class PartialOverlapStage final : public PipelineStage {
 public:
  explicit PartialOverlapStage(const Pack& pack);
  void Run(DocumentState& state) override;

 private:
  // The names of the rules with STATES_ERA.
  std::set<std::string_view> era_rules_;
};

}  // namespace timesmith
