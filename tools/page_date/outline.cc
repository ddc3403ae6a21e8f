#include "tools/page_date/outline.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// Bounds the walk up from an element.
constexpr int kMaxAncestors = 40;
// The names of a larger element say nothing of one date in it.
constexpr uint32_t kSmallBytes = 300;

// How many bytes of the heading's words the title has too.
size_t CountBytesSharedWithTitle(std::string_view heading, std::string_view title) {
  constexpr size_t kMaxHeadingLength = 400;
  size_t shared = 0;
  if (heading.size() > kMaxHeadingLength) return 0;
  for (std::string_view rest = heading; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \n"));
    if (title.contains(word)) shared += word.size();
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return 2 * shared > heading.size() ? shared : 0;
}

// For a page that sets its headline in a plain block: the longest line that the title has.
std::vector<Span> FindTitleLine(const Page& page, std::string_view title) {
  constexpr size_t kMinLineLength = 15;
  std::string_view best;
  for (std::string_view rest = page.text; !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (line.size() >= kMinLineLength && line.size() > best.size() && title.contains(line))
      best = line;
  }
  if (best.empty()) return {};
  const auto begin = static_cast<uint32_t>(best.data() - page.text.data());
  return {{begin, begin + static_cast<uint32_t>(best.size())}};
}

// The headings that have most of the title, or else the first of the top rank.
std::vector<Span> FindHeadlines(const Page& page) {
  constexpr size_t kMaxTitleLength = 500;
  constexpr size_t kMaxRepeats = 3;
  const std::string title =
      CollapseWhitespace(ReplaceInvalidUtf8(page.title.substr(0, kMaxTitleLength)));
  std::vector<std::pair<size_t, Span>> headings;
  for (uint32_t i = 1; i < page.elements.size(); ++i) {
    const std::string_view tag = page.GetTag(i);
    const Span content = page.elements[i].content;
    if ((tag != "h1" && tag != "h2" && tag != "h3") || content.empty()) continue;
    const size_t shared = CountBytesSharedWithTitle(Trim(content.In(page.text)), title);
    const size_t score = tag == "h1" ? shared + shared / 4 + 1 : shared;
    if (score > 0) headings.emplace_back(score, content);
  }
  std::ranges::stable_sort(headings, std::greater(), [](const auto& entry) { return entry.first; });
  const bool has_title = !headings.empty() && headings[0].first > 1;
  std::vector<Span> headlines = has_title ? std::vector<Span>() : FindTitleLine(page, title);
  for (const auto& [score, content] : headings) {
    if (headlines.size() < (has_title ? kMaxRepeats : 1) && 5 * score >= 3 * headings[0].first)
      headlines.push_back(content);
  }
  return headlines;
}

}  // namespace

Outline::Outline(const Page& page, DateReader& reader)
    : page_(page), reader_(reader), headlines_(FindHeadlines(page)), hints_(page.elements.size()) {}

Hints Outline::GetHints(uint32_t element) {
  std::optional<Hints>& hints = hints_[element];
  if (!hints) hints = reader_.FindNameHints(page_.elements[element].names.In(page_.names));
  return *hints;
}

Hints Outline::GetSurroundingHints(uint32_t element) {
  constexpr int kLevels = 4;
  Hints hints;
  for (int level = 0; level < kLevels && element != 0; ++level) {
    if (page_.elements[element].content.size() > kSmallBytes) break;
    hints.Add(GetHints(element));
    element = page_.elements[element].parent;
  }
  return hints;
}

Outline::Part Outline::GetPart(uint32_t element) {
  Part part = Part::kMain;
  for (int level = 0; level < kMaxAncestors && element != 0; ++level) {
    // A wrapper of the whole article may well be called "with-sidebar".
    const Span content = page_.elements[element].content;
    const auto is_inside = [&](Span headline) { return content.Contains(headline); };
    if (headlines_.empty() ? 2 * size_t{content.size()} > page_.text.size()
                           : std::ranges::any_of(headlines_, is_inside))
      break;
    const Hints hints = GetHints(element);
    if (!hints.Has(Hint::kByline) || content.size() > kSmallBytes) {
      if (hints.Has(Hint::kComment)) return Part::kComments;
      if (hints.Has(Hint::kAside)) part = Part::kAside;
    }
    element = page_.elements[element].parent;
  }
  return part;
}

std::string_view Outline::FindEnclosingLink(uint32_t element) const {
  for (int level = 0; level < kMaxAncestors && element != 0; ++level) {
    if (!page_.elements[element].link.empty()) return page_.elements[element].link.In(page_.names);
    element = page_.elements[element].parent;
  }
  return {};
}

std::optional<int64_t> Outline::ComputeHeadlineDistance(uint32_t position) const {
  std::optional<int64_t> nearest;
  for (const Span headline : headlines_) {
    const int64_t distance = int64_t{position} - std::clamp(position, headline.begin, headline.end);
    if (!nearest || std::abs(distance) < std::abs(*nearest)) nearest = distance;
  }
  return nearest;
}

uint64_t Outline::ComputeShape(uint32_t element) const {
  // Further up, classes tell the items of a list apart: "odd", "post-17".
  std::string shape(page_.elements[element].names.In(page_.names));
  std::erase_if(shape, IsAsciiDigit);
  for (int level = 0; level < kMaxAncestors && element != 0; ++level) {
    element = page_.elements[element].parent;
    shape.append("<").append(page_.GetTag(element));
  }
  return Checksum(shape);
}

}  // namespace timesmith
