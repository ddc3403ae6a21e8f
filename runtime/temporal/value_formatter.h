#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/temporal/resolver/resolver.h"
#include "runtime/temporal/tense.h"
#include "runtime/temporal/values/temporal_values.h"

namespace timesmith {

// The canonical text of a value that needs no context: any but a time or an annotation.
std::optional<std::string> FormatValue(const Value& value);

// Gives the values of one document their canonical text, except the values of TIMEX3 annotations. A
// time is resolved as a TIMEX3 at its position would be, but no later time counts from it. Pass the
// matches in text order.
class ValueFormatter {
 public:
  struct Context {
    const MatchInput& input;
    DomainPolicy policy;
    const std::optional<CalendarPeriod>& creation_time;
    // Its TIMEX3 annotations are the antecedents, if `sees_timexes`.
    const AnnotationStore& store;
    bool sees_timexes = false;
  };

  ValueFormatter(const Context& context, const TemporalValues& values, TenseProvider& tenses)
      : context_(context), values_(values), tenses_(tenses) {}

  // `span` is that of the match. Fails if the calendar has no such date.
  std::optional<std::string> Format(const Value& value, Span span);
  // Appends the attributes of `match`, and fails likewise.
  bool FormatAttributes(const RuleMatch& match, std::vector<Attribute>& attributes);

  bool needs_creation_time() const { return resolver_ && resolver_->needs_creation_time(); }

 private:
  void RememberTimexesBefore(uint32_t position);

  Context context_;
  const TemporalValues& values_;
  TenseProvider& tenses_;
  // Made for the first time value.
  std::unique_ptr<Resolver> resolver_;
  size_t next_annotation_ = 0;
};

}  // namespace timesmith
