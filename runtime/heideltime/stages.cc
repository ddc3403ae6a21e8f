#include "runtime/heideltime/stages.h"

#include <algorithm>
#include <iterator>

#include "runtime/engine/layer_scanner.h"
#include "runtime/heideltime/overlaps.h"
#include "runtime/heideltime/tag_tense.h"
#include "runtime/heideltime/temponyms.h"
#include "runtime/heideltime/tokenizer.h"

namespace timesmith {

// A block ends with a sentence, which no match can cross.
Span SentenceMatchStage::GetNextSentenceBlock(const MatchInput& input, uint32_t begin) {
  const Span block = GetNextBlock(input.text(), begin);
  if (block.end == input.size()) return block;
  if (begin == 0) CompleteTokenization(input.text(), matcher_.regexes(), tokenization_);
  const auto sentence =
      std::ranges::upper_bound(tokenization_.sentences, block.end, {}, &Span::end);
  return {begin, sentence == tokenization_.sentences.end() ? input.size()
                                                           : std::min(sentence->end, input.size())};
}

void SentenceMatchStage::Run(DocumentState& state) {
  tokenization_ = state.tokenization;
  const MatchInput& input = state.MakeInput(tokenization_, Matching::kFirst);
  if (Observer* observer = matcher_.observer()) observer->StartsPass(1, input);
  for (Span block; block.end < input.size();) {
    block = GetNextSentenceBlock(input, block.end);
    candidates_.clear();
    StageProfiler::Scope scope(matcher_.profiler(), Phase::kScan);
    matcher_.engine().Scan(input, GetScannerId(kTimexLayer, ScannerKind::kText), block,
                           candidates_);
    scope.MoveTo(Phase::kMatch);
    if (candidates_.empty()) continue;
    CompleteTokenization(input.text(), matcher_.regexes(), tokenization_);
    sentence_matcher_.MatchAll(input, candidates_, state.matches);
    state.invalid_value_rule =
        std::min(state.invalid_value_rule, sentence_matcher_.invalid_value_rule());
  }
}

Tense TagTenseProvider::Find(const MatchInput& input, Span expression) {
  return FindTenseByTags(tag_classes_, input, expression);
}

void HeidelTimeTemplates::StartDocument(Resolver& resolver, std::string_view domain) {
  templates_.emplace(resolver, domain, has_before_christ_ && domain == "narrative");
}

bool HeidelTimeTemplates::Resolve(std::string_view text, const RuleRecord& rule,
                                  const std::function<Tense()>& find_tense,
                                  Annotation& annotation) {
  for (Attribute& attribute : annotation.attributes) {
    if (attribute.name == kEmptyValueName)
      attribute.value = templates_->Resolve(attribute.value, find_tense).value_or("");
  }
  const bool is_date = IsDateOrTime(annotation.type);
  if (is_date) GetMutableTimexDetails(annotation).explicitness = GetDateExplicitness(text);
  std::optional<std::string> value =
      is_date ? templates_->ResolveDate(text, rule.states_era != 0, find_tense)
              : templates_->Resolve(text, find_tense);
  if (!value) return false;
  annotation.value = *std::move(value);
  return annotation.type != kTemponymType || SplitTemponym(annotation);
}

void EraStage::Run(DocumentState& state) {
  templates_.set_has_before_christ(std::ranges::any_of(state.matches, [](const RuleMatch& match) {
    const auto* value = GetIf<TemplateValue>(match.value);
    return value != nullptr && value->text.starts_with("BC");
  }));
}

PartialOverlapStage::PartialOverlapStage(const Pack& pack)
    : PipelineStage(kTimexLayer, Phase::kResolve) {
  for (const RuleRecord& rule : pack.tables().rules) {
    if (rule.states_era != 0) era_rules_.insert(pack.tables().String(rule.name));
  }
}

void PartialOverlapStage::Run(DocumentState& state) {
  std::vector<Annotation>& all = state.result.annotations;
  const auto states_era = [this](const Annotation& annotation) {
    return era_rules_.contains(annotation.rule);
  };
  if (state.first_annotation == 0) return MergePartialOverlaps(states_era, all);
  const auto first = all.begin() + static_cast<ptrdiff_t>(state.first_annotation);
  std::vector<Annotation> own(std::make_move_iterator(first), std::make_move_iterator(all.end()));
  all.erase(first, all.end());
  MergePartialOverlaps(states_era, own);
  std::ranges::move(own, std::back_inserter(all));
}

}  // namespace timesmith
