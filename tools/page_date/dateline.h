// Finds the date on which a plain-text document says that it was written.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/page_date/date_reader.h"

namespace timesmith {

// Searches the start of `text` for full dates outside sentences, except those labelled as a birth
// or a deadline. The first with a label such as "Date:" wins, and otherwise one that opens a
// paragraph. Throws an Error if only other dates remain and they differ.
std::optional<WrittenDate> FindDateline(std::string_view text, const std::string& language,
                                        DateReader& reader);

}  // namespace timesmith
