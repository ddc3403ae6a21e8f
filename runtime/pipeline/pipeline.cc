#include "runtime/pipeline/pipeline.h"

#include <algorithm>
#include <utility>

#include "runtime/text/fold.h"
#include "runtime/text/unicode.h"
#include "runtime/tokens/tag_tables.h"

namespace timesmith {
namespace {

void SortLinks(std::vector<Link>& links) {
  std::ranges::stable_sort(links, [](const Link& a, const Link& b) {
    return std::ranges::lexicographical_compare(
        a.arguments, b.arguments, {}, &LinkArgument::annotation, &LinkArgument::annotation);
  });
}

}  // namespace

Pipeline::Pipeline(std::shared_ptr<const Engine> engine)
    : engine_(std::move(engine)),
      pack_(engine_->pack()),
      matcher_(*engine_, values_),
      layer_order_(OrderLayers(pack_.tables().layers)),
      selected_layers_(SelectLayers(pack_.schema(), {}).layers),
      stages_(layer_order_.size()) {
  if (HasModel(pack_.tables())) model_.emplace(pack_.tables());
  if (pack_.settings().uses_tokens != 0)
    tokens_.emplace(matcher_.regexes(), model_ ? &*model_ : nullptr);
}

void Pipeline::AddStage(std::unique_ptr<PipelineStage> stage) {
  stages_[Index(stage->layer())].push_back(std::move(stage));
}

const PackModel* Pipeline::StartModel(const Document& document) {
  if (!model_) return nullptr;
  model_->StartText();
  return document.tokenization.tokens.empty() ? &*model_ : nullptr;
}

const Tokenization& Pipeline::ConvertTags(const Tokenization& tokenization) {
  converted_tokenization_ = tokenization;
  for (size_t i = 0; i < tokenization.tags.size(); ++i)
    converted_tokenization_.tags[i] = MapLabelToTag(matcher_.regexes(), tokenization.tags[i]);
  return converted_tokenization_;
}

DocumentState Pipeline::StartText(const Document& document, const RewrittenText& folded,
                                  TaggingResult& result) {
  const PackModel* model = StartModel(document);
  if (tokens_) tokens_->StartText(folded, document.tokenization);
  values_.StartDocument();
  index_.StartDocument(result, pack_.schema().types.size());
  return {.document = document,
          .folded = folded,
          .model = model,
          .tokens = tokens_ ? &*tokens_ : nullptr,
          .index = &index_,
          .boundaries = pack_.settings().boundaries,
          .tokenization = document.tokenization.has_universal_tags
                              ? ConvertTags(document.tokenization)
                              : document.tokenization,
          .result = result,
          .matches = matches_};
}

TaggingResult Pipeline::Run(const Document& document, Observer* observer) {
  const uint32_t domain = pack_.schema().GetDomainIndex(document.domain);
  StageProfiler* profiler = matcher_.profiler();
  StageProfiler::Scope scope(profiler, Phase::kFold);
  // Neither the observer nor the profile of the rules gets the readings that folding tries.
  matcher_.SetProfiler(nullptr);
  matcher_.StartDocument(domain, nullptr);
  Fold(document.text, pack_.settings().folding, folded_, this);
  matcher_.SetProfiler(profiler);
  matcher_.StartDocument(domain, observer);

  TaggingResult result;
  DocumentState state = StartText(document, folded_, result);
  state.policy = pack_.tables().domains[domain].policy;
  uint32_t exhausted_rule = kNoIndex;
  for (const LayerId layer : layer_order_) {
    if ((selected_layers_ & GetBit(layer)) == 0) continue;
    if (observer != nullptr) observer->StartsLayer(layer);
    state.matches.clear();
    state.first_annotation = result.annotations.size();
    for (const std::unique_ptr<PipelineStage>& stage : stages_[Index(layer)]) {
      scope.MoveTo(stage->phase());
      stage->Run(state);
    }
    exhausted_rule = std::min(exhausted_rule, matcher_.TakeExhaustedRule());
  }
  if (layer_order_.size() > 1) SortAnnotations(result);
  if (!result.links.empty()) SortLinks(result.links);
  if (exhausted_rule != kNoIndex) result.exhausted_rule = pack_.RuleName(exhausted_rule);
  if (state.invalid_value_rule != kNoIndex)
    result.invalid_value_rule = pack_.RuleName(state.invalid_value_rule);
  if (document.text.size() > kLargeDocumentBytes) ReleaseMemory();
  return result;
}

void Pipeline::ReleaseMemory() {
  matches_ = std::vector<RuleMatch>();
  converted_tokenization_ = {};
  std::exchange(index_, {});
  std::exchange(folded_, {});
  for (const auto& stages : stages_) {
    for (const std::unique_ptr<PipelineStage>& stage : stages) stage->ReleaseMemory();
  }
}

// Only the matching stages of `timex` decide a reading, so the normalized text is the same
// whichever layers exist or run.
std::vector<Span> Pipeline::FindExpressions(std::string_view text) {
  RewrittenText folded;
  Fold(text, pack_.settings().folding, folded);
  const Document untokenized;
  TaggingResult unused;
  DocumentState state = StartText(untokenized, folded, unused);
  state.matches.clear();
  for (const std::unique_ptr<PipelineStage>& stage : stages_[Index(kTimexLayer)]) {
    if (stage->phase() >= Phase::kResolve) break;
    stage->Run(state);
  }
  std::vector<Span> spans;
  spans.reserve(state.matches.size());
  for (const RuleMatch& match : state.matches) spans.push_back(folded.ToSource(match.span));
  return spans;
}

bool Pipeline::IsInLexicon(std::string_view word) const {
  const auto is_listed = [this](std::string_view form) {
    return !model_->model().LookUp(form, {0, static_cast<uint32_t>(form.size())}).labels.empty();
  };
  return model_ && !word.empty() && (is_listed(word) || is_listed(ToLowercase(word)));
}

}  // namespace timesmith
