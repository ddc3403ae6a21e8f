#include "runtime/io/annotation_json.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "runtime/io/annotation_ids.h"
#include "runtime/io/json_number.h"
#include "runtime/io/json_string.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/code_point_counter.h"

namespace timesmith {
namespace {

class AnnotationJsonWriter {
 public:
  AnnotationJsonWriter(Appender& out, const Document& document, const AnnotationStore& store,
                       AnnotationJsonOptions options)
      : out_(out), document_(document), store_(store), options_(options) {
    if (options.includes_optional_keys || HasAnnotationReferences(store)) ids_.emplace(store);
  }

  void Write() {
    out_ += "\"timexes\": [";
    if (std::ranges::all_of(store_.annotations, &Annotation::is_timex)) {
      // The common case needs no list of pointers.
      WriteAnnotations(store_.annotations);
      if (options_.includes_optional_keys) out_ += "], \"annotations\": [";
    } else {
      WriteSubset(true);
      out_ += "], \"annotations\": [";
      WriteSubset(false);
    }
    if (options_.includes_optional_keys || !store_.links.empty()) out_ += "], \"links\": [";
    for (const Link& link : store_.links) WriteLink(link);
    out_ += ']';
  }

 private:
  // When inlined, these two copy a prefix of constant size.
  [[gnu::always_inline]] void WriteInteger(std::string_view prefix, size_t number) {
    out_ += prefix;
    out_.AppendNumber(number);
  }

  [[gnu::always_inline]] void WriteString(std::string_view prefix, std::string_view text) {
    out_ += prefix;
    AppendValidJsonString(out_, text);
  }

  void WriteDecimal(std::string_view prefix, std::string_view text) {
    if (!IsJsonNumber(text)) return WriteString(prefix, text);
    out_ += prefix;
    out_ += text;
  }

  void WriteAttributeValue(const Attribute& attribute) {
    const std::string_view value = attribute.value;
    const ValueType type =
        options_.writes_attributes_as_strings ? ValueType::kText : attribute.type;
    if (type == ValueType::kNumber) {
      WriteDecimal(": ", value);
    } else if (type == ValueType::kBoolean && (value == "true" || value == "false")) {
      out_ += ": ";
      out_ += value;
    } else if (type == ValueType::kCoordinate && value.contains(',')) {
      WriteDecimal(R"(: {"lat": )", value.substr(0, value.find(',')));
      WriteDecimal(R"(, "lon": )", value.substr(value.find(',') + 1));
      out_ += '}';
    } else if (attribute.type == ValueType::kAnnotation) {
      WriteString(": ", ids_->Format(attribute.target));
    } else {
      WriteString(": ", value);
    }
  }

  void WriteAttributes(std::span<const Attribute> attributes, bool has_id_key) {
    for (const Attribute& attribute : attributes) {
      WriteString(", ", has_id_key && attribute.name == "id" ? kIdAttributeKey : attribute.name);
      WriteAttributeValue(attribute);
    }
  }

  // `list` is the JSON array that contains the annotation, so "index" is an index in it.
  template <class List>
  void WriteReference(const List& list, size_t index) {
    const ReferenceTime reference = GetTimexDetails(list[index]).reference_time;
    if (reference.kind == ReferenceTime::Kind::kNothing) return;
    if (reference.kind == ReferenceTime::Kind::kCreationTime) {
      if (creation_time_.empty() && document_.creation_time)
        creation_time_ = ToTimex(*document_.creation_time);
      WriteString(R"(, "reference": {"source": "dct", "value": )", creation_time_);
    } else if (reference.kind == ReferenceTime::Kind::kZero) {
      out_ += R"(, "reference": {"source": "zero")";
    } else {
      out_ += R"(, "reference": {"source": "mention")";
      const auto get_begin = [](const Annotation& annotation) { return annotation.span.begin; };
      const size_t count = std::ranges::upper_bound(list.begin(), list.begin() + index,
                                                    reference.position, {}, get_begin) -
                           list.begin();
      // The mention may be in the other array, or be excluded by --types.
      if (count > 0 && IsMentionAt(list[count - 1], reference.position)) {
        WriteInteger(", \"index\": ", count - 1);
        WriteString(", \"value\": ", static_cast<const Annotation&>(list[count - 1]).value);
      }
    }
    out_ += '}';
  }

  static bool IsMentionAt(const Annotation& annotation, uint32_t offset) {
    return offset < annotation.span.end &&
           (annotation.is_timex || annotation.value_type == ValueType::kTime);
  }

  template <class List>
  void WriteProvenance(const List& list, size_t index) {
    const Annotation& annotation = list[index];
    WriteString(", \"rule\": ", annotation.rule);
    WriteReference(list, index);
    if (!annotation.alternative.empty())
      WriteString(R"(, "guess": true, "alternative": )", annotation.alternative);
    const auto is_range_end = [&](size_t last) {
      return last > 0 && last < list.size() &&
             GetTimexDetails(list[last]).range_start ==
                 static_cast<const Annotation&>(list[last - 1]).span.begin;
    };
    if (is_range_end(index)) WriteInteger(", \"range_start\": ", index - 1);
    if (is_range_end(index + 1)) WriteInteger(", \"range_end\": ", index + 1);
  }

  template <class List>
  void WriteAnnotations(const List& list) {
    CodePointCounter offsets(document_.text);
    for (size_t i = 0; i < list.size(); ++i) {
      const Annotation& annotation = list[i];
      if (i > 0) out_ += ", ";
      if (ids_) {
        const auto id = static_cast<AnnotationId>(&annotation - store_.annotations.data());
        WriteString("{\"id\": ", ids_->Format(id));
        WriteInteger(", \"begin\": ", offsets.At(annotation.span.begin));
      } else {
        WriteInteger("{\"begin\": ", offsets.At(annotation.span.begin));
      }
      WriteInteger(", \"end\": ", offsets.At(annotation.span.end));
      if (options_.includes_text) WriteString(", \"text\": ", annotation.span.In(document_.text));
      WriteString(", \"type\": ", annotation.type);
      WriteString(", \"value\": ", annotation.value);
      WriteAttributes(annotation.attributes, ids_.has_value());
      if (options_.includes_provenance) WriteProvenance(list, i);
      out_ += '}';
    }
  }

  void WriteSubset(bool is_timex) {
    std::vector<std::reference_wrapper<const Annotation>> subset;
    for (const Annotation& annotation : store_.annotations) {
      if (annotation.is_timex == is_timex) subset.emplace_back(annotation);
    }
    WriteAnnotations(subset);
  }

  void WriteLink(const Link& link) {
    if (&link != store_.links.data()) out_ += ", ";
    WriteString("{\"type\": ", link.type);
    out_ += ", \"arguments\": {";
    for (const LinkArgument& argument : link.arguments) {
      WriteString(&argument == link.arguments.data() ? "" : ", ", argument.role);
      WriteString(": ", ids_->Format(argument.annotation));
    }
    out_ += '}';
    WriteAttributes(link.attributes, false);
    if (options_.includes_provenance) WriteString(", \"rule\": ", link.rule);
    out_ += '}';
  }

  Appender& out_;
  const Document& document_;
  const AnnotationStore& store_;
  AnnotationJsonOptions options_;
  std::optional<AnnotationIds> ids_;
  // Formatted on first use.
  std::string creation_time_;
};

}  // namespace

void AppendAnnotationJson(Appender& out, const Document& document, const AnnotationStore& store,
                          AnnotationJsonOptions options) {
  AnnotationJsonWriter(out, document, store, options).Write();
}

void AppendAnnotationJson(std::string& out, const Document& document, const AnnotationStore& store,
                          AnnotationJsonOptions options) {
  Appender appender(out);
  AppendAnnotationJson(appender, document, store, options);
  appender.Flush();
}

}  // namespace timesmith
