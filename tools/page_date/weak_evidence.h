// The fallback for a page that marks no date as its own.
#pragma once

#include <optional>
#include <vector>

#include "tools/page_date/candidates.h"

namespace timesmith {

// Points of weak candidates, by where the date stands.
inline constexpr int kWeakPointsOfRejectedCandidate = 8;
inline constexpr int kWeakPointsOfImagePath = 10;
inline constexpr int kWeakPointsOfAttribute = 6;
inline constexpr int kWeakPointsOfScriptDate = 5;
inline constexpr int kWeakPointsOfSentence = 4;
inline constexpr int kWeakPointsOfUnixTime = 1;

// Returns the dates in the page's attributes, scripts and image path, except those whose
// names mark another kind of date, such as "endDate".
std::vector<DateCandidate> ListUnmarkedDates(const Page& page, DateReader& reader);

// Returns the day with the most support. Of equal ones, the latest wins: a page refers to the past
// more often than to the future.
std::optional<Evidence> ChooseWeakEvidence(const std::vector<DateCandidate>& candidates,
                                           const std::optional<CalendarPeriod>& month_of_url);

}  // namespace timesmith
