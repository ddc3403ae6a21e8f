#pragma once

#include <string>
#include <string_view>

namespace timesmith {

// The encoding in the XML declaration; empty if there is none.
std::string FindXmlEncoding(std::string_view bytes);

// Escapes markup characters. A character that XML cannot represent becomes U+FFFD.
void AppendEscaped(std::string& out, std::string_view text, bool in_attribute = false);

// Appends ` name="value"`.
void AppendAttribute(std::string& out, std::string_view name, std::string_view value);

}  // namespace timesmith
