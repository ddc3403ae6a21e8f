#include "eval/corpus/xml_tree.h"

#include <re2/re2.h>

namespace timesmith {
namespace {

// The parser would cut a string short at a null, and write a surrogate as invalid UTF-8.
void RejectNonCharacters(std::string_view content) {
  static const RE2 kCharacterReference(R"((\x00|&#(x?)([[:xdigit:]]+);))");
  re2::StringPiece rest(content.data(), content.size());
  re2::StringPiece match;
  std::string hex;
  std::string digits;
  while (RE2::FindAndConsume(&rest, kCharacterReference, &match, &hex, &digits)) {
    const uint64_t c = std::strtoull(digits.c_str(), nullptr, hex.empty() ? 10 : 16);
    if (c == 0 || c > kLastCodePoint || (c >= 0xD800 && c <= 0xDFFF)) {
      throw Error(ErrorCode::kInvalidInput, "XML cannot hold the character U+{:04X}", c)
          .At(FormatLineLocation(content, match.data() - content.data()));
    }
  }
}

}  // namespace

XmlTree::XmlTree(std::string_view content, std::string_view root_name, unsigned parse_options)
    : content_(content) {
  RejectNonCharacters(content);
  const pugi::xml_parse_result parsed = tree_.load_buffer(
      content.data(), content.size(), pugi::parse_default | parse_options, pugi::encoding_utf8);
  if (parsed.status != pugi::status_ok)
    throw Error(ErrorCode::kInvalidInput, "malformed XML: {}", parsed.description())
        .At(FormatLineLocation(content, parsed.offset));
  At(root(), [&] {
    if (!root_name.empty() && GetLocalName(root()) != root_name)
      throw Error(ErrorCode::kInvalidInput, "expected <{}>, found <{}>", root_name, root().name());
  });
}

}  // namespace timesmith
