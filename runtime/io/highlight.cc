#include "runtime/io/highlight.h"

#include <fmt/core.h>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "runtime/io/annotation_ids.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

constexpr std::string_view kHeadingStyle = "\x1B[1;4m";
constexpr std::string_view kSpanStyle = "\x1B[1;36m";
constexpr std::string_view kLabelStyle = "\x1B[33m";

// For annotations in document order: whether each overlaps another.
std::vector<bool> FindOverlappingAnnotations(std::span<const Annotation> annotations) {
  std::vector<bool> overlaps(annotations.size());
  uint32_t max_end = 0;
  for (size_t i = 0; i < annotations.size(); ++i) {
    const Span span = annotations[i].span;
    overlaps[i] = span.begin < max_end ||
                  (i + 1 < annotations.size() && annotations[i + 1].span.begin < span.end);
    max_end = std::max(max_end, span.end);
  }
  return overlaps;
}

class Highlighter {
 public:
  Highlighter(std::string_view text, const AnnotationStore& store, std::string& out)
      : text_(text),
        store_(store),
        out_(out),
        overlaps_(FindOverlappingAnnotations(store.annotations)) {
    if (std::ranges::contains(overlaps_, true) || HasAnnotationReferences(store))
      ids_.emplace(store);
  }

  void Write() {
    for (size_t i = 0; i < store_.annotations.size(); ++i) {
      const auto id = static_cast<AnnotationId>(i);
      const Span span = store_.GetAnnotation(id).span;
      AdvanceTo(span.begin);
      if (overlaps_[i]) AppendStyled(out_, kLabelStyle, fmt::format("{{{}}}", ids_->Format(id)));
      open_.emplace(span.end, -static_cast<int64_t>(i));
    }
    AdvanceTo(static_cast<uint32_t>(text_.size()));
    if (!out_.ends_with('\n')) out_ += '\n';
    for (const Link& link : store_.links) WriteLink(link);
  }

 private:
  void WriteText(uint32_t end) {
    if (offset_ < end)
      AppendStyled(out_, open_.empty() ? "" : kSpanStyle, Span{offset_, end}.In(text_));
    offset_ = end;
  }

  void AdvanceTo(uint32_t offset) {
    for (; !open_.empty() && open_.begin()->first <= offset; open_.erase(open_.begin())) {
      WriteText(open_.begin()->first);
      WriteLabel(static_cast<AnnotationId>(-open_.begin()->second));
    }
    WriteText(offset);
  }

  void AppendAttributes(std::string& label, std::span<const Attribute> attributes) const {
    for (const Attribute& attribute : attributes) {
      label += fmt::format(" {}={}", attribute.name,
                           attribute.type == ValueType::kAnnotation ? ids_->Format(attribute.target)
                                                                    : attribute.value);
    }
  }

  void WriteLabel(AnnotationId id) {
    const Annotation& annotation = store_.GetAnnotation(id);
    std::string label = fmt::format(" [{}{} {}", ids_ ? ids_->Format(id) + ' ' : "",
                                    annotation.type, annotation.value);
    AppendAttributes(label, annotation.attributes);
    AppendStyled(out_, kLabelStyle, label + ']');
  }

  void WriteLink(const Link& link) {
    std::string label = link.type;
    for (const LinkArgument& argument : link.arguments)
      label += fmt::format(" {}={}", argument.role, ids_->Format(argument.annotation));
    AppendAttributes(label, link.attributes);
    AppendStyled(out_, kLabelStyle, label);
    out_ += '\n';
  }

  std::string_view text_;
  const AnnotationStore& store_;
  std::string& out_;
  std::vector<bool> overlaps_;
  std::optional<AnnotationIds> ids_;
  uint32_t offset_ = 0;
  // The end and the negated index of each open annotation, so that an inner one closes first.
  std::set<std::pair<uint32_t, int64_t>> open_;
};

}  // namespace

void AppendStyled(std::string& out, std::string_view style, std::string_view text) {
  out += style;
  for (uint32_t position = 0; position < text.size();) {
    const auto is_plain = [](char byte) { return byte >= ' ' && byte < 0x7F; };
    const std::string_view rest = text.substr(position);
    const size_t plain = std::ranges::find_if_not(rest, is_plain) - rest.begin();
    out += rest.substr(0, plain);
    if (plain == rest.size()) break;
    position += plain;
    const char32_t c = NextCodePoint(text, position);
    const bool is_control = (c < ' ' && !IsAsciiSpace(c)) || (c >= 0x7F && c < 0xA0);
    AppendUtf8(out, is_control ? 0xFFFD : c);
  }
  if (!style.empty()) out += "\x1B[0m";
}

void WriteHighlighted(const Document& document, const AnnotationStore& store, bool has_heading,
                      std::string& out) {
  const bool shows_context =
      document.reported_language && (has_heading || document.domain != kDefaultDomain ||
                                     (!document.language.empty() && document.language != "en"));
  if (has_heading || shows_context) {
    AppendStyled(out, kHeadingStyle, ReplaceInvalidUtf8(document.id));
    if (shows_context)
      AppendStyled(out, "", fmt::format(" ({}, {})", *document.reported_language, document.domain));
    out += '\n';
  }
  Highlighter(document.text, store, out).Write();
}

std::string EscapeControlCharacters(std::string_view bytes) {
  const std::string text = ReplaceInvalidUtf8(bytes);
  std::string escaped;
  for (uint32_t offset = 0; offset < text.size();) {
    const char32_t c = NextCodePoint(text, offset);
    if ((c < ' ' && c != '\t' && c != '\n') || (c >= 0x7F && c < 0xA0)) {
      escaped += fmt::format("\\x{:02X}", static_cast<uint32_t>(c));
    } else {
      AppendUtf8(escaped, c);
    }
  }
  return escaped;
}

}  // namespace timesmith
