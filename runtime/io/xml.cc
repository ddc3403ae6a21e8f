#include "runtime/io/xml.h"

#include <re2/re2.h>

#include "runtime/text/byte_masks.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

constexpr auto kMayNeedEscape = [](const char* at) {
  const ByteVector bytes = LoadBytes(at);
  return (bytes < ' ') | (bytes == '&') | (bytes == '<') | (bytes == '>') | (bytes == '"') |
         (bytes == 0xEF);
};

// The escape for the first character of `rest`; empty if it needs none.
std::string_view GetXmlEscape(std::string_view rest, bool in_attribute) {
  switch (rest[0]) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '\r':
      return "&#13;";
    case '"':
      return in_attribute ? "&quot;" : "";
    case '\n':
      return in_attribute ? "&#10;" : "";
    case '\t':
      return in_attribute ? "&#9;" : "";
    case '\xEF':
      return rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF")
                 ? kReplacementCharacter
                 : "";
    default:
      return kReplacementCharacter;
  }
}

}  // namespace

std::string FindXmlEncoding(std::string_view bytes) {
  static const RE2 kDeclaration(R"(\A<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["'])", RE2::Latin1);
  constexpr size_t kMaxDistance = 200;
  if (bytes.starts_with(std::string_view("<\0?\0", 4))) return "UTF-16LE";
  if (bytes.starts_with(std::string_view("\0<\0?", 4))) return "UTF-16BE";
  std::string name;
  bytes = bytes.substr(0, kMaxDistance);
  RE2::PartialMatch({bytes.data(), bytes.size()}, kDeclaration, &name);
  // What can be read as ASCII is not UTF-16, whatever the program that first wrote it said.
  return ToLowercase(name).starts_with("utf-16") ? "" : name;
}

void AppendEscaped(std::string& out, std::string_view text, bool in_attribute) {
  size_t copied = 0;
  const auto next = [text](size_t from) {
    return FindByte(text, from, text.size(), kMayNeedEscape);
  };
  for (size_t i = next(0); i < text.size(); i = next(i + 1)) {
    const std::string_view escape = GetXmlEscape(text.substr(i), in_attribute);
    if (escape.empty()) continue;
    out.append(text.substr(copied, i - copied)).append(escape);
    copied = i + (text[i] == '\xEF' ? kReplacementCharacter.size() : 1);
  }
  out.append(text.substr(copied));
}

void AppendAttribute(std::string& out, std::string_view name, std::string_view value) {
  out.append(" ").append(name).append("=\"");
  AppendEscaped(out, value, true);
  out += '"';
}

}  // namespace timesmith
