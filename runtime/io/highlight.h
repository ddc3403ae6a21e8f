#pragma once

#include <span>
#include <string>

#include "runtime/pipeline/document.h"

namespace timesmith {

// Appends `text` in `style`, which is an ANSI escape sequence or empty. Control characters become
// U+FFFD, so that the text cannot send commands to the terminal.
void AppendStyled(std::string& out, std::string_view style, std::string_view text);

// Appends the text for a terminal. Each annotation is coloured and followed by a label with its
// fields. If annotations overlap or are referred to, the labels have ids, and {id} marks the start
// of each annotation that overlaps another. A line for each link follows the text.
void WriteHighlighted(const Document& document, const AnnotationStore& store, bool has_heading,
                      std::string& out);

// Writes control characters other than tab and line feed as \x1B, and invalid UTF-8 as U+FFFD.
std::string EscapeControlCharacters(std::string_view bytes);

}  // namespace timesmith
