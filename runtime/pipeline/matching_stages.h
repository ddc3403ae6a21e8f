// The stages that turn text into the winning matches of a layer.
#pragma once

#include <vector>

#include "runtime/engine/composer.h"
#include "runtime/engine/layer_scanner.h"
#include "runtime/pipeline/pipeline_stage.h"
#include "runtime/tokens/dictionary_segmenter.h"

namespace timesmith {

// Runs the first pass under Matching::kLongest.
class MatchStage final : public PipelineStage {
 public:
  MatchStage(Matcher& matcher, LayerId layer, TenseTest tense_test);
  void Run(DocumentState& state) override;

 private:
  Matcher& matcher_;
  LayerScanner scanner_;
  TenseTest tense_test_;
  bool has_tense_conditions_;
  std::vector<Candidate> candidates_;
};

// Leaves the positive matches that win under `resolve_overlaps`.
class OverlapStage final : public PipelineStage {
 public:
  using Policy = void (*)(const Matcher& matcher, std::vector<RuleMatch>& matches);

  OverlapStage(Matcher& matcher, LayerId layer, Policy resolve_overlaps)
      : PipelineStage(layer, Phase::kOverlaps),
        matcher_(matcher),
        resolve_overlaps_(resolve_overlaps) {}
  void Run(DocumentState& state) override;

 private:
  Matcher& matcher_;
  Policy resolve_overlaps_;
  // The matches that contain or precede a period, which may end a sentence.
  std::vector<Span> expression_spans_;
};

// Runs the passes after the first.
class CompositionStage final : public PipelineStage {
 public:
  CompositionStage(Matcher& matcher, LayerId layer, TenseTest tense_test)
      : PipelineStage(layer, Phase::kCompose), composer_(matcher, layer, std::move(tense_test)) {}
  void Run(DocumentState& state) override;

 private:
  Composer composer_;
};

// Under Boundaries::kDictionary, drops each match that has no number and starts or ends inside a
// word. It follows composition, since the parts of an expression may split a word, as 三日 splits
// 日前. A number is stronger evidence than the dictionary, which has 日夜 in 10日夜.
class WordBoundaryStage final : public PipelineStage {
 public:
  WordBoundaryStage(const Matcher& matcher, LayerId layer)
      : PipelineStage(layer, Phase::kOverlaps), matcher_(matcher) {}
  void Run(DocumentState& state) override;

 private:
  bool SplitsWord(std::string_view text, uint32_t position);

  const Matcher& matcher_;
  DictionarySegmenter segmenter_;
};

}  // namespace timesmith
