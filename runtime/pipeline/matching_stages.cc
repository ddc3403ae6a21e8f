#include "runtime/pipeline/matching_stages.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "runtime/engine/overlaps.h"
#include "runtime/text/script.h"

namespace timesmith {
namespace {

// A digit, or two numerals such as 二十. One numeral is often part of a word, as in 四日市.
bool HasNumber(std::string_view text) {
  int numeral_count = 0;
  for (uint32_t position = 0; position < text.size();) {
    const char32_t c = NextCodePoint(text, position);
    if (IsAsciiDigit(c)) return true;
    numeral_count += u_getNumericValue(static_cast<UChar32>(c)) != U_NO_NUMERIC_VALUE ? 1 : 0;
  }
  return numeral_count >= 2;
}

}  // namespace

MatchStage::MatchStage(Matcher& matcher, LayerId layer, TenseTest tense_test)
    : PipelineStage(layer, Phase::kMatch),
      matcher_(matcher),
      scanner_(matcher, layer, ScannerKind::kText),
      tense_test_(std::move(tense_test)),
      has_tense_conditions_(
          std::ranges::any_of(matcher.tables().rules, [&](const RuleRecord& rule) {
            return rule.pass == 1 && rule.tenses != 0 && (rule.layers & GetBit(layer)) != 0;
          })) {}

void MatchStage::Run(DocumentState& state) {
  const PackTables& tables = matcher_.tables();
  const MatchInput& input = state.MakeInput(state.tokenization, Matching::kLongest);
  if (Observer* observer = matcher_.observer()) observer->StartsPass(1, input);
  scanner_.StartText(input);
  for (Span block; block.end < input.size();) {
    block = GetNextBlock(input.text(), block.end);
    scanner_.Scan(input, block, candidates_);
    // A candidate of the previous block may extend this far into this one.
    const uint32_t margin = std::min(block.begin == 0 ? 0 : kShortMatchBytes, block.size());
    if (matcher_.uses_pruning())
      DropIsolatedNegatives(tables, {block.begin + margin, block.end}, candidates_);
    matcher_.ConfirmPass(input, candidates_, 1, {}, state.matches);
  }
  if (!has_tense_conditions_) return;
  std::erase_if(state.matches, [&](const RuleMatch& match) {
    return tables.rules[match.rule].tenses != 0 && !tense_test_(input, match);
  });
}

void OverlapStage::Run(DocumentState& state) {
  resolve_overlaps_(matcher_, state.matches);
  std::erase_if(state.matches,
                [this](const RuleMatch& match) { return IsNegative(matcher_.tables(), match); });
  expression_spans_.clear();
  for (const RuleMatch& match : state.matches) {
    if (state.input->text().substr(match.span.begin, match.span.size() + 1).contains('.'))
      expression_spans_.push_back(match.span);
  }
  std::ranges::sort(expression_spans_);
  state.input->set_expression_spans(expression_spans_);
}

void CompositionStage::Run(DocumentState& state) {
  composer_.Compose(*state.input, state.matches);
  if (state.input->size() > kLargeDocumentBytes) composer_.ReleaseMemory();
}

// The dictionary has words with their particles, such as 今日は, so a change of script is a
// boundary.
bool WordBoundaryStage::SplitsWord(std::string_view text, uint32_t position) {
  if (position == 0 || position == text.size()) return false;
  return GetScript(CodePointBefore(text, position)) == GetScript(CodePointAt(text, position)) &&
         segmenter_.IsInsideWord(position);
}

void WordBoundaryStage::Run(DocumentState& state) {
  const std::string_view text = state.folded.text();
  segmenter_.StartText(text);
  std::erase_if(state.matches, [&](const RuleMatch& match) {
    const bool is_rejected =
        !HasNumber(match.span.In(text)) &&
        (SplitsWord(text, match.span.begin) || SplitsWord(text, match.span.end));
    if (is_rejected && matcher_.observer() != nullptr)
      matcher_.observer()->Rejected(match.rule, match.span, Rejection::kInsideWord);
    return is_rejected;
  });
}

}  // namespace timesmith
