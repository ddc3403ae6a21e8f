// Finds the documents, their text and their annotations in parsed TimeML, for the reader and the
// reviser.
#pragma once

#include <pugixml.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/base/span.h"
#include "runtime/io/nesting.h"
#include "runtime/io/timeml.h"

namespace timesmith {

inline bool IsNamed(pugi::xml_node node, std::string_view name) {
  return node.type() == pugi::node_element && node.name() == name;
}

// Throws an Error with the line number for malformed XML.
pugi::xml_document ParseXmlDocument(std::string_view xml);

std::vector<pugi::xml_node> ListDocumentElements(const pugi::xml_document& tree);

// Returns a document for each of `roots`, which come from ListDocumentElements. With `is_input`,
// it reads as ReadXmlInput does.
std::vector<AnnotatedDocument> ReadTimeMlDocuments(std::span<const pugi::xml_node> roots,
                                                   bool is_input = false);

// The element that contains the text. Throws an Error if there are several.
pugi::xml_node GetTextElement(pugi::xml_node document);

// The TIMEX3 element with the creation time; empty if there is none.
pugi::xml_node FindCreationTimeElement(pugi::xml_node document);

// Attribute names are case-insensitive, and `val` is accepted for `value`, as older corpora need.
std::string GetTimexAttribute(pugi::xml_node timex, std::string_view name);

struct AnnotationElement {
  pugi::xml_node node;
  // In bytes of the text.
  Span span;
  bool is_standoff = false;
  bool is_timex = false;
  // Empty if it has none.
  std::string id;
};

// The elements of the annotations of `document`, in document order, which is also the order of
// AnnotatedDocument::annotations. Appends the document's text to `text`.
std::vector<AnnotationElement> ListAnnotationElements(pugi::xml_node document, std::string& text);

// Visits each text node, and each element that has content after that content, with its span in the
// whole text. Throws an Error if elements nest deeper than kMaxInputNesting.
template <class OnText, class OnElement>
void WalkBody(pugi::xml_node body, OnText on_text, OnElement on_element) {
  uint32_t size = 0;
  std::vector<uint32_t> starts;
  for (pugi::xml_node node = body.first_child(); !node.empty();) {
    if (node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata) {
      const uint32_t start = size;
      size += static_cast<uint32_t>(std::string_view(node.value()).size());
      on_text(node, Span{start, size});
    }
    const bool is_header = IsNamed(node, "DCT") || IsNamed(node, "DOCID");
    if (!is_header && !node.first_child().empty()) {
      starts.push_back(size);
      if (starts.size() > kMaxInputNesting) RejectNesting();
      node = node.first_child();
      continue;
    }
    while (node.next_sibling().empty() && !starts.empty()) {
      node = node.parent();
      on_element(node, Span{starts.back(), size});
      starts.pop_back();
    }
    node = node.next_sibling();
  }
}

}  // namespace timesmith
