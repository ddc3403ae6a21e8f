#include "runtime/temporal/value_formatter.h"

#include "runtime/temporal/calendar/timex_string.h"

namespace timesmith {

std::optional<std::string> FormatValue(const Value& value) {
  if (const auto* duration = GetIf<Duration>(value)) return ToTimex(duration->ToTimeMlUnits());
  const auto* recurrence = GetIf<Recurrence>(value);
  if (recurrence == nullptr) return FormatBasicValue(value);
  if (const auto* interval = std::get_if<Duration>(&recurrence->every))
    return ToTimex(interval->ToTimeMlUnits());
  const std::optional<CalendarPeriod> pattern =
      ComputeRecurringPattern(std::get<TimeExpression>(recurrence->every));
  return pattern ? std::optional(ToTimex(*pattern)) : std::nullopt;
}

// The store has the layers one after another, so its TIMEX3 annotations are in text order.
void ValueFormatter::RememberTimexesBefore(uint32_t position) {
  const std::vector<Annotation>& annotations = context_.store.annotations;
  for (; context_.sees_timexes && next_annotation_ < annotations.size(); ++next_annotation_) {
    const Annotation& annotation = annotations[next_annotation_];
    if (!annotation.is_timex || !IsDateOrTime(annotation.type)) continue;
    if (annotation.span.end > position) return;
    resolver_->StartExpression(annotation.span.begin);
    if (const auto leading = ParseLeadingPeriod(annotation.value))
      resolver_->RememberResolved(leading->period);
  }
}

std::optional<std::string> ValueFormatter::Format(const Value& value, Span span) {
  if (const auto* id = GetIf<AnnotationId>(value))
    return std::string(context_.store.GetAnnotation(*id).span.In(context_.input.folded().source()));
  const auto* time = GetIf<TimeExpression>(value);
  if (time == nullptr) return FormatValue(value);
  if (!resolver_) {
    resolver_ = std::make_unique<Resolver>(context_.policy, context_.creation_time,
                                           values_.fixed_periods());
  }
  const uint32_t position = context_.input.folded().ToSource(span).begin;
  RememberTimexesBefore(position);
  resolver_->StartExpression(position);
  const std::optional<CalendarPeriod> period = resolver_->ComputePeriod(
      *time, resolver_->NeedsTense(*time) ? tenses_.Find(context_.input, span) : Tense::kPresent);
  return period ? std::optional(ToTimex(*period)) : std::nullopt;
}

bool ValueFormatter::FormatAttributes(const RuleMatch& match, std::vector<Attribute>& attributes) {
  attributes.reserve(match.attributes.size());
  for (const MatchAttribute& attribute : match.attributes) {
    std::optional<std::string> text = Format(attribute.value, match.span);
    const auto* target = GetIf<AnnotationId>(attribute.value);
    if (!text || (target != nullptr) != (attribute.type == ValueType::kAnnotation)) return false;
    attributes.push_back({std::string(attribute.name), *std::move(text), attribute.type,
                          target == nullptr ? AnnotationId() : *target});
  }
  return true;
}

}  // namespace timesmith
