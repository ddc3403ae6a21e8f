// The text of XML that marks up layout, such as TEI or DocBook, as a reader would see it.
#pragma once

#include <functional>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "runtime/base/span.h"

namespace timesmith {

// Without the namespace prefix, which each file chooses for itself.
inline std::string_view GetLocalName(pugi::xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

struct XmlTextHooks {
  // Returns true for an element whose content is not part of the text.
  std::function<bool(pugi::xml_node)> is_excluded;
  // Called at the end of each other element. The span may start with white space.
  std::function<void(pugi::xml_node, Span)> on_element;
};

// Returns the text below `root`, with a blank line between blocks. Well-known element names are
// blocks, line breaks, tokens or inline. Any other element is inline if its parent has text of its
// own, and otherwise a block. The tree must be parsed with pugi::parse_ws_pcdata. Throws an Error
// if elements nest deeper than kMaxInputNesting.
std::string ExtractXmlText(pugi::xml_node root, const XmlTextHooks& hooks);

}  // namespace timesmith
