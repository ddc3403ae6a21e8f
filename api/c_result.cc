#include "api/c_result.h"

namespace timesmith::api {
namespace {

// Every string_view of a Result covers a whole string, and so is null-terminated.
const char* GetCString(std::string_view view) { return view.empty() ? "" : &view.front(); }

timesmith_instant MakeView(const std::optional<Instant>& instant) {
  if (!instant) return {};
  const auto offset = instant->utc_offset.value_or(std::chrono::minutes(0));
  return {instant->clock.time_since_epoch().count(), static_cast<int32_t>(offset.count()),
          instant->utc_offset.has_value(), true};
}

timesmith_length MakeView(const std::optional<Length>& length) {
  if (!length) return {};
  return {length->months, length->time.count(), true,
          static_cast<int32_t>(length->fraction.count())};
}

timesmith_timex MakeView(const Timex& timex) {
  return {.begin_byte = timex.bytes.begin,
          .end_byte = timex.bytes.end,
          .begin_code_point = timex.code_points.begin,
          .end_code_point = timex.code_points.end,
          .text = timex.text.c_str(),
          .type = timex.type.c_str(),
          .value = timex.value.c_str(),
          .mod = GetCString(timex.attribute("mod")),
          .quant = GetCString(timex.attribute("quant")),
          .freq = GetCString(timex.attribute("freq")),
          .rule = timex.rule.c_str(),
          .alternative = timex.alternative.c_str(),
          .granularity = GetCString(timex.granularity),
          .earliest = MakeView(timex.earliest),
          .latest = MakeView(timex.latest),
          .length = MakeView(timex.length)};
}

}  // namespace

OwningCResult::OwningCResult(Result result) : timesmith_result{}, result_(std::move(result)) {
  size_t total_attribute_count = 0;
  size_t total_argument_count = 0;
  for (const Annotation& annotation : result_.annotations)
    total_attribute_count += annotation.attributes.size();
  for (const Link& link : result_.links) {
    total_attribute_count += link.attributes.size();
    total_argument_count += link.arguments.size();
  }
  attribute_views_.reserve(total_attribute_count);
  argument_views_.reserve(total_argument_count);
  annotation_views_.reserve(result_.annotations.size());
  timex_views_.reserve(result_.timexes.size());

  for (const Timex& timex : result_.timexes) timex_views_.push_back(MakeView(timex));
  for (const Annotation& annotation : result_.annotations) {
    annotation_views_.push_back({.begin_byte = annotation.bytes.begin,
                                 .end_byte = annotation.bytes.end,
                                 .begin_code_point = annotation.code_points.begin,
                                 .end_code_point = annotation.code_points.end,
                                 .text = annotation.text.c_str(),
                                 .type = annotation.type.c_str(),
                                 .layer = annotation.layer.c_str(),
                                 .value = annotation.value.c_str(),
                                 .value_type = GetCString(annotation.value_type),
                                 .rule = annotation.rule.c_str(),
                                 .attributes = AddAttributes(annotation.attributes),
                                 .attribute_count = annotation.attributes.size()});
  }
  for (const Link& link : result_.links) {
    link_views_.push_back({.type = link.type.c_str(),
                           .layer = link.layer.c_str(),
                           .rule = link.rule.c_str(),
                           .arguments = AddArguments(link.arguments),
                           .argument_count = link.arguments.size(),
                           .attributes = AddAttributes(link.attributes),
                           .attribute_count = link.attributes.size()});
  }

  static_cast<timesmith_result&>(*this) = {.timexes = timex_views_.data(),
                                           .count = timex_views_.size(),
                                           .exhausted_rule = result_.exhausted_rule.c_str(),
                                           .lacked_creation_time = result_.lacked_creation_time,
                                           .annotations = annotation_views_.data(),
                                           .annotation_count = annotation_views_.size(),
                                           .links = link_views_.data(),
                                           .link_count = link_views_.size(),
                                           .language = result_.language.c_str(),
                                           .domain = result_.domain.c_str()};
}

timesmith_target OwningCResult::MakeTarget(AnnotationIndex target) const {
  if (target.is_timex) return {.timex = timex_views_.data() + target.index};
  return {.annotation = annotation_views_.data() + target.index};
}

const timesmith_attribute* OwningCResult::AddAttributes(const std::vector<Attribute>& sources) {
  const timesmith_attribute* first = attribute_views_.data() + attribute_views_.size();
  for (const Attribute& source : sources) {
    attribute_views_.push_back({source.name.c_str(), source.value.c_str(), GetCString(source.type),
                                source.target ? MakeTarget(*source.target) : timesmith_target{}});
  }
  return first;
}

const timesmith_argument* OwningCResult::AddArguments(const std::vector<LinkArgument>& sources) {
  const timesmith_argument* first = argument_views_.data() + argument_views_.size();
  for (const LinkArgument& source : sources)
    argument_views_.push_back({source.role.c_str(), MakeTarget(source.target)});
  return first;
}

}  // namespace timesmith::api
