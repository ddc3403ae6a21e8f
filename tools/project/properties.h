#pragma once

#include <map>
#include <string>
#include <string_view>

namespace timesmith {

// Reads a Java properties file, with values trimmed. A backslash continues a line; other
// escapes stay as written, since the settings that count are only true or false.
std::map<std::string, std::string> ParseProperties(std::string_view text);

}  // namespace timesmith
