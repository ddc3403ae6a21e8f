// HTML5 tree construction, by the MyHTML parser of the Modest library.
#pragma once

#include <span>
#include <string_view>

namespace timesmith {

struct HtmlAttribute {
  // Lowercase.
  std::string_view name;
  std::string_view value;
};

// The arguments of each call are valid only during ParseHtml.
class HtmlVisitor {
 public:
  virtual void OpenElement(std::string_view tag, std::span<const HtmlAttribute> attributes) = 0;
  virtual void CloseElement() = 0;
  // Character references are decoded.
  virtual void AddText(std::string_view text) = 0;

 protected:
  ~HtmlVisitor() = default;
};

// Builds the tree that a browser with scripting enabled builds, and visits it in document order.
// `html` is UTF-8. Throws an Error past the limits in docs/limits.md.
void ParseHtml(std::string_view html, HtmlVisitor& visitor);

}  // namespace timesmith
