// The stand-off XML of the i2b2 challenges and of the MAE editor: TEXT, then TAGS with offsets into
// it. It is scanned and not parsed, because its attributes hold unescaped &, < and quotes.
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "eval/corpus/annotations.h"
#include "eval/corpus/labelled_span.h"
#include "eval/corpus/readers.h"
#include "eval/corpus/sgml.h"
#include "eval/corpus/source.h"

namespace timesmith {
namespace {

struct MarkedPiece {
  std::string_view name;
  // From the end of this match to the start of the next.
  std::string_view body;
};

// Splits `text` at each match of `marker`, whose first group is the name.
std::vector<MarkedPiece> SplitAtMarkers(std::string_view text, const RE2& marker) {
  std::vector<MarkedPiece> pieces;
  std::array<re2::StringPiece, 2> match;
  for (size_t position = 0; marker.Match({text.data(), text.size()}, position, text.size(),
                                         RE2::UNANCHORED, match.data(), match.size());) {
    const size_t start = match[0].data() - text.data();
    if (!pieces.empty()) pieces.back().body = text.substr(position, start - position);
    position = start + match[0].size();
    pieces.push_back({{match[1].data(), match[1].size()}, text.substr(position)});
  }
  return pieces;
}

std::string ReadI2b2Text(std::string_view element) {
  constexpr std::string_view kOpen = "<![CDATA[";
  constexpr std::string_view kClose = "]]>";
  std::string text;
  if (!element.contains(kOpen)) text = DecodeReferences(element);
  for (size_t open = element.find(kOpen); open != std::string_view::npos;
       open = element.find(kOpen)) {
    element.remove_prefix(open + kOpen.size());
    const std::string_view section = element.substr(0, element.find(kClose));
    text += section;
    element.remove_prefix(section.size());
  }
  // As an XML parser does.
  static const RE2 kLineEnd(R"(\r\n?)");
  RE2::GlobalReplace(&text, kLineEnd, "\n");
  return text;
}

// i2b2's guidelines rename some values of TIMEX3, and write a frequency as a repeating interval.
void TranslateI2b2Features(LabelledSpan& span) {
  static const std::map<std::string, std::string> kModifiers = {
      {"more", "MORE_THAN"}, {"less", "LESS_THAN"}, {"middle", "MID"}};
  if (const auto mod = kModifiers.find(ToLowercase(span.GetFeature({"mod"})));
      mod != kModifiers.end())
    span.features["mod"] = mod->second;
  std::string value = span.GetFeature({"val"});
  std::ranges::transform(value, value.begin(),
                         [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; });
  span.features["val"] = value.starts_with("RP") ? value.substr(1) : value;
}

LabelledSpan ReadI2b2Tag(const MarkedPiece& tag, const GoldOptions& options) {
  static const RE2 kAttribute(R"((?:^|\s)([\w:]+)\s*=\s*["'])");
  LabelledSpan span{.label = std::string(tag.name)};
  for (const auto& [name, body] : SplitAtMarkers(tag.body, kAttribute)) {
    const char quote = *(body.data() - 1);
    span.features[ToLowercase(name)] = DecodeReferences(body.substr(0, body.rfind(quote)));
  }
  const std::string offsets = span.features.contains("spans")
                                  ? span.features["spans"]
                                  : span.features["start"] + ' ' + span.features["end"];
  // MAE writes -1 for a tag that covers no text.
  if (!offsets.contains("-1")) span.fragments = ParseFragments(offsets);
  span.quote = span.features["text"];
  if (span.fragments.size() > 1) RE2::GlobalReplace(&span.quote, R"( \.\.\. )", " ");
  span.ids = {span.features["id"]};
  for (const char* name : {"id", "start", "end", "spans", "text"}) span.features.erase(name);
  if (IsTimeLabel(span.label, options)) TranslateI2b2Features(span);
  return span;
}

// A tag without offsets is a link. It has ROLEID and ROLEText for each role, as in fromID.
LabelledLink ConvertI2b2Link(const LabelledSpan& tag) {
  constexpr std::string_view kIdSuffix = "id";
  LabelledLink link{tag.label, {}, tag.features};
  for (const auto& [name, value] : tag.features) {
    if (!name.ends_with(kIdSuffix)) continue;
    const std::string role = name.substr(0, name.size() - kIdSuffix.size());
    if (link.features.erase(role + "text") == 0 && role != "from" && role != "to") continue;
    link.features.erase(name);
    if (!value.empty()) link.arguments.emplace_back(role, value);
  }
  return link;
}

// A discharge summary is written at discharge. A SECTIME usually repeats a TIMEX3, and is an
// annotation only where it does not.
void ReadSectionTimes(std::vector<LabelledSpan>& spans, AnnotatedDocument& gold) {
  std::set<Span> timexes;
  std::map<std::string, std::string> dates;
  for (LabelledSpan& span : spans) {
    if (span.label == "TIMEX3") timexes.insert(span.fragments.begin(), span.fragments.end());
    if (span.label != "SECTIME") continue;
    const std::string date = span.GetFeature({"dvalue", "val", "value"});
    dates.emplace(ToLowercase(span.GetFeature({"type"})), date);
    span.features = {{"value", date}};
  }
  SetCreationTime(dates["discharge"].empty() ? dates["admission"] : dates["discharge"], gold);
  std::erase_if(spans, [&](const LabelledSpan& span) {
    if (span.label != "SECTIME") return false;
    if (span.fragments.empty()) return true;
    const auto next = timexes.lower_bound({span.fragments[0].end, 0});
    return next != timexes.begin() && std::prev(next)->Overlaps(span.fragments[0]);
  });
}

}  // namespace

std::vector<AnnotatedDocument> ReadI2b2(std::string_view content, const GoldOptions& options,
                                        Omissions& omissions) {
  const size_t text_tag = content.find("<TEXT");
  const size_t text_start = content.find('>', text_tag);
  const size_t text_end = content.rfind("</TEXT>");
  if (text_end == std::string_view::npos || text_start >= text_end)
    throw Error(ErrorCode::kInvalidInput, "expected a TEXT element");
  const size_t tags_start = content.find("<TAGS", text_end);
  if (tags_start == std::string_view::npos)
    throw Error(ErrorCode::kInvalidInput, "expected a TAGS element after TEXT");
  const size_t tags_end = content.find("</TAGS>", tags_start);
  if (tags_end == std::string_view::npos && !content.substr(tags_start, 8).contains("/>"))
    throw Error(ErrorCode::kInvalidInput, "<TAGS> is not closed")
        .At(FormatLineLocation(content, tags_start));
  AnnotatedDocument gold;
  gold.document.text = ReadI2b2Text(content.substr(text_start + 1, text_end - text_start - 1));

  static const RE2 kTagStart(R"(>\s*<([A-Za-z][\w.-]*)\s)");
  static const RE2 kComment(R"((?s)<!--.*?-->)");
  std::string tags(content.substr(tags_start, tags_end - tags_start));
  std::array<re2::StringPiece, 1> comment;
  // Blanking a comment keeps the offsets that error messages need.
  for (size_t from = 0;
       kComment.Match(tags, from, tags.size(), RE2::UNANCHORED, comment.data(), 1);) {
    from = comment[0].data() - tags.data();
    tags.replace(from, comment[0].size(), comment[0].size(), ' ');
  }
  std::vector<LabelledSpan> spans;
  std::vector<LabelledLink> links;
  for (const MarkedPiece& tag : SplitAtMarkers(tags, kTagStart)) {
    const size_t offset = tags_start + (tag.name.data() - tags.data());
    LabelledSpan span = AtOffset(content, offset, [&] { return ReadI2b2Tag(tag, options); });
    span.source_offset = offset;
    if (span.fragments.empty() && !IsTimeLabel(span.label, options)) {
      links.push_back(ConvertI2b2Link(span));
    } else {
      spans.push_back(std::move(span));
    }
  }
  ReadSectionTimes(spans, gold);
  ResolveOffsets(gold.document.text, spans);
  AddLabelledSpans(spans, links, content, options, gold, omissions);
  return {std::move(gold)};
}

}  // namespace timesmith
