// Queries on the structure of a page around an element or offset.
#pragma once

#include <optional>
#include <vector>

#include "runtime/io/html/page.h"
#include "tools/page_date/date_reader.h"

namespace timesmith {

class Outline {
 public:
  Outline(const Page& page, DateReader& reader);

  // Of the element's own names.
  Hints GetHints(uint32_t element);
  // With those of the small elements that hold it.
  Hints GetSurroundingHints(uint32_t element);

  // An aside is a teaser, a sidebar or the like.
  enum class Part : uint8_t { kMain, kAside, kComments };
  Part GetPart(uint32_t element);

  // The target of the link that it lies in, or empty.
  std::string_view FindEnclosingLink(uint32_t element) const;

  // In bytes of text; negative before the headline. None if the page has no headline.
  std::optional<int64_t> ComputeHeadlineDistance(uint32_t position) const;

  // The same for elements that one template has made, such as the dates of all comments.
  uint64_t ComputeShape(uint32_t element) const;

 private:
  const Page& page_;
  DateReader& reader_;
  // Some pages repeat theirs.
  std::vector<Span> headlines_;
  std::vector<std::optional<Hints>> hints_;
};

}  // namespace timesmith
