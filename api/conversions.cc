#include "api/conversions.h"

#include <filesystem>

#include "runtime/temporal/bounds/time_bounds.h"
#include "runtime/text/code_point_counter.h"
#include "runtime/text/offsets.h"

namespace timesmith::api {
namespace {

std::vector<Span> ConvertRanges(std::span<const Range> ranges, std::string_view key,
                                std::string_view text) {
  std::vector<uint64_t> offsets;
  for (const Range& range : ranges) offsets.insert(offsets.end(), {range.begin, range.end});
  return ConvertToByteSpans(offsets, key, text);
}

std::optional<Instant> ConvertInstant(timesmith::Instant end) {
  if (end.is_open()) return std::nullopt;
  Instant instant{std::chrono::local_seconds(std::chrono::seconds(end.seconds))};
  if (end.has_zone()) instant.utc_offset.emplace(end.zone_minutes);
  return instant;
}

std::optional<Length> ComputeLength(const Duration& duration) {
  // Weekends are not contiguous, so a count of them has no length.
  if (duration.is_vague() || duration.amount(Unit::kWeekend) != Duration::kAbsent)
    return std::nullopt;
  Length length;
  for (size_t i = 0; i < kUnitCount; ++i) {
    const auto unit = static_cast<Unit>(i);
    const int64_t amount = std::max(duration.amount(unit), 0);
    length.months += amount * GetMonthCount(unit);
    if (unit != Unit::kSecond) length.time += std::chrono::seconds(amount * GetSecondCount(unit));
  }
  if (duration.amount(Unit::kSecond) != Duration::kAbsent) {
    const std::chrono::microseconds seconds(duration.microseconds());
    length.time += std::chrono::floor<std::chrono::seconds>(seconds);
    length.fraction = seconds % std::chrono::seconds(1);
  }
  return length;
}

void AddBoundsAndLength(const timesmith::Document& document,
                        std::span<const timesmith::Annotation> annotations, size_t i,
                        Timex& timex) {
  const TimexValue value = GetTimexValue(annotations[i]);
  if (const std::optional<Unit> unit = value.granularity())
    timex.granularity = kUnitNames[Index(*unit)];
  if (value.duration() != nullptr) timex.length = ComputeLength(*value.duration());
  if (const std::optional<TimeBounds> time_bounds =
          ComputeOwnBounds(document.creation_time, annotations, i)) {
    timex.earliest = ConvertInstant(time_bounds->begin.earliest);
    timex.latest = ConvertInstant(time_bounds->end.latest);
  }
}

void RequireOnePerToken(std::string_view field, size_t count, size_t token_count) {
  if (count == 0 || count == token_count) return;
  throw timesmith::Error(ErrorCode::kInvalidInput, "'{}' has length {}, but 'tokens' has length {}",
                         field, count, token_count);
}

// Version 0.1 had no layers, and listed a pack's own types in Result::timexes. Every type that it
// could declare is in one of these layers.
bool IsImplicitLayer(std::string_view layer) {
  return layer == kTimexLayerName || layer == kDefaultLayerName;
}

class ResultConverter {
 public:
  ResultConverter(const timesmith::Document& document, const Schema& schema, TaggingResult& tagged)
      : document_(document), schema_(schema), tagged_(tagged), offsets_(document.text) {}

  Result Convert() && {
    const std::span<const timesmith::Annotation> annotations = tagged_.annotations;
    result_.exhausted_rule = tagged_.exhausted_rule;
    result_.lacked_creation_time = tagged_.needs_creation_time;
    result_.timexes.reserve(annotations.size());
    if (!tagged_.links.empty() ||
        !std::ranges::all_of(annotations, &timesmith::Annotation::is_timex))
      AssignIndices();
    for (size_t i = 0; i < annotations.size(); ++i) {
      const timesmith::Annotation& annotation = annotations[i];
      const size_t begin = offsets_.At(annotation.span.begin);
      const Range code_points{begin, begin + CountCodePoints(annotation.span.In(document_.text))};
      if (!annotation.is_timex) AddAnnotation(annotation, code_points);
      if (IsListedAsTimex(annotation)) AddTimex(i, code_points);
    }
    for (const timesmith::Link& link : tagged_.links) AddLink(link);
    return std::move(result_);
  }

 private:
  const std::string& GetLayerName(const timesmith::Annotation& annotation) const {
    return schema_.GetLayer(annotation.layer).name;
  }

  bool IsListedAsTimex(const timesmith::Annotation& annotation) const {
    return annotation.is_timex || IsImplicitLayer(GetLayerName(annotation));
  }

  void AssignIndices() {
    size_t timex_count = 0;
    size_t annotation_count = 0;
    for (const timesmith::Annotation& annotation : tagged_.annotations) {
      indices_.push_back(
          {annotation.is_timex, annotation.is_timex ? timex_count : annotation_count++});
      if (IsListedAsTimex(annotation)) ++timex_count;
    }
  }

  std::vector<Attribute> ConvertAttributes(std::span<const timesmith::Attribute> sources) const {
    std::vector<Attribute> attributes;
    for (const timesmith::Attribute& source : sources) {
      attributes.push_back({source.name, source.value, GetTypeName(source.type)});
      if (source.type == ValueType::kAnnotation)
        attributes.back().target = indices_[Index(source.target)];
    }
    return attributes;
  }

  void AddAnnotation(const timesmith::Annotation& source, Range code_points) {
    result_.annotations.push_back({.bytes = {source.span.begin, source.span.end},
                                   .code_points = code_points,
                                   .text = std::string(source.span.In(document_.text)),
                                   .type = source.type,
                                   .layer = GetLayerName(source),
                                   .value = source.value,
                                   .value_type = GetTypeName(source.value_type),
                                   .attributes = ConvertAttributes(source.attributes),
                                   .rule = std::string(source.rule)});
  }

  // Moves strings out of the annotation at `index`.
  void AddTimex(size_t index, Range code_points) {
    timesmith::Annotation& source = tagged_.annotations[index];
    Timex& timex = result_.timexes.emplace_back();
    if (source.is_timex) AddBoundsAndLength(document_, tagged_.annotations, index, timex);
    timex.bytes = {source.span.begin, source.span.end};
    timex.code_points = code_points;
    timex.text = source.span.In(document_.text);
    timex.type = std::move(source.type);
    // Copied, because the bounds of a later duration may count from it.
    timex.value = source.value;
    for (timesmith::Attribute& attribute : source.attributes)
      timex.attributes.emplace_back(std::move(attribute.name), std::move(attribute.value));
    timex.rule = source.rule;
    timex.alternative = std::move(source.alternative);
  }

  void AddLink(const timesmith::Link& source) {
    Link link{.type = source.type,
              .layer = schema_.GetLayer(source.layer).name,
              .attributes = ConvertAttributes(source.attributes),
              .rule = std::string(source.rule)};
    for (const timesmith::LinkArgument& argument : source.arguments)
      link.arguments.push_back({argument.role, indices_[Index(argument.annotation)]});
    result_.links.push_back(std::move(link));
  }

  const timesmith::Document& document_;
  const Schema& schema_;
  TaggingResult& tagged_;
  CodePointCounter offsets_;
  // By AnnotationId. Empty if nothing can refer to an annotation.
  std::vector<AnnotationIndex> indices_;
  Result result_;
};

}  // namespace

void RethrowAsPublicError() {
  // A message may quote invalid input.
  const auto make_error = [](const std::exception& error, ErrorCode code) {
    return Error(ReplaceInvalidUtf8(error.what()), GetCodeName(code));
  };
  try {
    throw;
  } catch (const timesmith::Error& error) {
    throw make_error(error, error.code());
  } catch (const std::filesystem::filesystem_error& error) {
    throw make_error(error, ErrorCode::kIo);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw make_error(error, ErrorCode::kInternal);
  }
}

std::optional<CalendarPeriod> ReadCreationTime(std::string_view text, const TimeParser& parse_time,
                                               const std::string& language) {
  text = Trim(text);
  if (text.empty() || IsMissingTime(text)) return std::nullopt;
  RequireUtf8(text);
  return parse_time(text, language);
}

void ReadDocument(const Document& input, const TimeParser& parse_time,
                  timesmith::Document& document) {
  RequireUtf8(input.text);
  RequireOnePerToken("tags", input.tags.size(), input.tokens.size());
  RequireOnePerToken("lemmas", input.lemmas.size(), input.tokens.size());
  document.text = input.text;
  document.language = Trim(input.language);
  document.creation_time = ReadCreationTime(input.creation_time, parse_time, document.language);
  document.domain = Trim(input.domain);
  document.tokenization = {ConvertRanges(input.sentences, "sentences", input.text),
                           ConvertRanges(input.tokens, "tokens", input.text), input.tags,
                           input.lemmas, input.has_universal_tags};
}

Result ConvertResult(const timesmith::Document& document, const Schema& schema,
                     TaggingResult tagged) {
  return ResultConverter(document, schema, tagged).Convert();
}

}  // namespace timesmith::api
