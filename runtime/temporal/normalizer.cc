#include "runtime/temporal/normalizer.h"

#include <algorithm>

#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/temporal/fragment.h"

namespace timesmith {
namespace {

void PreviewTimes(std::span<const RuleMatch> matches, const RewrittenText& folded,
                  Resolver& resolver) {
  for (const RuleMatch& match : matches) {
    if (const auto* time = GetIf<TimeExpression>(match.value))
      resolver.Preview(*time, folded.ToSource(match.span).begin, match.HasMark(Mark::kAside));
  }
}

}  // namespace

Annotation MakeAnnotation(const Pack& pack, const RewrittenText& folded, const RuleMatch& match) {
  const TypeSchema& type = pack.schema().types[match.type];
  return {.span = folded.ToSource(match.span),
          .type = type.name,
          .rule = pack.RuleName(match.rule),
          .is_timex = type.is_timex,
          .value_type = type.value_type,
          .layer = type.layer};
}

TemporalNormalizer::TemporalNormalizer(Matcher& matcher, const TemporalValues& values,
                                       TenseProvider& tenses, TemplateEvaluator& templates)
    : matcher_(matcher),
      tables_(matcher.tables()),
      values_(values),
      tenses_(tenses),
      templates_(templates) {}

void TemporalNormalizer::TakeMarks(std::vector<RuleMatch>& matches) {
  new_zeros_.clear();
  directions_.clear();
  std::erase_if(matches, [this](const RuleMatch& match) {
    if (tables_.rules[match.rule].kind != RuleKind::kMark) return false;
    if (const Mark mark = tables_.rules[match.rule].mark; mark == Mark::kNewZero) {
      new_zeros_.push_back(match.span.begin);
    } else {
      directions_.emplace_back(match.span, mark == Mark::kUntilNow ? -1 : 1);
    }
    if (Observer* observer = matcher_.observer()) observer->Won(match);
    return true;
  });
}

void TemporalNormalizer::AnchorDuration(const Resolver& resolver, Span span,
                                        Annotation& annotation) {
  while (!directions_.empty() && directions_.back().first.end <= span.begin) directions_.pop_back();
  if (directions_.empty() || !directions_.back().first.Overlaps(span)) return;
  TimexDetails& details = GetMutableTimexDetails(annotation);
  details.direction = directions_.back().second;
  details.reference_time = resolver.GetReferenceTimeOfNow();
}

Tense TemporalNormalizer::FindTense(const MatchInput& input, Span span) {
  const StageProfiler::Scope scope(matcher_.profiler(), Phase::kTense);
  const Tense tense = tenses_.Find(input, span);
  if (TemporalObserver* observer = ToTemporalObserver(matcher_.observer()))
    observer->FoundTense(tense);
  return tense;
}

bool TemporalNormalizer::ResolveTime(const MatchInput& input, Resolver& resolver,
                                     const RuleMatch& match, const TimeExpression& time,
                                     Annotation& annotation) {
  std::optional<Tense> tense;
  const auto find_tense = [&] {
    if (!tense) tense = FindTense(input, match.span);
    return *tense;
  };
  const std::optional<TimeExpression> anchored =
      antecedents_.AnchorAtMention(input, resolver, match.span, time, std::ref(find_tense));
  if (!anchored && resolver.NeedsTense(time)) find_tense();
  const bool is_aside = match.HasMark(Mark::kAside);
  const std::optional<Resolver::Reading> reading =
      resolver.Resolve(anchored ? *anchored : time, tense.value_or(Tense::kPresent), is_aside);
  if (!reading) return false;
  if (!is_aside) antecedents_.AddMention(match.span, reading->period);
  if (reading->alternative) annotation.alternative = ToTimex(*reading->alternative);
  annotation.value = ToTimex(reading->period);
  GetMutableTimexDetails(annotation).explicitness =
      tables_.rules[match.rule].is_implicit != 0 ? Explicitness::kImplicit : GetExplicitness(time);
  return true;
}

bool TemporalNormalizer::Resolve(const MatchInput& input, Resolver& resolver,
                                 const RuleMatch& match, Annotation& annotation) {
  for (; !new_zeros_.empty() && new_zeros_.back() <= match.span.begin; new_zeros_.pop_back())
    resolver.StartNewZero();
  resolver.StartExpression(annotation.span.begin, match.HasMark(Mark::kRangeEnd));
  if (const auto* time = GetIf<TimeExpression>(match.value)) {
    if (!ResolveTime(input, resolver, match, *time, annotation)) return false;
  } else if (const auto* notation = GetIf<TemplateValue>(match.value)) {
    const auto find_tense = [&] { return FindTense(input, match.span); };
    if (!templates_.Resolve(notation->text, tables_.rules[match.rule], std::ref(find_tense),
                            annotation)) {
      if (annotation.type != kTemponymType)
        invalid_value_rule_ = std::min(invalid_value_rule_, match.rule);
      return false;
    }
  } else {
    std::optional<std::string> value = FormatValue(match.value);
    if (!value) return false;
    annotation.value = *std::move(value);
  }
  GetMutableTimexDetails(annotation).reference_time = resolver.reference_time();
  if (GetIf<Duration>(match.value) != nullptr) AnchorDuration(resolver, match.span, annotation);
  return true;
}

TemporalNormalizer::Result TemporalNormalizer::Normalize(const ValueFormatter::Context& context,
                                                         std::string_view domain,
                                                         std::span<const RuleMatch> matches,
                                                         std::vector<Annotation>& annotations) {
  const RewrittenText& folded = context.input.folded();
  Observer* observer = matcher_.observer();
  Resolver resolver(context.policy, context.creation_time, values_.fixed_periods(),
                    ToTemporalObserver(observer));
  ValueFormatter formatter(context, values_, tenses_);
  templates_.StartDocument(resolver, domain);
  resolver.SetText(folded.source());
  antecedents_ = {};
  invalid_value_rule_ = kNoIndex;
  std::ranges::sort(new_zeros_, std::greater());
  std::ranges::sort(directions_, std::greater());
  PreviewTimes(matches, folded, resolver);

  const bool keeps_overlaps = tables_.settings[0].overlaps != Overlaps::kLongest;
  Span previous;
  bool follows_annotation = false;
  std::vector<Span> fragments;
  for (const RuleMatch& match : matches) {
    const StageProfiler::Scope scope(matcher_.profiler(), match.rule);
    Annotation annotation = MakeAnnotation(matcher_.engine().pack(), folded, match);
    // Two matches can share a character that folding made from one.
    if (!keeps_overlaps && previous.Overlaps(annotation.span)) continue;
    TimexDetails& details = GetMutableTimexDetails(annotation);
    details.tid = match.id;
    if (match.HasMark(Mark::kRangeEnd) && follows_annotation) details.range_start = previous.begin;
    if (observer != nullptr) observer->Resolves(match);
    const bool is_fragment = IsUnresolvableFragment(match);
    if (is_fragment) fragments.push_back(annotation.span);
    follows_annotation = formatter.FormatAttributes(match, annotation.attributes) &&
                         (is_fragment ? SetFragmentValue(match, values_, annotation)
                                      : Resolve(context.input, resolver, match, annotation));
    if (follows_annotation) {
      previous = annotation.span;
      if (observer != nullptr) observer->Annotated(annotation);
      annotations.push_back(std::move(annotation));
    } else if (observer != nullptr) {
      observer->Rejected(match.rule, match.span,
                         is_fragment ? Rejection::kFragment : Rejection::kImpossibleDate);
    }
  }
  return {resolver.needs_creation_time() || formatter.needs_creation_time(), invalid_value_rule_,
          std::move(fragments)};
}

}  // namespace timesmith
