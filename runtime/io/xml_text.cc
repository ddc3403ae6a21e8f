#include "runtime/io/xml_text.h"

#include <algorithm>
#include <map>

#include "runtime/io/nesting.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

enum class XmlLayout : uint8_t { kInline, kToken, kLineBreak, kBlock };

XmlLayout GetXmlLayout(pugi::xml_node element, bool is_in_mixed_content) {
  static const std::map<std::string_view, XmlLayout> kLayouts = [] {
    std::map<std::string_view, XmlLayout> layouts;
    const auto add = [&](XmlLayout layout, std::initializer_list<std::string_view> names) {
      for (const std::string_view name : names) layouts[name] = layout;
    };
    add(XmlLayout::kInline,
        {"a",        "abbr", "add",  "b",    "bold",   "c",     "choice", "corr",     "em",
         "emph",     "ex",   "font", "hi",   "i",      "expan", "italic", "emphasis", "pc",
         "supplied", "r",    "reg",  "span", "strong", "sub",   "sup",    "t",        "unclear"});
    add(XmlLayout::kToken, {"w", "wf", "tok", "token", "word", "tab"});
    add(XmlLayout::kLineBreak, {"br", "lb", "cb", "pb", "l", "line"});
    add(XmlLayout::kBlock,
        {"ab",      "blockquote", "caption",  "cell",     "dateline", "dd",   "div",
         "dt",      "entry",      "footnote", "h1",       "h2",       "h3",   "h4",
         "h5",      "h6",         "head",     "headline", "hr",       "item", "li",
         "list",    "note",       "p",        "listitem", "para",     "row",  "paragraph",
         "section", "signed",     "table",    "td",       "th",       "tr"});
    return layouts;
  }();
  const auto layout = kLayouts.find(ToLowercase(GetLocalName(element)));
  if (layout != kLayouts.end()) return layout->second;
  return is_in_mixed_content ? XmlLayout::kInline : XmlLayout::kBlock;
}

bool IsXmlText(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

// Indentation is not text, but a space between two elements on one line is.
bool HasMixedContent(pugi::xml_node element) {
  return std::ranges::any_of(element.children(), [](pugi::xml_node child) {
    if (!IsXmlText(child)) return false;
    const std::string_view text = child.value();
    const bool is_between = !child.previous_sibling().empty() && !child.next_sibling().empty();
    return !Trim(text).empty() || (is_between && text == " ");
  });
}

class XmlTextExtractor {
 public:
  explicit XmlTextExtractor(const XmlTextHooks& hooks) : hooks_(hooks) {}

  std::string Extract(pugi::xml_node root) {
    VisitChildren(root, 0);
    return std::move(text_ += pending_space_);
  }

 private:
  uint32_t size() const { return static_cast<uint32_t>(text_.size()); }

  void VisitChildren(pugi::xml_node parent, size_t depth) {
    if (depth > kMaxInputNesting) RejectNesting();
    const bool is_mixed = HasMixedContent(parent);
    for (const pugi::xml_node child : parent.children()) {
      if (IsXmlText(child)) AppendText(child.value());
      if (child.type() != pugi::node_element || hooks_.is_excluded(child)) continue;
      // TEI marks a line break inside a word this way.
      if (std::string_view(child.attribute("break").value()) == "no") {
        is_inside_word_ = true;
        continue;
      }
      const XmlLayout layout = GetXmlLayout(child, is_mixed);
      const uint32_t begin = size();
      separator_ = std::max(separator_, layout);
      VisitChildren(child, depth + 1);
      if (layout != XmlLayout::kToken) separator_ = std::max(separator_, layout);
      if (hooks_.on_element) hooks_.on_element(child, {begin, size()});
    }
  }

  void AppendText(std::string_view text) {
    constexpr std::string_view kXmlSpace = " \t\r\n";
    const size_t begin = std::min(text.find_first_not_of(kXmlSpace), text.size());
    pending_space_ += text.substr(0, begin);
    if (begin == text.size()) return;
    if (!text_.empty()) CompleteSeparator();
    if (!is_inside_word_) text_ += pending_space_;
    const size_t end = text.find_last_not_of(kXmlSpace) + 1;
    text_ += text.substr(begin, end - begin);
    pending_space_ = text.substr(end);
    separator_ = XmlLayout::kInline;
    is_inside_word_ = false;
  }

  // Adds only what the white space of the source does not already provide.
  void CompleteSeparator() {
    const auto newline_count = std::ranges::count(pending_space_, '\n');
    if (separator_ == XmlLayout::kToken && pending_space_.empty()) pending_space_ = " ";
    if (separator_ == XmlLayout::kLineBreak && newline_count == 0) pending_space_ += '\n';
    if (separator_ == XmlLayout::kBlock && newline_count < 2)
      pending_space_.insert(0, 2 - newline_count, '\n');
  }

  const XmlTextHooks& hooks_;
  // Never ends with white space, so a span that was reported stays valid.
  std::string text_;
  std::string pending_space_;
  // The strongest boundary since the last text.
  XmlLayout separator_ = XmlLayout::kInline;
  bool is_inside_word_ = false;
};

}  // namespace

std::string ExtractXmlText(pugi::xml_node root, const XmlTextHooks& hooks) {
  return XmlTextExtractor(hooks).Extract(root);
}

}  // namespace timesmith
