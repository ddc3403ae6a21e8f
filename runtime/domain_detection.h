// Detects the domain of a document from its form and its own times, with no word of any language.
#pragma once

#include "runtime/tagger.h"

namespace timesmith {

// Sets `document.domain` to colloquial, narrative or news, and tags the document in that domain.
// News is the result wherever the evidence is weak, and for a pack with HeidelTime's matching.
// `observer` receives only the run that gives the result.
TaggingResult TagInDetectedDomain(Tagger& tagger, Document& document, Observer* observer = nullptr);

}  // namespace timesmith
