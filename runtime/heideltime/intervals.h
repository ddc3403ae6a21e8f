#pragma once

#include <span>
#include <vector>

#include "runtime/heideltime/sentence_matcher.h"
#include "runtime/temporal/timex_details.h"

namespace timesmith {

// The intervals of ListTemponymIntervals, and one for each value that is a calendar period. The
// pack's interval rules then join pairs of them: they run on each sentence with those expressions
// written as <TX3_0>, <TX3_1> and so on.
std::vector<Interval> FindIntervals(Matcher& matcher, std::string_view text,
                                    std::span<const Span> sentences,
                                    std::span<const Annotation> annotations);

}  // namespace timesmith
