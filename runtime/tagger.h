#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/pipeline/document.h"

namespace timesmith {

class Observer;
class StageProfiler;

// Tags documents with one pack:
//
//   Tagger tagger(MakeVmEngine(Pack::Load("en.tspack")));
//   for (const Annotation& annotation : tagger.Tag(document).annotations) ...
//
// A tagger keeps its working memory between documents, so give each thread its own; they can
// share the engine.
class Tagger {
 public:
  explicit Tagger(std::shared_ptr<const Engine> engine);
  Tagger(Tagger&&) noexcept;
  Tagger& operator=(Tagger&&) noexcept;
  ~Tagger();

  // A document without a domain is news. Throws an Error if it exceeds kMaxDocumentBytes,
  // or if the pack does not declare its domain.
  TaggingResult Tag(const Document& document, Observer* observer = nullptr);

  const Pack& pack() const;

  // From now on, runs these layers: see SelectLayers. By default it runs `timex` and those that are
  // not on demand.
  void SetLayers(LayerSet layers);
  LayerSet layers() const;
  // Ignores SetLayers, so that the result has the layer `timex`.
  TaggingResult TagWithDefaultLayers(const Document& document);

  // From now on, charges its time to this profiler; null ends that.
  void SetProfiler(StageProfiler* profiler);

  // From now on, tags as if the pack did not have this rule; kNoIndex restores it.
  void ExcludeRule(uint32_t rule);

  // The sentences and tokens that HeidelTime's matching uses: the document's own, or else its
  // built-in ones.
  Tokenization Tokenize(const Document& document);
  // With the tag of each token too, if the pack's model would give them.
  Tokenization TokenizeWithTags(const Document& document);

  // The intervals of a document's annotations, as HeidelTime has them, in text order.
  std::vector<Interval> Intervals(const Document& document,
                                  std::span<const Annotation> annotations);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace timesmith
