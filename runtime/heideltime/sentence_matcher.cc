#include "runtime/heideltime/sentence_matcher.h"

#include <algorithm>

#include "runtime/heideltime/temponyms.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

bool Divides(char32_t c) { return c == '.' || c == '/' || c == '-' || c == U'–'; }

// Both look only inside the sentence, and see 0 beyond it.
class BoundaryChecker {
 public:
  BoundaryChecker(const MatchInput& input, Span sentence) : input_(input), sentence_(sentence) {}

  bool MayStart(uint32_t start) const {
    const char32_t before = Before(start);
    return !IsAsciiWord(before) && before != '$' && before != '+' &&
           (before != '.' || !IsAsciiDigit(Before(start - 1)));
  }

  bool MayEnd(uint32_t end) const {
    const char32_t after = After(end);
    return !IsAsciiWord(after) && after != U'°' &&
           ((after != '.' && after != ',') || !IsAsciiDigit(After(end + 1)));
  }

  bool FitsTokens(Span match) const {
    const char32_t before = Before(match.begin);
    const char32_t after = After(match.end);
    if (match == sentence_ || (before == ' ' && after == ' ')) return true;
    const std::vector<Span>& tokens = input_.tokenization().tokens;
    auto token = std::ranges::upper_bound(tokens, match.begin, {}, &Span::end);
    // HeidelTime sees no tokens in a sentence that is a single one.
    if (token != tokens.end() && *token == sentence_) return false;
    if (!Divides(before) && (token == tokens.end() || token->begin != match.begin)) return false;
    while (token != tokens.end() && token->end < match.end) ++token;
    return Divides(after) || (token != tokens.end() && token->end == match.end);
  }

 private:
  char32_t Before(uint32_t position) const {
    return position > sentence_.begin ? CodePointBefore(input_.text(), position) : 0;
  }
  char32_t After(uint32_t position) const {
    return position < sentence_.end ? CodePointAt(input_.text(), position) : 0;
  }

  const MatchInput& input_;
  Span sentence_;
};

}  // namespace

SentenceMatcher::SentenceMatcher(Matcher& matcher)
    : matcher_(matcher), tables_(matcher.engine().pack().tables()), neighbours_(tables_) {}

std::optional<Span> SentenceMatcher::Search(const MatchInput& input, uint32_t rule, Span starts,
                                            Span sentence) {
  const ByteTable& first_bytes =
      tables_.byte_tables[tables_.routines[tables_.rules[rule].routine].first_bytes];
  const bool skips = matcher_.uses_pruning();
  for (uint32_t start = starts.begin; start < starts.end; ++start) {
    const char byte = input.text()[start];
    if ((skips && first_bytes[static_cast<uint8_t>(byte)] == 0) || IsContinuationByte(byte))
      continue;
    if (const std::optional<uint32_t> end = matcher_.MatchFirst(input, rule, start, sentence))
      return Span{start, *end};
  }
  return std::nullopt;
}

bool SentenceMatcher::PassesFastCheck(const MatchInput& input, uint32_t rule, uint32_t start,
                                      Span sentence) {
  const uint32_t check = tables_.rules[rule].check;
  if (check == kNoIndex || searched_[check] == sentence.end) return true;
  // It mostly looks for a part of the match.
  if (!Search(input, check, {start, sentence.end}, sentence) &&
      !Search(input, check, {sentence.begin, start}, sentence)) {
    return false;
  }
  searched_[check] = sentence.end;
  return true;
}

// Whether any match that starts in `before` runs past its end, even one that is itself hidden.
bool SentenceMatcher::MayBeCovered(const MatchInput& input, uint32_t rule, Span before,
                                   Span sentence) {
  uint32_t from = neighbours_.FindEarliestStart(tables_.rules[rule].routine, input.text(), before);
  if (from == before.begin) return true;
  while (const std::optional<Span> match = Search(input, rule, {from, before.end}, sentence)) {
    if (match->end > before.end) return true;
    from = match->begin + 1;
  }
  return false;
}

bool SentenceMatcher::IsHidden(const MatchInput& input, uint32_t rule, uint32_t start,
                               Span sentence) {
  uint32_t& searched = searched_[rule] = std::max(searched_[rule], sentence.begin);
  if (matcher_.uses_pruning() && !MayBeCovered(input, rule, {searched, start}, sentence))
    searched = start;
  while (const std::optional<Span> earlier = Search(input, rule, {searched, start}, sentence)) {
    searched = std::max(earlier->end, earlier->begin + 1);
  }
  searched = std::max(searched, start);
  return searched > start;
}

void SentenceMatcher::Try(const MatchInput& input, const Candidate& candidate, Span sentence,
                          std::vector<RuleMatch>& matches) {
  const uint32_t rule = candidate.rule;
  const uint32_t start = candidate.max_span.begin;
  const BoundaryChecker boundaries(input, sentence);
  if (start < searched_[rule] || !boundaries.MayStart(start) || !matcher_.Applies(rule)) return;
  const StageProfiler::Scope scope(matcher_.profiler(), rule);

  const Span match{start, matcher_.MatchFirst(input, rule, start, sentence).value_or(start)};
  std::optional<Rejection> rejection = match.empty() ? Rejection::kPattern : Rejection::kBoundary;
  RuleMatch rule_match{.rule = rule};
  if (!match.empty() && boundaries.MayEnd(match.end) && boundaries.FitsTokens(match))
    rejection = matcher_.Accept(input, match, rule_match);

  // A table of temponyms is not expected to have most of the texts that their rules match.
  const bool is_invalid = (rejection == Rejection::kValue || rejection == Rejection::kOffset) &&
                          !IsTemponym(tables_, rule_match.type);
  if (!rejection || is_invalid) {
    if (!PassesFastCheck(input, rule, start, sentence)) {
      searched_[rule] = sentence.end;
      rejection = Rejection::kCondition;
    } else if (IsHidden(input, rule, start, sentence)) {
      rejection = Rejection::kPattern;
    } else {
      searched_[rule] = match.end;
      if (is_invalid) invalid_value_rule_ = std::min(invalid_value_rule_, rule);
    }
  }
  if (!rejection) {
    if (StageProfiler* profiler = matcher_.profiler()) profiler->CountMatch(rule);
    matches.push_back(std::move(rule_match));
  } else if (Observer* observer = matcher_.observer()) {
    observer->Rejected(rule, match.empty() ? candidate.max_span : match, *rejection);
  }
}

void SentenceMatcher::MatchAll(const MatchInput& input, std::span<const Candidate> candidates,
                               std::vector<RuleMatch>& matches) {
  searched_.assign(tables_.rules.size(), 0);
  invalid_value_rule_ = kNoIndex;
  const std::vector<Span>& sentences = input.tokenization().sentences;
  for (auto candidate = candidates.begin(); candidate != candidates.end();) {
    const auto sentence =
        std::ranges::upper_bound(sentences, candidate->max_span.begin, {}, &Span::end);
    if (sentence == sentences.end()) break;
    const size_t first = matches.size();
    for (; candidate != candidates.end() && candidate->max_span.begin < sentence->end;
         ++candidate) {
      if (candidate->max_span.begin >= sentence->begin) Try(input, *candidate, *sentence, matches);
    }
    in_order_.clear();
    for (RuleMatch& rule_match : std::span(matches).subspan(first))
      in_order_.push_back(&rule_match);
    std::ranges::sort(in_order_, {}, [this](const RuleMatch* m) {
      return std::tuple(tables_.rules[m->rule].priority, m->rule, m);
    });
    for (size_t i = 0; i < in_order_.size(); ++i)
      in_order_[i]->id = static_cast<uint32_t>(first + i + 1);
  }
}

}  // namespace timesmith
