#include "runtime/io/html/html_parser.h"

#include <myhtml/myhtml.h>
#include <myhtml/tree.h>

#include <algorithm>
#include <memory>
#include <new>
#include <pugixml.hpp>
#include <sstream>
#include <vector>

#include "runtime/base/names.h"
#include "runtime/io/nesting.h"
#include "runtime/io/xml.h"

namespace timesmith {
namespace {

// The HTML5 algorithm searches the open elements at most tags, and copies the unclosed formatting
// elements into each new block. These bounds keep its cost linear. Like browsers, it makes elements
// past kMaxTreeDepth siblings, which loses no text.
constexpr size_t kMaxTreeDepth = 512;
constexpr size_t kMaxFormattingElements = 8;
constexpr size_t kMaxCustomTagNames = 2000;

bool IsFormattingTag(myhtml_tree_t* tree, myhtml_tag_id_t tag) {
  const myhtml_tag_context_t* context = myhtml_tag_get_by_id(tree->tags, tag);
  return (context->cats[MyHTML_NAMESPACE_HTML] & MyHTML_TAG_CATEGORIES_FORMATTING) != 0;
}

// Those that were opened in the current table cell.
size_t CountFormattingElements(myhtml_tree_t* tree) {
  const std::span elements(tree->active_formatting->list, tree->active_formatting->length);
  return std::ranges::find(elements.rbegin(), elements.rend(), tree->myhtml->marker) -
         elements.rbegin();
}

// An exception passes through the parser, whose memory all belongs to the tree.
void* LimitNesting(myhtml_tree_t* tree, myhtml_token_node_t* token, void* /*context*/) {
  if (token->tag_id > MyHTML_TAG_LAST_ENTRY + kMaxCustomTagNames)
    throw Error(ErrorCode::kLimitExceeded,
                "the page exceeds the limit of {} distinct custom tag names", kMaxCustomTagNames);
  const std::span open_elements(tree->open_elements->list, tree->open_elements->length);
  if (open_elements.size() > kMaxInputNesting) RejectNesting();
  if (myhtml_token_node_is_close(token) || token->tag_id == MyHTML_TAG__TEXT) return nullptr;
  const bool is_too_deep = open_elements.size() > kMaxTreeDepth;
  if (token->tag_id != MyHTML_TAG_A && IsFormattingTag(tree, token->tag_id) &&
      (is_too_deep || CountFormattingElements(tree) >= kMaxFormattingElements))
    token->tag_id = MyHTML_TAG_SPAN;
  constexpr auto kPlainContainers = std::to_array<myhtml_tag_id_t>(
      {MyHTML_TAG_SPAN, MyHTML_TAG_DIV, MyHTML_TAG_CENTER, MyHTML_TAG_BLOCKQUOTE,
       MyHTML_TAG_SECTION, MyHTML_TAG_ARTICLE, MyHTML_TAG_UL, MyHTML_TAG_OL, MyHTML_TAG_LI,
       MyHTML_TAG_DL, MyHTML_TAG_DD, MyHTML_TAG_P});
  if (is_too_deep && std::ranges::contains(kPlainContainers, open_elements.back()->tag_id))
    myhtml_tree_open_elements_pop(tree);
  return nullptr;
}

// Rewrites the two forms that XML and HTML read differently: `<script/>` and CDATA sections.
class XhtmlRewriter : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    constexpr Names<14> kVoidTags = {"area",  "base", "br",   "col",   "embed",  "hr",    "img",
                                     "input", "link", "meta", "param", "source", "track", "wbr"};
    if (node.type() == pugi::node_cdata) sections_.push_back(node);
    if (node.type() == pugi::node_element && node.first_child().empty() &&
        !std::ranges::contains(kVoidTags, std::string_view(node.name())))
      node.append_child(pugi::node_pcdata);
    return true;
  }

  // Empty unless `html` is well-formed XHTML.
  std::string Rewrite(std::string_view html) {
    constexpr size_t kPrologBytes = 1024;
    const std::string_view prolog = html.substr(0, kPrologBytes);
    pugi::xml_document document;
    if (!(prolog.starts_with("<?xml") || prolog.contains("//www.w3.org/1999/xhtml")) ||
        !document.load_buffer(html.data(), html.size(), pugi::parse_cdata | pugi::parse_ws_pcdata,
                              pugi::encoding_utf8))
      return "";
    document.traverse(*this);
    for (const pugi::xml_node section : sections_) {
      std::string text;
      AppendEscaped(text, section.value());
      const bool is_script = std::string_view(section.parent().name()) == "script";
      section.parent()
          .insert_child_before(pugi::node_pcdata, section)
          .set_value(is_script ? section.value() : text.c_str());
      section.parent().remove_child(section);
    }
    std::ostringstream output;
    document.save(output, "",
                  pugi::format_raw | pugi::format_no_escapes | pugi::format_no_declaration);
    return std::move(output).str();
  }

 private:
  std::vector<pugi::xml_node> sections_;
};

std::string_view ViewString(const mycore_string_t& string) { return {string.data, string.length}; }

// Returns false for a node that is not an element.
bool VisitNode(myhtml_tree_node_t* node, std::vector<HtmlAttribute>& attributes,
               HtmlVisitor& visitor) {
  if (node->tag_id == MyHTML_TAG__TEXT) visitor.AddText(ViewString(node->token->str));
  if (node->tag_id <= MyHTML_TAG__DOCTYPE) return false;
  attributes.clear();
  for (myhtml_tree_attr_t* attribute = myhtml_node_attribute_first(node); attribute != nullptr;
       attribute = attribute->next)
    attributes.push_back({ViewString(attribute->key), ViewString(attribute->value)});
  size_t length = 0;
  const char* tag = myhtml_tag_name_by_id(node->tree, node->tag_id, &length);
  visitor.OpenElement({tag, length}, attributes);
  return true;
}

void VisitTree(const myhtml_tree_node_t* root, HtmlVisitor& visitor) {
  std::vector<HtmlAttribute> attributes;
  for (myhtml_tree_node_t* node = root->child; node != nullptr; node = node->next) {
    while (VisitNode(node, attributes, visitor)) {
      if (node->child == nullptr) {
        visitor.CloseElement();
        break;
      }
      node = node->child;
    }
    for (; node->next == nullptr && node->parent != root; node = node->parent)
      visitor.CloseElement();
  }
}

}  // namespace

void ParseHtml(std::string_view html, HtmlVisitor& visitor) {
  const std::string rewritten = XhtmlRewriter().Rewrite(html);
  if (!rewritten.empty()) html = rewritten;
  const std::unique_ptr<myhtml_t, decltype(&myhtml_destroy)> parser(myhtml_create(),
                                                                    myhtml_destroy);
  const std::unique_ptr<myhtml_tree_t, decltype(&myhtml_tree_destroy)> tree(myhtml_tree_create(),
                                                                            myhtml_tree_destroy);
  // Every failure of the library is a failed allocation.
  if (!parser || !tree || myhtml_init(parser.get(), MyHTML_OPTIONS_PARSE_MODE_SINGLE, 1, 0) != 0 ||
      myhtml_tree_init(tree.get(), parser.get()) != 0)
    throw std::bad_alloc();
  tree->flags = static_cast<myhtml_tree_flags>(tree->flags | MyHTML_TREE_FLAGS_SCRIPT);
  myhtml_callback_before_token_done_set(tree.get(), LimitNesting, nullptr);
  if (myhtml_parse(tree.get(), MyENCODING_UTF_8, html.data(), html.size()) != 0)
    throw std::bad_alloc();
  VisitTree(tree->document, visitor);
}

}  // namespace timesmith
