// Chooses among the dates that a page gives.
#pragma once

#include <functional>
#include <vector>

#include "tools/page_date/page_date.h"

namespace timesmith {

// A candidate with fewer is no evidence.
inline constexpr int kMinPoints = 0;
// For metadata that names the date as that of the page's publication or modification.
inline constexpr int kStatedInMetadata = 40;

struct DateCandidate {
  enum class Role : uint8_t { kUnstated, kPublished, kModified };

  WrittenDate date;
  EvidenceKind kind = EvidenceKind::kText;
  Role role = Role::kUnstated;
  int points = 0;
  std::string quote;
  // Candidates of one shape form a list. 0 for one that stands alone.
  uint64_t shape = 0;
  bool is_by_headline = false;

  // Other points add or subtract less than a quarter of those for metadata.
  bool is_declared() const {
    return role == Role::kPublished && points > kStatedInMetadata * 3 / 4;
  }
  DayNumber day() const { return GetDayRange(date.period)->first; }
};

// Reads the ambiguous dates in the order that the others show, or else in the usual one.
void ResolveDigitOrder(std::vector<DateCandidate>& candidates,
                       const std::function<DateOrder()>& get_default_order);

// For a time in UTC: the neighbouring day that it falls on in some inhabited zones, if any.
std::optional<DayNumber> FindAdjacentLocalDay(const CalendarPeriod& time);

// Whether the metadata gives one instant for publication and modification. Some systems overwrite
// both at each update.
bool MayBeRepublished(std::span<const DateCandidate> candidates);

// Lists are discarded, and the candidate with the most points wins, helped by other kinds of
// evidence for the same day. `find_site_zone` gives the publisher's offset from UTC in minutes.
PageDates ChoosePageDates(std::vector<DateCandidate> candidates,
                          const std::optional<CalendarPeriod>& month_of_url,
                          const std::function<std::optional<int>()>& find_site_zone);

}  // namespace timesmith
