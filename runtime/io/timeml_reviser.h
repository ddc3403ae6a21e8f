// Edits of a TimeML file besides ReviseTimeMl, which runtime/io/timeml.h declares.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/pipeline/document.h"
#include "runtime/temporal/calendar/calendar_period.h"

namespace timesmith {

// The annotations of the document at `index`, in the order of ReadTimeMl. An inline timex has its
// start tag as kMarkupAttribute. They have no other attributes.
std::vector<Annotation> ReadTimeMlMarkup(std::string_view xml, size_t index);

// Sets or clears the creation time of the document at `index`, and keeps every other byte.
std::string ReviseTimeMlCreationTime(std::string_view xml, size_t index,
                                     const std::optional<CalendarPeriod>& creation_time);

}  // namespace timesmith
