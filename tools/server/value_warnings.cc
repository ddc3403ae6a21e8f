#include "tools/server/value_warnings.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "runtime/base/number.h"
#include "runtime/temporal/bounds/timex_value.h"

namespace timesmith {
namespace {

bool IsNumberWithin(std::string_view text, double max_magnitude) {
  const auto number = Number::Parse(text);
  return number && std::abs(number->ToDouble()) <= max_magnitude;
}

bool IsCoordinate(std::string_view text) {
  constexpr double kMaxLatitude = 90;
  constexpr double kMaxLongitude = 180;
  const size_t comma = text.find(',');
  return comma != std::string_view::npos && IsNumberWithin(text.substr(0, comma), kMaxLatitude) &&
         IsNumberWithin(text.substr(comma + 1), kMaxLongitude);
}

std::string_view CheckTimexValue(std::string_view text, ValueType type) {
  const TimexValue value(text);
  if (value.unplaced() == UnboundedReason::kUnreadable)
    return "is not a TIMEX3 value, such as 2021-03-10, 2021-W10 or P2W";
  if (type == ValueType::kDuration && value.duration() == nullptr)
    return "is not a duration, such as P2W";
  if (type == ValueType::kTime && value.duration() != nullptr)
    return "is a duration, but a date or time is expected";
  return "";
}

// Empty if `text` is a valid value of `type`.
std::string_view CheckValue(std::string_view text, ValueType type) {
  switch (type) {
    case ValueType::kNumber:
      return text == "X" || Number::Parse(text) ? "" : "is not a number, such as 1200 or 0.25";
    case ValueType::kBoolean:
      return text == "true" || text == "false" ? "" : "is not true or false";
    case ValueType::kCoordinate:
      return IsCoordinate(text) ? "" : "is not a latitude and longitude, such as 37.98,23.73";
    case ValueType::kTime:
    case ValueType::kDuration:
    case ValueType::kSet:
      return CheckTimexValue(text, type);
    case ValueType::kAnnotation:
      return "is not the id of an annotation";
    default:
      return "";
  }
}

void AddValueWarning(const std::string& name, std::string_view text, ValueType type,
                     ValueWarnings& warnings) {
  const std::string_view message = text.empty() ? "" : CheckValue(text, type);
  if (!message.empty()) warnings.emplace(name, message);
}

ValueWarnings CheckAttributes(std::span<const AttributeSchema> declared,
                              std::span<const Attribute> attributes) {
  ValueWarnings warnings;
  for (const Attribute& attribute : attributes) {
    const auto match = std::ranges::find(declared, attribute.name, &AttributeSchema::name);
    if (match != declared.end() && attribute.type != ValueType::kAnnotation)
      AddValueWarning(attribute.name, attribute.value, match->type, warnings);
  }
  return warnings;
}

}  // namespace

ValueWarnings ListValueWarnings(const Schema& schema, const Annotation& annotation) {
  const TypeSchema* type = schema.FindType(annotation.type);
  if (type == nullptr) return {};
  ValueWarnings warnings = CheckAttributes(type->attributes, annotation.attributes);
  AddValueWarning("value", annotation.value, type->value_type, warnings);
  return warnings;
}

ValueWarnings ListValueWarnings(const Schema& schema, const Link& link) {
  const LinkTypeSchema* type = schema.FindLinkType(link.type);
  return type == nullptr ? ValueWarnings() : CheckAttributes(type->attributes, link.attributes);
}

}  // namespace timesmith
