// An HTML page, reduced to what a reader sees and what its markup says about dates.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/span.h"

namespace timesmith {

struct Page {
  // The first is the root, and is its own parent.
  struct Element {
    uint32_t parent = 0;
    // In `names`: its tag, and after it the values of class, id and the like.
    Span tag;
    Span names;
    // In `text`.
    Span content;
    // In `names`: the target of a link.
    Span link;
  };

  // A meta tag or other attribute that may hold a date.
  struct Field {
    std::string name;
    std::string value;
    uint32_t element = 0;
  };

  // From here to the next run, the text lies directly in this element.
  struct Run {
    uint32_t begin = 0;
    uint32_t element = 0;
  };

  // Valid UTF-8, with a blank line between blocks and a line break for each <br>.
  std::string text;
  std::string title;
  // As declared, or empty.
  std::string language;
  std::string canonical_url;
  // Of the picture that Open Graph gives for it.
  std::string image_url;

  std::vector<Element> elements;
  std::string names;
  std::vector<Run> runs;
  std::vector<Field> fields;
  std::vector<std::string> json_ld;
  std::vector<std::string> scripts;
  // Names the first byte that is invalid in the encoding, if there is one. Each has become U+FFFD.
  std::optional<Error> encoding_error;
  // The page is not UTF-8, and its declaration is missing or contradicts its bytes. Only the ASCII
  // characters of `text` are reliable, and `encoding_error` is set.
  bool is_encoding_unknown = false;

  uint32_t FindElement(uint32_t position) const;
  std::string_view GetTag(uint32_t element) const { return elements[element].tag.In(names); }
  // The line of text around a position.
  Span FindLine(uint32_t position) const;
};

// Valid UTF-8 is read as UTF-8, since saved pages often keep a stale declaration. Other bytes are
// read by their byte-order mark or declaration. Throws an Error past a limit of ParseHtml.
Page ReadPage(std::string_view bytes);

}  // namespace timesmith
