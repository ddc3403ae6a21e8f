#include "runtime/pipeline/annotation_stages.h"

#include <algorithm>
#include <utility>

#include "runtime/engine/link_conflicts.h"

namespace timesmith {
namespace {

bool SeesTimexes(const Schema& schema, LayerId layer) {
  return layer == kTimexLayer || (schema.GetLayer(layer).used_layers & GetBit(kTimexLayer)) != 0;
}

}  // namespace

void TimexStage::Run(DocumentState& state) {
  TaggingResult& result = state.result;
  result.annotations.reserve(result.annotations.size() + state.matches.size());
  TemporalNormalizer::Result status =
      normalizer_.Normalize(state.MakeFormatterContext(true), state.document.GetDomainOrDefault(),
                            state.matches, result.annotations);
  result.needs_creation_time = result.needs_creation_time || status.needs_creation_time;
  result.fragments = std::move(status.fragments);
  state.invalid_value_rule = std::min(state.invalid_value_rule, status.invalid_value_rule);
}

void AnnotationStage::Run(DocumentState& state) {
  const Pack& pack = matcher_.engine().pack();
  Observer* observer = matcher_.observer();
  ValueFormatter formatter(state.MakeFormatterContext(SeesTimexes(pack.schema(), layer())), values_,
                           tenses_);
  std::vector<Annotation>& annotations = state.result.annotations;
  annotations.reserve(annotations.size() + state.matches.size());
  Span previous;
  for (const RuleMatch& match : state.matches) {
    Annotation annotation = MakeAnnotation(pack, state.folded, match);
    // Two matches can share a character that folding made from one.
    if (previous.Overlaps(annotation.span)) continue;
    if (observer != nullptr) observer->Resolves(match);
    std::optional<std::string> value = formatter.Format(match.value, match.span);
    if (!value || !formatter.FormatAttributes(match, annotation.attributes)) {
      if (observer != nullptr)
        observer->Rejected(match.rule, match.span, Rejection::kImpossibleDate);
      continue;
    }
    annotation.value = *std::move(value);
    previous = annotation.span;
    if (observer != nullptr) observer->Annotated(annotation);
    annotations.push_back(std::move(annotation));
  }
  if (formatter.needs_creation_time()) state.result.needs_creation_time = true;
}

void IndexStage::Run(DocumentState& state) {
  const std::vector<Annotation>& annotations = state.result.annotations;
  for (size_t i = state.first_annotation; i < annotations.size(); ++i) {
    const Annotation& annotation = annotations[i];
    const auto type = std::ranges::find_if(schema_.types, [&](const TypeSchema& candidate) {
      return candidate.layer == annotation.layer && candidate.name == annotation.type;
    });
    state.index->Add(static_cast<TypeId>(type - schema_.types.begin()),
                     static_cast<AnnotationId>(i),
                     {state.folded.FromSource(annotation.span.begin),
                      state.folded.FromSource(annotation.span.end)});
  }
}

void LinkStage::Run(DocumentState& state) {
  const Pack& pack = matcher_.engine().pack();
  Observer* observer = matcher_.observer();
  const MatchInput& input = state.MakeInput(state.tokenization, Matching::kLongest);
  if (observer != nullptr) observer->StartsLinks(input);
  const ValueFormatter::Context context =
      state.MakeFormatterContext(SeesTimexes(pack.schema(), layer()));
  std::vector<LinkMatch> links = link_matcher_.FindLinks(input);
  // A link with an impossible date must not displace a valid one.
  ValueFormatter validator(context, values_, tenses_);
  std::vector<Attribute> attributes;
  std::erase_if(links, [&](const LinkMatch& link) {
    attributes.clear();
    if (validator.FormatAttributes(link.match, attributes)) return false;
    if (observer != nullptr) {
      observer->Resolves(link.match);
      observer->Rejected(link.match.rule, link.match.span, Rejection::kImpossibleDate);
    }
    return true;
  });
  ResolveLinkConflicts(pack.tables(), observer, links);

  ValueFormatter formatter(context, values_, tenses_);
  for (const auto& [match, roles] : links) {
    const LinkTypeSchema& type = pack.schema().link_types[match.type];
    Link link{.type = type.name, .rule = pack.RuleName(match.rule), .layer = layer()};
    for (size_t i = 0; i < type.roles.size(); ++i) {
      if (const std::optional<AnnotationId> id = roles[i])
        link.arguments.push_back({type.roles[i].name, *id});
    }
    if (observer != nullptr) observer->Resolves(match);
    if (!formatter.FormatAttributes(match, link.attributes)) continue;
    if (observer != nullptr) observer->Linked(link, state.result);
    state.result.links.push_back(std::move(link));
  }
  if (formatter.needs_creation_time()) state.result.needs_creation_time = true;
}

}  // namespace timesmith
