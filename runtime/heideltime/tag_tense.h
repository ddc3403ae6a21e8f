#pragma once

#include "runtime/heideltime/tag_classes.h"

namespace timesmith {

// TenseSource::kTags: the tense of the nearest verb before `expression` in its sentence, or else of
// the first after it, by the part-of-speech tags and the pack's `tense.` patterns. A perfect makes
// a present tense past, and a plan ("is planned") makes a past one future.
Tense FindTenseByTags(TagClasses& classes, const MatchInput& input, Span expression);

}  // namespace timesmith
