#include "runtime/io/html/page.h"

#include <re2/re2.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "runtime/io/html/html_parser.h"
#include "runtime/io/html/page_encoding.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

// What an element puts between the words around it, from the least.
enum class Layout : uint8_t {
  kInline,
  kSpan,   // As kApart, but not where the text continues a word or number.
  kApart,  // A space, but only where two words would run together.
  kSpace,
  kLine,
  kBlock,
  kHidden,
};

Layout GetHtmlLayout(std::string_view tag) {
  static const auto kLayouts = [] {
    std::unordered_map<std::string_view, Layout> layouts = {{"br", Layout::kLine},
                                                            {"span", Layout::kSpan}};
    for (const char* name : {"a", "time", "label", "button", "img", "input"})
      layouts[name] = Layout::kApart;
    for (const char* name : {"del", "s", "strike", "text"}) layouts[name] = Layout::kSpace;
    for (const char* name :
         {"address", "article", "aside",     "blockquote", "caption",  "center",   "dd",
          "details", "dialog",  "div",       "dl",         "dt",       "fieldset", "figcaption",
          "figure",  "footer",  "form",      "h1",         "h2",       "h3",       "h4",
          "h5",      "h6",      "header",    "hr",         "legend",   "li",       "main",
          "nav",     "ol",      "p",         "pre",        "section",  "summary",  "table",
          "td",      "th",      "tr",        "ul",         "dir",      "hgroup",   "listing",
          "marquee", "menu",    "plaintext", "search",     "textarea", "xmp"})
      layouts[name] = Layout::kBlock;
    for (const char* name :
         {"script", "style",    "title",  "template", "noscript", "noembed",   "noframes",
          "select", "datalist", "iframe", "rt",       "rp",       "audio",     "video",
          "canvas", "desc",     "defs",   "symbol",   "metadata", "annotation"})
      layouts[name] = Layout::kHidden;
    return layouts;
  }();
  const auto entry = kLayouts.find(tag);
  return entry == kLayouts.end() ? Layout::kInline : entry->second;
}

bool IsPreformatted(std::string_view tag, std::string_view style) {
  static const RE2 kPreserving(R"((?i)white-space\s*:\s*(pre|break-spaces))");
  if (!style.empty() && RE2::PartialMatch({style.data(), style.size()}, kPreserving)) return true;
  return tag == "pre" || tag == "textarea" || tag == "listing" || tag == "xmp" ||
         tag == "plaintext";
}

// Returns a footnote mark or exponent such as "1,2" in superscript digits, and "" for other text.
std::string ToSuperscript(std::string_view text) {
  static const RE2 kMark(R"(\d{1,3}( ?[,–-] ?\d{1,3})*)");
  constexpr std::u32string_view kDigits = U"⁰¹²³⁴⁵⁶⁷⁸⁹";
  std::string raised;
  if (!RE2::FullMatch({text.data(), text.size()}, kMark)) return raised;
  for (uint32_t offset = 0; offset < text.size();) {
    const char32_t c = NextCodePoint(text, offset);
    AppendUtf8(raised, IsAsciiDigit(c) ? kDigits[c - '0'] : c);
  }
  return raised;
}

// A cheap filter, so that the rules run on few attributes.
bool MayHoldDate(std::string_view value) {
  constexpr size_t kMaxLength = 80;
  return value.size() >= 6 && value.size() <= kMaxLength &&
         std::ranges::count_if(value, IsAsciiDigit) >= 5;
}

bool HidesElement(std::string_view style) {
  static const RE2 kHiding(R"((?i)display\s*:\s*none)");
  return RE2::PartialMatch({style.data(), style.size()}, kHiding);
}

// A line that ends there may have broken a word.
bool EndsInHyphen(std::string_view text) {
  return text.ends_with("\u00AD") ||
         (text.size() > 1 && text.back() == '-' && IsAsciiWord(text[text.size() - 2]));
}

constexpr bool IsAsciiLowercase(char c) { return c >= 'a' && c <= 'z'; }

size_t CountTrailingDigits(std::string_view text) {
  return std::ranges::find_if_not(text.rbegin(), text.rend(), IsAsciiDigit) - text.rbegin();
}

// Word processors end a span anywhere: "Sept|ember", "3|rd", "201|9". Templates end one where a
// style sheet adds space: "Posted|3 May", "2020|10:30", "2019|by". Both texts are not empty.
bool ContinuesToken(std::string_view before, std::string_view after) {
  constexpr size_t kYearDigits = 4;
  const size_t digit_count = CountTrailingDigits(before);
  if (digit_count == 0) {
    const bool is_initial = before.size() == 1 || !IsAsciiWord(before[before.size() - 2]);
    return IsAsciiLowercase(after[0]) || (is_initial && !IsAsciiDigit(after[0]));
  }
  const size_t next_digits = std::ranges::find_if_not(after, IsAsciiDigit) - after.begin();
  const size_t next_letters = std::ranges::find_if_not(after, IsAsciiLowercase) - after.begin();
  if (next_digits == 0) return digit_count <= 2 && (next_letters == 1 || next_letters == 2);
  // "8.6.19|12:30" ends in a clock time.
  if (after.size() > next_digits + 1 && IsAsciiDigit(after[next_digits + 1])) return false;
  const std::string number =
      std::string(before.substr(before.size() - digit_count)).append(after.substr(0, next_digits));
  return number.size() == kYearDigits && (number.starts_with("19") || number.starts_with("20"));
}

class PageBuilder final : HtmlVisitor {
 public:
  Page Read(std::string_view utf8) {
    page_.elements.emplace_back();
    open_.push_back({0, Layout::kInline});
    ParseHtml(utf8, *this);
    // The parser encodes a reference to a surrogate as it is.
    if (ValidUtf8Length(page_.text) != page_.text.size())
      page_.text = ReplaceInvalidUtf8(page_.text);
    return std::move(page_);
  }

 private:
  struct StackEntry {
    uint32_t index;
    Layout layout;
    bool is_preformatted = false;
  };

  struct Attributes {
    std::span<const HtmlAttribute> list;

    bool Contains(std::string_view name) const {
      return std::ranges::contains(list, name, &HtmlAttribute::name);
    }
    std::string_view operator[](std::string_view name) const {
      const auto attribute = std::ranges::find(list, name, &HtmlAttribute::name);
      return attribute == list.end() ? "" : Trim(attribute->value);
    }
  };

  static bool IsHiddenByAttributes(std::string_view tag, Attributes attributes) {
    return (attributes.Contains("hidden") && attributes["hidden"] != "until-found") ||
           (attributes.Contains("style") && HidesElement(attributes["style"])) ||
           (tag == "dialog" && !attributes.Contains("open"));
  }

  uint32_t text_size() const { return static_cast<uint32_t>(page_.text.size()); }

  void OpenElement(std::string_view tag, std::span<const HtmlAttribute> list) override {
    const Attributes attributes{list};
    const auto index = static_cast<uint32_t>(page_.elements.size());
    const auto start = static_cast<uint32_t>(page_.names.size());
    page_.names += tag;
    // A page that hides all of itself is waiting for a script to show it.
    const bool is_whole = tag == "html" || tag == "body";
    const Layout layout =
        !is_whole && IsHiddenByAttributes(tag, attributes) ? Layout::kHidden : GetHtmlLayout(tag);
    for (const auto [name, value] : list) {
      if (name == "class" || name == "id" || name == "itemprop" || name == "property" ||
          name == "role" || name == "data-testid") {
        if (!is_whole) page_.names.append(" ").append(value);
      } else if (name == "pubdate") {
        page_.names.append(" ").append(name);
      } else if (tag != "meta" && name != "href" && name != "src" && name != "style" &&
                 MayHoldDate(value)) {
        page_.fields.push_back({std::string(name), std::string(value), index});
      }
    }
    page_.elements.push_back({open_.back().index,
                              {start, start + static_cast<uint32_t>(tag.size())},
                              {start, static_cast<uint32_t>(page_.names.size())},
                              {text_size(), text_size()}});
    if (tag == "a") {
      const auto link = static_cast<uint32_t>(page_.names.size());
      page_.names += attributes["href"];
      page_.elements.back().link = {link, static_cast<uint32_t>(page_.names.size())};
    }
    const bool is_preformatted = IsPreformatted(tag, attributes["style"]);
    open_.push_back({index, layout, is_preformatted});
    Separate(layout);
    if (layout == Layout::kHidden) ++hidden_depth_;
    if (is_preformatted) ++preformatted_depth_;
    if (tag == "sup") ++superscript_depth_;
    ReadDeclarations(tag, attributes, index);
  }

  void ReadDeclarations(std::string_view tag, Attributes attributes, uint32_t index) {
    if (tag == "meta") {
      ReadMeta(attributes, index);
    } else if (tag == "script") {
      const bool is_linked_data =
          ToLowercase(attributes["type"]).starts_with("application/ld+json");
      sink_ = &(is_linked_data ? page_.json_ld : page_.scripts).emplace_back();
    } else if (tag == "title" && page_.title.empty()) {
      sink_ = &page_.title;
    } else if (tag == "link" && ToLowercase(attributes["rel"]) == "canonical") {
      page_.canonical_url = attributes["href"];
    } else if (tag == "html") {
      page_.language = attributes[attributes["lang"].empty() ? "xml:lang" : "lang"];
    }
  }

  void ReadMeta(Attributes attributes, uint32_t index) {
    std::string name;
    for (const std::string_view key : {"property", "name", "itemprop", "http-equiv"}) {
      if (name.empty()) name = attributes[key];
    }
    const std::string_view content = attributes["content"];
    const std::string key = ToLowercase(name);
    if ((key == "content-language" || key == "og:locale") && page_.language.empty())
      page_.language = Trim(content.substr(0, content.find(',')));
    if (key == "og:image" && page_.image_url.empty()) page_.image_url = content;
    if (key == "og:url" && page_.canonical_url.empty()) page_.canonical_url = content;
    if (MayHoldDate(content)) page_.fields.push_back({name, std::string(content), index});
  }

  void CloseElement() override {
    const StackEntry element = open_.back();
    open_.pop_back();
    page_.elements[element.index].content.end = text_size();
    if (element.layout == Layout::kHidden) --hidden_depth_;
    if (element.is_preformatted) --preformatted_depth_;
    if (page_.GetTag(element.index) == "sup") --superscript_depth_;
    if (element.layout != Layout::kLine) Separate(element.layout);
    sink_ = nullptr;
  }

  void Separate(Layout layout) {
    if (layout == Layout::kHidden || hidden_depth_ > 0) return;
    const bool is_blank_line = layout == Layout::kLine && gap_ == Layout::kLine;
    gap_ = is_blank_line ? Layout::kBlock : std::max(gap_, layout);
  }

  void AddText(std::string_view text) override {
    if (sink_ != nullptr) {
      sink_->append(text);
    } else if (hidden_depth_ > 0 && MayHoldDate(Trim(text))) {
      // Templates hide the dates that are only for search engines.
      page_.fields.push_back({"content", std::string(Trim(text)), open_.back().index});
    }
    if (hidden_depth_ > 0) return;
    if (superscript_depth_ > 0) return AppendSuperscript(text);
    AppendWords(text);
  }

  // Letters stay joined in "3rd" and "XIXe". After a year or a word, a letter is a footnote mark.
  void AppendSuperscript(std::string_view text) {
    const std::string raised = ToSuperscript(Trim(text));
    if (!raised.empty()) return AppendWords(raised);
    if (text.empty() || page_.text.empty()) return AppendWords(text);
    const char last = page_.text.back();
    const bool follows_word = IsAsciiLowercase(last) && !std::string_view("ivx").contains(last);
    if (CountTrailingDigits(page_.text) > 2 || IsAsciiDigit(text[0]) ||
        (follows_word && text.size() == 1))
      Separate(Layout::kApart);
    AppendWords(text);
  }

  bool NeedsGap(std::string_view word) const {
    if (page_.text.empty() || gap_ == Layout::kInline) return false;
    if (gap_ > Layout::kApart) return true;
    return IsAsciiWord(page_.text.back()) && IsAsciiWord(word[0]) &&
           (gap_ == Layout::kApart || !ContinuesToken(page_.text, word));
  }

  void AppendWords(std::string_view text) {
    constexpr std::array<std::string_view, 6> kGaps = {"", " ", " ", " ", "\n", "\n\n"};
    for (size_t offset = 0; offset < text.size();) {
      const size_t end =
          std::find_if(text.begin() + offset, text.end(), IsAsciiSpace) - text.begin();
      if (end == offset) {
        const bool breaks_line =
            text[offset] == '\n' &&
            (preformatted_depth_ > 0 || (gap_ < Layout::kLine && EndsInHyphen(page_.text)));
        Separate(breaks_line ? Layout::kLine : Layout::kSpace);
        ++offset;
        continue;
      }
      if (NeedsGap(text.substr(offset, end - offset)))
        page_.text += kGaps[static_cast<size_t>(gap_)];
      gap_ = Layout::kInline;
      if (page_.runs.empty() || page_.runs.back().element != open_.back().index)
        page_.runs.push_back({text_size(), open_.back().index});
      page_.text += text.substr(offset, end - offset);
      offset = end;
    }
  }

  Page page_;
  std::vector<StackEntry> open_;
  int hidden_depth_ = 0;
  int preformatted_depth_ = 0;
  int superscript_depth_ = 0;
  // Takes the content of a script or of the title.
  std::string* sink_ = nullptr;
  // What must stand before the next word.
  Layout gap_ = Layout::kInline;
};

}  // namespace

uint32_t Page::FindElement(uint32_t position) const {
  const auto next = std::ranges::upper_bound(runs, position, {}, &Run::begin);
  return next == runs.begin() ? 0 : std::prev(next)->element;
}

Span Page::FindLine(uint32_t position) const {
  constexpr uint32_t kMaxDistance = 1000;
  const uint32_t from = RoundDownToCodePoint(text, position - std::min(position, kMaxDistance));
  const std::string_view near =
      Span{from, RoundDownToCodePoint(text, position + kMaxDistance)}.In(text);
  const size_t before = near.rfind('\n', position - from);
  return {from + static_cast<uint32_t>(before == std::string_view::npos ? 0 : before + 1),
          from + static_cast<uint32_t>(std::min(near.find('\n', position - from), near.size()))};
}

Page ReadPage(std::string_view bytes) {
  DecodedPage decoded = DecodePage(bytes);
  Page page = PageBuilder().Read(StripByteOrderMark(decoded.text.empty() ? bytes : decoded.text));
  page.encoding_error = std::move(decoded.encoding_error);
  page.is_encoding_unknown = decoded.is_encoding_unknown;
  return page;
}

}  // namespace timesmith
