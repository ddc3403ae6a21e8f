// The stages that turn the winning matches of a layer into annotations and links.
#pragma once

#include "runtime/engine/link_matcher.h"
#include "runtime/pipeline/pipeline_stage.h"
#include "runtime/temporal/normalizer.h"

namespace timesmith {

// Takes the marks of the first pass out of the matches of the layer `timex`.
class MarkStage final : public PipelineStage {
 public:
  explicit MarkStage(TemporalNormalizer& normalizer)
      : PipelineStage(kTimexLayer, Phase::kOverlaps), normalizer_(normalizer) {}
  void Run(DocumentState& state) override { normalizer_.TakeMarks(state.matches); }

 private:
  TemporalNormalizer& normalizer_;
};

// Makes the annotations of the layer `timex`.
class TimexStage final : public PipelineStage {
 public:
  explicit TimexStage(TemporalNormalizer& normalizer)
      : PipelineStage(kTimexLayer, Phase::kResolve), normalizer_(normalizer) {}
  void Run(DocumentState& state) override;

 private:
  TemporalNormalizer& normalizer_;
};

// Makes the annotations of any other layer.
class AnnotationStage final : public PipelineStage {
 public:
  AnnotationStage(Matcher& matcher, LayerId layer, const TemporalValues& values,
                  TenseProvider& tenses)
      : PipelineStage(layer, Phase::kResolve),
        matcher_(matcher),
        values_(values),
        tenses_(tenses) {}
  void Run(DocumentState& state) override;

 private:
  Matcher& matcher_;
  const TemporalValues& values_;
  TenseProvider& tenses_;
};

// Makes the annotations of a layer available to lookups and selectors.
class IndexStage final : public PipelineStage {
 public:
  IndexStage(const Schema& schema, LayerId layer)
      : PipelineStage(layer, Phase::kLink), schema_(schema) {}
  void Run(DocumentState& state) override;

 private:
  const Schema& schema_;
};

class LinkStage final : public PipelineStage {
 public:
  LinkStage(Matcher& matcher, LayerId layer, const TemporalValues& values, TenseProvider& tenses,
            TenseTest tense_test)
      : PipelineStage(layer, Phase::kLink),
        matcher_(matcher),
        values_(values),
        tenses_(tenses),
        link_matcher_(matcher, layer, std::move(tense_test)) {}
  void Run(DocumentState& state) override;

 private:
  Matcher& matcher_;
  const TemporalValues& values_;
  TenseProvider& tenses_;
  LinkMatcher link_matcher_;
};

}  // namespace timesmith
