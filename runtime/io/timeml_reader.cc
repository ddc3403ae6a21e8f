#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>
#include <pugixml.hpp>

#include "runtime/base/error.h"
#include "runtime/io/timeml.h"
#include "runtime/io/timeml_elements.h"
#include "runtime/io/timeml_tree.h"
#include "runtime/io/xml_text.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

pugi::xml_node FindElement(pugi::xml_node root, std::string_view name) {
  return root.find_node([name](pugi::xml_node node) { return IsNamed(node, name); });
}

// The elements named `name` below `root`, without those that are nested in one of them.
std::vector<pugi::xml_node> ListOutermostElements(pugi::xml_node root, std::string_view name) {
  struct Collector : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
      if (depth() <= match_depth)
        match_depth = IsNamed(node, name) ? depth() : std::numeric_limits<int>::max();
      if (depth() == match_depth) elements.push_back(node);
      return true;
    }

    std::string_view name;
    std::vector<pugi::xml_node> elements;
    int match_depth = std::numeric_limits<int>::max();
  };
  Collector collector;
  collector.name = name;
  root.traverse(collector);
  return collector.elements;
}

// `byte_offsets` has an entry for each code point of the text, and one for its end.
Span ReadStandoffSpan(pugi::xml_node element, std::span<const uint32_t> byte_offsets) {
  const auto read_offset = [&](const char* name) {
    const std::string_view text = Trim(element.attribute(name).value());
    size_t offset = 0;
    const auto [end, status] = std::from_chars(text.begin(), text.end(), offset);
    if (status != std::errc() || end != text.end() || offset >= byte_offsets.size()) {
      throw Error(ErrorCode::kInvalidInput,
                  "attribute '{}' of {} must be an offset from 0 to {}, not '{}'", name,
                  kStandoffElement, byte_offsets.size() - 1, text);
    }
    return byte_offsets[offset];
  };
  const Span span{read_offset("begin"), read_offset("end")};
  if (span.empty() || *element.attribute("type").value() == '\0') {
    throw Error(ErrorCode::kInvalidInput,
                "the {} element at offset {} needs a 'type', and an 'end' after its 'begin'",
                kStandoffElement, element.attribute("begin").value());
  }
  return span;
}

void AddStandoffElements(pugi::xml_node document, std::string_view text,
                         std::vector<AnnotationElement>& elements) {
  std::vector<uint32_t> byte_offsets;
  for (const pugi::xml_node node : document.children(kStandoffElement)) {
    // With content, it is an inline annotation whose type has this name.
    if (!node.first_child().empty()) continue;
    if (byte_offsets.empty()) {
      for (uint32_t offset = 0; offset < text.size(); NextCodePoint(text, offset))
        byte_offsets.push_back(offset);
      byte_offsets.push_back(static_cast<uint32_t>(text.size()));
    }
    const bool is_timex = node.attribute(kIdAttribute).empty() && !node.attribute("tid").empty();
    elements.push_back({node, ReadStandoffSpan(node, byte_offsets), true, is_timex});
  }
}

void RequireValidCharacters(std::string_view text) {
  if (ValidUtf8Length(text) != text.size())
    throw Error(ErrorCode::kInvalidInput, "a character reference is not a Unicode character");
}

// Reads the annotations and links of one document.
class StoreReader {
 public:
  StoreReader(std::span<const AnnotationElement> elements, std::string_view text)
      : elements_(elements), text_(text) {
    for (size_t i = 0; i < elements.size(); ++i) {
      if (!elements[i].id.empty()) indices_.emplace(elements[i].id, static_cast<AnnotationId>(i));
    }
  }

  void Read(pugi::xml_node document, AnnotationStore& store) const {
    for (const AnnotationElement& element : elements_)
      store.annotations.push_back(element.is_timex ? ReadTimex(element) : ReadAnnotation(element));
    for (const pugi::xml_node node : document.children(kLinkElement)) {
      if (IsLinkElement(node)) store.links.push_back(ReadLink(node));
    }
  }

 private:
  static Annotation ReadTimex(const AnnotationElement& element) {
    Annotation timex{element.span, GetTimexAttribute(element.node, "type"),
                     GetTimexAttribute(element.node, "value")};
    for (const std::string_view name : kTimex3AttributeNames) {
      std::string value = GetTimexAttribute(element.node, name);
      if (!value.empty()) timex.attributes.push_back({std::string(name), std::move(value)});
    }
    return timex;
  }

  std::optional<AnnotationId> FindAnnotation(std::string_view id) const {
    const auto [first, last] = indices_.equal_range(id);
    if (first == last) return std::nullopt;
    if (std::next(first) != last)
      throw Error(ErrorCode::kInvalidInput, "several annotations have the referenced id '{}'", id);
    return first->second;
  }

  Annotation ReadAnnotation(const AnnotationElement& element) const {
    constexpr Names<3> kStandoffNames = {"type", "begin", "end"};
    const pugi::xml_node node = element.node;
    Annotation annotation{
        .span = element.span,
        .type = element.is_standoff ? node.attribute("type").value() : node.name(),
        .value = node.attribute("value").value(),
        .is_timex = false};
    RequireValidCharacters(annotation.type);
    for (const pugi::xml_attribute attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      RequireValidCharacters(attribute.value());
      if (name == "value" || name == kIdAttribute ||
          (element.is_standoff && std::ranges::contains(kStandoffNames, name)))
        continue;
      const std::string_view reference_name = GetReferenceName(name);
      const std::optional<AnnotationId> target =
          reference_name.empty() ? std::nullopt : FindAnnotation(attribute.value());
      if (target) {
        annotation.attributes.push_back({std::string(reference_name),
                                         std::string(elements_[Index(*target)].span.In(text_)),
                                         ValueType::kAnnotation, *target});
      } else {
        annotation.attributes.push_back({std::string(name), attribute.value()});
      }
    }
    return annotation;
  }

  Link ReadLink(pugi::xml_node node) const {
    Link link{.type = node.attribute("type").value()};
    for (const pugi::xml_attribute attribute : node.attributes()) {
      RequireValidCharacters(attribute.value());
      const std::string_view name = attribute.name();
      const std::string_view role = GetReferenceName(name);
      if (role.empty()) {
        if (name != "type") link.attributes.push_back({std::string(name), attribute.value()});
        continue;
      }
      const std::optional<AnnotationId> target = FindAnnotation(attribute.value());
      if (!target) {
        throw Error(ErrorCode::kInvalidInput,
                    "attribute '{}' of a {} link refers to '{}', which is no annotation's id", name,
                    link.type, attribute.value());
      }
      link.arguments.push_back({std::string(role), *target});
    }
    return link;
  }

  std::span<const AnnotationElement> elements_;
  std::string_view text_;
  std::multimap<std::string_view, AnnotationId> indices_;
};

bool IsTimeMlHeader(pugi::xml_node node) { return IsNamed(node, "DCT") || IsNamed(node, "DOCID"); }

void ReadDocument(pugi::xml_node root, bool is_input, AnnotatedDocument& result) {
  Document& document = result.document;
  document.id = Trim(root.child("DOCID").child_value());
  document.language = ReplaceInvalidUtf8(root.attribute("xml:lang").value());
  const std::string creation_time(Trim(GetTimexAttribute(FindCreationTimeElement(root), "value")));
  if (!creation_time.empty() && !creation_time.starts_with("XXXX"))
    document.creation_time = ParseCreationTime(creation_time);
  result.is_draft = !root.attribute("reviewed").as_bool(true);
  if (!is_input) {
    const std::vector<AnnotationElement> elements = ListAnnotationElements(root, document.text);
    return StoreReader(elements, document.text).Read(root, result);
  }
  if (!IsNamed(root, "TimeML") && FindElement(root, "TIMEX3").empty()) {
    document.text = ExtractXmlText(GetTextElement(root), {IsTimeMlHeader});
  } else {
    WalkBody(
        GetTextElement(root), [&](pugi::xml_node text, Span) { document.text += text.value(); },
        [](pugi::xml_node, Span) {});
  }
  RequireValidCharacters(document.text);
}

[[noreturn]] void ThrowMalformedXml(std::string_view xml, size_t offset, std::string_view reason) {
  throw Error(ErrorCode::kInvalidInput, "malformed XML at line {}: {}",
              1 + std::ranges::count(xml.substr(0, offset), '\n'), reason);
}

// The parser would treat one as the end of the text.
void RejectNulls(std::string_view xml) {
  static const RE2 kNull(R"(\x00|&#x?0+;)", RE2::Latin1);
  const bool may_have_null = xml.contains('\0') || xml.contains("&#");
  re2::StringPiece match;
  if (may_have_null &&
      kNull.Match({xml.data(), xml.size()}, 0, xml.size(), RE2::UNANCHORED, &match, 1)) {
    ThrowMalformedXml(xml, match.data() - xml.data(), "XML does not allow a null character");
  }
}

}  // namespace

std::string GetTimexAttribute(pugi::xml_node timex, std::string_view name) {
  const std::string lowercase_name = ToLowercase(name);
  std::string value;
  for (const pugi::xml_attribute attribute : timex.attributes()) {
    if (attribute.name() == name) return attribute.value();
    const std::string spelling = ToLowercase(attribute.name());
    if (spelling == lowercase_name || (name == "value" && spelling == "val"))
      value = attribute.value();
  }
  return value;
}

pugi::xml_node FindCreationTimeElement(pugi::xml_node document) {
  const pugi::xml_node in_header = FindElement(document.child("DCT"), "TIMEX3");
  if (!in_header.empty()) return in_header;
  return document.find_node([](pugi::xml_node node) {
    const std::string function = GetTimexAttribute(node, "functionInDocument");
    return function == "CREATION_TIME" || function == "PUBLICATION_TIME";
  });
}

std::vector<pugi::xml_node> ListDocumentElements(const pugi::xml_document& tree) {
  std::vector<pugi::xml_node> roots = ListOutermostElements(tree.root(), "TimeML");
  if (roots.empty() && !IsNamed(tree.document_element(), "TimeMLCollection")) {
    for (const pugi::xml_node node : tree) {
      if (node.type() == pugi::node_element) roots.push_back(node);
    }
  }
  return roots;
}

pugi::xml_node GetTextElement(pugi::xml_node document) {
  const std::vector<pugi::xml_node> bodies = ListOutermostElements(document, "TEXT");
  if (bodies.size() > 1) {
    throw Error(ErrorCode::kInvalidInput, "the document has {} TEXT elements", bodies.size())
        .WithHint("put each in a separate TimeML element");
  }
  return bodies.empty() ? document : bodies[0];
}

std::vector<AnnotationElement> ListAnnotationElements(pugi::xml_node document, std::string& text) {
  std::vector<AnnotationElement> elements;
  WalkBody(
      GetTextElement(document), [&](pugi::xml_node node, Span) { text += node.value(); },
      [&](pugi::xml_node node, Span span) {
        const bool is_timex = IsNamed(node, "TIMEX3");
        if (is_timex || (!span.empty() && IsInlineAnnotation(node)))
          elements.push_back({node, span, false, is_timex});
      });
  RequireValidCharacters(text);
  // Of two elements with the same span, the outer one comes first.
  std::ranges::reverse(elements);
  AddStandoffElements(document, text, elements);
  std::ranges::stable_sort(elements, InDocumentOrder, &AnnotationElement::span);
  for (AnnotationElement& element : elements) {
    element.id = element.is_timex ? GetTimexAttribute(element.node, "tid")
                                  : element.node.attribute(kIdAttribute).value();
  }
  return elements;
}

pugi::xml_document ParseXmlDocument(std::string_view xml) {
  RequireUtf8(xml);
  RejectNulls(xml);
  pugi::xml_document tree;
  const pugi::xml_parse_result result = tree.load_buffer(
      xml.data(), xml.size(), pugi::parse_default | pugi::parse_ws_pcdata, pugi::encoding_utf8);
  if (result.status != pugi::status_ok) ThrowMalformedXml(xml, result.offset, result.description());
  return tree;
}

std::vector<AnnotatedDocument> ReadTimeMlDocuments(std::span<const pugi::xml_node> roots,
                                                   bool is_input) {
  std::vector<AnnotatedDocument> documents(roots.size());
  for (size_t i = 0; i < roots.size(); ++i) {
    try {
      ReadDocument(roots[i], is_input, documents[i]);
    } catch (const Error& error) {
      documents[i].error =
          (roots.size() == 1 ? error : error.At(fmt::format("document {}", i + 1))).what();
    }
  }
  return documents;
}

std::vector<AnnotatedDocument> ReadTimeMl(std::string_view xml) {
  return ReadTimeMlDocuments(ListDocumentElements(ParseXmlDocument(xml)));
}

std::vector<AnnotatedDocument> ReadXmlInput(std::string_view xml) {
  return ReadTimeMlDocuments(ListDocumentElements(ParseXmlDocument(xml)), true);
}

}  // namespace timesmith
