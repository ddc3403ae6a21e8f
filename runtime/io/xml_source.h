// A parsed XML file that maps its nodes back to byte offsets, for editing it without reformatting.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

namespace timesmith {

class XmlSource {
 public:
  // `xml` is UTF-8 and must outlive this object. Throws an Error if it is malformed.
  explicit XmlSource(std::string_view xml);

  const pugi::xml_document& tree() const { return tree_; }

  // The offset of the node's first byte, markup included, and the offset after its last.
  size_t GetBegin(pugi::xml_node node) const;
  size_t GetEnd(pugi::xml_node node) const;

  // Both are views into the file. The end tag of `<a/>` is empty.
  std::string_view GetStartTag(pugi::xml_node element) const;
  std::string_view GetEndTag(pugi::xml_node element) const;
  size_t GetOffset(std::string_view view) const { return view.data() - xml_.data(); }

  // The file offset of byte `value_offset` of a text or CDATA node's decoded value.
  size_t GetTextOffset(pugi::xml_node text, size_t value_offset) const;

 private:
  size_t FindEndOf(std::string_view delimiter, size_t offset) const;

  std::string_view xml_;
  pugi::xml_document tree_;
};

// Returns `start_tag` with the attribute set. An empty `value` removes any attribute but "value",
// which TimeML requires. An existing attribute keeps its spelling and quotes. Names are
// case-insensitive, and "val" is accepted for "value".
std::string SetTagAttribute(std::string start_tag, std::string_view name, std::string_view value);

}  // namespace timesmith
