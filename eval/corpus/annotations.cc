#include "eval/corpus/annotations.h"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "eval/corpus/gold_formats.h"
#include "runtime/base/error.h"
#include "runtime/base/number.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/unicode.h"

namespace timesmith {

Annotation MakeAnnotation(Span span, const AttributeSource& attribute) {
  const auto get_field = [&](const char* name) { return std::string(Trim(attribute(name))); };
  Annotation annotation{span, get_field("type"), get_field("value")};
  const auto* type = std::ranges::find(kTimexTypes, ToLowercase(annotation.type), ToLowercase);
  if (type != kTimexTypes.end()) annotation.type = *type;
  for (const std::string_view name : kTimex3AttributeNames) {
    Attribute read{std::string(name)};
    read.value = get_field(read.name.c_str());
    if (!read.value.empty()) annotation.attributes.push_back(std::move(read));
  }
  return annotation;
}

Annotation MakeTimex2(Span span, const AttributeSource& attribute) {
  Annotation annotation = MakeAnnotation(span, attribute);
  annotation.value = attribute("val");
  if (annotation.type.empty())
    annotation.type =
        ToLowercase(attribute("set")) == "yes" ? "SET" : GetValueType(annotation.value);
  return annotation;
}

std::string_view GetValueType(std::string_view value) {
  if (value.ends_with("_REF")) return "DATE";
  if (value.starts_with('P')) return "DURATION";
  return value.contains('T') ? "TIME" : "DATE";
}

bool IsBlankText(std::string_view text) {
  for (uint32_t position = 0; position < text.size();) {
    if (!IsSpace(NextCodePoint(text, position))) return false;
  }
  return true;
}

std::string ValidateTableValue(std::string_view value, Omissions& omissions) {
  static const RE2 kSpreadsheetDate(
      R"(\d{1,4}[/.]\d\d?[/.]\d{1,4}|\d{5}|\d\d?[ -]\pL{3,}[ -]\d+|\pL{3,} \d\d?, \d+)");
  if (!RE2::FullMatch({value.data(), value.size()}, kSpreadsheetDate)) return std::string(value);
  omissions.Add(Omission::kInvalidValue, value);
  return {};
}

void CountTimex2Attribute(std::string_view name, std::string_view value, Omissions& omissions) {
  constexpr Names<4> kReadNames = {"id", "val", "set", "type"};
  const std::string lowercase = ToLowercase(name);
  if (!value.empty() && !std::ranges::contains(kReadNames, lowercase) &&
      !IsTimexAttributeName(lowercase))
    omissions.Add(Omission::kOtherAttribute, name);
}

void SetCreationTime(std::string_view value, AnnotatedDocument& gold) {
  value = Trim(value);
  if (value.empty() || value.starts_with("XXXX")) return;
  try {
    gold.document.creation_time = ParseCreationTime(value);
  } catch (const Error& error) {
    gold.error = error.what();
  }
}

void SetGoldDomain(std::string_view name, const GoldOptions& options, AnnotatedDocument& gold,
                   Omissions& omissions) {
  static const RE2 kIdentifier(R"([A-Za-z_]\w*)");
  name = Trim(name);
  std::string& domain = gold.document.domain;
  domain = RecordFields{.declared_domains = options.declared_domains}.FindDomain(name);
  if (!domain.empty() || name.empty()) return;
  if (options.accepts_any_domain && RE2::FullMatch({name.data(), name.size()}, kIdentifier)) {
    domain = name;
  } else {
    omissions.Add(Omission::kUndeclaredDomain, name);
  }
}

void ResolveReference(const AnnotationsById& ids, Attribute& attribute) {
  const auto target = ids.find(attribute.value);
  if (attribute.type != ValueType::kText || target == ids.end() || Number::Parse(attribute.value))
    return;
  attribute.type = ValueType::kAnnotation;
  attribute.target = target->second;
}

OffsetTable::OffsetTable(std::string_view text, Counting counting) {
  for (uint32_t position = 0; position < text.size();) {
    const uint32_t start = position;
    Add(start);
    if (NextCodePoint(text, position) > 0xFFFF && counting == Counting::kUtf16) Add(start);
  }
  Add(text.size());
}

Span OffsetTable::ToBytes(Span span) const {
  if (span.begin > span.end || span.end >= bytes_.size()) {
    throw Error(ErrorCode::kInvalidInput,
                "the extent from {} to {} is not in a text of {} characters", span.begin, span.end,
                bytes_.size() - 1);
  }
  return {bytes_[span.begin], bytes_[span.end]};
}

Span OffsetTable::FromBytes(Span span) const {
  const auto find = [&](uint32_t byte) {
    return static_cast<uint32_t>(std::ranges::lower_bound(bytes_, byte) - bytes_.begin());
  };
  return {find(span.begin), find(span.end)};
}

void ConvertSpansToBytes(std::string_view text, std::vector<Annotation>& annotations) {
  const OffsetTable offsets(text, OffsetTable::Counting::kCodePoints);
  for (Annotation& annotation : annotations) annotation.span = offsets.ToBytes(annotation.span);
}

}  // namespace timesmith
