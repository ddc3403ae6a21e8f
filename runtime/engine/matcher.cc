#include "runtime/engine/matcher.h"

#include <algorithm>

#include "runtime/engine/values/value_limits.h"
#include "runtime/text/unicode.h"

namespace timesmith {

namespace {

// The part of `within` that lies at most `radius` bytes from `start`.
Span GetWindow(std::string_view text, uint32_t start, uint32_t radius, Span within) {
  if (start - within.begin > radius) within.begin = RoundDownToCodePoint(text, start - radius);
  if (within.end - start > radius) within.end = RoundDownToCodePoint(text, start + radius);
  return within;
}

}  // namespace

Matcher::Matcher(const Engine& engine, ValueSystem& values)
    : engine_(engine),
      tables_(engine.pack().tables()),
      values_(values),
      records_(std::make_unique_for_overwrite<std::array<Record, kStepBudget>>()),
      regexes_(tables_),
      state_{.records = records_->data(), .tables = &tables_} {
  ValidateCalls(tables_, values_.builtins());
}

void Matcher::StartDocument(uint32_t domain, Observer* observer) {
  domain_ = domain;
  observer_ = observer;
  exhausted_rule_ = kNoIndex;
  TakeValueLimitFlag();
}

bool Matcher::MeetsTagConstraints(const Attempt& attempt) {
  return std::ranges::all_of(
      Part(tables_.constraints, attempt.rule.constraints), [&](const TagConstraint& constraint) {
        const auto capture = FindCapture(state_, attempt.last_mark, constraint.slot);
        const auto tag =
            capture ? attempt.input.GetTag(attempt.evaluator.ToInputSpan(capture->span).begin) : "";
        return regexes_.Matches(constraint.pattern, tag);
      });
}

std::optional<Span> Matcher::FindExtent(const Attempt& attempt) const {
  Span extent = attempt.match.span;
  if (attempt.rule.first_slot != kNoIndex) {
    const auto first = FindCapture(state_, attempt.last_mark, attempt.rule.first_slot);
    const auto last = FindCapture(state_, attempt.last_mark, attempt.rule.last_slot);
    if (!first || !last) return std::nullopt;
    extent = {first->span.begin, last->span.end};
  }
  if (!attempt.input.may_start_at_spaces()) extent = TrimSpan(state_.window(), extent);
  return extent.empty() ? std::nullopt : std::optional(attempt.evaluator.ToInputSpan(extent));
}

bool Matcher::SetAttributes(const Attempt& attempt, RuleMatch& match) const {
  for (const AttributeRecord& attribute : Part(tables_.attributes, attempt.rule.attributes)) {
    Value value = attempt.evaluator.Evaluate(attribute.value, attempt.match);
    if (IsInvalid(value)) return false;
    if (const auto* number = GetIf<Number>(value);
        number != nullptr && attribute.type == ValueType::kText)
      value = number->ToString();
    const auto* text = GetIf<std::string>(value);
    if (!IsAbsent(value) && (text == nullptr || !text->empty()))
      match.attributes.push_back(
          {tables_.String(attribute.name), attribute.type, std::move(value)});
  }
  return true;
}

// An attribute that the rule does not set is taken from the annotations that the match replaces.
void Matcher::InheritAttributes(const Attempt& attempt, RuleMatch& match) const {
  const auto is_set = [&](std::string_view name) {
    const auto get_name = [this](const AttributeRecord& own) { return tables_.String(own.name); };
    return std::ranges::contains(match.attributes, name, &MatchAttribute::name) ||
           std::ranges::contains(Part(tables_.attributes, attempt.rule.attributes), name, get_name);
  };
  const auto get_end = [](const RuleMatch& part) { return part.span.end; };
  for (auto part = std::ranges::upper_bound(attempt.earlier, match.span.begin, {}, get_end);
       part != attempt.earlier.end() && part->span.end <= match.span.end; ++part) {
    const bool is_related = part->type == match.type || (tables_.types[part->type].is_timex != 0 &&
                                                         tables_.types[match.type].is_timex != 0);
    for (const MatchAttribute& attribute : part->attributes) {
      if (is_related && !is_set(attribute.name)) match.attributes.push_back(attribute);
    }
  }
}

std::optional<Rejection> Matcher::CheckExtent(const Attempt& attempt, RuleMatch& match) {
  const MatchInput& input = attempt.input;
  const Span whole = attempt.evaluator.ToInputSpan(attempt.match.span);
  if (!MeetsTagConstraints(attempt)) return Rejection::kPartOfSpeech;
  const std::optional<Span> extent = FindExtent(attempt);
  if (!extent) return Rejection::kOffset;
  if (attempt.rule.scope != Scope::kParagraph) {
    const Span folded = input.ToFolded(TrimSpan(input.text(), whole));
    if (input.FindScope(attempt.rule.scope, {folded.begin, folded.begin + 1}).end < folded.end)
      return Rejection::kScope;
  }
  match.span = input.ToFolded(*extent);
  match.matched_bytes = input.ToFolded(whole).size();
  match.type = attempt.rule.type;
  return std::nullopt;
}

std::optional<Rejection> Matcher::EvaluateFields(const Attempt& attempt, RuleMatch& match) const {
  const RuleRecord& rule = attempt.rule;
  if (rule.condition != kNoIndex && !attempt.evaluator.IsTrue(rule.condition, attempt.match)) {
    return Rejection::kCondition;
  }
  if (rule.kind == RuleKind::kPositive) {
    match.value = attempt.evaluator.EvaluateRoutine(rule.routine, attempt.match);
    if (!HasValue(match.value)) return Rejection::kValue;
    if (rule.type_by_granularity != 0 && values_.HasFineGranularity(match.value))
      match.type = tables_.settings[0].time_type;
  }
  if (!SetAttributes(attempt, match)) return Rejection::kValue;
  if (rule.kind == RuleKind::kPositive && !attempt.earlier.empty())
    InheritAttributes(attempt, match);
  return std::nullopt;
}

std::optional<Rejection> Matcher::EvaluateMatch(const Attempt& attempt, RuleMatch& match) {
  const std::optional<Rejection> rejection = EvaluateFields(attempt, match);
  if (TakeValueLimitFlag()) ReportLimit(match.rule);
  return rejection;
}

std::optional<Rejection> Matcher::Complete(const Attempt& attempt, RuleMatch& match) {
  std::optional<Rejection> rejection = CheckExtent(attempt, match);
  if (!rejection) rejection = EvaluateMatch(attempt, match);
  if (observer_ != nullptr) observer_->Attempted(attempt, match, rejection);
  return rejection;
}

bool Matcher::WasTruncated(const MatchInput& input, uint32_t start, Span window,
                           Span within) const {
  if (state_.hit_start && window.begin > within.begin) return true;
  return state_.hit_end && window.end < within.end &&
         (input.may_start_at_spaces() || input.IsUnbroken({start, window.end}));
}

// See "Note: long matches".
std::pair<uint32_t, Span> Matcher::Run(const MatchInput& input, const Candidate& candidate,
                                       Span within) {
  const uint32_t start = candidate.max_span.begin;
  Span window = GetWindow(input.text(), start, kShortMatchBytes, within);
  std::pair<uint32_t, Span> results = RunInWindow(input, candidate, window);
  if (!WasTruncated(input, start, window, within)) [[likely]]
    return results;
  // A layer that is already incomplete is spared the cost of long windows.
  if (exhausted_rule_ != kNoIndex) return results;
  window = GetWindow(input.text(), start, kMaxMatchBytes, within);
  results = RunInWindow(input, candidate, window);
  if (WasTruncated(input, start, window, within)) ReportLimit(candidate.rule);
  return results;
}

std::pair<uint32_t, Span> Matcher::RunInWindow(const MatchInput& input, const Candidate& candidate,
                                               Span window) {
  const uint32_t start = candidate.max_span.begin;
  state_.text = input.text().data() + window.begin;
  state_.input = &input;
  state_.size = window.size();
  state_.used = 1;
  state_.hit_start = state_.hit_end = false;
  const Span max_span{start - window.begin,
                      std::min(candidate.max_span.end, window.end) - window.begin};
  uint32_t results = 0;
  const RuleRecord& rule = tables_.rules[candidate.rule];
  // See "Note: branches".
  const bool has_branches = rule.has_branches != 0;
  if (!has_branches) results = engine_.Match(candidate.rule, max_span, state_);
  uint32_t* tail = &results;
  for (uint32_t branch = rule.check; has_branches && branch != kNoIndex;
       branch = tables_.rules[branch].check) {
    for (*tail = engine_.Match(branch, max_span, state_); *tail != 0;)
      tail = &state_.records[*tail].link;
  }
  if (!state_.exhausted()) return {results, max_span};
  ReportLimit(candidate.rule);
  return {0, max_span};
}

std::optional<uint32_t> Matcher::MatchFirst(const MatchInput& input, uint32_t rule, uint32_t start,
                                            Span within) {
  const auto [result, max_span] = Run(input, {{start, within.end}, rule}, within);
  first_result_ = result;
  return result == 0 ? std::nullopt
                     : std::optional(start + state_.records[result].position - max_span.begin);
}

std::optional<Span> Matcher::FindSlot(const MatchInput& input, uint32_t slot) {
  const std::optional<Capture> capture =
      FindCapture(state_, state_.records[first_result_].extra, slot);
  if (!capture) return std::nullopt;
  return Evaluator(state_, regexes_, values_, input, {}).ToInputSpan(capture->span);
}

std::optional<Rejection> Matcher::Accept(const MatchInput& input, Span span, RuleMatch& match) {
  Evaluator evaluator(state_, regexes_, values_, input, {});
  const Record& result = state_.records[first_result_];
  const Capture whole{{result.position - span.size(), result.position}, first_result_};
  return Complete({input, {}, evaluator, tables_.rules[match.rule], whole, result.extra}, match);
}

std::optional<RuleMatch> Matcher::Confirm(const MatchInput& input, const Candidate& candidate,
                                          std::span<const RuleMatch> earlier) {
  std::optional<RuleMatch> rule_match;
  if (ConfirmInto(input, candidate, earlier, single_match_))
    rule_match = std::move(single_match_.back());
  single_match_.clear();
  return rule_match;
}

Span Matcher::ListResults(const MatchInput& input, const Candidate& candidate) {
  auto [result, max_span] = Run(input, candidate, {0, input.size()});
  results_.clear();
  for (; result != 0; result = state_.records[result].link) results_.push_back(result);
  if (results_.size() > 1) {
    std::ranges::sort(results_, std::greater(),
                      [&](uint32_t r) { return std::pair(state_.records[r].position, ~r); });
  }
  return max_span;
}

void Matcher::ForEachAttempt(const MatchInput& input, const Candidate& candidate,
                             const std::function<void(const Attempt&)>& visit) {
  if (!Applies(candidate.rule)) return;
  const StageProfiler::Scope scope(profiler_, candidate.rule);
  const uint32_t start = ListResults(input, candidate).begin;
  Evaluator evaluator(state_, regexes_, values_, input, {});
  for (const uint32_t result : results_) {
    const Record& record = state_.records[result];
    const Capture match{{start, record.position}, result};
    const Span whole = evaluator.ToInputSpan(match.span);
    if (input.IsBoundary(whole.end) && input.IsUnbroken(whole))
      visit({input, {}, evaluator, tables_.rules[candidate.rule], match, record.extra});
  }
}

bool Matcher::ConfirmInto(const MatchInput& input, const Candidate& candidate,
                          std::span<const RuleMatch> earlier, std::vector<RuleMatch>& matches) {
  const RuleRecord& rule = tables_.rules[candidate.rule];
  if (!Applies(candidate.rule)) return false;
  const StageProfiler::Scope scope(profiler_, candidate.rule);
  const Span max_span = ListResults(input, candidate);
  Evaluator evaluator(state_, regexes_, values_, input, earlier);
  std::optional<Rejection> first_rejection;
  for (const uint32_t result : results_) {
    const Record& record = state_.records[result];
    const Capture match{{max_span.begin, record.position}, result};
    const Span whole = evaluator.ToInputSpan(match.span);
    std::optional<Rejection> rejection = Rejection::kBoundary;
    if (input.IsBoundary(whole.end) && input.IsUnbroken(whole)) {
      RuleMatch& rule_match = matches.emplace_back();
      rule_match.rule = candidate.rule;
      rejection = Complete({input, earlier, evaluator, rule, match, record.extra}, rule_match);
      if (!rejection) {
        if (profiler_ != nullptr) profiler_->CountMatch(candidate.rule);
        return true;
      }
      matches.pop_back();
    }
    if (!first_rejection) first_rejection = rejection;
  }
  if (observer_ != nullptr) {
    observer_->Rejected(candidate.rule, input.ToFolded(evaluator.ToInputSpan(max_span)),
                        first_rejection.value_or(Rejection::kPattern));
  }
  return false;
}

void Matcher::ConfirmPass(const MatchInput& input, std::span<const Candidate> candidates,
                          uint32_t pass, std::span<const RuleMatch> earlier,
                          std::vector<RuleMatch>& matches) {
  Span farthest;
  for (const Candidate& candidate : candidates) {
    const RuleRecord& rule = tables_.rules[candidate.rule];
    if (rule.pass != pass) continue;
    const bool competes = rule.kind != RuleKind::kMark;
    const Span max_span = input.ToFolded(candidate.max_span);
    if (competes && farthest.Contains(max_span) && farthest != max_span) continue;
    if (!ConfirmInto(input, candidate, earlier, matches)) continue;
    const Span span = matches.back().span;
    if (uses_pruning() && competes && rule.tenses == 0 && span.end > farthest.end) farthest = span;
  }
}

}  // namespace timesmith
