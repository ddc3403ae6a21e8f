#include "runtime/io/timeml_elements.h"

#include <re2/re2.h>

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/io/timeml.h"
#include "runtime/io/xml.h"

namespace timesmith {
namespace {

// Without a colon, which would need a namespace.
bool IsXmlName(std::string_view name) {
  static const RE2 kName(R"([\pL_][\pL\pM\p{Nd}_.-]*)");
  return RE2::FullMatch(name, kName);
}

bool IsStructuralName(std::string_view name) {
  constexpr Names<8> kNames = {"TimeML", "TimeMLCollection", "TEXT",   "DCT",
                               "DOCID",  "TIMEX3",           "TIMEX2", "TIMEX3INTERVAL"};
  return std::ranges::contains(kNames, name);
}

// Whether an attribute marks its element as TimeML's own or as other markup.
bool IsForeignAttribute(std::string_view name) {
  if (name.ends_with(kIdAttribute)) name.remove_suffix(std::string_view(kIdAttribute).size());
  return name == "eid" || name == "sid" ||
         std::ranges::any_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
}

// An element without a `value` is an annotation only if its name looks like a type's, and is not
// markup that news corpora have in their text.
bool CanOmitValue(std::string_view name) {
  constexpr Names<20> kMarkupNames = {"ANNOTATION", "BODY",     "CARDINAL", "DATELINE", "DIV",
                                      "ENAMEX",     "HEADLINE", "LEX",      "NUMEX",    "POST",
                                      "POSTDATE",   "POSTER",   "QUOTE",    "SECTION",  "SPAN",
                                      "SPEAKER",    "SUBJECT",  "TIMEX",    "TITLE",    "TURN"};
  static const RE2 kTypeName("[A-Z][A-Z0-9_]{2,}");
  return RE2::FullMatch(name, kTypeName) && !std::ranges::contains(kMarkupNames, name);
}

std::string_view GetElementName(const Annotation& annotation) {
  return annotation.is_timex ? "TIMEX3" : std::string_view(annotation.type);
}

void AppendNamedAttribute(std::string& out, const std::string& name, std::string_view value) {
  if (!IsXmlName(name) || name == kIdAttribute) {
    throw Error(ErrorCode::kUnsupported, "'{}' cannot be the name of a TimeML attribute", name)
        .WithHint("rename it, or write JSON Lines");
  }
  AppendAttribute(out, name, value);
}

// Whether one of `spans`, which do not overlap, starts inside `span` and ends after it.
bool IsEndInside(Span span, std::span<const Span> spans) {
  const auto next = std::ranges::lower_bound(spans, span.end, {}, &Span::begin);
  if (next == spans.begin()) return false;
  return std::prev(next)->begin > span.begin && std::prev(next)->end > span.end;
}

}  // namespace

bool IsInlineAnnotation(pugi::xml_node element) {
  const std::string_view name = element.name();
  if (IsStructuralName(name)) return name == "TIMEX3";
  if (!element.attribute("value").empty()) return true;
  const auto is_foreign = [](pugi::xml_attribute attribute) {
    return IsForeignAttribute(attribute.name());
  };
  const auto is_in_text = [element] {
    pugi::xml_node ancestor = element.parent();
    while (!ancestor.empty() && std::string_view(ancestor.name()) != "TEXT")
      ancestor = ancestor.parent();
    return !ancestor.empty();
  };
  return element.find_attribute(is_foreign).empty() && CanOmitValue(name) && is_in_text();
}

bool IsLinkElement(pugi::xml_node element) {
  const auto is_reference = [](pugi::xml_attribute attribute) {
    return !GetReferenceName(attribute.name()).empty();
  };
  return std::string_view(element.name()) == kLinkElement && element.first_child().empty() &&
         !element.attribute("type").empty() && !element.find_attribute(is_reference).empty();
}

std::string_view GetReferenceName(std::string_view attribute_name) {
  constexpr std::string_view kSuffix = kIdAttribute;
  return attribute_name.ends_with(kSuffix)
             ? attribute_name.substr(0, attribute_name.size() - kSuffix.size())
             : "";
}

std::vector<bool> FindStandoffAnnotations(std::span<const Annotation> annotations,
                                          std::span<const Span> intervals) {
  std::vector<Span> timexes;
  if (!std::ranges::all_of(annotations, &Annotation::is_timex)) {
    for (const Annotation& annotation : annotations) {
      if (annotation.is_timex) timexes.push_back(annotation.span);
    }
  }
  std::vector<bool> is_standoff(annotations.size());
  std::vector<uint32_t> open_ends;
  for (size_t i = 0; i < annotations.size(); ++i) {
    const Annotation& annotation = annotations[i];
    const Span span = annotation.span;
    while (!open_ends.empty() && open_ends.back() <= span.begin) open_ends.pop_back();
    while (!intervals.empty() && intervals.front().end <= span.begin)
      intervals = intervals.subspan(1);
    const bool leaves_interval = !intervals.empty() && intervals.front().begin < span.begin &&
                                 intervals.front().end < span.end;
    is_standoff[i] = leaves_interval || (!open_ends.empty() && open_ends.back() < span.end) ||
                     (!annotation.is_timex &&
                      (IsEndInside(span, timexes) || IsEndInside(span, intervals) ||
                       IsStructuralName(annotation.type) || !IsXmlName(annotation.type)));
    if (!is_standoff[i]) open_ends.push_back(span.end);
  }
  return is_standoff;
}

void ElementFormatter::AppendAttributes(std::string& out,
                                        std::span<const Attribute> attributes) const {
  for (const Attribute& attribute : attributes) {
    if (attribute.type == ValueType::kAnnotation) {
      AppendNamedAttribute(out, attribute.name + kIdAttribute, ids_[Index(attribute.target)]);
    } else {
      AppendNamedAttribute(out, attribute.name, attribute.value);
    }
  }
}

void ElementFormatter::AppendFields(std::string& out, const Annotation& annotation,
                                    bool writes_empty_value) const {
  if (writes_empty_value || !annotation.value.empty())
    AppendAttribute(out, "value", annotation.value);
  if (!annotation.is_timex) return AppendAttributes(out, annotation.attributes);
  for (const Attribute& attribute : annotation.attributes) {
    if (std::ranges::contains(kTimex3AttributeNames, attribute.name))
      AppendAttribute(out, attribute.name, attribute.value);
  }
}

void ElementFormatter::AppendStartTag(std::string& out, size_t index) const {
  const Annotation& annotation = annotations_[index];
  out.append("<").append(GetElementName(annotation));
  if (annotation.is_timex) {
    AppendAttribute(out, "tid", ids_[index]);
    AppendAttribute(out, "type", annotation.type);
  } else if (!ids_[index].empty()) {
    AppendAttribute(out, kIdAttribute, ids_[index]);
  }
  // IsInlineAnnotation must accept the element.
  const bool needs_value =
      !annotation.is_timex && annotation.value.empty() &&
      (!CanOmitValue(annotation.type) ||
       std::ranges::any_of(annotation.attributes, IsForeignAttribute, &Attribute::name));
  AppendFields(out, annotation, needs_value);
  out += '>';
}

void ElementFormatter::AppendEndTag(std::string& out, size_t index) const {
  out.append("</").append(GetElementName(annotations_[index])).append(">");
}

void ElementFormatter::AppendStandoffElement(std::string& out, size_t index, Span offsets) const {
  const Annotation& annotation = annotations_[index];
  out.append("<").append(kStandoffElement);
  AppendAttribute(out, annotation.is_timex ? "tid" : kIdAttribute, ids_[index]);
  AppendAttribute(out, "type", annotation.type);
  out += fmt::format(R"( begin="{}" end="{}")", offsets.begin, offsets.end);
  AppendFields(out, annotation, false);
  out += "/>";
}

void ElementFormatter::AppendLinkElement(std::string& out, const Link& link) const {
  out.append("<").append(kLinkElement);
  AppendAttribute(out, "type", link.type);
  for (const LinkArgument& argument : link.arguments)
    AppendNamedAttribute(out, argument.role + kIdAttribute, ids_[Index(argument.annotation)]);
  AppendAttributes(out, link.attributes);
  out += "/>";
}

}  // namespace timesmith
