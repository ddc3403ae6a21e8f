#include <fmt/format.h>

#include "runtime/io/annotation_ids.h"
#include "runtime/io/timeml.h"
#include "runtime/io/timeml_elements.h"
#include "runtime/io/xml.h"
#include "runtime/temporal/calendar/timex_string.h"
#include "runtime/text/code_point_counter.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

void AppendIntervalStartTag(std::string& out, const Interval& interval) {
  out += "<TIMEX3INTERVAL";
  for (const auto& [name, instant] : {std::pair("earliestBegin", &interval.earliest_begin),
                                      std::pair("latestBegin", &interval.latest_begin),
                                      std::pair("earliestEnd", &interval.earliest_end),
                                      std::pair("latestEnd", &interval.latest_end)}) {
    if (!instant->empty()) AppendAttribute(out, name, *instant);
  }
  out += '>';
}

// Writes a text with properly nested elements.
class InlineWriter {
 public:
  InlineWriter(std::string_view text, std::span<const Annotation> annotations,
               std::span<const Interval> intervals)
      : text_(text), annotations_(annotations) {
    for (const Interval& interval : intervals) {
      const bool spans_several_periods = interval.earliest_begin != interval.earliest_end ||
                                         interval.latest_begin != interval.latest_end;
      if (!spans_several_periods ||
          (!interval_spans_.empty() && interval.span.begin < interval_spans_.back().end))
        continue;
      intervals_.push_back(&interval);
      interval_spans_.push_back(interval.span);
    }
    is_standoff_ = FindStandoffAnnotations(annotations, interval_spans_);
  }

  bool IsStandoff(size_t index) const { return is_standoff_[index]; }

  // Omits the stand-off annotations.
  void Write(const ElementFormatter& formatter, std::string& out) const {
    constexpr size_t kInterval = std::string::npos;
    struct OpenElement {
      uint32_t end;
      // An index in annotations_, or kInterval.
      size_t index;
    };
    std::vector<OpenElement> open_elements;
    uint32_t offset = 0;
    const auto advance_to = [&](uint32_t target) {
      for (; !open_elements.empty() && open_elements.back().end <= target;
           open_elements.pop_back()) {
        const auto [end, index] = open_elements.back();
        AppendEscaped(out, Span{std::exchange(offset, end), end}.In(text_));
        if (index == kInterval) {
          out += "</TIMEX3INTERVAL>";
        } else {
          formatter.AppendEndTag(out, index);
        }
      }
      AppendEscaped(out, Span{std::exchange(offset, target), target}.In(text_));
    };
    auto interval = intervals_.begin();
    for (size_t i = 0; i < annotations_.size(); ++i) {
      if (is_standoff_[i]) continue;
      const Span span = annotations_[i].span;
      for (; interval != intervals_.end() && !InDocumentOrder(span, (*interval)->span);
           ++interval) {
        advance_to((*interval)->span.begin);
        AppendIntervalStartTag(out, **interval);
        open_elements.push_back({(*interval)->span.end, kInterval});
      }
      advance_to(span.begin);
      formatter.AppendStartTag(out, i);
      open_elements.push_back({span.end, i});
    }
    advance_to(static_cast<uint32_t>(text_.size()));
  }

 private:
  std::string_view text_;
  std::span<const Annotation> annotations_;
  // The intervals to write, and their spans.
  std::vector<const Interval*> intervals_;
  std::vector<Span> interval_spans_;
  std::vector<bool> is_standoff_;
};

void AppendTimeMlHeader(std::string& out, const Document& document) {
  out += "<TimeML";
  if (!document.language.empty()) AppendAttribute(out, "xml:lang", document.language);
  out += ">\n";
  // TimeML has no element or attribute for the domain.
  if (document.reported_language) {
    out += "<?timesmith";
    AppendAttribute(out, "lang", *document.reported_language);
    AppendAttribute(out, "domain", document.domain);
    out += "?>\n";
  }
  out += "<DOCID>";
  AppendEscaped(out, ReplaceInvalidUtf8(document.id));
  out += "</DOCID>\n";
  if (document.creation_time) {
    out += fmt::format(
        "<DCT><TIMEX3 tid=\"t0\" type=\"{0}\" value=\"{1}\" "
        "functionInDocument=\"CREATION_TIME\">{1}</TIMEX3></DCT>\n",
        document.creation_time->granularity > Unit::kDay ? "TIME" : "DATE",
        ToTimex(*document.creation_time));
  }
}

}  // namespace

void AppendTextWithTimexes(std::string& out, std::string_view text,
                           std::span<const Annotation> timexes,
                           std::span<const Interval> intervals) {
  std::vector<std::string> ids;
  for (const Annotation& timex : timexes)
    ids.push_back(timex.is_timex ? fmt::format("t{}", GetTimexDetails(timex).tid) : "");
  InlineWriter(text, timexes, intervals).Write(ElementFormatter(timexes, ids), out);
}

void WriteTimeMl(const Document& document, const AnnotationStore& store, std::string& out,
                 std::span<const Interval> intervals) {
  const std::span<const Annotation> annotations = store.annotations;
  const InlineWriter writer(document.text, annotations, intervals);
  const bool has_references = HasAnnotationReferences(store);
  const AnnotationIds numbering(store);
  std::vector<std::string> ids(annotations.size());
  for (size_t i = 0; i < annotations.size(); ++i) {
    if (annotations[i].is_timex || has_references || writer.IsStandoff(i))
      ids[i] = numbering.Format(static_cast<AnnotationId>(i));
  }
  const ElementFormatter formatter(annotations, ids);

  AppendTimeMlHeader(out, document);
  out += "<TEXT>";
  writer.Write(formatter, out);
  out += "</TEXT>\n";
  CodePointCounter offsets(document.text);
  for (size_t i = 0; i < annotations.size(); ++i) {
    if (!writer.IsStandoff(i)) continue;
    const Span span = annotations[i].span;
    formatter.AppendStandoffElement(out, i,
                                    {static_cast<uint32_t>(offsets.At(span.begin)),
                                     static_cast<uint32_t>(offsets.At(span.end))});
    out += '\n';
  }
  for (const Link& link : store.links) {
    formatter.AppendLinkElement(out, link);
    out += '\n';
  }
  out += "</TimeML>\n";
}

}  // namespace timesmith
