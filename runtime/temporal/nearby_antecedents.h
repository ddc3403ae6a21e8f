// Decides when a time that would count from `now` belongs to a mention just before it instead: a
// time of day to a day, and a month to the year that opens its sentence.
#pragma once

#include <functional>
#include <optional>

#include "runtime/engine/match_input.h"
#include "runtime/temporal/resolver/resolver.h"

namespace timesmith {

// Serves one document, in text order. Spans are in the folded text.
class NearbyAntecedents {
 public:
  // Call this for each resolved time that is not an aside.
  void AddMention(Span span, const CalendarPeriod& period);

  // `time` anchored at the last mention, or nullopt if it counts from `now`. `find_tense` gives the
  // tense at `span`, and is called only where that decides.
  std::optional<TimeExpression> AnchorAtMention(const MatchInput& input, const Resolver& resolver,
                                                Span span, const TimeExpression& time,
                                                const std::function<Tense()>& find_tense) const;

 private:
  struct Mention {
    Span span;
    CalendarPeriod period;
  };

  bool SharesDay(const MatchInput& input, const Resolver& resolver, Span span, bool is_clock_time,
                 const std::function<Tense()>& find_tense) const;
  bool SharesYear(const MatchInput& input, const Resolver& resolver, Span span,
                  const std::function<Tense()>& find_tense) const;

  // The last mention of a day.
  std::optional<Mention> day_;
  // The last mention of a bare year, unless another year has been mentioned since.
  std::optional<Mention> year_;
};

}  // namespace timesmith
