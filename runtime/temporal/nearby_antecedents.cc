#include "runtime/temporal/nearby_antecedents.h"

namespace timesmith {
namespace {

// The bytes from a mention within which its sentence, or a later one, can depend on it.
constexpr uint32_t kMaxAntecedentDistance = 200;

bool IsPastTense(Tense tense) { return tense == Tense::kPast || tense == Tense::kPluperfect; }

// Whether `time` starts with an open time of `cycle`, alone or as the start of the range it ends.
bool StartsOpen(const TimeExpression& time, Unit cycle) {
  return time.anchor() == Anchor::kNow && !time.steps().empty() &&
         time.steps()[0].op == Step::Op::kOpen && time.steps()[0].unit == cycle;
}

}  // namespace

void NearbyAntecedents::AddMention(Span span, const CalendarPeriod& period) {
  if (!GetKnownGranularity(period)) return;
  if (Determines(period, Unit::kDay)) day_ = {span, period};
  if (period.granularity == Unit::kYear && !period.fiscal) {
    year_ = {span, period};
  } else if (year_ && year_->period.year != period.year) {
    year_.reset();
  }
}

bool NearbyAntecedents::SharesDay(const MatchInput& input, const Resolver& resolver, Span span,
                                  bool is_clock_time,
                                  const std::function<Tense()>& find_tense) const {
  if (!day_ || day_->span.end + kMaxAntecedentDistance < span.begin) return false;
  if (input.FindSentenceAround(span, kMaxAntecedentDistance).Contains(day_->span)) return true;
  // A later sentence stays on that day if its tense agrees.
  if (!resolver.refines_creation_day()) return false;
  const DayNumber day = GetDayRange(day_->period)->first;
  // A distant day, such as a date of birth, is background.
  constexpr int kMaxAgeDays = 366;
  if (day < resolver.creation_day() - kMaxAgeDays) return false;
  if (day < resolver.creation_day()) return IsPastTense(find_tense());
  // "I will call in the morning" more often means tomorrow.
  return day > resolver.creation_day() && is_clock_time && !IsPastTense(find_tense());
}

bool NearbyAntecedents::SharesYear(const MatchInput& input, const Resolver& resolver, Span span,
                                   const std::function<Tense()>& find_tense) const {
  // Room for a short preposition, as in "In 1998", but not for "Since 1998" or "Born in 1998".
  constexpr uint32_t kMaxPrefixLength = 4;
  if (!year_ || !resolver.refines_creation_day() || resolver.direction() == Direction::kFuture ||
      year_->span.end + kMaxAntecedentDistance < span.begin ||
      GetDayRange(year_->period)->last >= resolver.creation_day()) {
    return false;
  }
  const Span sentence = input.FindSentenceAround(span, 2 * kMaxAntecedentDistance);
  if (!sentence.Contains(year_->span)) return false;
  const size_t first_word = input.text().find_first_not_of(" \t\r\n.!?\"'`", sentence.begin);
  return first_word + kMaxPrefixLength >= year_->span.begin && find_tense() == Tense::kPast;
}

std::optional<TimeExpression> NearbyAntecedents::AnchorAtMention(
    const MatchInput& input, const Resolver& resolver, Span span, const TimeExpression& time,
    const std::function<Tense()>& find_tense) const {
  if (StartsOpen(time, Unit::kDay) &&
      SharesDay(input, resolver, span, time.granularity() >= Unit::kHour, find_tense)) {
    return time.AnchoredAt(Anchor::kThen);
  }
  if (time.is_open() && StartsOpen(time, Unit::kYear) &&
      SharesYear(input, resolver, span, find_tense)) {
    return time.AnchoredAt(Anchor::kThen).PickOccurrence(Pick::kSameCycle);
  }
  return std::nullopt;
}

}  // namespace timesmith
