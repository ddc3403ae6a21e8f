#pragma once

#include <string>
#include <string_view>

#include "runtime/io/appender.h"

namespace timesmith {

// Appends a quoted JSON string. Invalid UTF-8, which a file name may contain, becomes U+FFFD.
void AppendJsonString(Appender& out, std::string_view text);
void AppendJsonString(std::string& out, std::string_view text);

// The same without the check: `text` must be valid UTF-8.
void AppendValidJsonString(Appender& out, std::string_view text);

}  // namespace timesmith
