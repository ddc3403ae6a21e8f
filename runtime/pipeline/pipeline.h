#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/pipeline/pipeline_stage.h"
#include "runtime/tokens/pack_model.h"
#include "runtime/tokens/token_layer.h"

namespace timesmith {

// Normalizes the text of a document, and runs the stages of the selected layers, each layer after
// those that it uses. It serves one thread.
class Pipeline final : private Dehyphenator {
 public:
  explicit Pipeline(std::shared_ptr<const Engine> engine);

  // Add the stages of a layer in their order. They may keep references to matcher() and values().
  void AddStage(std::unique_ptr<PipelineStage> stage);
  // `layers` must include all that they use.
  void SetLayers(LayerSet layers) { selected_layers_ = layers; }
  LayerSet layers() const { return selected_layers_; }

  TaggingResult Run(const Document& document, Observer* observer);

  Matcher& matcher() { return matcher_; }
  TemporalValues& values() { return values_; }

  // The model that gives this document its tags, or null. Tokens that come without tags stay
  // untagged.
  const PackModel* StartModel(const Document& document);

 private:
  DocumentState StartText(const Document& document, const RewrittenText& folded,
                          TaggingResult& result);
  const Tokenization& ConvertTags(const Tokenization& tokenization);
  void ReleaseMemory();

  std::vector<Span> FindExpressions(std::string_view text) override;
  bool IsInLexicon(std::string_view word) const override;

  std::shared_ptr<const Engine> engine_;
  const Pack& pack_;
  TemporalValues values_;
  Matcher matcher_;
  std::optional<PackModel> model_;
  std::optional<TokenLayer> tokens_;
  std::vector<LayerId> layer_order_;
  LayerSet selected_layers_;
  // By layer.
  std::vector<std::vector<std::unique_ptr<PipelineStage>>> stages_;

  RewrittenText folded_;
  Tokenization converted_tokenization_;
  AnnotationIndex index_;
  std::vector<RuleMatch> matches_;
};

}  // namespace timesmith
