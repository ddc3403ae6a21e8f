#pragma once

#include <optional>
#include <vector>

#include "runtime/engine/matcher.h"
#include "runtime/pipeline/document.h"
#include "runtime/temporal/value_formatter.h"

namespace timesmith {

// What the stages pass to each other about one document.
struct DocumentState {
  const Document& document;
  const RewrittenText& folded;
  DomainPolicy policy;
  // Null if the pack has none, or if the document has tokens of its own.
  const PackModel* model = nullptr;
  // Null if no rule needs them.
  TokenLayer* tokens = nullptr;
  AnnotationIndex* index = nullptr;
  Boundaries boundaries = Boundaries::kCharacter;
  // The document's tokenization, with the tags in the pack's tag set.
  const Tokenization& tokenization;
  // The annotations of each layer follow those of the layer before, until all have run.
  TaggingResult& result;

  // The rest is about the current layer.

  // Set by its first stage.
  std::optional<MatchInput> input;
  std::vector<RuleMatch>& matches;
  // Where its annotations start in `result`.
  size_t first_annotation = 0;
  // See TaggingResult.
  uint32_t invalid_value_rule = kNoIndex;

  // Sets `input`.
  MatchInput& MakeInput(const Tokenization& input_tokenization, Matching matching) {
    input.emplace(folded, input_tokenization, matching, model);
    input->SetLayers(tokens, index);
    input->set_boundaries(boundaries);
    return *input;
  }

  ValueFormatter::Context MakeFormatterContext(bool sees_timexes) const {
    return {*input, policy, document.creation_time, result, sees_timexes};
  }
};

// One step in the making of a layer. An instance serves one thread.
class PipelineStage {
 public:
  // The stage writes `layer`, and reads the layers that the schema says that this one uses. Its
  // time is charged to `phase`.
  PipelineStage(LayerId layer, Phase phase) : layer_(layer), phase_(phase) {}
  PipelineStage(const PipelineStage&) = delete;
  PipelineStage& operator=(const PipelineStage&) = delete;
  virtual ~PipelineStage() = default;

  LayerId layer() const { return layer_; }
  Phase phase() const { return phase_; }

  virtual void Run(DocumentState& state) = 0;

  // Called after a large document.
  virtual void ReleaseMemory() {}

 private:
  LayerId layer_;
  Phase phase_;
};

// The working memory of a larger document is released as soon as possible.
inline constexpr size_t kLargeDocumentBytes = 1 << 20;

}  // namespace timesmith
