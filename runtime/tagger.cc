#include "runtime/tagger.h"

#include <utility>

#include "runtime/base/error.h"
#include "runtime/stage_registry.h"

namespace timesmith {

struct Tagger::Implementation {
  explicit Implementation(std::shared_ptr<const Engine> engine)
      : pipeline(std::move(engine)), stages(pipeline) {}

  Pipeline pipeline;
  StageRegistry stages;
};

Tagger::Tagger(std::shared_ptr<const Engine> engine)
    : implementation_(std::make_unique<Implementation>(std::move(engine))) {}
Tagger::Tagger(Tagger&&) noexcept = default;
Tagger& Tagger::operator=(Tagger&&) noexcept = default;
Tagger::~Tagger() = default;

TaggingResult Tagger::Tag(const Document& document, Observer* observer) {
  if (document.text.size() > kMaxDocumentBytes) {
    throw Error(ErrorCode::kLimitExceeded, "the document has {} bytes, and the limit is {}",
                document.text.size(), kMaxDocumentBytes)
        .WithHint("split it");
  }
  return implementation_->pipeline.Run(document, observer);
}

const Pack& Tagger::pack() const { return implementation_->pipeline.matcher().engine().pack(); }

void Tagger::SetLayers(LayerSet layers) { implementation_->pipeline.SetLayers(layers); }

LayerSet Tagger::layers() const { return implementation_->pipeline.layers(); }

TaggingResult Tagger::TagWithDefaultLayers(const Document& document) {
  const auto restore = [selected = layers()](Tagger* tagger) { tagger->SetLayers(selected); };
  const std::unique_ptr<Tagger, decltype(restore)> guard(this, restore);
  SetLayers(SelectLayers(pack().schema(), {}).layers);
  return Tag(document);
}

void Tagger::SetProfiler(StageProfiler* profiler) {
  implementation_->pipeline.matcher().SetProfiler(profiler);
}

void Tagger::ExcludeRule(uint32_t rule) { implementation_->pipeline.matcher().ExcludeRule(rule); }

Tokenization Tagger::Tokenize(const Document& document) {
  return implementation_->stages.Tokenize(document);
}

Tokenization Tagger::TokenizeWithTags(const Document& document) {
  Tokenization tokenization = Tokenize(document);
  if (const PackModel* model = implementation_->pipeline.StartModel(document)) {
    for (const Span token : tokenization.tokens)
      tokenization.tags.emplace_back(model->GetTag(document.text, token.begin));
  }
  return tokenization;
}

std::vector<Interval> Tagger::Intervals(const Document& document,
                                        std::span<const Annotation> annotations) {
  return implementation_->stages.FindIntervals(document, annotations);
}

}  // namespace timesmith
