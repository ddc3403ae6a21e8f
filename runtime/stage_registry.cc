// The only file outside runtime/heideltime that includes its headers.
#include "runtime/stage_registry.h"

#include <algorithm>

#include "runtime/engine/overlaps.h"
#include "runtime/heideltime/intervals.h"
#include "runtime/heideltime/overlaps.h"
#include "runtime/heideltime/stages.h"
#include "runtime/heideltime/tokenizer.h"
#include "runtime/pipeline/annotation_stages.h"
#include "runtime/pipeline/matching_stages.h"

namespace timesmith {

struct StageRegistry::SharedParts {
  SharedParts(Matcher& matcher, const TemporalValues& values)
      : cue_tenses(matcher),
        tag_tenses(matcher.regexes()),
        tense_test(std::bind_front(&TenseFinder::MeetsCondition, &cue_tenses)),
        normalizer(matcher, values,
                   matcher.tables().settings[0].tense == TenseSource::kTags
                       ? static_cast<TenseProvider&>(tag_tenses)
                       : cue_tenses,
                   templates) {}

  TenseFinder cue_tenses;
  TagTenseProvider tag_tenses;
  TenseTest tense_test;
  HeidelTimeTemplates templates;
  TemporalNormalizer normalizer;
};

StageRegistry::StageRegistry(Pipeline& pipeline)
    : pipeline_(pipeline),
      matcher_(pipeline.matcher()),
      shared_(std::make_unique<SharedParts>(matcher_, pipeline.values())) {
  for (size_t i = 0; i < matcher_.tables().layers.size(); ++i) {
    const auto layer = static_cast<LayerId>(i);
    if (layer == kTimexLayer) {
      AddTimexStages();
    } else {
      AddAnnotationStages(layer);
    }
    AddLinkStages(layer);
  }
}

StageRegistry::~StageRegistry() = default;

void StageRegistry::AddCompositionStages(LayerId layer) {
  AddStage<CompositionStage>(matcher_, layer, shared_->tense_test);
  if (matcher_.tables().settings[0].boundaries == Boundaries::kDictionary)
    AddStage<WordBoundaryStage>(matcher_, layer);
}

void StageRegistry::AddTimexStages() {
  const Pack& pack = matcher_.engine().pack();
  const bool merges_late = pack.settings().overlaps == Overlaps::kHeidelTime;
  if (pack.settings().matching == Matching::kFirst) {
    AddStage<SentenceMatchStage>(matcher_);
  } else {
    AddStage<MatchStage>(matcher_, kTimexLayer, shared_->tense_test);
  }
  AddStage<MarkStage>(shared_->normalizer);
  AddStage<EraStage>(shared_->templates);
  AddStage<OverlapStage>(matcher_, kTimexLayer,
                         merges_late ? DropContainedAsHeidelTime : ResolveOverlaps);
  AddCompositionStages(kTimexLayer);
  AddStage<TimexStage>(shared_->normalizer);
  if (merges_late) AddStage<PartialOverlapStage>(pack);
}

void StageRegistry::AddAnnotationStages(LayerId layer) {
  AddStage<MatchStage>(matcher_, layer, shared_->tense_test);
  AddStage<OverlapStage>(matcher_, layer, ResolveOverlaps);
  AddCompositionStages(layer);
  AddStage<AnnotationStage>(matcher_, layer, pipeline_.values(), shared_->cue_tenses);
}

void StageRegistry::AddLinkStages(LayerId layer) {
  const Schema& schema = matcher_.engine().pack().schema();
  const bool has_links = std::ranges::contains(schema.link_types, layer, &LinkTypeSchema::layer);
  const bool is_used = std::ranges::any_of(schema.layers, [&](const LayerSchema& other) {
    return (other.used_layers & GetBit(layer)) != 0;
  });
  if (has_links || is_used) AddStage<IndexStage>(schema, layer);
  if (has_links) {
    AddStage<LinkStage>(matcher_, layer, pipeline_.values(), shared_->cue_tenses,
                        shared_->tense_test);
  }
}

Tokenization StageRegistry::Tokenize(const Document& document) {
  Tokenization tokenization = document.tokenization;
  CompleteTokenization(document.text, matcher_.regexes(), tokenization);
  return tokenization;
}

std::vector<Interval> StageRegistry::FindIntervals(const Document& document,
                                                   std::span<const Annotation> annotations) {
  return timesmith::FindIntervals(matcher_, document.text, Tokenize(document).sentences,
                                  annotations);
}

bool DifferInValueRank(const PackTables& tables, const RuleMatch& a, const RuleMatch& b) {
  return RankValue(tables, a) != RankValue(tables, b);
}

}  // namespace timesmith
