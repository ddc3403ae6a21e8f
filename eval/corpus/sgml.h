// The SGML of the ACE and TERN corpora. It is not XML: `&` and `<` may stand bare, names have any
// case, and elements that do not matter here need not be closed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "eval/corpus/annotations.h"

namespace timesmith {

struct SgmlElement {
  // Names are in lower case.
  std::string name;
  std::map<std::string, std::string> attributes;
  // In the text without tags.
  Span span;
  // Where its start tag is in the file.
  size_t offset = 0;
};

struct SgmlDocument {
  // Everything but the tags, with references resolved.
  std::string text;
  // ACE's offsets count each character outside tags, and each one of a reference.
  OffsetTable offsets;
  // The same for corpora that count bytes of UTF-8.
  OffsetTable byte_offsets;
  // Only those that matter here, in the order in which they end.
  std::vector<SgmlElement> elements;
};

// Resolves XML's five entities and numeric references. Any other & stays as it is.
std::string DecodeReferences(std::string_view text);

// The name=value pairs in `text`, by lowercase name. Quotes are optional.
std::map<std::string, std::string> ParseAttributes(std::string_view text);

// One for each DOC element, or one for all if there is none. Errors start with the line.
std::vector<SgmlDocument> ParseSgml(std::string_view content);

// The content of TEXT with those of `annotations` that are in it. The others may give the
// creation time.
AnnotatedDocument ExtractSgmlBody(const SgmlDocument& sgml, std::vector<Annotation> annotations,
                                  Omissions& omissions);

}  // namespace timesmith
