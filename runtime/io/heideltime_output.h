// The two output formats of HeidelTime's standalone program.
#pragma once

#include <span>
#include <string>

#include "runtime/pipeline/document.h"

namespace timesmith {

// Intervals are in text order, the longest first. Annotations need ids.
std::string FormatHeidelTimeTimeMl(std::string_view text, std::span<const Annotation> annotations,
                                   std::span<const Interval> intervals);

// The document must have its sentences and tokens.
std::string FormatHeidelTimeXmi(const Document& document, std::span<const Annotation> annotations,
                                std::span<const Interval> intervals);

}  // namespace timesmith
