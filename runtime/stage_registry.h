#pragma once

#include <memory>
#include <vector>

#include "runtime/pipeline/pipeline.h"

namespace timesmith {

// Adds to a pipeline the stages that its pack's schema and settings call for, and owns what those
// stages share. It must live as long as the pipeline runs.
class StageRegistry {
 public:
  explicit StageRegistry(Pipeline& pipeline);
  StageRegistry(const StageRegistry&) = delete;
  StageRegistry& operator=(const StageRegistry&) = delete;
  ~StageRegistry();

  // See Tagger::Tokenize and Tagger::Intervals.
  Tokenization Tokenize(const Document& document);
  std::vector<Interval> FindIntervals(const Document& document,
                                      std::span<const Annotation> annotations);

 private:
  struct SharedParts;

  template <class Stage, class... Arguments>
  void AddStage(Arguments&&... arguments) {
    pipeline_.AddStage(std::make_unique<Stage>(std::forward<Arguments>(arguments)...));
  }
  void AddCompositionStages(LayerId layer);
  void AddTimexStages();
  void AddAnnotationStages(LayerId layer);
  void AddLinkStages(LayerId layer);

  Pipeline& pipeline_;
  Matcher& matcher_;
  std::unique_ptr<SharedParts> shared_;
};

// Under Overlaps::kHeidelTime: whether the values of two matches decide between them, before the
// order of their rules does.
bool DifferInValueRank(const PackTables& tables, const RuleMatch& a, const RuleMatch& b);

}  // namespace timesmith
