// Paragraphs and headings of plain text, as evidence for the resolver. Both tests also suit text
// with hard line breaks.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/span.h"

namespace timesmith {

// Whether `span` of `text` has a blank line, or a line break after the end of a sentence. A long
// span is assumed to have one. The part of `span` outside `text` is ignored.
bool HasParagraphBreak(std::string_view text, Span span);

// Whether `position` is in a short line between blank lines that does not end in a period.
bool IsInHeading(std::string_view text, uint32_t position);

}  // namespace timesmith
