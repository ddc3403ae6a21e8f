#pragma once

#include <string>
#include <string_view>

namespace timesmith {

// Joins `part_count` evenly spaced parts of about `part_bytes` each, from the start of `text` to
// its end, as paragraphs. Returns all of `text` if that is no longer. `part_count` must be at
// least 2.
std::string SampleText(std::string_view text, size_t part_count, size_t part_bytes);

}  // namespace timesmith
