#include "eval/corpus/labelled_span.h"

#include <re2/re2.h>

#include <algorithm>

#include "eval/corpus/annotations.h"
#include "eval/corpus/source.h"

namespace timesmith {
namespace {

// "TIMEX3_Date" gives "timex3date".
std::string NormalizeLabel(std::string_view label) {
  std::string normalized = ToLowercase(label);
  std::erase_if(normalized, [](char c) { return IsAscii(c) && (!IsAsciiWord(c) || c == '_'); });
  return normalized;
}

// The TIMEX3 type that a label names. Empty for a time label that names no type.
std::optional<std::string_view> FindTimexType(std::string_view label) {
  static const std::map<std::string_view, std::string_view> kTypes = {{"date", "DATE"},
                                                                      {"time", "TIME"},
                                                                      {"duration", "DURATION"},
                                                                      {"set", "SET"},
                                                                      {"frequency", "SET"},
                                                                      {"temporal", ""},
                                                                      {"temporalexpression", ""},
                                                                      {"tempex", ""},
                                                                      {"dct", ""},
                                                                      {"timeexpression", ""},
                                                                      {"doctime", ""},
                                                                      {"creationtime", ""},
                                                                      {"sectime", ""},
                                                                      {"sectiontime", ""}};
  const std::string normalized = NormalizeLabel(label);
  std::string_view name = normalized;
  for (const std::string_view prefix : {"timex3", "timex2", "timex"}) {
    if (name == prefix) return "";
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  const auto type = kTypes.find(name);
  return type == kTypes.end() ? std::nullopt : std::optional(type->second);
}

bool IsCreationTime(const LabelledSpan& span) {
  const std::string label = NormalizeLabel(span.label);
  return label == "dct" || label == "doctime" || label == "creationtime" ||
         NormalizeLabel(span.GetFeature({"functionindocument"})) == "creationtime";
}

Span GetHull(const LabelledSpan& span) {
  if (span.fragments.empty()) return {};
  return {std::ranges::min(span.fragments, {}, &Span::begin).begin,
          std::ranges::max(span.fragments, {}, &Span::end).end};
}

bool HasTextBetweenFragments(std::vector<Span> fragments, std::string_view text) {
  std::ranges::sort(fragments);
  return std::ranges::adjacent_find(fragments, [&](Span first, Span second) {
           return first.end < second.begin && !IsBlankText(Span{first.end, second.begin}.In(text));
         }) != fragments.end();
}

constexpr auto kTypeFeatures = {"type", "class", "timextype", "timex3type", "timex3class"};
constexpr auto kValueFeatures = {"value", "val", "timexvalue", "timex3value", "normalizedvalue"};

bool IsTimexFeature(std::string_view name) {
  return std::ranges::contains(kTypeFeatures, name) ||
         std::ranges::contains(kValueFeatures, name) || IsTimexAttributeName(name) ||
         name == "functionindocument" || name == "tid" || name == "id";
}

// A type feature may hold a project's own subtype, such as "Absolute". That is the type only if
// neither another feature nor the label names one.
std::string ChooseTimexType(const LabelledSpan& span) {
  for (const char* name : kTypeFeatures) {
    std::string feature = span.GetFeature({name});
    if (IsClinicalClass(feature)) return feature;
    if (const auto type = FindTimexType(feature); type && !type->empty()) return std::string(*type);
  }
  if (const auto type = FindTimexType(span.label); type && !type->empty())
    return std::string(*type);
  const std::string feature = span.GetFeature(kTypeFeatures);
  return FindTimexType(feature) ? "" : feature;
}

Annotation ConvertToTimex(const LabelledSpan& span) {
  Annotation annotation =
      MakeAnnotation(GetHull(span), [&](const char* name) { return span.GetFeature({name}); });
  annotation.value = span.GetFeature(kValueFeatures);
  annotation.type = ChooseTimexType(span);
  if (annotation.type.empty()) annotation.type = GetValueType(annotation.value);
  return annotation;
}

// THYME marks the date of a note and gives it no value, so its text is parsed.
void ReadCreationTime(const Annotation& annotation, const GoldOptions& options,
                      AnnotatedDocument& gold, Omissions& omissions) {
  if (!annotation.value.empty()) return SetCreationTime(annotation.value, gold);
  try {
    gold.document.creation_time =
        options.parse_time(Trim(annotation.span.In(gold.document.text)), gold.document.language);
  } catch (const Error& error) {
    omissions.Add(Omission::kInvalidCreationTime, error.what());
  }
}

void CountDroppedFeatures(const LabelledSpan& span, Omissions& omissions) {
  for (const auto& [name, value] : span.features) {
    if (!IsTimexFeature(name) && !value.empty()) omissions.Add(Omission::kOtherAttribute, name);
  }
  for (const char* name : kTypeFeatures) {
    const std::string feature = span.GetFeature({name});
    if (!feature.empty() && !FindTimexType(feature) && feature != ChooseTimexType(span))
      omissions.Add(Omission::kOtherAttribute, name);
  }
}

class LabelledSpanConverter {
 public:
  LabelledSpanConverter(std::string_view source, const GoldOptions& options,
                        AnnotatedDocument& gold, Omissions& omissions)
      : source_(source), options_(options), gold_(gold), omissions_(omissions) {}

  void AddSpan(const LabelledSpan& span) {
    std::optional<Annotation> annotation =
        IsTimeLabel(span.label, options_) ? ConvertTimeSpan(span) : ConvertOtherSpan(span);
    if (!annotation) return;
    if (span.offset_warning) omissions_.Add(*span.offset_warning);
    if (HasTextBetweenFragments(span.fragments, gold_.document.text))
      omissions_.Add(Omission::kDiscontinuousSpan);
    for (const std::string& id : span.ids)
      ids_.emplace(id, static_cast<AnnotationId>(gold_.annotations.size()));
    gold_.annotations.push_back(std::move(*annotation));
  }

  // After all spans.
  void AddLink(const LabelledLink& labelled) {
    Link link{labelled.label, {}, ConvertFeatures(labelled.features)};
    for (const auto& [role, id] : labelled.arguments) {
      const auto target = ids_.find(id);
      if (target == ids_.end()) return omissions_.Add(Omission::kInvalidAnnotation, link.type);
      link.arguments.push_back({role, target->second});
    }
    if (link.arguments.empty()) return omissions_.Add(Omission::kOtherType, link.type);
    ResolveReferences(link.attributes);
    gold_.links.push_back(std::move(link));
  }

  // A feature whose value is the id of a span refers to that span.
  void ResolveReferences(std::vector<Attribute>& attributes) const {
    for (Attribute& attribute : attributes) ResolveReference(ids_, attribute);
  }

 private:
  static std::vector<Attribute> ConvertFeatures(
      const std::map<std::string, std::string>& features) {
    std::vector<Attribute> attributes;
    for (const auto& [name, value] : features) {
      if (!Trim(value).empty()) attributes.push_back({name, std::string(Trim(value))});
    }
    return attributes;
  }

  std::optional<Annotation> ConvertTimeSpan(const LabelledSpan& span) {
    if (!span.offset_error.empty()) {
      throw Error(ErrorCode::kInvalidInput, "{}", span.offset_error)
          .At(FormatLineLocation(source_, span.source_offset));
    }
    Annotation annotation = ConvertToTimex(span);
    if (IsClinicalClass(annotation.type)) {
      omissions_.Add(Omission::kOtherType, annotation.type);
      return std::nullopt;
    }
    if (IsCreationTime(span) && !gold_.document.creation_time) {
      ReadCreationTime(annotation, options_, gold_, omissions_);
      if (annotation.span.empty()) return std::nullopt;
    }
    CountDroppedFeatures(span, omissions_);
    return annotation;
  }

  std::optional<Annotation> ConvertOtherSpan(const LabelledSpan& span) {
    if (!span.offset_error.empty() || GetHull(span).empty() || span.label.empty()) {
      omissions_.Add(
          span.offset_error.empty() ? Omission::kOtherType : Omission::kInvalidAnnotation,
          span.label);
      return std::nullopt;
    }
    Annotation annotation{GetHull(span), span.label, {}, ConvertFeatures(span.features)};
    annotation.is_timex = false;
    const char* value_name = annotation.attribute("value").empty() ? "val" : "value";
    annotation.value = annotation.attribute(value_name);
    std::erase_if(annotation.attributes,
                  [&](const Attribute& attribute) { return attribute.name == value_name; });
    return annotation;
  }

  std::string_view source_;
  const GoldOptions& options_;
  AnnotatedDocument& gold_;
  Omissions& omissions_;
  AnnotationsById ids_;
};

}  // namespace

std::string LabelledSpan::GetFeature(std::initializer_list<const char*> names) const {
  for (const char* name : names) {
    const auto feature = features.find(name);
    if (feature == features.end()) continue;
    // The tools' forms write these for a field that was not filled in.
    constexpr Names<5> kUnset = {"", "na", "n/a", "none", "no_value"};
    const std::string_view value = Trim(feature->second);
    if (!std::ranges::contains(kUnset, ToLowercase(value))) return std::string(value);
  }
  return {};
}

bool IsTimeLabel(std::string_view label, const GoldOptions& options) {
  return FindTimexType(label).has_value() || IsCustomTimeLabel(label, options);
}

bool IsCustomTimeLabel(std::string_view label, const GoldOptions& options) {
  return std::ranges::contains(options.time_labels, NormalizeLabel(label), NormalizeLabel);
}

bool LooksLikeTimexValue(std::string_view text) {
  static const RE2 kValue(
      R"((?:BC)?[\dX]{2,4}(?:[-T][\dA-Z:.+-]+)?|PT?[\dX][\dA-Z.]*|T[\dA-Z:.+-]*[\dXZ]|T(?:MO|MI|AF|EV|NI|DT))"
      R"(|(?:PAST|PRESENT|FUTURE)_REF)");
  return !text.ends_with('.') && RE2::FullMatch({text.data(), text.size()}, kValue);
}

std::vector<Span> ParseFragments(std::string_view offsets) {
  constexpr std::string_view kSeparators = " \t\r\n,;~";
  std::vector<uint32_t> numbers;
  for (size_t end = 0;;) {
    const size_t begin = offsets.find_first_not_of(kSeparators, end);
    if (begin == std::string_view::npos) break;
    end = std::min(offsets.find_first_of(kSeparators, begin), offsets.size());
    numbers.push_back(ParseCount(offsets.substr(begin, end - begin), "an offset"));
  }
  if (numbers.size() % 2 != 0)
    throw Error(ErrorCode::kInvalidInput, R"(expected pairs of start and end offsets, found "{}")",
                offsets);
  std::vector<Span> fragments;
  for (size_t i = 0; i < numbers.size(); i += 2) fragments.push_back({numbers[i], numbers[i + 1]});
  return fragments;
}

void AddLabelledSpans(std::span<const LabelledSpan> spans, std::span<const LabelledLink> links,
                      std::string_view source, const GoldOptions& options, AnnotatedDocument& gold,
                      Omissions& omissions) {
  LabelledSpanConverter converter(source, options, gold, omissions);
  for (const LabelledSpan& span : spans) converter.AddSpan(span);
  for (const LabelledLink& link : links) converter.AddLink(link);
  for (Annotation& annotation : gold.annotations) {
    if (!annotation.is_timex) converter.ResolveReferences(annotation.attributes);
  }
}

}  // namespace timesmith
