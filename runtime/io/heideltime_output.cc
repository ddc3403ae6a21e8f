#include "runtime/io/heideltime_output.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "runtime/io/timeml.h"
#include "runtime/io/xml.h"
#include "runtime/text/unicode.h"

namespace timesmith {
namespace {

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

class XmiWriter {
 public:
  explicit XmiWriter(const Document& document)
      : document_(document), units_(document.text.size() + 1) {
    for (uint32_t position = 0; position < document.text.size();) {
      const uint32_t before = units_[position];
      const char32_t c = NextCodePoint(document.text, position);
      units_[position] = before + (c > 0xFFFF ? 2 : 1);
    }
  }

  std::string Write(std::span<const Annotation> annotations, std::span<const Interval> intervals) {
    out_ =
        R"(<?xml version="1.0" encoding="UTF-8"?><xmi:XMI xmlns:xmi="http://www.omg.org/XMI" )"
        R"(xmlns:cas="http:///uima/cas.ecore" xmlns:tcas="http:///uima/tcas.ecore" )"
        R"(xmlns:heideltime="http:///de/unihd/dbs/uima/types/heideltime.ecore" xmi:version="2.0"><cas:NULL xmi:id="0"/>)";
    AppendAnnotation("tcas:DocumentAnnotation", {0, static_cast<uint32_t>(document_.text.size())},
                     {{"language", "x-unspecified"}});
    if (const std::optional<CalendarPeriod>& time = document_.creation_time) {
      AppendAnnotation(
          "heideltime:Dct", {},
          {{"value", fmt::format("{:04}.{:02}.{:02}T00:00", time->year, time->month, time->day)}});
    }
    const std::vector<std::string>& tags = document_.tokenization.tags;
    for (size_t i = 0; const Span token : document_.tokenization.tokens) {
      AppendAnnotation("heideltime:Token", token,
                       {{"tokenId", "0"}, {"sentId", "0"}, {"pos", tags.empty() ? "" : tags[i++]}});
    }
    for (const Span sentence : document_.tokenization.sentences)
      AppendAnnotation("heideltime:Sentence", sentence, {{"sentenceId", "0"}});
    for (const Annotation& annotation : annotations) {
      if (annotation.type != kTemponymType)
        AppendAnnotation("heideltime:Timex3", annotation.span, ListTimexAttributes(annotation));
    }
    for (const Interval& interval : intervals)
      AppendAnnotation("heideltime:Timex3Interval", interval.span,
                       ListIntervalAttributes(interval, annotations));
    AppendElement("cas:Sofa", {{"xmi:id", "1"},
                               {"sofaNum", "1"},
                               {"sofaID", "_InitialView"},
                               {"mimeType", "text"},
                               {"sofaString", document_.text}});
    AppendElement("cas:View",
                  {{"sofa", "1"}, {"members", fmt::format("{}", fmt::join(members_, " "))}});
    return out_ + "</xmi:XMI>\n";
  }

 private:
  void AppendElement(std::string_view name, const Attributes& attributes) {
    out_.append("<").append(name);
    for (const auto& [key, value] : attributes) AppendAttribute(out_, key, value);
    out_ += "/>";
  }

  void AppendAnnotation(std::string_view name, Span span, Attributes attributes) {
    members_.push_back(members_.size() + 2);
    attributes.insert(attributes.begin(), {{"xmi:id", std::to_string(members_.back())},
                                           {"sofa", "1"},
                                           {"begin", std::to_string(units_[span.begin])},
                                           {"end", std::to_string(units_[span.end])}});
    AppendElement(name, attributes);
  }

  Attributes ListTimexAttributes(const Annotation& annotation) const {
    constexpr Names<kExplicitnessNames.size()> kRuleSuffixes = {"", "-explicit", "-relative",
                                                                "-relative", "-relative"};
    const std::vector<Span>& tokens = document_.tokenization.tokens;
    std::string token_ids = "BEGIN";
    auto token = std::ranges::lower_bound(tokens, annotation.span.begin, {}, &Span::begin);
    for (; token != tokens.end() && token->end <= annotation.span.end; ++token)
      token_ids += "<-->0";
    return {{"sentId", "0"},
            {"firstTokId", "0"},
            {"allTokIds", token_ids},
            {"timexId", fmt::format("t{}", GetTimexDetails(annotation).tid)},
            {"timexInstance", "0"},
            {"timexType", annotation.type},
            {"timexValue", annotation.value},
            {"foundByRule",
             fmt::format("{}{}", annotation.rule,
                         kRuleSuffixes[Index(GetTimexDetails(annotation).explicitness)])},
            {"timexQuant", std::string(annotation.attribute("quant"))},
            {"timexFreq", std::string(annotation.attribute("freq"))},
            {"timexMod", std::string(annotation.attribute("mod"))},
            {"emptyValue", std::string(annotation.attribute(kEmptyValueName))}};
  }

  Attributes ListIntervalAttributes(const Interval& interval,
                                    std::span<const Annotation> annotations) const {
    const Annotation& first = annotations[interval.first];
    Attributes attributes = ListTimexAttributes(first);
    // The last is emptyValue, which only an interval of two has.
    attributes.pop_back();
    if (!interval.rule.empty()) {
      attributes = {{"sentId", "0"},
                    {"firstTokId", "0"},
                    {"timexInstance", "0"},
                    {"timexType", first.type},
                    {"foundByRule", std::string(interval.rule)},
                    {"emptyValue", interval.duration}};
    }
    attributes.insert(
        attributes.end(),
        {{"TimexValueEB", interval.earliest_begin},
         {"TimexValueLE", interval.latest_end},
         {"TimexValueEE", interval.earliest_end},
         {"TimexValueLB", interval.latest_begin},
         {"beginTimex", fmt::format("t{}", GetTimexDetails(first).tid)},
         {"endTimex", fmt::format("t{}", GetTimexDetails(annotations[interval.last]).tid)}});
    return attributes;
  }

  const Document& document_;
  // XMI counts UTF-16 units; this has the count for each byte offset.
  std::vector<uint32_t> units_;
  std::vector<size_t> members_;
  std::string out_;
};

}  // namespace

std::string FormatHeidelTimeTimeMl(std::string_view text, std::span<const Annotation> annotations,
                                   std::span<const Interval> intervals) {
  std::string out = "<?xml version=\"1.0\"?>\n<!DOCTYPE TimeML SYSTEM \"TimeML.dtd\">\n<TimeML>\n";
  AppendTextWithTimexes(out, text, annotations, intervals);
  // HeidelTime leaves line ends as they are.
  RE2::GlobalReplace(&out, "&#13;", "\r");
  return out + "\n</TimeML>\n\n";
}

std::string FormatHeidelTimeXmi(const Document& document, std::span<const Annotation> annotations,
                                std::span<const Interval> intervals) {
  return XmiWriter(document).Write(annotations, intervals);
}

}  // namespace timesmith
