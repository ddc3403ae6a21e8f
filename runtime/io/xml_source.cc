#include "runtime/io/xml_source.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/io/xml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Views into a start tag.
struct TagAttribute {
  // Includes the white space before the name.
  std::string_view whole;
  std::string_view name;
  std::string_view quoted_value;
};

std::vector<TagAttribute> ListTagAttributes(std::string_view start_tag) {
  static const RE2 kAttribute(R"((\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')))", RE2::Latin1);
  std::vector<TagAttribute> attributes;
  re2::StringPiece rest(start_tag.data(), start_tag.size());
  for (re2::StringPiece whole, name, value;
       RE2::FindAndConsume(&rest, kAttribute, &whole, &name, &value);) {
    attributes.push_back(
        {{whole.data(), whole.size()}, {name.data(), name.size()}, {value.data(), value.size()}});
  }
  return attributes;
}

std::string QuoteAttributeValue(std::string_view value, char quote) {
  std::string escaped;
  AppendEscaped(escaped, value, true);
  if (quote == '\'') RE2::GlobalReplace(&escaped, "'", "&apos;");
  return quote + escaped + quote;
}

}  // namespace

XmlSource::XmlSource(std::string_view xml) : xml_(xml) {
  const pugi::xml_parse_result result = tree_.load_buffer(
      xml.data(), xml.size(), pugi::parse_full | pugi::parse_ws_pcdata, pugi::encoding_utf8);
  if (result.status != pugi::status_ok)
    throw Error(ErrorCode::kInvalidInput, "malformed XML: {}", result.description());
}

size_t XmlSource::FindEndOf(std::string_view delimiter, size_t offset) const {
  return std::min(xml_.find(delimiter, offset), xml_.size() - delimiter.size()) + delimiter.size();
}

size_t XmlSource::GetBegin(pugi::xml_node node) const {
  // pugixml reports the offset of the name or, for a node without one, of the value.
  const auto offset = static_cast<size_t>(node.offset_debug());
  return node.type() == pugi::node_pcdata ? offset : xml_.rfind('<', offset - 1);
}

size_t XmlSource::GetEnd(pugi::xml_node node) const {
  // Between the end of the last descendant and the end of the node there are only end tags.
  size_t end_tag_count = 0;
  for (; !node.last_child().empty(); node = node.last_child()) ++end_tag_count;
  auto end = static_cast<size_t>(node.offset_debug());
  if (node.type() == pugi::node_element) {
    const std::string_view start_tag = GetStartTag(node);
    end = GetOffset(start_tag) + start_tag.size();
    if (!start_tag.ends_with("/>")) ++end_tag_count;
  } else if (node.type() == pugi::node_pcdata) {
    end = FindEndOf("<", end) - 1;
  } else if (node.type() == pugi::node_cdata) {
    end = FindEndOf("]]>", end);
  } else {
    end = FindEndOf(node.type() == pugi::node_comment ? "-->" : "?>", end);
  }
  for (; end_tag_count > 0; --end_tag_count) end = FindEndOf(">", end);
  return end;
}

std::string_view XmlSource::GetStartTag(pugi::xml_node element) const {
  static const RE2 kStartTag(R"(<(?:[^>"']|"[^"]*"|'[^']*')*>)", RE2::Latin1);
  re2::StringPiece tag;
  if (!kStartTag.Match({xml_.data(), xml_.size()}, GetBegin(element), xml_.size(),
                       RE2::ANCHOR_START, &tag, 1))
    throw Error(ErrorCode::kInvalidInput, "malformed XML: cannot locate the start tag of <{}>",
                element.name());
  return {tag.data(), tag.size()};
}

std::string_view XmlSource::GetEndTag(pugi::xml_node element) const {
  const size_t end = GetEnd(element);
  const size_t begin = GetStartTag(element).ends_with("/>") ? end : xml_.rfind('<', end - 1);
  return xml_.substr(begin, end - begin);
}

size_t XmlSource::GetTextOffset(pugi::xml_node text, size_t value_offset) const {
  static const RE2 kReference(R"(&(?:lt|gt|amp|quot|apos|#\d+|#x[\da-fA-F]+);)", RE2::Latin1);
  const std::string_view value = text.value();
  auto offset = static_cast<size_t>(text.offset_debug());
  for (uint32_t index = 0; index < value_offset;) {
    re2::StringPiece reference;
    if (xml_[offset] == '&' && text.type() == pugi::node_pcdata &&
        kReference.Match({xml_.data(), xml_.size()}, offset, xml_.size(), RE2::ANCHOR_START,
                         &reference, 1)) {
      offset += reference.size();
      NextCodePoint(value, index);
    } else {
      offset += xml_.substr(offset).starts_with("\r\n") ? 2 : 1;
      ++index;
    }
  }
  return offset;
}

std::string SetTagAttribute(std::string start_tag, std::string_view name, std::string_view value) {
  const std::string original = start_tag;
  const std::vector<TagAttribute> attributes = ListTagAttributes(original);
  const auto get_offset = [&](std::string_view view) { return view.data() - original.data(); };
  const bool removes = value.empty() && name != "value";
  bool exists = false;
  // Every spelling is updated, so that duplicates cannot disagree.
  for (const TagAttribute& attribute : attributes | std::views::reverse) {
    const std::string spelling = ToLowercase(attribute.name);
    if (spelling != ToLowercase(name) && (name != "value" || spelling != "val")) continue;
    exists = true;
    const std::string_view replaced = removes ? attribute.whole : attribute.quoted_value;
    start_tag.replace(get_offset(replaced), replaced.size(),
                      removes ? "" : QuoteAttributeValue(value, replaced[0]));
  }
  if (exists || value.empty()) return start_tag;
  const size_t end = attributes.empty()
                         ? original.find_first_of(" \t\r\n/>")
                         : get_offset(attributes.back().whole) + attributes.back().whole.size();
  const char quote = attributes.empty() ? '"' : attributes.back().quoted_value[0];
  return start_tag.insert(end, fmt::format(" {}={}", name, QuoteAttributeValue(value, quote)));
}

}  // namespace timesmith
