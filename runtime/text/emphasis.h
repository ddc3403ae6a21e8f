// Markdown's emphasis delimiters: the marks in _3 May_, *3 May* and **3 May**.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/span.h"

namespace timesmith {

constexpr bool IsEmphasisMark(char32_t c) { return c == '*' || c == '_'; }

// The run of equal marks that starts at `position`.
Span FindMarkRun(std::string_view text, uint32_t position);

// Whether the run opens an emphasis that a later run of its paragraph closes, or the reverse. Marks
// inside a word (`file_name`, `2*3`), between spaces or without a partner are ordinary text.
bool IsEmphasisDelimiter(std::string_view text, Span run);

}  // namespace timesmith
