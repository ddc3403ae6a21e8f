// Recognises structured input that would otherwise be tagged as plain text.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/io/inputs.h"

namespace timesmith {

// Returns the format that the start of `text` clearly has, or nothing for plain text.
// `text_field` is the column that the header of a table would have.
std::optional<InputFormat> RecognizeStructuredFormat(std::string_view text,
                                                     std::string_view text_field);

}  // namespace timesmith
