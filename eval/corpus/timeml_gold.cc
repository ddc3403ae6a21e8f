// TimeML as gold: what ReadTimeMl reads, and a count of what it does not.
#include <algorithm>
#include <set>

#include "eval/corpus/annotations.h"
#include "eval/corpus/readers.h"
#include "runtime/io/timeml_elements.h"
#include "runtime/io/timeml_tree.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

void CountDroppedAttributes(pugi::xml_node timex, Omissions& omissions) {
  constexpr Names<5> kReadNames = {"tid", "type", "value", "val", "functionindocument"};
  for (const pugi::xml_attribute attribute : timex.attributes()) {
    const std::string name = ToLowercase(attribute.name());
    if (!std::ranges::contains(kReadNames, name) && !IsTimexAttributeName(name))
      omissions.Add(Omission::kOtherAttribute, attribute.name());
  }
}

void CountUnreadElements(pugi::xml_node root, Omissions& omissions) {
  constexpr Names<9> kOtherTypes = {"EVENT", "SIGNAL", "MAKEINSTANCE", "TLINK",         "SLINK",
                                    "ALINK", "CLINK",  "TIMEX2",       "TIMEX3INTERVAL"};
  std::string text;
  std::set<pugi::xml_node> read_elements;
  for (const AnnotationElement& element : ListAnnotationElements(root, text))
    read_elements.insert(element.node);
  root.find_node([&](pugi::xml_node node) {
    const bool is_read = read_elements.contains(node);
    const bool is_empty = node.first_child().empty();
    if (!IsNamed(node, "TIMEX3")) {
      const bool is_annotation =
          std::ranges::contains(kOtherTypes, node.name()) || !node.attribute("value").empty();
      if (is_annotation && !is_read && !IsLinkElement(node))
        omissions.Add(Omission::kOtherType, node.name());
      return false;
    }
    const bool is_creation_time =
        std::string_view(node.attribute("functionInDocument").value()) == "CREATION_TIME";
    if (IsNamed(node.parent(), "DCT") || (is_creation_time && is_empty)) return false;
    if (!is_read) omissions.Add(is_empty ? Omission::kEmptyAnnotation : Omission::kOutsideText);
    CountDroppedAttributes(node, omissions);
    return false;
  });
}

}  // namespace

std::vector<AnnotatedDocument> ReadTimeMlGold(std::string_view content, Omissions& omissions) {
  const pugi::xml_document tree = ParseXmlDocument(content);
  const std::vector<pugi::xml_node> roots = ListDocumentElements(tree);
  std::vector<AnnotatedDocument> documents = ReadTimeMlDocuments(roots);
  for (size_t i = 0; i < roots.size(); ++i) {
    if (documents[i].error.empty()) CountUnreadElements(roots[i], omissions);
  }
  return documents;
}

}  // namespace timesmith
