#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/pack/policies.h"
#include "runtime/temporal/calendar/calendar_period.h"
#include "runtime/temporal/resolver/narrative.h"
#include "runtime/temporal/resolver/occurrence.h"
#include "runtime/temporal/resolver/recent_days.h"
#include "runtime/temporal/temporal_observer.h"
#include "runtime/temporal/values/time_expression.h"

namespace timesmith {

// Resolves the expressions of one document to calendar periods. Pass them in text order: each
// result is recorded, and may become the reference time of later expressions.
class Resolver {
 public:
  // `fixed_periods` has the periods of Anchor::kFixed, and must outlive this object.
  Resolver(DomainPolicy policy, const std::optional<CalendarPeriod>& creation_time,
           const std::vector<CalendarPeriod>& fixed_periods, TemporalObserver* observer = nullptr)
      : policy_(policy),
        fixed_periods_(fixed_periods),
        observer_(observer),
        creation_time_(creation_time),
        from_creation_(policy.reference == Reference::kCreation ||
                       (policy.reference == Reference::kCreationOrMention && creation_time)) {
    if (policy.reference == Reference::kCreation && policy.mentions == Mentions::kLoose &&
        creation_time && Determines(*creation_time, Unit::kDay)) {
      creation_day_ = GetDayRange(*creation_time)->first;
    }
  }

  // Whether `now` is the creation time.
  bool counts_from_creation() const { return from_creation_; }

  // Sets the byte offset of the next expression. After Resolve, reference_time() returns the
  // reference time that the expression used.
  void StartExpression(uint32_t position, bool ends_range = false) {
    ends_range_ = ends_range;
    position_ = position;
    reference_time_ = {};
  }
  ReferenceTime reference_time() const { return reference_time_; }

  // The reference time that `now` has at the current position. Changes no state.
  ReferenceTime GetReferenceTimeOfNow() const {
    if (from_creation_)
      return {creation_time_ ? ReferenceTime::Kind::kCreationTime : ReferenceTime::Kind::kNothing};
    const std::optional<MentionRecord>& dated = mentioned_[Index(Unit::kYear)];
    return dated && !is_off_calendar_
               ? ReferenceTime{ReferenceTime::Kind::kMention, dated->position}
               : ReferenceTime{};
  }

  // Whether `now` is a known creation day, and mentions may override it. False for HeidelTime's
  // policies.
  bool refines_creation_day() const { return creation_day_.has_value(); }
  Direction direction() const { return policy_.direction; }
  // Requires refines_creation_day().
  DayNumber creation_day() const { return *creation_day_; }

  // Lets paragraphs, headings and parentheses count as evidence. Call this before Preview.
  // Positions are offsets into `text`, which must outlive this object.
  void SetText(std::string_view text) {
    outline_ = NarrativeOutline(text);
    recent_days_ = RecentDays(text);
  }

  // Call this for every expression of the document, in order, before Resolve. It collects the order
  // of day and month, and the outline of a narrative.
  void Preview(const TimeExpression& expression, uint32_t position, bool is_aside);

  // From here on, offsets count from another time point zero, if any has counted from this one.
  void StartNewZero();

  // Whether Resolve would use a tense. Finding a tense is costly, so call this first.
  bool NeedsTense(const TimeExpression& expression) const;

  struct Reading {
    CalendarPeriod period;
    // The other reading, if a default decided between two.
    std::optional<CalendarPeriod> alternative;
  };

  // Fails if the calendar has no such date. An aside does not move the reference time.
  std::optional<Reading> Resolve(const TimeExpression& expression, Tense tense = Tense::kPresent,
                                 bool is_aside = false);

  // The two halves of Resolve, for a caller that adds to the result before it is remembered.
  std::optional<CalendarPeriod> ComputePeriod(const TimeExpression& expression,
                                              Tense tense = Tense::kPresent);
  void Remember(const CalendarPeriod& period);
  // Remember for a period that another resolver has given, which also becomes the latest mention.
  void RememberResolved(const CalendarPeriod& period) {
    RecordResult(TimeExpression(Anchor::kNone), period, false);
  }

  // Whether any result so far is less specific because the creation time is missing.
  bool needs_creation_time() const { return needs_creation_time_; }

 private:
  struct MentionRecord {
    CalendarPeriod period;
    uint32_t position = 0;
  };

  CalendarPeriod ResolveAnchor(const TimeExpression& expression);
  CalendarPeriod UseCreationTime();
  CalendarPeriod UseMentionOfUnit(Unit unit);
  CalendarPeriod UseMention(const MentionRecord& record);
  CalendarPeriod UseOffset(bool from_zero);
  CalendarPeriod UseReportedPeriod(const TimeExpression& expression);
  CalendarPeriod UseLastMention(const TimeExpression& expression);
  DirectionBias ComputeDirectionBias(Tense tense) const;
  bool is_narrative_order() const {
    return !from_creation_ && policy_.direction == Direction::kOnward &&
           policy_.mentions == Mentions::kLoose;
  }
  std::optional<CalendarPeriod> FindOccurrenceInNarrative(const TimeExpression& expression,
                                                          DirectionBias direction_bias);
  std::optional<CalendarPeriod> FindRepeatedDay(const TimeExpression& expression, Tense tense);
  CalendarPeriod FindStartPeriod(const TimeExpression& expression, Tense tense);
  bool IsMovableByTense(const TimeExpression& expression) const;
  bool IsReportedPeriod(const CalendarPeriod& period) const;
  std::optional<CalendarPeriod> FindOtherOccurrence(const TimeExpression& expression,
                                                    const CalendarPeriod& chosen);
  void RecordResult(const TimeExpression& expression, const CalendarPeriod& period, bool is_aside);
  CalendarPeriod ApplyWinterYear(const TimeExpression& expression, CalendarPeriod period) const;

  DomainPolicy policy_;
  const std::vector<CalendarPeriod>& fixed_periods_;
  TemporalObserver* observer_;
  std::optional<CalendarPeriod> creation_time_;
  bool from_creation_;
  std::optional<DayNumber> creation_day_;
  RecentDays recent_days_;
  // For each unit, the latest mention that determines it.
  std::array<std::optional<MentionRecord>, kUnitCount> mentioned_;
  // The last mention of all, which may be an aside, and the last quarter or half that was not.
  std::optional<MentionRecord> latest_;
  std::optional<MentionRecord> reported_;
  // In a narrative: the last mention that is finer than a year.
  std::optional<MentionRecord> precise_;
  // The start of the range that `precise_` ends, if any.
  std::optional<CalendarPeriod> range_start_;
  bool ends_range_ = false;
  NarrativeOutline outline_;
  int day_first_ = 0;
  uint32_t position_ = 0;
  ReferenceTime reference_time_;
  // The current offset from time point zero, and whether no date has come since.
  CalendarPeriod offset_{.kind = CalendarPeriod::Kind::kOffset};
  bool is_off_calendar_ = false;
  bool has_used_zero_ = false;
  bool needs_creation_time_ = false;
};

Explicitness GetExplicitness(const TimeExpression& expression);

// The pattern of an open expression, such as XXXX-WXX-3 for "Wednesdays".
std::optional<CalendarPeriod> ComputeRecurringPattern(const TimeExpression& expression);

}  // namespace timesmith
