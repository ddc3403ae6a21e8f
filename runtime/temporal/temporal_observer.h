#pragma once

#include <span>

#include "runtime/engine/observer.h"
#include "runtime/temporal/resolver/narrative.h"
#include "runtime/temporal/resolver/occurrence.h"
#include "runtime/temporal/timex_details.h"

namespace timesmith {

// An Observer that also receives the steps by which a time is resolved.
class TemporalObserver : public Observer {
 public:
  // The verb that gives the tense. If a rule found it, that rule's match has just Won.
  virtual void FoundVerb(Span /*span*/, Cue /*cue*/) {}
  virtual void FoundTense(Tense /*tense*/) {}
  virtual void CountsFrom(const CalendarPeriod& /*start*/, ReferenceTime /*reference_time*/,
                          DirectionBias /*direction_bias*/) {}
  // The best years for an open time in a narrative, the chosen one first.
  virtual void RankedYears(std::span<const RankedYear> /*ranking*/) {}
  // One step, or all those that choose an occurrence.
  virtual void Stepped(std::span<const Step> /*steps*/, const CalendarPeriod& /*result*/) {}
};

// Null unless `observer` is one.
inline TemporalObserver* ToTemporalObserver(Observer* observer) {
  return dynamic_cast<TemporalObserver*>(observer);
}

}  // namespace timesmith
