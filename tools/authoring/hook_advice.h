// Names the hooks of the standard library that are likely to cover a phrase that a pack misses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace timesmith {

// `shape` is the text of a suggestion, such as "koniec DATE", "%WeekdayName 99" or "N UNIT temu".
// The result has the likeliest hook first. It is empty for a shape with another type than TIMEX3.
std::vector<std::string> SuggestHooks(std::string_view shape);

// Every name that SuggestHooks may return.
std::vector<std::string> ListSuggestedHooks();

}  // namespace timesmith
