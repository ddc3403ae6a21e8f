// A parsed XML file that can tell the line of each node.
#pragma once

#include <pugixml.hpp>
#include <string_view>

#include "eval/corpus/source.h"
#include "runtime/io/xml_text.h"

namespace timesmith {

class XmlTree {
 public:
  // `content` must outlive this object. Throws an Error unless its root is named `root_name`,
  // or that is empty. `parse_options` are added to pugixml's defaults.
  XmlTree(std::string_view content, std::string_view root_name, unsigned parse_options = 0);

  pugi::xml_node root() const { return tree_.document_element(); }

  // Runs `read`, and puts the line of `node` before the message of an Error.
  template <class Read>
  auto At(pugi::xml_node node, const Read& read) const {
    return AtOffset(content_, node.offset_debug(), read);
  }

 private:
  std::string_view content_;
  pugi::xml_document tree_;
};

}  // namespace timesmith
